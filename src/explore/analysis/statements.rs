//! Statements and declarations.

use swc_ecma_ast::{Decl, Stmt, SwitchStmt, TryStmt, VarDecl, VarDeclKind};

use super::Analysis;
use super::amount::Amount;
use super::tally::{Phase, Reach};
use super::value::{UNDEFINED, Value};
use crate::syntax::span_of;

impl<'a> Analysis<'a> {
    pub(super) fn block(&mut self, statements: &'a [Stmt]) {
        self.hoist(statements);
        statements.iter().for_each(|statement| self.statement(statement));
    }

    fn hoist(&mut self, statements: &'a [Stmt]) {
        for declaration in statements.iter().filter_map(|statement| statement.as_decl()?.as_fn_decl()) {
            let closure = self.function(&declaration.function);
            self.write_variable(&declaration.ident, &closure);
        }
    }

    pub(super) fn statement(&mut self, statement: &'a Stmt) {
        if self.region.reach != Reach::Never {
            self.step(|this| this.reached_statement(statement));
        }
    }

    fn reached_statement(&mut self, statement: &'a Stmt) {
        match statement {
            Stmt::Block(block) => self.block(&block.stmts),
            Stmt::Expr(statement) => drop(self.expression(&statement.expr)),
            Stmt::Decl(Decl::Var(declaration)) => self.declare(declaration),
            Stmt::If(node) => {
                let truth = self.condition(&node.test);
                self.branch(truth, |this, holds| {
                    if holds { Some(&node.cons) } else { node.alt.as_ref() }
                        .into_iter()
                        .for_each(|it| this.statement(it));
                    Value::default()
                });
            }
            Stmt::Return(node) => {
                let value = node.arg.as_ref().map_or(Value::of(UNDEFINED), |value| self.expression(value));
                self.returns.push((value, self.region.phase.clone()));
                self.exits.leaves = true;
            }
            Stmt::Throw(node) => {
                let thrown = self.expression(&node.arg);
                self.heap.escape(&thrown);
                self.exits.throws = true;
            }
            Stmt::Break(node) if node.label.is_none() => self.exits.breaks = true,
            Stmt::Continue(node) if node.label.is_none() => self.exits.continues = true,
            Stmt::Break(_) | Stmt::Continue(_) => self.exits.leaves = true,
            Stmt::Labeled(node) => self.once(statement, |this| this.statement(&node.body)),
            Stmt::Switch(node) => self.once(statement, |this| this.switch(node)),
            Stmt::Try(node) => self.try_statement(node),
            Stmt::While(_) | Stmt::DoWhile(_) | Stmt::For(_) | Stmt::ForIn(_) | Stmt::ForOf(_) => {
                self.any_loop(statement)
            }
            Stmt::Empty(_) | Stmt::Debugger(_) | Stmt::Decl(Decl::Fn(_)) => {}
            Stmt::With(_) | Stmt::Decl(_) => drop(self.give_up()),
        }
        if matches!(statement, Stmt::Return(_) | Stmt::Throw(_) | Stmt::Break(_) | Stmt::Continue(_)) {
            self.region.reach = Reach::Never;
        }
    }

    pub(super) fn declare(&mut self, declaration: &'a VarDecl) {
        for declarator in &declaration.decls {
            let value = declarator.init.as_ref().map_or(Value::of(UNDEFINED), |init| self.expression(init));
            // A `var` may be read before its declaration has run.
            self.bind(&declarator.name, value.with(if declaration.kind == VarDeclKind::Var { UNDEFINED } else { 0 }));
        }
    }

    /// Walks what a jump may end early. It is no loop, so `continue` passes through.
    fn once(&mut self, statement: &'a Stmt, walk: impl FnOnce(&mut Self)) {
        let mut inner = self.exits;
        self.repeat(self.place(span_of(statement)), Amount::ONE, |this| {
            walk(this);
            inner = this.exits;
            Value::default()
        });
        let breaks = inner.breaks && !matches!(statement, Stmt::Switch(_));
        self.exits.continues |= inner.continues;
        self.exits.breaks |= breaks;
        if inner.continues || breaks {
            self.doubt_reach();
        }
    }

    fn switch(&mut self, node: &'a SwitchStmt) {
        let subject = self.expression(&node.discriminant);
        node.cases.iter().for_each(|case| self.hoist(&case.cons));
        self.branch(None, |this, is_tested| {
            for test in node.cases.iter().filter_map(|case| case.test.as_deref()).filter(|_| is_tested) {
                let choice = this.expression(test);
                this.suggest(&subject, &choice);
            }
            Value::default()
        });
        let has_default = node.cases.iter().any(|case| case.test.is_none());
        self.one_of(0..node.cases.len() + usize::from(!has_default), |this, first| {
            node.cases[first..].iter().flat_map(|case| &case.cons).for_each(|statement| this.statement(statement));
            Value::default()
        });
    }

    fn try_statement(&mut self, node: &'a TryStmt) {
        let (reach, phase_calls) = (self.region.reach, self.phase_calls);
        self.block(&node.block.stmts);
        // Almost anything may throw, so the handler is taken to follow any part of the block.
        let mut after = self.region.reach;
        if self.phase_calls > phase_calls {
            self.region.phase = Phase::Unsure;
        }
        if let Some(handler) = &node.handler {
            self.region.reach = Reach::Maybe;
            let (exits, phase) = (self.exits, self.region.phase.clone());
            handler.param.iter().for_each(|parameter| self.bind(parameter, Value::unknown()));
            self.block(&handler.body.stmts);
            self.region.phase = phase.or(&self.region.phase);
            after = after.min(Reach::Maybe);
            // The least number of agents is that of a run in which nothing throws by accident.
            if !self.premises.agents_may_fail && !exits.throws {
                self.exits = exits;
            }
        }
        if let Some(finalizer) = &node.finalizer {
            self.region.reach = reach;
            self.block(&finalizer.stmts);
            after = after.max(self.region.reach);
        }
        self.region.reach = after;
    }
}
