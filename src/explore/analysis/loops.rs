//! How often a loop goes round.

use swc_ecma_ast::{
    AssignOp, BinExpr, BinaryOp, Expr, ForHead, ForStmt, Ident, Stmt, UpdateExpr, UpdateOp, VarDeclOrExpr,
};

use super::Analysis;
use super::amount::{Amount, Reason};
use super::tally::Reach;
use super::value::{ANY_TEXT, Items, Value};
use crate::source::Span;
use crate::syntax::scopes::Access;
use crate::syntax::span_of;

/// A `while`, a `do` or a `for` with a test.
struct Loop<'a> {
    span: Span,
    test: Option<&'a Expr>,
    update: Option<&'a Expr>,
    body: &'a Stmt,
}

impl<'a> Analysis<'a> {
    pub(super) fn any_loop(&mut self, statement: &'a Stmt) {
        let span = span_of(statement);
        let plain = |test: &'a Expr, body| Loop { span, test: Some(test), update: None, body };
        match statement {
            Stmt::While(node) => self.tested_loop(&plain(&node.test, &node.body), None, Amount::ZERO),
            Stmt::DoWhile(node) => self.tested_loop(&plain(&node.test, &node.body), None, Amount::ONE),
            Stmt::For(node) => {
                match &node.init {
                    Some(VarDeclOrExpr::VarDecl(declaration)) => self.declare(declaration),
                    Some(VarDeclOrExpr::Expr(init)) => drop(self.expression(init)),
                    None => {}
                }
                let (test, update) = (node.test.as_deref(), node.update.as_deref());
                self.tested_loop(&Loop { span, test, update, body: &node.body }, Some(node), Amount::ZERO);
            }
            Stmt::ForOf(node) => {
                let list = self.expression(&node.right);
                let mut items = self.iterate(&list, span_of(&node.right));
                if node.is_await {
                    items.item = self.awaited(&items.item);
                }
                self.loop_over(span, &node.left, items, &node.body);
            }
            Stmt::ForIn(node) => {
                let object = self.expression(&node.right);
                let count = self.entries(&object, span).0.length;
                self.loop_over(span, &node.left, Items::any(Value::of(ANY_TEXT), count), &node.body);
            }
            _ => {}
        }
    }

    fn loop_over(&mut self, span: Span, head: &'a ForHead, items: Items, body: &'a Stmt) {
        self.repeat(self.place(span), items.length, |this| {
            match head {
                ForHead::VarDecl(declaration) => {
                    declaration.decls.iter().for_each(|declarator| this.bind(&declarator.name, items.item.clone()));
                }
                ForHead::Pat(pattern) => this.bind(pattern, items.item),
                ForHead::UsingDecl(_) => drop(this.give_up()),
            }
            this.statement(body);
            Value::default()
        });
    }

    /// `untested` is how many rounds come before the first test.
    fn tested_loop(&mut self, node: &Loop<'a>, head: Option<&'a ForStmt>, untested: Amount) {
        let truth = node.test.map_or(Some(true), |test| self.condition(test));
        // A loop that works through a list, as the workers of a pool do, is as a rule bounded by that list.
        let follows_list = node.test.is_some_and(|test| self.script.source.slice(span_of(test)).contains(".length"));
        let reason = if follows_list { Reason::Unknown } else { Reason::Loop };
        let mut rounds = if truth == Some(false) { Amount::ZERO } else { Amount::open(reason, node.span) };
        let conditions = node.test.map(conjuncts).unwrap_or_default();
        let counted: Vec<Amount> =
            conditions.iter().filter_map(|it| self.counted_rounds(it.as_bin()?, node, head)).collect();
        if let Some(fewest) = counted.into_iter().reduce(Amount::min).filter(|_| truth != Some(false)) {
            rounds = if conditions.len() == 1 { fewest } else { fewest.at_least(0.0) };
        }
        self.repeat(self.place(node.span), rounds.plus(untested), |this| {
            this.statement(node.body);
            // A `continue` comes here too.
            this.region.reach = this.region.reach.min(Reach::Maybe);
            node.update.into_iter().chain(node.test).for_each(|part| drop(this.expression(part)));
            Value::default()
        });
    }

    /// The rounds that `counter < limit` allows, if each round raises the counter and nothing else changes it.
    fn counted_rounds(&mut self, test: &'a BinExpr, node: &Loop<'a>, head: Option<&'a ForStmt>) -> Option<Amount> {
        let (counter, limit) = match test.op {
            BinaryOp::Lt | BinaryOp::LtEq => (test.left.unwrap_parens(), &test.right),
            BinaryOp::Gt | BinaryOp::GtEq => (test.right.unwrap_parens(), &test.left),
            _ => return None,
        };
        let name = counter.as_ident().or_else(|| Some(increment(counter)?.0))?;
        let (scopes, source) = (&self.script.scopes, &self.script.source);
        let id = scopes.binding_of(name)?;

        let statements = node.body.as_block().map_or(std::slice::from_ref(node.body), |block| &block.stmts);
        let unskipped = statements.iter().take_while(|it| !source.slice(span_of(*it)).contains("continue"));
        let updates =
            node.update.map(|it| it.as_seq().map_or(vec![it], |all| all.exprs.iter().map(|it| &**it).collect()));
        let mut each_round =
            updates.into_iter().flatten().chain([counter]).chain(unskipped.filter_map(|it| Some(&*it.as_expr()?.expr)));
        let (_, stride) = each_round.find_map(|it| increment(it).filter(|it| scopes.binding_of(it.0) == Some(id)))?;

        let function = self.frames[self.frame].function;
        let repeated = Span::new(
            node.test.map_or(node.span.start, |it| span_of(it).start.min(span_of(node.body).start)),
            node.span.end,
        );
        let writes = || scopes[id].references.iter().filter(|reference| reference.access != Access::Read);
        let is_alone = writes().filter(|write| repeated.contains(write.span)).count() == 1
            && writes().all(|write| scopes[write.scope].function == function)
            && scopes[scopes[id].scope].function == function
            && !repeated.contains(scopes[id].span);
        let stride = stride.map_or(Amount::ONE, |stride| self.number_aside(stride));
        if !is_alone || stride.low <= 0.0 {
            return None;
        }

        let declared = head.and_then(|head| head.init.as_ref()?.as_var_decl());
        let own =
            declared.and_then(|it| it.decls.iter().find(|it| span_of(&it.name) == scopes[id].span)?.init.as_deref());
        let start = match own.filter(|_| counter.is_ident()) {
            Some(init) => self.number_aside(init),
            None => {
                let value = self.read_variable(name);
                self.number(&value, node.span).or(Amount::open(Reason::Unknown, node.span))
            }
        };
        let distance = self.number_aside(limit).minus(start);
        let strides = distance.max(Amount::ZERO).over(stride);
        Some(match test.op {
            BinaryOp::Lt | BinaryOp::Gt => strides.rounded(f64::ceil),
            _ => strides.rounded(f64::floor).plus(Amount::between(f64::from(distance.low >= 0.0), 1.0)),
        })
    }

    /// The value of an expression that is counted elsewhere.
    fn number_aside(&mut self, expression: &'a Expr) -> Amount {
        let value = self.apart(|this| this.expression(expression)).0;
        self.number(&value, span_of(expression))
    }
}

/// The operands of a chain of `&&`.
fn conjuncts(expression: &Expr) -> Vec<&Expr> {
    let (mut pending, mut parts) = (vec![expression], Vec::new());
    while let Some(part) = pending.pop().map(Expr::unwrap_parens) {
        match part.as_bin().filter(|node| node.op == BinaryOp::LogicalAnd) {
            Some(node) => pending.extend([&*node.right, &*node.left]),
            None => parts.push(part),
        }
    }
    parts
}

/// The variable of `x++` or of `x += stride`, and the stride.
fn increment(expression: &Expr) -> Option<(&Ident, Option<&Expr>)> {
    match expression.unwrap_parens() {
        Expr::Update(UpdateExpr { op: UpdateOp::PlusPlus, arg, .. }) => Some((arg.as_ident()?, None)),
        Expr::Assign(node) if node.op == AssignOp::AddAssign => Some((&node.left.as_ident()?.id, Some(&node.right))),
        _ => None,
    }
}
