//! Statements.

use swc_ecma_ast::{
    BinaryOp, Decl, Expr, ForHead, ForStmt, Ident, IfStmt, Stmt, SwitchStmt, TryStmt, VarDeclKind, VarDeclOrExpr,
    VarDeclarator,
};

use super::Flow;
use super::ids::Ids;
use super::state::State;
use super::value::{Shape, Value};
use crate::lint::facts::PromiseUse;
use crate::syntax::{Callable, member_name, span_of};

/// A `break` or `continue` on its way to its target.
pub struct Jump<'a> {
    is_continue: bool,
    label: Option<&'a str>,
    state: State,
}

/// The parts of any loop.
#[derive(Default)]
struct Loop<'a> {
    labels: Vec<&'a str>,
    test: Option<&'a Expr>,
    /// Whether the test follows the body.
    tests_last: bool,
    update: Option<&'a Expr>,
    /// What is bound for each turn, and to what.
    each: Option<(&'a ForHead, Value)>,
    /// What is ruled out because there is a turn at all.
    if_entered: Ids,
}

impl<'a> Flow<'a> {
    pub(super) fn block(&mut self, statements: &'a [Stmt]) {
        self.hoist(statements);
        statements.iter().for_each(|statement| self.statement(statement, Vec::new()));
    }

    fn hoist(&mut self, statements: &'a [Stmt]) {
        for declaration in statements.iter().filter_map(|statement| statement.as_decl()?.as_fn_decl()) {
            let function = self.closure(Callable::Function(&declaration.function));
            self.write(&declaration.ident, function);
        }
    }

    fn statement(&mut self, statement: &'a Stmt, labels: Vec<&'a str>) {
        if !self.state.is_dead {
            self.step(|flow| flow.run(statement, labels));
        }
    }

    fn run(&mut self, statement: &'a Stmt, mut labels: Vec<&'a str>) {
        match statement {
            Stmt::Expr(statement) => self.discard(&statement.expr),
            Stmt::Decl(Decl::Var(var)) => self.declare(&var.decls, var.kind),
            Stmt::Decl(Decl::Using(using)) => self.declare(&using.decls, VarDeclKind::Const),
            Stmt::Decl(Decl::Class(declaration)) => self.class(&declaration.class),
            Stmt::Block(block) => self.block(&block.stmts),
            Stmt::If(branch) => self.if_statement(branch),
            Stmt::Switch(switch) => self.switch(switch),
            Stmt::Try(attempt) => self.try_statement(attempt),
            Stmt::Return(exit) => {
                let value = exit.arg.as_ref().map_or_else(|| Shape::Undefined.into(), |value| self.expr(value));
                self.return_with(value);
            }
            Stmt::Throw(throw) => {
                self.expr(&throw.arg);
                self.seen.throws += 1;
                self.state.is_dead = true;
            }
            Stmt::Break(jump) => self.jump(false, jump.label.as_ref()),
            Stmt::Continue(jump) => self.jump(true, jump.label.as_ref()),
            Stmt::Labeled(labeled) => {
                let (label, first) = (&*labeled.label.sym, self.jumps.len());
                labels.push(label);
                self.statement(&labeled.body, labels);
                self.land(first, |jump| jump.label == Some(label));
            }
            Stmt::While(repeat) => {
                self.repeat(&Loop { labels, test: Some(&repeat.test), ..Loop::default() }, &repeat.body)
            }
            Stmt::DoWhile(repeat) => {
                self.repeat(
                    &Loop { labels, test: Some(&repeat.test), tests_last: true, ..Loop::default() },
                    &repeat.body,
                );
            }
            Stmt::For(repeat) => self.for_statement(repeat, labels),
            Stmt::ForIn(repeat) => {
                let if_entered = self.expr(&repeat.right).implies(true);
                let each = Some((&repeat.left, Value::text(Ids::default())));
                self.repeat(&Loop { labels, each, if_entered, ..Loop::default() }, &repeat.body);
            }
            Stmt::ForOf(repeat) => {
                let iterated = self.expr(&repeat.right);
                let list = self.iterate(&iterated, iterated.span);
                let element = self.element(list);
                let each = Some((&repeat.left, if repeat.is_await { element.awaited() } else { element }));
                self.repeat(&Loop { labels, each, if_entered: iterated.if_true, ..Loop::default() }, &repeat.body);
            }
            Stmt::Decl(_) | Stmt::Empty(_) | Stmt::Debugger(_) | Stmt::With(_) => {}
        }
    }

    pub(super) fn return_with(&mut self, value: Value) {
        let exit = self.end_arm(value, State { is_dead: true, ..self.state.clone() });
        self.returns.push(exit);
    }

    fn discard(&mut self, expr: &'a Expr) {
        let agents = self.seen.agents;
        let value = self.expr(expr);
        let Some(callee) = expr.as_call().and_then(|call| call.callee.as_expr()) else { return };
        // Whoever attaches a handler has thought about the outcome.
        let method = callee.as_member().and_then(|member| member_name(&member.prop));
        let is_promise = match value.shape {
            Shape::List(list) => method == Some("map") && matches!(self.heap[list].element.shape, Shape::Promise(_)),
            ref shape => matches!(shape, Shape::Promise(_)) && !matches!(method, Some("then" | "catch" | "finally")),
        };
        if is_promise && self.seen.agents > agents {
            self.facts.promise_uses.push(PromiseUse { span: value.span, is_dropped: true });
        }
    }

    fn declare(&mut self, declarators: &'a [VarDeclarator], kind: VarDeclKind) {
        for declarator in declarators {
            let value = match &declarator.init {
                Some(init) => self.expr(init),
                None if kind == VarDeclKind::Var => continue,
                None => Shape::Undefined.into(),
            };
            self.bind(&declarator.name, value);
        }
    }

    fn if_statement(&mut self, branch: &'a IfStmt) {
        let test = self.condition(&branch.test);
        let otherwise = self.branch(&test, true);
        self.statement(&branch.cons, Vec::new());
        let after_then = std::mem::replace(&mut self.state, otherwise);
        if let Some(alternative) = &branch.alt {
            self.statement(alternative, Vec::new());
        }
        self.meet(after_then);
    }

    fn switch(&mut self, switch: &'a SwitchStmt) {
        let subject = self.expr(&switch.discriminant);
        switch.cases.iter().for_each(|case| self.hoist(&case.cons));
        let mut entries = Vec::with_capacity(switch.cases.len());
        for case in &switch.cases {
            entries.push(case.test.as_ref().map(|test| {
                let test = self.expr(test);
                let matches = self.equality(&subject, &test);
                self.branch(&matches, false)
            }));
        }
        let (first, mut unmatched) = (self.jumps.len(), Some(self.state.clone()));
        self.state.is_dead = true;
        for (case, entry) in switch.cases.iter().zip(entries) {
            entry.or_else(|| unmatched.take()).into_iter().for_each(|entry| self.meet(entry));
            case.cons.iter().for_each(|statement| self.statement(statement, Vec::new()));
        }
        unmatched.into_iter().for_each(|state| self.meet(state));
        self.land(first, |jump| !jump.is_continue && jump.label.is_none());
    }

    fn try_statement(&mut self, attempt: &'a TryStmt) {
        let (before, throws) = (self.state.clone(), self.seen.throws);
        self.block(&attempt.block.stmts);
        if let Some(handler) = &attempt.handler {
            let completed = std::mem::replace(&mut self.state, before.clone());
            self.seen.throws = throws;
            handler.param.iter().for_each(|parameter| self.bind(parameter, Value::unknown()));
            self.block(&handler.body.stmts);
            self.meet(completed);
        }
        if let Some(finalizer) = &attempt.finalizer {
            let is_dead = self.state.is_dead;
            if is_dead {
                self.state = before;
            }
            self.block(&finalizer.stmts);
            self.state.is_dead |= is_dead;
        }
    }

    fn jump(&mut self, is_continue: bool, label: Option<&'a Ident>) {
        self.jumps.push(Jump { is_continue, label: label.map(|label| &*label.sym), state: self.state.clone() });
        self.state.is_dead = true;
    }

    /// Lets those jumps since the `first` arrive that are meant for this place.
    fn land(&mut self, first: usize, is_meant: impl Fn(&Jump) -> bool) {
        let arriving: Vec<Jump> = self.jumps.extract_if(first.., |jump| is_meant(jump)).collect();
        arriving.into_iter().for_each(|jump| self.meet(jump.state));
    }

    fn for_statement(&mut self, repeat: &'a ForStmt, labels: Vec<&'a str>) {
        match &repeat.init {
            Some(VarDeclOrExpr::VarDecl(var)) => self.declare(&var.decls, var.kind),
            Some(VarDeclOrExpr::Expr(init)) => drop(self.expr(init)),
            None => {}
        }
        let (test, update) = (repeat.test.as_deref(), repeat.update.as_deref());
        self.repeat(&Loop { labels, test, update, ..Loop::default() }, &repeat.body);
    }

    fn repeat(&mut self, parts: &Loop<'a>, body: &'a Stmt) {
        let first = self.jumps.len();
        self.state.variables.forget_flags();
        let mut exits = Vec::new();
        for is_last_turn in [false, true] {
            let entry = self.state.clone();
            self.turn(parts, body, &mut exits);
            let may_be_absent_anew = self.state.variables.differences(&entry.variables).any(|(_, now, before)| {
                now.is_some_and(|now| now.absence != before.absence || now.blots != before.blots)
            });
            if is_last_turn || !may_be_absent_anew || self.fuel == 0 || self.state.is_dead {
                break;
            }
        }
        // A loop through a list that ends the run at any absent item has checked them all.
        let visits_all = parts.each.is_some() || parts.test.is_some_and(|test| counted_list(test).is_some());
        let checked = (visits_all && !self.state.is_dead).then(|| self.state.ruled_out.without(&parts.if_entered));
        match parts.test {
            _ if parts.each.is_some() => {}
            // The turns that were not taken leave by the same test.
            Some(test) if !parts.tests_last && !self.state.is_dead && self.fuel > 0 => {
                let test = self.condition(test);
                self.assume(&test, false);
            }
            _ => self.state.is_dead |= parts.tests_last || parts.test.is_none(),
        }
        exits.into_iter().for_each(|exit| self.meet(exit));
        self.rule_out(&checked.unwrap_or_default());
        self.land(first, |jump| !jump.is_continue && jump.label.is_none());
    }

    /// Goes once round a loop, and adds to `exits` the state in which it may end instead.
    fn turn(&mut self, parts: &Loop<'a>, body: &'a Stmt, exits: &mut Vec<State>) {
        let first = self.jumps.len();
        if let Some((head, element)) = &parts.each {
            exits.push(self.state.clone());
            self.rule_out(&parts.if_entered);
            match head {
                ForHead::VarDecl(var) => var.decls.iter().for_each(|each| self.bind(&each.name, element.clone())),
                ForHead::Pat(pattern) => self.bind(pattern, element.clone()),
                ForHead::UsingDecl(_) => {}
            }
        } else if let Some(test) = parts.test.filter(|_| !parts.tests_last) {
            exits.push(self.loop_test(test));
        }
        self.statement(body, Vec::new());
        self.land(first, |jump| jump.is_continue && jump.label.is_none_or(|label| parts.labels.contains(&label)));
        if self.state.is_dead {
            return;
        }
        parts.update.into_iter().for_each(|update| drop(self.expr(update)));
        if let Some(test) = parts.test.filter(|_| parts.tests_last) {
            exits.push(self.loop_test(test));
        }
    }

    fn loop_test(&mut self, test: &'a Expr) -> State {
        let value = self.condition(test);
        if let Some((counter, list)) = counted_list(test) {
            let list = self.aligned_view(&self.read(list).at(span_of(list)));
            self.write(counter, Shape::Index(list).into());
        }
        self.branch(&value, true)
    }
}

/// The counter and the list in the test `i < list.length`.
fn counted_list(test: &Expr) -> Option<(&Ident, &Ident)> {
    let comparison = test.as_bin().filter(|comparison| comparison.op == BinaryOp::Lt)?;
    let length = comparison.right.as_member().filter(|member| member_name(&member.prop) == Some("length"))?;
    comparison.left.as_ident().zip(length.obj.as_ident())
}
