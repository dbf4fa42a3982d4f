//! The errors of clause S8 that swc's parser lets pass. Redeclarations are found while [scopes](super::scopes) are
//! resolved.

mod context;
mod form;

use swc_common::Spanned;
use swc_ecma_ast::{ObjectLit, Stmt};
use swc_ecma_visit::VisitWith;

use super::span_of;
use crate::diagnostic::{Diagnostic, rule};
use crate::source::Source;

pub fn check(source: &Source, body: &[Stmt], meta: Option<&ObjectLit>, problems: &mut Vec<Diagnostic>) {
    body.visit_with(&mut context::Checker::new(problems));
    let mut forms = form::Checker { source, problems };
    meta.into_iter().for_each(|meta| meta.visit_with(&mut forms));
    body.visit_with(&mut forms);
}

fn error(node: &impl Spanned, message: impl Into<String>, hint: &str) -> Diagnostic {
    Diagnostic::error(rule::SYNTAX, span_of(node), message).with_hint(hint)
}
