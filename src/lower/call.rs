//! Calls and `new`.

use swc_ecma_ast::{Expr, ExprOrSpread, Ident, NewExpr, TaggedTpl};

use super::Lowerer;
use super::chain::{Head, Path};
use super::operand::{Operand, Site, Timing};
use crate::js::builtins::GLOBALS;
use crate::js::{Constant, Member};
use crate::source::Span;
use crate::syntax::span_of;

/// More arguments are passed in an array, which is built in pieces.
const MAX_ARGUMENTS: usize = 1024;

#[derive(Clone, Copy)]
pub enum Arguments<'a> {
    List(&'a [ExprOrSpread]),
    Template(&'a TaggedTpl),
}

/// Lowered arguments.
pub enum Passed {
    Each(Vec<Operand>),
    Array(Operand),
}

/// What an error quotes of a callee.
pub fn call_span(callee: &Expr) -> Span {
    span_of(callee.unwrap_parens())
}

impl Lowerer<'_> {
    pub(super) fn call(&mut self, head: Head, arguments: Arguments, callee: Span) -> Operand {
        let (prepare, arguments) = self.capture(|lowerer| match arguments {
            Arguments::List(list) => lowerer.arguments(list),
            Arguments::Template(tagged) => Passed::Each(lowerer.tag_arguments(&tagged.tpl)),
        });
        let last_name = match &head {
            Head::Path(_, path) | Head::Global(_, path) => path.sites.last(),
            _ => None,
        };
        let site = vec![Site { offset: last_name.map_or(callee.start, |name| name.offset), subject: Some(callee) }];
        let quoted = |mut sites: Vec<Site>| {
            sites.last_mut().into_iter().for_each(|last| last.subject = Some(callee));
            sites
        };
        // JavaScript finds the function before it evaluates the arguments. One operation can do both if no one can tell.
        let are_inert = prepare.is_empty()
            && matches!(&arguments, Passed::Each(each) if each.iter().all(|one| one.timing != Timing::InOrder));
        let (name, sites, mut operands) = match head {
            head if matches!(arguments, Passed::Array(_)) => ("invoke", site, vec![self.method_of(head)]),
            Head::Path(root, path) if are_inert => ("send", quoted(path.sites), vec![root, self.text(path.text)]),
            Head::Global(name, path) if are_inert || self.is_fixed_function(name, &path) => {
                ("call_global", quoted(path.sites), vec![self.text(path.text)])
            }
            Head::Path(root, path) if path.sites.len() == 1 && root.depth == 0 && root.timing != Timing::InOrder => {
                ("invoke_on", site, vec![root.clone(), self.read_head(Head::Path(root, path))])
            }
            Head::Global(name, path) if path.sites.len() == 1 => {
                ("invoke", site, vec![self.read_head(Head::Global(name, path))])
            }
            Head::Value(function) => ("invoke", site, vec![function]),
            head => ("invoke_method", site, vec![self.method_of(head)]),
        };
        self.emit_after(&mut operands, prepare);
        self.op_with(name, &sites, operands, arguments)
    }

    /// An operation that takes arguments after its `operands`.
    pub(super) fn op_with(
        &mut self,
        name: &str,
        sites: &[Site],
        mut operands: Vec<Operand>,
        passed: Passed,
    ) -> Operand {
        match passed {
            Passed::Each(arguments) => {
                operands.extend(arguments);
                self.op(name, sites, &operands)
            }
            Passed::Array(array) => {
                operands.push(array);
                self.op(&format!("{name}_spread"), sites, &operands)
            }
        }
    }

    /// A function with its `this`, as one value.
    pub(super) fn method_of(&mut self, head: Head) -> Operand {
        let (function, this) = match head {
            Head::Method(method) => return method,
            Head::Path(root, path) => return self.op("method", &path.sites, &[root, self.text(path.text)]),
            Head::Bound(function, this) => (function, this),
            other => match self.split(other) {
                Ok((object, key, site)) => return self.op("method_at", &[site], &[object, key]),
                Err(head) => (self.read_head(head), Operand::undefined()),
            },
        };
        self.op("with_this", &[], &[function, this])
    }

    /// Whether the path is a global that keeps its value, or a member of a frozen one.
    fn is_fixed_function(&self, global: &Ident, path: &Path) -> bool {
        let is_frozen = || matches!(GLOBALS.member(&global.sym), Some(Member::Constant(_, Constant::Builtin(_))));
        self.is_fixed_global(global) && (path.sites.len() == 1 || path.sites.len() == 2 && is_frozen())
    }

    pub(super) fn arguments(&mut self, arguments: &[ExprOrSpread]) -> Passed {
        if arguments.len() > MAX_ARGUMENTS || arguments.iter().any(|argument| argument.spread.is_some()) {
            return Passed::Array(self.elements(arguments.iter().map(Some)));
        }
        let mut operands = Vec::with_capacity(arguments.len());
        arguments.iter().for_each(|argument| self.add_operand(&mut operands, &argument.expr));
        Passed::Each(operands)
    }

    pub(super) fn new_expression(&mut self, node: &NewExpr) -> Operand {
        let mut operands = vec![self.expression(&node.callee)];
        let arguments =
            self.after(&mut operands, |lowerer| lowerer.arguments(node.args.as_deref().unwrap_or_default()));
        self.op_with("construct", &[Site::at(node).about(Some(call_span(&node.callee)))], operands, arguments)
    }
}
