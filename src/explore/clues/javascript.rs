//! The clues in a JavaScript script.

use swc_ecma_ast::{
    ArrayLit, BinExpr, CallExpr, Expr, KeyValueProp, Lit, MemberProp, ObjectPatProp, OptCall, OptChainBase, SwitchStmt,
};
use swc_ecma_visit::{Visit, VisitWith};

use super::Clues;
use crate::explore::analysis;
use crate::simulation::pattern::text_matching;
use crate::source::Source;
use crate::syntax::{self, constant_text, key_name, member_name};

const STACK_PER_LEVEL: usize = 8 << 10;
const WORD_BYTES: std::ops::Range<usize> = 2..40;

pub fn read(source: &Source, clues: &mut Clues) {
    let Ok(script) = syntax::parse(source) else { return };
    let uses = |name: &'static str| script.scopes.globals().iter().filter(move |global| global.name == name);
    clues.call_lines = uses("agent").map(|global| source.line_of(global.reference.span.start)).collect();
    clues.args = uses("args").next().map(|_| analysis::usage_of_args(&script));
    script.with_stack(STACK_PER_LEVEL, || script.body.visit_with(clues));
}

fn named_member(expression: &Expr) -> Option<(&Expr, &str)> {
    let member = syntax::as_member(expression)?;
    Some((&member.obj, member_name(&member.prop)?))
}

/// The field or variable that a value is taken from, past calls such as `.trim()` and fallbacks.
fn name_of(mut expression: &Expr) -> Option<&str> {
    loop {
        expression = match expression.unwrap_parens() {
            Expr::Ident(name) => return Some(&name.sym),
            Expr::Bin(node) if node.op.may_short_circuit() => &node.left,
            Expr::Call(call) => match named_member(call.callee.as_expr()?) {
                Some((receiver, _)) => receiver,
                None => &call.args.first()?.expr,
            },
            Expr::OptChain(link) if let OptChainBase::Call(call) = &*link.base => named_member(&call.callee)?.0,
            other => return Some(named_member(other)?.1),
        };
    }
}

fn pattern_text(expression: &Expr) -> Option<String> {
    if let Expr::Lit(Lit::Regex(regex)) = expression.unwrap_parens() { text_matching(&regex.exp) } else { None }
}

impl Clues {
    fn comparison(&mut self, subject: &Expr, constant: &Expr) {
        if subject.unwrap_parens().is_unary() {
            // As in `typeof x === 'string'`.
            return;
        }
        let name = name_of(subject).unwrap_or_default();
        match (constant_text(constant), constant.unwrap_parens()) {
            (Some(text), _) if named_member(subject).is_some() => self.compare_text(name, text),
            (Some(text), _) => self.seek(name, text),
            (_, Expr::Lit(Lit::Num(number))) => self.compare_number(name, number.value),
            _ => {}
        }
    }

    fn word(&mut self, text: &str) {
        if WORD_BYTES.contains(&text.len()) && !text.contains(char::is_whitespace) {
            self.words.insert(text.to_owned());
        }
    }

    fn search(&mut self, callee: &Expr, argument: Option<&Expr>) {
        let Some(((receiver, method), argument)) = named_member(callee).zip(argument) else { return };
        let (subject, text) = match method {
            "test" | "exec" => (argument, pattern_text(receiver)),
            "includes" if let Expr::Array(list) = receiver.unwrap_parens() => {
                return list.elems.iter().flatten().for_each(|choice| self.comparison(argument, &choice.expr));
            }
            "includes" | "startsWith" | "endsWith" | "indexOf" | "match" | "matchAll" | "search" => {
                (receiver, constant_text(argument).map(str::to_owned).or_else(|| pattern_text(argument)))
            }
            _ => return,
        };
        text.iter().for_each(|text| self.seek(name_of(subject).unwrap_or_default(), text));
    }
}

impl Visit for Clues {
    fn visit_bin_expr(&mut self, node: &BinExpr) {
        use swc_ecma_ast::BinaryOp::{EqEq, EqEqEq, Gt, GtEq, Lt, LtEq, NotEq, NotEqEq};
        if matches!(node.op, EqEq | EqEqEq | NotEq | NotEqEq | Lt | LtEq | Gt | GtEq) {
            self.comparison(&node.left, &node.right);
            self.comparison(&node.right, &node.left);
        }
        node.visit_children_with(self);
    }

    fn visit_switch_stmt(&mut self, node: &SwitchStmt) {
        node.cases.iter().flat_map(|case| &case.test).for_each(|test| self.comparison(&node.discriminant, test));
        node.visit_children_with(self);
    }

    fn visit_call_expr(&mut self, node: &CallExpr) {
        node.callee.as_expr().into_iter().for_each(|callee| self.search(callee, node.args.first().map(|it| &*it.expr)));
        node.visit_children_with(self);
    }

    fn visit_opt_call(&mut self, node: &OptCall) {
        self.search(&node.callee, node.args.first().map(|argument| &*argument.expr));
        node.visit_children_with(self);
    }

    fn visit_array_lit(&mut self, node: &ArrayLit) {
        node.elems.iter().flatten().filter_map(|item| constant_text(&item.expr)).for_each(|text| self.word(text));
        node.visit_children_with(self);
    }

    fn visit_key_value_prop(&mut self, node: &KeyValueProp) {
        match key_name(&node.key) {
            // What a schema lists is tried anyway.
            Some("required" | "enum") if node.value.is_array() => return,
            Some(name) if node.key.is_str() => self.word(name),
            _ => {}
        }
        node.visit_children_with(self);
    }

    fn visit_member_prop(&mut self, node: &MemberProp) {
        self.fields.extend(member_name(node).map(str::to_owned));
        node.visit_children_with(self);
    }

    fn visit_object_pat_prop(&mut self, node: &ObjectPatProp) {
        let name = node.as_assign().map(|it| it.key.sym.as_str()).or_else(|| key_name(&node.as_key_value()?.key));
        self.fields.extend(name.map(str::to_owned));
        node.visit_children_with(self);
    }
}
