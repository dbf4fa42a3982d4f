//! The JavaScript front end: parses a script, reads its `meta`, resolves its scopes and applies clauses S1 to S8.

mod callable;
mod determinism;
mod early_errors;
mod explain;
mod exports;
mod guard;
mod literal;
mod nesting;
mod parser;
pub mod scopes;
mod typescript;

use swc_common::Spanned;
use swc_ecma_ast::{Expr, Ident, Lit, MemberExpr, MemberProp, ObjectLit, PropName, Stmt};

pub use self::callable::{Body, Callable};
use self::parser::Parsed;
use self::scopes::Scopes;
use crate::diagnostic::{Diagnostic, Refusal};
use crate::meta::Meta;
use crate::source::{Source, Span};

/// A script that breaks none of the S rules.
pub struct Script {
    pub source: Source,
    pub meta: Meta,
    /// The object literal that `meta` was read from.
    pub meta_literal: ObjectLit,
    /// The statements after `meta`: the body of a strict async function. It has no module, TypeScript or JSX node.
    pub body: Vec<Stmt>,
    pub scopes: Scopes,
    /// The longest path through the tree, in statements, expressions and patterns.
    pub depth: usize,
}

impl Script {
    /// Calls `walk` with enough stack to recurse through the whole tree, at `bytes_per_level` of it a level.
    pub fn with_stack<T>(&self, bytes_per_level: usize, walk: impl FnOnce() -> T) -> T {
        let bytes = 256 * 1024 + self.depth * bytes_per_level;
        stacker::maybe_grow(bytes, bytes, walk)
    }
}

impl Drop for Script {
    fn drop(&mut self) {
        let tree = (std::mem::take(&mut self.body), std::mem::take(&mut self.meta_literal));
        self.with_stack(1024, || drop(tree));
    }
}

/// Parses a script, or gives every reason to refuse it.
pub fn parse(source: &Source) -> Result<Script, Refusal> {
    parse_with_comments(source, None)
}

/// Also puts every comment, with its delimiters and in source order, into `comments`.
pub fn parse_with_comments(source: &Source, comments: Option<&mut Vec<Span>>) -> Result<Script, Refusal> {
    Refusal::check_size(source)?;
    guard::with_parser_stack(source, || analyse(source, parser::parse_script(source, comments)))
        .map_err(|problems| Refusal::new(source.clone(), problems))
}

fn analyse(source: &Source, parsed: Parsed) -> Result<Script, Vec<Diagnostic>> {
    let mut problems = parsed.problems(source);
    let depth = match nesting::measure(&parsed.items) {
        Ok(depth) if parsed.overrun.is_none() => depth,
        Ok(_) => return Err(problems),
        Err(too_deep) => return Err(vec![*too_deep]),
    };

    let mut found = Vec::new();
    let (meta, body) = exports::split(source, parsed.items, parsed.is_whole, &mut found);
    let scopes = scopes::resolve(&body, &mut found);
    early_errors::check(source, &body, meta.as_ref().map(|(_, literal)| literal), &mut found);
    determinism::check(&body, &scopes, &mut found);
    // `await (…)` in a plain function would call a function of that name. If there is none, `async` was forgotten.
    if problems.is_empty() && found.is_empty() {
        let undeclared = scopes.globals().iter().filter(|global| global.name == "await");
        found.extend(undeclared.map(|global| explain::await_outside_async(global.reference.span)));
    }

    // Where the parser has objected already, a second message would say the same in other words.
    let objections: rustc_hash::FxHashSet<u32> = problems.iter().map(|problem| problem.span.start).collect();
    problems.extend(found.into_iter().filter(|problem| !objections.contains(&problem.span.start)));
    match meta {
        Some((meta, meta_literal)) if problems.is_empty() => {
            Ok(Script { source: source.clone(), meta, meta_literal, body, scopes, depth })
        }
        _ => Err(problems),
    }
}

/// Where a node, or an swc span, lies in [`Source::text`].
pub fn span_of(node: &impl Spanned) -> Span {
    let span = node.span();
    Span::new(span.lo.0.saturating_sub(parser::FIRST_POSITION), span.hi.0.saturating_sub(parser::FIRST_POSITION))
}

/// The text of a string literal, or of a template without substitutions.
pub fn constant_text(expr: &Expr) -> Option<&str> {
    match expr.unwrap_parens() {
        Expr::Lit(Lit::Str(string)) => string.value.as_str(),
        Expr::Tpl(template) if template.exprs.is_empty() => template.quasis.first()?.cooked.as_ref()?.as_str(),
        _ => None,
    }
}

/// `expr` as `object.name` or `object?.name`, with or without parentheses.
pub fn as_member(expr: &Expr) -> Option<&MemberExpr> {
    match expr.unwrap_parens() {
        Expr::OptChain(chain) => chain.base.as_member(),
        other => other.as_member(),
    }
}

/// The name in `object.name` or `object['name']`.
pub fn member_name(property: &MemberProp) -> Option<&str> {
    match property {
        MemberProp::Ident(name) => Some(&name.sym),
        MemberProp::Computed(computed) => constant_text(&computed.expr),
        MemberProp::PrivateName(_) => None,
    }
}

/// The name in `{ name: … }` or `{ 'name': … }`.
pub fn key_name(key: &PropName) -> Option<&str> {
    match key {
        PropName::Ident(name) => Some(&name.sym),
        PropName::Str(string) => string.value.as_str(),
        PropName::Num(_) | PropName::BigInt(_) | PropName::Computed(_) => None,
    }
}

/// `expr` as a name that the script does not declare.
pub fn global<'a>(expr: &'a Expr, scopes: &Scopes) -> Option<&'a Ident> {
    expr.unwrap_parens().as_ident().filter(|ident| scopes.binding_of(ident).is_none())
}
