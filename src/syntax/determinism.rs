//! Clause S7: no clock and no randomness, since a resumed run must make the same calls again.

use swc_ecma_ast::{MemberExpr, NewExpr, Stmt};
use swc_ecma_visit::{Visit, VisitWith, noop_visit_type};

use super::scopes::Scopes;
use super::{global, member_name, span_of};
use crate::diagnostic::{Diagnostic, rule};
use crate::source::Span;

const PASS_THE_TIME: &str = "pass the time in `args`, or add it to the result after the run";
const VARY_BY_INDEX: &str = "vary prompts by their index, or pass a seed in `args`";

pub fn check(body: &[Stmt], scopes: &Scopes, problems: &mut Vec<Diagnostic>) {
    let suspects = scopes.globals().iter().filter(|global| global.name == "Date" || global.name == "Math");
    let suspects: Vec<u32> = suspects.map(|global| global.reference.span.start).collect();
    if !suspects.is_empty() {
        body.visit_with(&mut Checker { scopes, suspects, problems });
    }
}

struct Checker<'a> {
    scopes: &'a Scopes,
    /// Where `Date` and `Math` are used, in source order.
    suspects: Vec<u32>,
    problems: &'a mut Vec<Diagnostic>,
}

impl Checker<'_> {
    fn refuse(&mut self, span: Span, what: &str, hint: &str) {
        let message = format!("`{what}` would give another value when the run is resumed");
        self.problems.push(Diagnostic::error(rule::NONDETERMINISM, span, message).with_hint(hint));
    }
}

impl Visit for Checker<'_> {
    noop_visit_type!();

    fn visit_stmt(&mut self, stmt: &Stmt) {
        let span = span_of(stmt);
        let next = self.suspects.get(self.suspects.partition_point(|&suspect| suspect < span.start));
        if next.is_some_and(|&suspect| suspect < span.end) {
            stmt.visit_children_with(self);
        }
    }

    fn visit_member_expr(&mut self, member: &MemberExpr) {
        // Any other spelling, such as `Date['now']`, is an alias: it throws when it is called (J5).
        if member.prop.is_ident() {
            match (global(&member.obj, self.scopes).map(|object| &*object.sym), member_name(&member.prop)) {
                (Some("Date"), Some("now")) => self.refuse(span_of(member), "Date.now", PASS_THE_TIME),
                (Some("Math"), Some("random")) => self.refuse(span_of(member), "Math.random", VARY_BY_INDEX),
                _ => {}
            }
        }
        member.visit_children_with(self);
    }

    fn visit_new_expr(&mut self, new: &NewExpr) {
        let is_date = global(&new.callee, self.scopes).is_some_and(|callee| callee.sym == "Date");
        if is_date && new.args.as_ref().is_none_or(Vec::is_empty) {
            self.refuse(span_of(new), "new Date()", PASS_THE_TIME);
        }
        new.visit_children_with(self);
    }
}
