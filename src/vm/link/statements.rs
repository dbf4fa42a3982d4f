//! Statements, which stay Rhai's own.

use std::num::NonZeroUsize;

use rhai::{ASTFlags, BinaryExpr, Expr, FlowControl, Ident, OpAssignment, Position, Stmt, StmtBlock};

use super::{Linker, Result, block, not_lowered, variable_name};
use crate::vm::instruction::{Destination, Place};

/// Grain looks up a position on many instructions, unless there are none.
const NOWHERE: Position = Position::NONE;

impl Linker<'_, '_> {
    pub(super) fn block(&mut self, statements: &StmtBlock) -> Result<StmtBlock> {
        statements.iter().map(|statement| self.statement(statement)).collect::<Result<Vec<_>>>().map(block)
    }

    fn statement(&mut self, statement: &Stmt) -> Result<Stmt> {
        let is_throw = statement.options().contains(ASTFlags::BREAK);
        Ok(match statement {
            Stmt::Noop(_) => Stmt::Noop(NOWHERE),
            Stmt::Expr(expr) => match &**expr {
                Expr::FnCall(call, _) if let ("renew", [variable]) = (call.name.as_str(), &call.args[..]) => {
                    self.replace(variable, Expr::Unit(NOWHERE))?
                }
                expr => Stmt::Expr(self.expression(expr, Destination::Nowhere, 0)?.into()),
            },
            Stmt::Assignment(assignment) if !assignment.0.is_op_assignment() => {
                let BinaryExpr { lhs, rhs } = &assignment.1;
                let rhs = self.expression(rhs, Destination::Stack, 0)?;
                if !variable_name(lhs).is_some_and(|name| self.variables.is_shared(name)) {
                    return self.replace(lhs, rhs);
                }
                Stmt::Assignment((OpAssignment::new_assignment(NOWHERE), BinaryExpr { lhs: lhs.clone(), rhs }).into())
            }
            Stmt::If(flow, _) => {
                let expr = self.expression(&flow.expr, Destination::Truth(true), 0)?;
                let (body, branch) = (self.block(&flow.body)?, self.block(&flow.branch)?);
                Stmt::If(FlowControl { expr, body, branch }.into(), NOWHERE)
            }
            Stmt::While(flow, _) if matches!(flow.expr, Expr::BoolConstant(true, _)) => {
                let (expr, body) = (flow.expr.clone(), self.block(&flow.body)?);
                Stmt::While(FlowControl { expr, body, branch: block([]) }.into(), NOWHERE)
            }
            Stmt::TryCatch(flow, _) if let Some(name) = variable_name(&flow.expr) => {
                let body = self.block(&flow.body)?;
                self.variables.caught.push(name.into());
                let branch = self.block(&flow.branch)?;
                self.variables.caught.pop();
                Stmt::TryCatch(FlowControl { expr: flow.expr.clone(), body, branch }.into(), NOWHERE)
            }
            Stmt::BreakLoop(None, flags, _) => Stmt::BreakLoop(None, *flags, NOWHERE),
            Stmt::Return(Some(value), flags, _) => {
                let destination = if is_throw { Destination::Stack } else { Destination::Register(0) };
                Stmt::Return(Some(self.expression(value, destination, 0)?.into()), *flags, NOWHERE)
            }
            other => return Err(not_lowered(other.position())),
        })
    }

    /// Declares a variable again in its slot. That is cheaper than assigning, and parts it from those who share it.
    fn replace(&self, variable: &Expr, value: Expr) -> Result<Stmt> {
        let refusal = || not_lowered(variable.position());
        let name = variable_name(variable).ok_or_else(refusal)?;
        let Place::Local(slot) = self.variables.place(name)? else { return Err(refusal()) };
        let from_end = NonZeroUsize::new(self.variables.depth() - usize::from(slot));
        Ok(Stmt::Var((Ident { name: name.into(), pos: NOWHERE }, value, from_end).into(), ASTFlags::empty(), NOWHERE))
    }
}
