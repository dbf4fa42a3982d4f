//! Refuses, before the run, what J1 leaves out and the text of the script shows.

use swc_common::Spanned;
use swc_ecma_ast::Ident;

use super::Lowerer;
use super::operand::Operand;
use crate::diagnostic::Diagnostic;
use crate::js::builtins::GLOBALS;
use crate::js::{Constant, Halt, Member};
use crate::source::Span;
use crate::syntax::span_of;

const RULE: &str = "unsupported-feature";

impl Lowerer<'_> {
    pub(super) fn refuse(&mut self, node: &impl Spanned, feature: &str) -> Operand {
        self.refuse_at(span_of(node), feature)
    }

    pub(super) fn refuse_at(&mut self, span: Span, feature: &str) -> Operand {
        let problem = Diagnostic::error(RULE, span, Halt::Unsupported(feature.into()).to_string());
        self.problems.push(problem.with_hint("write this without it, or run the script in Claude Code, which has it"));
        Operand::undefined()
    }

    /// Checks a global, or a member of one such as `Object.defineProperty`.
    pub(super) fn check_supported(&mut self, global: &Ident, member: Option<&str>) {
        if self.assigned_globals.contains(&global.sym) {
            return;
        }
        let feature = match (GLOBALS.member(&global.sym), member) {
            (Some(Member::Unsupported(name)), _) => GLOBALS.path_of(name),
            (Some(Member::Constant(_, Constant::Builtin(holder))), Some(member))
                if matches!(holder.member(member), Some(Member::Unsupported(_))) =>
            {
                holder.path_of(member)
            }
            _ => return,
        };
        self.refuse(global, &feature);
    }
}
