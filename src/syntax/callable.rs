//! A function, however it is written.

use swc_ecma_ast::{ArrowExpr, ArrowFunctionBody, Expr, Function, Pat, Stmt};

use super::scopes::{ScopeId, ScopeKind, Scopes};

#[derive(Clone, Copy)]
pub enum Callable<'a> {
    Function(&'a Function),
    Arrow(&'a ArrowExpr),
}

pub enum Body<'a> {
    Statements(&'a [Stmt]),
    Expression(&'a Expr),
}

impl<'a> Callable<'a> {
    pub fn span(self) -> swc_common::Span {
        match self {
            Self::Function(function) => function.span,
            Self::Arrow(arrow) => arrow.span,
        }
    }

    /// The scope of its parameters.
    pub fn scope(self, scopes: &Scopes) -> Option<ScopeId> {
        scopes.at(ScopeKind::Function, self.span())
    }

    pub fn is_async(self) -> bool {
        matches!(self, Self::Function(Function { is_async: true, .. }) | Self::Arrow(ArrowExpr { is_async: true, .. }))
    }

    pub fn is_generator(self) -> bool {
        matches!(self, Self::Function(function) if function.is_generator)
    }

    pub fn parameters(self) -> impl Iterator<Item = &'a Pat> {
        let (of_function, of_arrow) = match self {
            Self::Function(function) => (&function.params[..], &[][..]),
            Self::Arrow(arrow) => (&[][..], &arrow.params[..]),
        };
        of_function.iter().map(|parameter| &parameter.pat).chain(of_arrow)
    }

    pub fn body(self) -> Body<'a> {
        match self {
            Self::Function(function) => Body::Statements(function.body.as_ref().map_or(&[], |body| &body.stmts)),
            Self::Arrow(arrow) => match &*arrow.body {
                ArrowFunctionBody::FunctionBody(body) => Body::Statements(&body.stmts),
                ArrowFunctionBody::Expr(result) => Body::Expression(result),
            },
        }
    }
}
