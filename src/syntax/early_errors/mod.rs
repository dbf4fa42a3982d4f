//! The errors of clause S8 that swc's parser lets pass. Redeclarations are found while [scopes](super::scopes) are
//! resolved.

mod context;
mod form;
mod walk;

use rustc_hash::FxHashMap;
use swc_atoms::Atom;
use swc_common::Spanned;
use swc_ecma_ast::{ObjectLit, Stmt};
use swc_ecma_visit::VisitWith;

use self::context::{Frame, Private};
use super::span_of;
use crate::diagnostic::{Diagnostic, rule};
use crate::source::Source;

pub fn check(source: &Source, body: &[Stmt], meta: Option<&ObjectLit>, problems: &mut Vec<Diagnostic>) {
    let has_odd_spelling = form::has_odd_spelling(source.text());
    let mut checker =
        Checker { source, problems, has_odd_spelling, private_names: Vec::new(), frame: Frame::of_script() };
    meta.into_iter().for_each(|meta| meta.visit_with(&mut checker));
    body.visit_with(&mut checker);
}

struct Checker<'a> {
    source: &'a Source,
    problems: &'a mut Vec<Diagnostic>,
    /// Without it, the text of names and strings need not be looked at.
    has_odd_spelling: bool,
    /// The private names of each enclosing class.
    private_names: Vec<FxHashMap<Atom, Private>>,
    frame: Frame,
}

impl Checker<'_> {
    fn refuse(&mut self, node: &impl Spanned, message: impl Into<String>, hint: &str) {
        self.problems.push(Diagnostic::error(rule::SYNTAX, span_of(node), message).with_hint(hint));
    }
}
