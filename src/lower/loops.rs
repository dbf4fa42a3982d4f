//! The five loops.

use swc_atoms::Atom;
use swc_common::Spanned;
use swc_ecma_ast::{DoWhileStmt, Expr, ForHead, ForInStmt, ForOfStmt, ForStmt, Stmt, VarDeclOrExpr, WhileStmt};

use super::Lowerer;
use super::assignment::Binds;
use super::block::{Block, Statement};
use super::jump::Target;
use super::operand::{Operand, Site};
use crate::syntax::scopes::{BindingKind, ScopeId, ScopeKind};

impl Lowerer<'_> {
    fn break_unless(&mut self, condition: Operand) {
        if condition.text != "true" {
            self.emit_if(condition.not(), |lowerer| lowerer.emit("break"));
        }
    }

    fn loop_test(&mut self, test: &Expr) {
        self.with_temporaries(|lowerer| {
            let condition = lowerer.condition(test);
            lowerer.break_unless(condition);
        });
    }

    pub(super) fn while_loop(&mut self, node: &WhileStmt, labels: Vec<Atom>) {
        self.simple_control(Target::Loop, labels, |lowerer| {
            lowerer.loop_test(&node.test);
            lowerer.branch_statement(&node.body);
        });
    }

    pub(super) fn do_while_loop(&mut self, node: &DoWhileStmt, labels: Vec<Atom>) {
        self.loop_with_tail(
            labels,
            |lowerer| lowerer.branch_statement(&node.body),
            |lowerer| lowerer.loop_test(&node.test),
        );
    }

    pub(super) fn for_loop(&mut self, node: &ForStmt, labels: Vec<Atom>) {
        let scope = self.script.scopes.at(ScopeKind::LoopHead, node);
        self.declare_scope(scope);
        match &node.init {
            Some(VarDeclOrExpr::VarDecl(declaration)) => self.variable_declaration(declaration),
            Some(VarDeclOrExpr::Expr(init)) => self.effect(init),
            None => {}
        }
        self.copy_for_next_turn(scope);
        let body = |lowerer: &mut Self| {
            node.test.iter().for_each(|test| lowerer.loop_test(test));
            lowerer.branch_statement(&node.body);
        };
        self.loop_with_tail(labels, body, |lowerer| {
            lowerer.copy_for_next_turn(scope);
            node.update.iter().for_each(|update| lowerer.with_temporaries(|lowerer| lowerer.effect(update)));
        });
    }

    /// Closures that were made so far keep their `let`s, and the loop goes on with copies.
    fn copy_for_next_turn(&mut self, scope: Option<ScopeId>) {
        let scopes = &self.script.scopes;
        let bindings = scope.iter().flat_map(|&scope| &scopes[scope].bindings);
        for &id in bindings.filter(|&&id| scopes[id].kind == BindingKind::Let && scopes[id].captured) {
            self.with_temporaries(|lowerer| {
                let value = lowerer.load(id);
                let value = lowerer.spill(value);
                lowerer.renew(id);
                lowerer.initialize(id, value);
            });
        }
    }

    /// A loop whose `tail` runs between turns, also after `continue`.
    fn loop_with_tail(&mut self, labels: Vec<Atom>, body: impl FnOnce(&mut Self), tail: impl FnOnce(&mut Self)) {
        let mut between = Block::default();
        let (control, mut inside) = self.control(Target::Loop, labels, false, |lowerer| {
            body(lowerer);
            between = lowerer.block(tail);
        });
        if control.is_continued && !between.is_empty() {
            let first = self.control_variable("first", &control);
            self.store(&first, true);
            let mut turn = Block::default();
            turn.push(Statement::If {
                then: Block::of(format!("{first} = false")),
                condition: first,
                otherwise: between,
            });
            turn.append(inside);
            inside = turn;
        } else {
            inside.append(between);
        }
        let code = Self::looped(&control, inside);
        self.close_control(control, code, |_| {});
    }

    /// Evaluates what a `for…in` or `for…of` goes through, and starts on it with the operation `begin`.
    fn begin_iteration(&mut self, node: &impl Spanned, iterated: &Expr, begin: &str) -> (Option<ScopeId>, Operand) {
        let (scope, level) = (self.script.scopes.at(ScopeKind::LoopHead, node), self.level());
        self.declare_scope(scope);
        let value = self.expression(iterated);
        let iteration = self.op(begin, &[Site::quoting(iterated)], &[value]);
        (scope, self.settle(level, iteration))
    }

    /// One turn. `advance` gives the test that stores the next item in the temporary that it is given.
    fn turn(
        &mut self,
        scope: Option<ScopeId>,
        head: &ForHead,
        body: &Stmt,
        advance: impl FnOnce(&mut Self, Operand) -> Operand,
    ) {
        self.with_temporaries(|lowerer| {
            let item = lowerer.temporary();
            let has_item = advance(lowerer, item.clone());
            lowerer.break_unless(has_item);
            lowerer.renew_scope(scope);
            match head {
                ForHead::VarDecl(declaration) => {
                    declaration
                        .decls
                        .iter()
                        .for_each(|only| lowerer.bind(&only.name, Binds::Declares, None, |_| item.clone()));
                }
                ForHead::Pat(target) => lowerer.bind(target, Binds::Assigns, None, |_| item),
                ForHead::UsingDecl(using) => drop(lowerer.refuse(using, "`using`")),
            }
        });
        self.branch_statement(body);
    }

    pub(super) fn for_in_loop(&mut self, node: &ForInStmt, labels: Vec<Atom>) {
        let (scope, keys) = self.begin_iteration(node, &node.right, "enumerate");
        self.simple_control(Target::Loop, labels, |lowerer| {
            lowerer.turn(scope, &node.left, &node.body, |lowerer, key| lowerer.op("next_key", &[], &[key, keys]));
        });
    }

    pub(super) fn for_of_loop(&mut self, node: &ForOfStmt, labels: Vec<Atom>) {
        let (scope, iteration) =
            self.begin_iteration(node, &node.right, if node.is_await { "iterate_async" } else { "iterate" });
        let site = Site::at(&node.right);
        let (mut control, inside) = self.control(Target::Loop, labels, true, |lowerer| {
            lowerer.turn(scope, &node.left, &node.body, |lowerer, item| {
                if !node.is_await {
                    return lowerer.op("advance", &[site], &[item, iteration.clone()]);
                }
                let request = lowerer.op("request", &[site], std::slice::from_ref(&iteration));
                let result = lowerer.wait(request, site);
                lowerer.op("accept", &[site], &[item, iteration.clone(), result])
            });
        });
        if !node.is_await {
            return self.closing_control(control, inside, &iteration, false);
        }
        let looped = Self::looped(&control, inside);
        let (code, has_thrown) = self.hold_exception(&mut control, looped);
        self.close_control(control, code, |lowerer| {
            let body = lowerer.block(|lowerer| lowerer.close_async(&iteration, site));
            // The loop's own exception wins over one from closing.
            let handler = lowerer.block(|lowerer| {
                lowerer.emit_if(Operand::fixed(format!("!({has_thrown})")), |lowerer| lowerer.emit("throw error"));
            });
            lowerer.push(Statement::Try { body, handler });
        });
    }
}
