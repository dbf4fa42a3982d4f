//! Statements other than loops.

use swc_atoms::Atom;
use swc_common::Spanned;
use swc_ecma_ast::{BlockStmt, CatchClause, Decl, IfStmt, ReturnStmt, Stmt, SwitchStmt, TryStmt, VarDecl, VarDeclKind};

use super::Lowerer;
use super::assignment::Binds;
use super::block::{Block, Statement};
use super::emit::Arm;
use super::jump::Target;
use super::operand::{Operand, Site, Timing};
use crate::syntax::scopes::ScopeKind;
use crate::syntax::span_of;
use crate::vm::Form;

impl Lowerer<'_> {
    pub(super) fn statements(&mut self, statements: &[Stmt]) {
        statements.iter().for_each(|statement| self.statement(statement));
    }

    pub(super) fn statement(&mut self, statement: &Stmt) {
        self.with_temporaries(|lowerer| lowerer.labelled(statement, Vec::new()));
    }

    fn labelled(&mut self, statement: &Stmt, mut labels: Vec<Atom>) {
        match statement {
            Stmt::Labeled(labelled) => {
                labels.push(labelled.label.sym.clone());
                self.labelled(&labelled.body, labels);
            }
            Stmt::While(node) => self.located(node, |lowerer| lowerer.while_loop(node, labels)),
            Stmt::DoWhile(node) => self.located(node, |lowerer| lowerer.do_while_loop(node, labels)),
            Stmt::For(node) => self.located(node, |lowerer| lowerer.for_loop(node, labels)),
            Stmt::ForIn(node) => self.for_in_loop(node, labels),
            Stmt::ForOf(node) => self.for_of_loop(node, labels),
            _ if !labels.is_empty() => {
                self.simple_control(Target::Block, labels, |lowerer| lowerer.statement(statement))
            }
            Stmt::Expr(statement) => self.effect(&statement.expr),
            Stmt::Decl(declaration) => self.declaration(declaration),
            Stmt::Block(block) => self.block_statement(block),
            Stmt::If(node) => self.if_statement(node),
            Stmt::Switch(node) => self.switch_statement(node),
            Stmt::Try(node) => self.try_statement(node),
            Stmt::Return(node) => self.return_statement(node),
            Stmt::Break(node) => self.emit_break(node.label.as_ref().map(|label| &label.sym)),
            Stmt::Continue(node) => self.emit_continue(node.label.as_ref().map(|label| &label.sym)),
            Stmt::Throw(node) => {
                let thrown = self.expression(&node.arg);
                let raise = self.op("raise", &[Site::at(node)], &[thrown]);
                self.discard(raise);
            }
            Stmt::With(node) => drop(self.refuse(node, "`with`")),
            Stmt::Empty(_) | Stmt::Debugger(_) => {}
        }
    }

    /// Operations say where the script is. A loop without any needs one, or a limit would blame an earlier line.
    fn located(&mut self, node: &impl Spanned, lower: impl FnOnce(&mut Self)) {
        let sites = self.sites.len();
        let code = self.block(lower);
        if self.sites.len() == sites {
            let here = self.op("here", &[Site::at(node)], &[]);
            self.discard(here);
        }
        self.emit_block(code);
    }

    fn block_statement(&mut self, block: &BlockStmt) {
        self.enter_scope(self.script.scopes.at(ScopeKind::Block, block), span_of(block).start, &block.stmts);
        self.statements(&block.stmts);
    }

    fn declaration(&mut self, declaration: &Decl) {
        match declaration {
            Decl::Var(variables) => self.variable_declaration(variables),
            Decl::Class(declaration) => {
                let class = self.class(&declaration.class, &declaration.ident.sym);
                self.initialize_name(&declaration.ident, class);
            }
            // It was made when its scope was entered.
            Decl::Fn(_) => {}
            _ => drop(self.refuse(declaration, "`using`")),
        }
    }

    pub(super) fn variable_declaration(&mut self, declaration: &VarDecl) {
        for declarator in &declaration.decls {
            let init = declarator.init.as_deref();
            if init.is_some() || declaration.kind != VarDeclKind::Var {
                let name = declarator.name.as_ident().map_or("", |name| &name.sym);
                let value = |lowerer: &mut Self| init.map_or_else(Operand::undefined, |init| lowerer.named(init, name));
                self.with_temporaries(|lowerer| {
                    lowerer.bind(&declarator.name, Binds::Declares, init.map(span_of), value)
                });
            }
        }
    }

    fn return_statement(&mut self, node: &ReturnStmt) {
        let value = node.arg.as_deref().map(|value| self.expression(value));
        let value = match value {
            Some(value) if self.function.form == Form::AsyncGenerator => self.wait(value, Site::at(node)),
            value => value.unwrap_or_else(Operand::undefined),
        };
        self.emit_return(value);
    }

    fn if_statement(&mut self, node: &IfStmt) {
        let links: Vec<_> = std::iter::successors(Some(node), |link| link.alt.as_deref()?.as_if_stmt()).collect();
        let spare = self.spare_for_arms(links.len());
        let mut arms = Vec::with_capacity(links.len());
        for link in &links {
            self.with_temporaries(|lowerer| {
                let (prepare, condition) = lowerer.capture(|lowerer| lowerer.condition(&link.test));
                arms.push(Arm {
                    prepare,
                    condition,
                    body: lowerer.block(|lowerer| lowerer.branch_statement(&link.cons)),
                });
            });
        }
        let last = links[links.len() - 1];
        let otherwise = self.block(|lowerer| match &last.alt {
            Some(otherwise) => lowerer.branch_statement(otherwise),
            None => lowerer.branch(&last.test),
        });
        self.emit_arms(arms, otherwise, spare);
    }

    pub(super) fn branch_statement(&mut self, statement: &Stmt) {
        self.branch(statement);
        self.statement(statement);
    }

    /// Finds the number of the first case to run, and then runs those from that number on.
    fn switch_statement(&mut self, node: &SwitchStmt) {
        let subject = self.expression(&node.discriminant);
        let subject = self.pin(subject);
        let scope = self.script.scopes.at(ScopeKind::Switch, node);
        self.enter_scope(scope, span_of(node).start, node.cases.iter().flat_map(|case| &case.cons));

        let (first, spare) = (self.temporary(), self.spare_for_arms(node.cases.len()));
        let mut arms = Vec::new();
        for (number, test) in
            node.cases.iter().enumerate().filter_map(|(number, case)| Some((number, case.test.as_ref()?)))
        {
            self.with_temporaries(|lowerer| {
                let (prepare, test) = lowerer.capture(|lowerer| lowerer.expression(test));
                let condition = lowerer.infix(&subject, "===", &[], &test);
                arms.push(Arm { prepare, condition, body: Block::of(format!("{first} = {number}")) });
            });
        }
        let default = node.cases.iter().position(|case| case.test.is_none()).unwrap_or(node.cases.len());
        self.emit_arms(arms, Block::of(format!("{first} = {default}")), spare);

        self.simple_control(Target::Switch, Vec::new(), |lowerer| {
            for (number, case) in node.cases.iter().enumerate().filter(|(_, case)| !case.cons.is_empty()) {
                lowerer.emit_if(Operand::fixed(format!("{first} <= {number}")), |lowerer| {
                    lowerer.branch(&case.span());
                    lowerer.statements(&case.cons);
                });
            }
        });
    }

    fn try_statement(&mut self, node: &TryStmt) {
        let guarded = |lowerer: &mut Self| match &node.handler {
            Some(handler) => lowerer.try_catch(&node.block, handler),
            None => lowerer.block_statement(&node.block),
        };
        let Some(finalizer) = &node.finalizer else { return guarded(self) };
        let (mut control, inside) = self.control(Target::Block, Vec::new(), true, guarded);
        let looped = Self::looped(&control, inside);
        let (code, _) = self.hold_exception(&mut control, looped);
        self.close_control(control, code, |lowerer| lowerer.block_statement(finalizer));
    }

    fn try_catch(&mut self, block: &BlockStmt, clause: &CatchClause) {
        let body = self.block(|lowerer| lowerer.block_statement(block));
        let exception = self.temporary();
        let handling = self.block(|lowerer| {
            lowerer.branch(clause);
            lowerer.declare_scope(lowerer.script.scopes.at(ScopeKind::Catch, clause));
            if let Some(parameter) = &clause.param {
                lowerer
                    .with_temporaries(|lowerer| lowerer.bind(parameter, Binds::Declares, None, |_| exception.clone()));
            }
            lowerer.block_statement(&clause.body);
        });
        let mut handler = Block::of(format!("{exception} = error"));
        if handling.waits == 0 {
            handler.append(handling);
            return self.push(Statement::Try { body, handler });
        }
        // A function cannot resume inside a Rhai handler, so this one runs after it.
        let caught = self.local("caught");
        handler.append(Block::of(format!("{} = true", caught.name)));
        self.store(&caught.name, false);
        self.push(Statement::Try { body, handler });
        self.emit_if(Operand::fixed(&*caught.name).timed(Timing::BeforeStatement), |lowerer| {
            lowerer.emit_block(handling)
        });
    }
}
