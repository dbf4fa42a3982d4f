//! Template literals.

use swc_ecma_ast::{Expr, Tpl, TplElement};

use super::Lowerer;
use super::chain::{Path, variable_path};
use super::emit::{Level, MAX_OPERAND_DEPTH};
use super::operand::{Operand, Site, Timing};
use crate::syntax::span_of;
use crate::vm::MAX_STEP;

/// The operands of one `text` operation.
#[derive(Default)]
struct Piece {
    format: String,
    values: Vec<Operand>,
    sites: Vec<Site>,
}

impl Piece {
    fn add_gap(&mut self, value: Operand, path: Path, site: Site) {
        self.format.extend(["{", &path.text, "}"]);
        self.values.push(value);
        self.sites.extend(path.sites.into_iter().chain([site]));
    }
}

impl Lowerer<'_> {
    pub(super) fn template(&mut self, template: &Tpl) -> Operand {
        if let ([only], []) = (&template.quasis[..], &template.exprs[..]) {
            return self.cooked(only);
        }
        let (level, mut piece) = (self.level(), Piece::default());
        for (index, text) in template.quasis.iter().enumerate() {
            match text.cooked.as_ref().and_then(|cooked| cooked.as_str()) {
                Some(plain) => piece.format.push_str(&plain.replace('{', "{{").replace('}', "}}")),
                None => piece.add_gap(self.cooked(text), Path::default(), Site::at(text)),
            }
            if let Some(expr) = template.exprs.get(index) {
                self.gap(level, &mut piece, expr);
            }
        }
        self.finish_piece(piece)
    }

    /// JavaScript converts each value before it evaluates the next. So a value with an effect starts a new piece, whose
    /// first value is the text so far.
    fn gap(&mut self, level: Level, piece: &mut Piece, expr: &Expr) {
        // Before the value is lowered, since this frees the temporaries that it might use.
        if piece.values.first().is_some_and(|so_far| so_far.depth > MAX_OPERAND_DEPTH) {
            let so_far = self.finish_piece(std::mem::take(piece));
            piece.add_gap(self.settle(level, so_far), Path::default(), Site::at(expr));
        }
        let fused = variable_path(expr).filter(|(root, _)| self.script.scopes.binding_of(root).is_some());
        let fused = fused.map(|(root, path)| (self.read(root), path));
        let (prepare, (value, path)) = match fused {
            Some(fused) => self.capture(|_| fused),
            None => self.capture(|lowerer| (lowerer.expression(expr), Path::default())),
        };
        let is_inert = prepare.is_empty() && value.timing != Timing::InOrder;
        let is_full = piece.sites.len() + path.sites.len() >= MAX_STEP;
        if !piece.values.is_empty() && (!is_inert || is_full) {
            let mut so_far = self.finish_piece(std::mem::take(piece));
            self.emit_after(std::slice::from_mut(&mut so_far), prepare);
            piece.add_gap(so_far, Path::default(), Site::at(expr));
        } else {
            self.emit_block(prepare);
        }
        piece.add_gap(value, path, Site::at(expr));
    }

    fn finish_piece(&mut self, piece: Piece) -> Operand {
        let operands: Vec<_> = [self.text(piece.format)].into_iter().chain(piece.values).collect();
        self.op("text", &piece.sites, &operands)
    }

    fn cooked(&mut self, text: &TplElement) -> Operand {
        text.cooked.as_ref().map_or_else(Operand::undefined, |cooked| self.string(cooked))
    }

    /// What a tag is called with.
    pub(super) fn tag_arguments(&mut self, template: &Tpl) -> Vec<Operand> {
        let cooked = template.quasis.iter().map(|text| self.cooked(text)).collect();
        let raw = template.quasis.iter().map(|text| self.text(&*text.raw)).collect();
        let [cooked, raw] = [cooked, raw].map(|texts: Vec<_>| self.op("array", &[], &texts).timed(Timing::Any));
        let identity = Operand::fixed(span_of(template).start.to_string());
        let mut operands = vec![self.pure_op("template_object", &[], &[identity, cooked, raw])];
        template.exprs.iter().for_each(|expr| self.add_operand(&mut operands, expr));
        operands
    }
}
