//! Putting text together, and noting what spoils it.

use swc_atoms::wtf8::Wtf8Buf;
use swc_atoms::{Wtf8Atom, atom};
use swc_ecma_ast::Tpl;

use super::Flow;
use super::heap::MOST_IDS;
use super::ids::Ids;
use super::value::{Shape, Value};
use crate::lint::facts::BlotKind;
use crate::source::Span;

/// The longest text that is put together from constants. Longer ones are prompts, whose wording does not matter.
const LONGEST_CONSTANT: usize = 200;

/// Whether an absent value spoils a prompt is only known when the prompt is sent: a guard may come in between.
pub enum PendingBlot {
    Absent(Span, Ids),
    Certain(Span, BlotKind),
}

impl<'a> Flow<'a> {
    pub(super) fn template(&mut self, template: &'a Tpl) -> Value {
        let mut pieces = template.quasis.iter().map(|piece| &piece.cooked);
        let value_of =
            |piece: Option<&Option<Wtf8Atom>>| piece.cloned().flatten().map_or_else(Value::unknown, Value::exact_text);
        let mut text = value_of(pieces.next());
        for substitution in &template.exprs {
            let (substitution, piece) = (self.expr(substitution), pieces.next());
            text = self.concatenate(&text, &substitution);
            // Plain text changes nothing that is known of any other.
            if text.constant_text().is_some() {
                text = self.concatenate(&text, &value_of(piece));
            }
        }
        text
    }

    pub(super) fn concatenate(&mut self, left: &Value, right: &Value) -> Value {
        match (left.constant_text(), right.constant_text()) {
            (Some(left), Some(right)) if left.len() + right.len() <= LONGEST_CONSTANT => {
                let mut joined = Wtf8Buf::with_capacity(left.len() + right.len());
                joined.push_wtf8(left);
                joined.push_wtf8(right);
                Value::exact_text(self.atoms.wtf8_atom(&*joined))
            }
            _ => Value::text(self.blots_as_text(left).union(&self.blots_as_text(right)).newest(MOST_IDS)),
        }
    }

    /// What is wrong with the text that JavaScript makes of a value.
    pub(super) fn blots_as_text(&mut self, value: &Value) -> Ids {
        self.blots_as(value, BlotKind::Object)
    }

    /// The same, with an object counting as `object`.
    pub(super) fn blots_as(&mut self, value: &Value, object: BlotKind) -> Ids {
        if matches!(value.shape, Shape::Text(_) | Shape::Unknown) && value.absence.is_empty() {
            return value.blots.clone();
        }
        let (inner, blots) = match value.shape {
            Shape::List(list) => (&self.heap[list].element, value.blots.union(&self.heap[list].element.blots)),
            _ => (value, value.blots.clone()),
        };
        let kind = match inner.shape {
            Shape::Record(record) if self.heap[record].fields.value_of(&atom!("toString")).is_none() => Some(object),
            Shape::Instance("Map" | "Set") => Some(BlotKind::Collection),
            Shape::Promise(_) => Some(BlotKind::Promise),
            Shape::Function(_) => Some(BlotKind::Function),
            _ => None,
        };
        let certain = kind.map(|kind| self.new_blot(PendingBlot::Certain(value.span, kind)));
        blots.union(&certain.unwrap_or_default()).union(&self.blot_if_absent(value))
    }

    pub(super) fn blot_if_absent(&mut self, value: &Value) -> Ids {
        let failures = value.absence.filter(|id| self.causes[id as usize].is_failure());
        if failures.is_empty() { failures } else { self.new_blot(PendingBlot::Absent(value.span, failures)) }
    }

    pub(super) fn new_blot(&mut self, blot: PendingBlot) -> Ids {
        self.blots.push(blot);
        Ids::one(self.blots.len() as u32 - 1)
    }
}
