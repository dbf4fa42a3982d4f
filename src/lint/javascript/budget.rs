//! The loops that only the budget ends, and that therefore do not end in a run without one (B1).

use swc_ecma_ast::{ArrowExpr, BinaryOp, Expr, Function, IfStmt, Lit, Stmt, UnaryOp};
use swc_ecma_visit::{Visit, VisitWith, noop_visit_type};

use crate::source::Span;
use crate::syntax::{Script, global, member_name, span_of};

pub fn endless_loops(script: &Script) -> Vec<Span> {
    let mut finder = Finder { script, loops: Vec::new(), exits: Exits::default(), is_total_checked: false };
    if script.scopes.globals().iter().any(|global| global.name == "budget") {
        script.body.visit_with(&mut finder);
    }
    finder.loops
}

/// The ways out of a loop's body.
#[derive(Default)]
struct Exits {
    /// The test of an exit that is taken when the budget runs low.
    on_budget: Option<Span>,
    breaks: bool,
    leaves_outer: bool,
}

struct Finder<'a> {
    script: &'a Script,
    loops: Vec<Span>,
    exits: Exits,
    /// Whether the script has made sure of a budget by now.
    is_total_checked: bool,
}

impl Finder<'_> {
    fn is_budget(&self, expr: &Expr, property: &str) -> bool {
        expr.unwrap_parens().as_member().is_some_and(|member| {
            global(&member.obj, &self.script.scopes).is_some_and(|name| name.sym == "budget")
                && member_name(&member.prop) == Some(property)
        })
    }

    fn is_remaining(&self, expr: &Expr) -> bool {
        let callee = expr.unwrap_parens().as_call().and_then(|call| call.callee.as_expr());
        callee.is_some_and(|callee| self.is_budget(callee, "remaining"))
    }

    /// The outcome of a test when there is no budget, if that decides it.
    fn without_budget(&self, test: &Expr) -> Option<bool> {
        let binary = match test.unwrap_parens() {
            Expr::Unary(not) if not.op == UnaryOp::Bang => {
                return self.without_budget(&not.arg).map(|outcome| !outcome);
            }
            Expr::Bin(binary) => binary,
            other if self.is_budget(other, "total") => return Some(false),
            other => return self.is_remaining(other).then_some(true),
        };
        let is_total_against_null =
            self.is_budget(&binary.left, "total") && binary.right.as_lit().is_some_and(Lit::is_null);
        match binary.op {
            BinaryOp::LogicalAnd | BinaryOp::LogicalOr => {
                let decisive = binary.op == BinaryOp::LogicalOr;
                let sides = [self.without_budget(&binary.left), self.without_budget(&binary.right)];
                if sides.contains(&Some(decisive)) { Some(decisive) } else { sides[0].and(sides[1]) }
            }
            BinaryOp::EqEq | BinaryOp::EqEqEq if is_total_against_null => Some(true),
            BinaryOp::NotEq | BinaryOp::NotEqEq if is_total_against_null => Some(false),
            BinaryOp::Gt | BinaryOp::GtEq | BinaryOp::Lt | BinaryOp::LtEq => {
                let left_is_greater = matches!(binary.op, BinaryOp::Gt | BinaryOp::GtEq);
                (self.is_remaining(&binary.left) != self.is_remaining(&binary.right))
                    .then(|| self.is_remaining(&binary.left) == left_is_greater)
            }
            _ => None,
        }
    }

    fn repeat(&mut self, test: Option<&Expr>, body: &Stmt) {
        let (outer, is_total_checked) = (std::mem::take(&mut self.exits), self.is_total_checked);
        body.visit_with(self);
        let inner = std::mem::replace(&mut self.exits, outer);
        self.exits.leaves_outer |= inner.leaves_outer;
        let on_budget = match test.filter(|test| !matches!(test, Expr::Lit(Lit::Bool(always)) if always.value)) {
            Some(test) => (self.without_budget(test) == Some(true)).then(|| span_of(test)),
            None => inner.on_budget,
        };
        self.loops.extend(on_budget.filter(|_| !inner.breaks && !inner.leaves_outer && !is_total_checked));
    }

    fn nested(&mut self, node: &impl VisitWith<Self>) {
        let outer = std::mem::take(&mut self.exits);
        node.visit_children_with(self);
        self.exits = outer;
    }
}

impl Visit for Finder<'_> {
    noop_visit_type!();

    fn visit_stmt(&mut self, statement: &Stmt) {
        match statement {
            Stmt::While(repeat) => return self.repeat(Some(&repeat.test), &repeat.body),
            Stmt::DoWhile(repeat) => return self.repeat(Some(&repeat.test), &repeat.body),
            Stmt::For(repeat) => return self.repeat(repeat.test.as_deref(), &repeat.body),
            Stmt::Break(jump) if jump.label.is_none() => self.exits.breaks = true,
            Stmt::Break(_) | Stmt::Return(_) | Stmt::Throw(_) => self.exits.leaves_outer = true,
            _ => {}
        }
        statement.visit_children_with(self);
    }

    fn visit_if_stmt(&mut self, branch: &IfStmt) {
        match self.without_budget(&branch.test) {
            // What is only done with a budget cannot end a loop without one.
            Some(false) => self.exits.on_budget = Some(span_of(&branch.test)),
            Some(true) => {
                let left = std::mem::take(&mut self.exits.leaves_outer);
                branch.cons.visit_with(self);
                self.is_total_checked |= self.exits.leaves_outer;
                self.exits.leaves_outer |= left;
                return;
            }
            None => {
                branch.test.visit_with(self);
                branch.cons.visit_with(self);
            }
        }
        branch.alt.visit_with(self);
    }

    fn visit_function(&mut self, function: &Function) {
        self.nested(function);
    }

    fn visit_arrow_expr(&mut self, arrow: &ArrowExpr) {
        self.nested(arrow);
    }
}
