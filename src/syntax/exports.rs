//! Clauses S2 and S5 at the top level: `meta` comes first, and nothing else is exported or imported.

use swc_ecma_ast::{
    Decl, Expr, ExprStmt, ModuleDecl, ModuleItem, ObjectLit, Stmt, VarDecl, VarDeclKind, VarDeclarator,
};

use super::{literal, span_of};
use crate::diagnostic::{Diagnostic, rule};
use crate::meta::Meta;
use crate::source::{Source, Span};

const EXAMPLE: &str = "export const meta = { name: '…', description: '…' }";

/// Takes `meta` out of the top-level items, and gives the rest as statements.
///
/// `is_whole` is false if parsing stopped early. Then a missing `meta` may lie in the part that was not read.
pub fn split(
    source: &Source,
    items: Vec<ModuleItem>,
    is_whole: bool,
    problems: &mut Vec<Diagnostic>,
) -> (Option<(Meta, ObjectLit)>, Vec<Stmt>) {
    let first = items.first().map(span_of);
    let mut body = Vec::with_capacity(items.len());
    let mut declaration = None;
    for (index, item) in items.into_iter().enumerate() {
        let whole = span_of(&item);
        let span = || source.first_line(whole);
        match item {
            ModuleItem::Stmt(stmt) => body.push(stmt),
            ModuleItem::ModuleDecl(ModuleDecl::ExportDecl(export)) => match export.decl {
                Decl::Var(var) if declaration.is_none() && var.decls.iter().any(is_meta) => {
                    problems
                        .extend(first.filter(|_| index > 0).map(|first| not_first(source.first_line(first), span())));
                    declaration = Some(var);
                }
                decl => {
                    problems.push(other_export(span()));
                    body.push(Stmt::Decl(decl));
                }
            },
            ModuleItem::ModuleDecl(ModuleDecl::ExportDefaultExpr(export)) => {
                problems.push(default_export(span()));
                body.push(Stmt::Expr(ExprStmt { span: export.span, expr: export.expr }));
            }
            ModuleItem::ModuleDecl(ModuleDecl::ExportDefaultDecl(_)) => problems.push(default_export(span())),
            ModuleItem::ModuleDecl(ModuleDecl::Import(_) | ModuleDecl::TsImportEquals(_)) => {
                problems.push(import(span()))
            }
            ModuleItem::ModuleDecl(_) => problems.push(other_export(span())),
        }
    }
    if declaration.is_none() && is_whole {
        problems.push(missing(&body, source.first_line(first.unwrap_or_default())));
    }
    (declaration.and_then(|declaration| read(source, *declaration, problems)), body)
}

fn is_meta(declarator: &VarDeclarator) -> bool {
    declarator.name.as_ident().is_some_and(|name| name.sym == "meta")
}

fn read(source: &Source, declaration: VarDecl, problems: &mut Vec<Diagnostic>) -> Option<(Meta, ObjectLit)> {
    let mut refuse = |span: Span, message: &str, hint: &str| {
        problems.push(Diagnostic::error(rule::META_FIRST, source.first_line(span), message).with_hint(hint));
    };
    if declaration.kind != VarDeclKind::Const {
        refuse(span_of(&declaration), "`meta` is not declared with `const`", &format!("write `{EXAMPLE}`"));
    }
    let (meta, others): (Vec<_>, Vec<_>) = declaration.decls.into_iter().partition(is_meta);
    for other in others.iter().chain(&meta[1..]) {
        refuse(span_of(other), "something else is declared together with `meta`", "give it a statement of its own");
    }
    let meta = meta.into_iter().next()?;
    let span = span_of(&meta);
    match meta.init.map(|init| without_parentheses(*init)) {
        Some(Expr::Object(object)) => Some((literal::read_meta(&object, problems).unwrap_or_default(), object)),
        _ => {
            refuse(span, "`meta` is not an object literal", &format!("write `{EXAMPLE}`"));
            None
        }
    }
}

fn without_parentheses(mut expr: Expr) -> Expr {
    loop {
        expr = match expr {
            Expr::Paren(inner) => *inner.expr,
            // TypeScript is refused once, and not again for what it wraps.
            Expr::TsAs(inner) => *inner.expr,
            Expr::TsConstAssertion(inner) => *inner.expr,
            Expr::TsSatisfies(inner) => *inner.expr,
            bare => return bare,
        }
    }
}

fn missing(body: &[Stmt], first: Span) -> Diagnostic {
    let mut declarators = body.iter().filter_map(|stmt| stmt.as_decl()?.as_var()).flat_map(|var| &var.decls);
    match declarators.find(|declarator| is_meta(declarator)) {
        Some(local) => Diagnostic::error(rule::META_FIRST, span_of(&local.name), "`meta` is not exported"),
        None => Diagnostic::error(rule::META_FIRST, first, "the script has no `meta`"),
    }
    .with_hint(format!("begin the script with `{EXAMPLE}`"))
}

fn not_first(first: Span, meta: Span) -> Diagnostic {
    Diagnostic::error(rule::META_FIRST, first, "this statement comes before `meta`")
        .with_label(meta, "`meta` must be the first statement")
        .with_hint("move `meta` to the top: only comments may come before it")
}

fn default_export(span: Span) -> Diagnostic {
    Diagnostic::error(rule::META_FIRST, span, "a workflow has no default export")
        .with_hint("write the steps at the top level, and end them with `return`")
}

pub fn other_export(span: Span) -> Diagnostic {
    Diagnostic::error(rule::META_FIRST, span, "a workflow exports nothing but `meta`")
        .with_hint("remove `export`, and hand results back with `return`")
}

pub fn import(span: Span) -> Diagnostic {
    Diagnostic::error(rule::NO_IMPORT, span, "a workflow cannot use modules")
        .with_hint("copy the code into the script, or leave files and commands to an agent")
}
