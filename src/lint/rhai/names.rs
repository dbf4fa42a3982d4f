//! The names of a Rhai script. Scopes are not told apart, so a name that is declared twice is simply not known.

use rhai::{AST, ASTNode, Expr, Position, Stmt};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{function_call, walk};
use crate::dialect::{closure_name, function_names, span_at};
use crate::lint::facts::{Primitive, UndefinedName};
use crate::lint::names::{MOST_SUGGESTIONS, most_similar};
use crate::source::Source;

const HOST_VARIABLES: [&str; 2] = ["args", "budget"];

#[derive(Default)]
pub struct Names<'a> {
    /// Each variable, with its value if it has only ever that one.
    variables: FxHashMap<String, Option<Expr>>,
    functions: FxHashSet<&'a str>,
    /// Each use of a name, and whether it is called.
    uses: Vec<(Position, String, bool)>,
}

pub fn variable(expr: &Expr) -> Option<&str> {
    match expr {
        Expr::Variable(variable, ..) if variable.2.is_empty() => Some(&variable.1),
        _ => None,
    }
}

/// The variable that `a.b[0]` is a part of.
fn root(expr: &Expr) -> Option<&str> {
    match expr {
        Expr::Dot(access, ..) | Expr::Index(access, ..) => variable(&access.lhs),
        _ => variable(expr),
    }
}

/// A block or a call tells nothing of its value, and a copy of one would repeat every declaration inside it.
fn is_worth_keeping(value: &Expr) -> bool {
    !matches!(value, Expr::Stmt(_) | Expr::FnCall(..) | Expr::Dot(..)) || closure_name(value).is_some()
}

impl<'a> Names<'a> {
    pub fn of(ast: &'a AST) -> Self {
        let mut names = Self::default();
        let mut changed: Vec<String> = Vec::new();
        let mut captures = FxHashMap::default();
        walk(ast, &mut |_, path| {
            let Some(node) = path.last() else { return };
            match node {
                ASTNode::Stmt(Stmt::Var(declaration, ..)) => {
                    let value = Some(&declaration.1).filter(|value| is_worth_keeping(value)).cloned();
                    names
                        .variables
                        .entry(declaration.0.name.to_string())
                        .and_modify(|known| *known = None)
                        .or_insert(value);
                }
                ASTNode::Stmt(Stmt::For(head, _)) => {
                    names
                        .variables
                        .extend([&head.0].into_iter().chain(&head.1).map(|name| (name.name.to_string(), None)));
                }
                ASTNode::Stmt(Stmt::TryCatch(attempt, _)) => {
                    names.variables.extend(variable(&attempt.expr).map(|name| (name.to_owned(), None)))
                }
                ASTNode::Stmt(Stmt::Assignment(assignment)) => {
                    changed.extend(root(&assignment.1.lhs).map(str::to_owned))
                }
                // A method may change what it is called on.
                ASTNode::Expr(Expr::MethodCall(..)) => {
                    let chain = path.iter().rev().skip(1).map_while(|outer| match outer {
                        ASTNode::Expr(access @ (Expr::Dot(..) | Expr::Index(..))) => Some(*access),
                        _ => None,
                    });
                    changed.extend(chain.take(64).filter_map(root).map(str::to_owned));
                }
                ASTNode::Expr(expr) => {
                    names.uses.extend(variable(expr).map(|name| (expr.position(), name.to_owned(), false)))
                }
                _ => {}
            }
            if let Some((call, position)) = function_call(node).filter(|(call, _)| call.op_token.is_none()) {
                names.uses.push((position, call.name.to_string(), true));
                if let Some(closure) = call.args.first().and_then(closure_name).filter(|_| call.name == "curry") {
                    captures.insert(closure, call.args.len() - 1);
                } else if Primitive::named(&call.name).is_none() {
                    // A function may change its first argument.
                    changed.extend(call.args.first().and_then(variable).map(str::to_owned));
                }
            }
        });
        for function in ast.iter_fn_def() {
            names.functions.insert(&function.name);
            // What a closure captures comes first among its parameters, and is declared outside it.
            let own = function.params.iter().skip(captures.get(function.name.as_str()).copied().unwrap_or(0));
            names.variables.extend(own.map(|parameter| (parameter.to_string(), None)));
        }
        for name in changed {
            names.variables.entry(name).and_modify(|known| *known = None);
        }
        names
    }

    pub fn constant(&self, name: &str) -> Option<&Expr> {
        self.variables.get(name)?.as_ref()
    }

    pub fn has_function(&self, name: &str) -> bool {
        self.functions.contains(name)
    }

    /// The first use of each name that nothing defines.
    pub fn undefined(&self, source: &Source) -> Vec<UndefinedName> {
        let is_defined = |name: &str, is_called: bool| {
            self.variables.contains_key(name)
                || self.has_function(name)
                || if is_called {
                    Primitive::named(name).is_some() || function_names().contains(name)
                } else {
                    HOST_VARIABLES.contains(&name)
                }
        };
        let mut undefined: Vec<_> =
            self.uses.iter().filter(|(_, name, is_called)| !is_defined(name, *is_called)).collect();
        undefined.sort_by_key(|(position, ..)| *position);
        let mut seen = FxHashSet::default();
        undefined.retain(|(_, name, _)| seen.insert(name));
        let describe = |(index, (position, name, is_called)): (usize, &(Position, String, bool))| {
            let similar = match (index < MOST_SUGGESTIONS, is_called) {
                (false, _) => None,
                (_, true) => most_similar(
                    name,
                    self.functions.iter().copied().chain(function_names().iter().map(String::as_str)),
                ),
                (_, false) => most_similar(name, self.variables.keys().map(String::as_str).chain(HOST_VARIABLES)),
            };
            UndefinedName { span: span_at(source, *position), name: name.clone(), similar: similar.map(str::to_owned) }
        };
        undefined.into_iter().enumerate().map(describe).collect()
    }
}
