//! The [`Facts`] of a JavaScript script.

mod budget;
mod flow;
mod undefined;

use swc_ecma_ast::{ArrowExpr, CallExpr, Class, Expr, Function, ReturnStmt, Tpl};
use swc_ecma_visit::{Visit, VisitWith, noop_visit_type};

use super::facts::{Facts, Primitive};
use crate::syntax::{Script, global, span_of};

pub fn facts(script: &Script) -> Facts {
    let mut facts = Facts {
        meta: script.meta.clone(),
        comments: script.comments.clone(),
        undefined_names: undefined::names(script),
        endless_budget_loops: budget::endless_loops(script),
        ..Facts::default()
    };
    script.body.visit_with(&mut Outline { script, facts: &mut facts, functions: 0 });
    flow::analyse(script, &mut facts);
    facts
}

/// The primitive that `call` calls, if it does so by its own name.
pub fn primitive_of(call: &CallExpr, script: &Script) -> Option<Primitive> {
    Primitive::named(&global(call.callee.as_expr()?, &script.scopes)?.sym)
}

/// The call in `await call(…)`.
pub fn awaited_call(expr: &Expr) -> Option<&CallExpr> {
    expr.unwrap_parens().as_await_expr()?.arg.unwrap_parens().as_call()
}

/// Finds what needs no data flow, and must be found in dead code too.
struct Outline<'a> {
    script: &'a Script,
    facts: &'a mut Facts,
    /// How many functions enclose the current node.
    functions: usize,
}

impl Outline<'_> {
    fn function(&mut self, node: &impl VisitWith<Self>) {
        self.functions += 1;
        node.visit_children_with(self);
        self.functions -= 1;
    }
}

impl Visit for Outline<'_> {
    noop_visit_type!();

    fn visit_function(&mut self, function: &Function) {
        self.function(function);
    }

    fn visit_arrow_expr(&mut self, arrow: &ArrowExpr) {
        self.function(arrow);
    }

    fn visit_class(&mut self, class: &Class) {
        self.function(class);
    }

    fn visit_return_stmt(&mut self, exit: &ReturnStmt) {
        self.facts.returns_value |= self.functions == 0 && exit.arg.is_some();
        exit.visit_children_with(self);
    }

    fn visit_tpl(&mut self, template: &Tpl) {
        let span = span_of(template);
        let is_outermost = self.facts.long_texts.last().is_none_or(|outer| !outer.contains(span));
        if is_outermost && self.script.source.line_of(span.start) != self.script.source.line_of(span.end) {
            self.facts.long_texts.push(span);
        }
        template.visit_children_with(self);
    }
}
