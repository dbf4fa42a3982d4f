//! What a script uses and rhaiflow leaves out (J1).
//!
//! The lowering decides that. It takes longer than all the rest of a check, so it is only asked about a script that
//! has something which it might refuse.

use swc_ecma_ast::{MemberExpr, Regex};

use crate::diagnostic::Refusal;
use crate::js::builtins::GLOBALS;
use crate::js::builtins::query::{self, Support};
use crate::js::builtins::regexp::{self, PatternError};
use crate::lint::facts::Unsupported;
use crate::lower::{self, HOST_GLOBALS, Options};
use crate::syntax::{Script, global, member_name, span_of};

/// Within these, no function is too deep for Rhai's parser, or has too many variables.
const SAFE_DEPTH: usize = 256;
const SAFE_EXPRESSIONS_A_STATEMENT: usize = 4 * 1024;
const SAFE_BINDINGS: usize = 16 * 1024;

pub struct Suspicion<'a> {
    script: &'a Script,
    is_raised: bool,
    /// The lowering leaves these to the run, which compiles a pattern when it gets there.
    patterns: Vec<Unsupported>,
}

impl<'a> Suspicion<'a> {
    pub fn new(script: &'a Script) -> Self {
        let names = script.scopes.globals().iter().map(|global| &*global.name);
        let is_raised = script.depth > SAFE_DEPTH
            || script.scopes.bindings().len() > SAFE_BINDINGS
            || names
                .filter(|name| !HOST_GLOBALS.contains(name))
                .any(|name| query::global(name) == Support::Unsupported);
        Self { script, is_raised, patterns: Vec::new() }
    }

    pub fn raise(&mut self) {
        self.is_raised = true;
    }

    /// Notes a statement with so many expressions, those of the statements inside it aside.
    pub fn statement(&mut self, expressions: usize) {
        self.is_raised |= expressions > SAFE_EXPRESSIONS_A_STATEMENT;
    }

    pub fn member(&mut self, member: &MemberExpr) {
        if let Some(holder) = global(&member.obj, &self.script.scopes).and_then(|holder| GLOBALS.child(&holder.sym)) {
            self.is_raised |=
                member_name(&member.prop).is_some_and(|name| holder.support(name) == Support::Unsupported);
        }
    }

    pub fn regex(&mut self, regex: &Regex) {
        if let Err(PatternError::Unsupported(feature)) = regexp::check(&regex.exp, &regex.flags) {
            let message = format!("rhaiflow does not support {feature}");
            self.patterns.push(Unsupported { span: span_of(regex), message, hint: None });
        }
    }

    pub fn into_problems(self) -> Vec<Unsupported> {
        let refusal = self.is_raised.then(|| lower::lower(self.script, Options::default()).err()).flatten();
        let refused = refusal.into_iter().flat_map(Refusal::into_diagnostics);
        let refused =
            refused.map(|problem| Unsupported { span: problem.span, message: problem.message, hint: problem.hint });
        refused.chain(self.patterns).collect()
    }
}
