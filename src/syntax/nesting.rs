//! How deep a tree may be. The limits count nodes, so they are the same in every build.

use swc_common::Spanned;
use swc_ecma_ast::{Expr, IfStmt, ModuleItem, Pat, Stmt};
use swc_ecma_visit::{Visit, VisitWith, noop_visit_type};

use super::span_of;
use crate::diagnostic::{Diagnostic, rule};
use crate::source::Span;

/// How many statements, expressions and patterns may enclose each other, chains aside.
pub const MAX_NESTING: usize = 400;
/// How many links a chain such as `a + b + c`, `a.b().c()` or `if … else if …` may have.
pub const MAX_CHAIN: usize = 10_000;

/// The longest path through the tree.
pub fn measure(items: &[ModuleItem]) -> Result<usize, Box<Diagnostic>> {
    let mut depth = Depth::default();
    items.visit_with(&mut depth);
    if depth.deepest <= MAX_NESTING {
        return Ok(depth.deepest);
    }
    let mut gauge = Gauge::default();
    items.visit_with(&mut gauge);
    gauge.problem.map_or(Ok(gauge.deepest), Err)
}

pub fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::error(
        rule::SYNTAX,
        Span::empty(span.start),
        format!("this is nested more than {MAX_NESTING} levels deep"),
    )
    .with_hint("move the inner parts into constants or functions")
}

pub fn too_long(span: Span) -> Diagnostic {
    Diagnostic::error(rule::SYNTAX, Span::empty(span.start), format!("this chain has more than {MAX_CHAIN} links"))
        .with_hint("split it into several statements, or put the parts in an array")
}

/// Counts levels up to just beyond [`MAX_NESTING`]. Only a tree that gets there needs its chains told apart.
#[derive(Default)]
struct Depth {
    current: usize,
    deepest: usize,
}

impl Depth {
    #[inline]
    fn descend(&mut self, node: &impl VisitWith<Self>) {
        self.current += 1;
        self.deepest = self.deepest.max(self.current);
        if self.deepest <= MAX_NESTING {
            node.visit_children_with(self);
        }
        self.current -= 1;
    }
}

impl Visit for Depth {
    noop_visit_type!();

    fn visit_stmt(&mut self, stmt: &Stmt) {
        self.descend(stmt);
    }

    #[inline]
    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Ident(_) | Expr::Lit(_) => self.deepest = self.deepest.max(self.current + 1),
            _ => self.descend(expr),
        }
    }

    fn visit_pat(&mut self, pat: &Pat) {
        self.descend(pat);
    }
}

#[derive(Default)]
struct Gauge {
    nesting: usize,
    links: usize,
    deepest: usize,
    /// Where a node must start to be the next link of a chain: with its parent, or as the `if` after an `else`.
    link_start: Option<u32>,
    problem: Option<Box<Diagnostic>>,
}

impl Gauge {
    fn descend<Node: Spanned + VisitWith<Self>>(&mut self, node: &Node) {
        if self.problem.is_some() {
            return;
        }
        let span = span_of(node);
        let outer = (self.nesting, self.links, self.link_start);
        if self.link_start.replace(span.start) == Some(span.start) {
            self.links += 1;
        } else {
            self.nesting += 1;
        }
        self.deepest = self.deepest.max(self.nesting + self.links);
        if self.nesting > MAX_NESTING {
            self.problem = Some(too_deep(span).into());
        } else if self.links > MAX_CHAIN {
            self.problem = Some(too_long(span).into());
        } else {
            node.visit_children_with(self);
        }
        (self.nesting, self.links, self.link_start) = outer;
    }
}

impl Visit for Gauge {
    noop_visit_type!();

    fn visit_stmt(&mut self, stmt: &Stmt) {
        self.descend(stmt);
    }

    fn visit_expr(&mut self, expr: &Expr) {
        self.descend(expr);
    }

    fn visit_pat(&mut self, pat: &Pat) {
        self.descend(pat);
    }

    fn visit_if_stmt(&mut self, stmt: &IfStmt) {
        self.visit_expr(&stmt.test);
        self.visit_stmt(&stmt.cons);
        if let Some(alt) = &stmt.alt {
            self.link_start = alt.is_if_stmt().then(|| span_of(alt).start);
            self.visit_stmt(alt);
        }
    }
}
