//! Parsing, and the rules for which a Rhai script is refused.

use std::borrow::Cow;

use rhai::{AST, ASTFlags, ASTNode, Engine, Expr, FnCallExpr, OptimizationLevel, ParseError, Stmt};

use super::meta;
use crate::diagnostic::{Diagnostic, Refusal, rule};
use crate::dialect::position::span_at;
use crate::dialect::stack::on_spare_stack;
use crate::meta::Meta;
use crate::source::Source;

/// In levels of Rhai's parser, of which a pair of brackets takes about three.
const MAX_NESTING: usize = 600;

/// A script that may run.
pub struct Parsed {
    pub meta: Meta,
    /// As it was written: nothing is folded or rewritten.
    pub ast: AST,
}

pub fn parse(source: &Source) -> Result<Parsed, Refusal> {
    Refusal::check_size(source)?;
    let refuse = |problems| Refusal::new(source.clone(), problems);
    on_spare_stack(|| {
        let mut parser = Engine::new_raw();
        parser.set_optimization_level(OptimizationLevel::None).set_max_expr_depths(MAX_NESTING, MAX_NESTING);
        let ast = parser.compile(without_shebang(source)).map_err(|error| refuse(vec![explain(source, &error)]))?;
        let mut problems = Vec::new();
        ast.walk(&mut |path| {
            problems.extend(check(source, &ast, path));
            true
        });
        match meta::read(source, &ast) {
            Ok(meta) if problems.is_empty() => Ok(Parsed { meta, ast }),
            meta => Err(refuse(problems.into_iter().chain(meta.err().into_iter().flatten()).collect())),
        }
    })
}

fn without_shebang(source: &Source) -> Cow<'_, str> {
    source.text().strip_prefix("#!").map_or(source.text().into(), |rest| format!("//{rest}").into())
}

fn explain(source: &Source, error: &ParseError) -> Diagnostic {
    let problem = |message: String| Diagnostic::error(rule::SYNTAX, span_at(source, error.position()), message);
    let word = source.slice(span_at(source, error.position()));
    match error.err_type() {
        rhai::ParseErrorType::ExprTooDeep => {
            problem("this is nested too deeply".to_owned()).with_hint("give some of its parts a name with `let`")
        }
        other => match word {
            "await" | "async" => problem(other.to_string()).with_hint("leave it out: in Rhai, a call waits by itself"),
            "null" => problem(other.to_string()).with_hint("null is written `()`"),
            "default" => problem(other.to_string()).with_hint("as the key of a map, put it in quotes"),
            _ => problem(other.to_string()),
        },
    }
}

/// Checks the last node of `path`.
fn check(source: &Source, ast: &AST, path: &[ASTNode]) -> Option<Diagnostic> {
    let (node, ancestors) = path.split_last()?;
    let (rule, message, hint) = match node {
        ASTNode::Stmt(Stmt::Import(..)) => {
            (rule::NO_IMPORT, "a workflow cannot import modules".into(), "call another workflow with `workflow()`")
        }
        ASTNode::Stmt(statement)
            if matches!(statement, Stmt::Export(..)) || statement.options().contains(ASTFlags::EXPORTED) =>
        {
            (rule::META_FIRST, "a Rhai workflow exports nothing".into(), "its result is its last value")
        }
        ASTNode::Stmt(Stmt::BreakLoop(..)) if is_in_operand(ancestors) => (
            rule::SYNTAX,
            "`break` and `continue` cannot leave an unfinished expression".into(),
            "move it to a statement before this one",
        ),
        ASTNode::Stmt(Stmt::FnCall(call, _)) | ASTNode::Expr(Expr::FnCall(call, _) | Expr::MethodCall(call, _)) => {
            let (rule, hint) = forbidden(ast, call)?;
            (rule, format!("a workflow cannot call `{}`", call.name), hint)
        }
        _ => return None,
    };
    Some(Diagnostic::error(rule, span_at(source, node.position()), message).with_hint(hint))
}

fn forbidden(ast: &AST, call: &FnCallExpr) -> Option<(&'static str, &'static str)> {
    let reason = match call.name.as_str() {
        "eval" => (rule::NO_IMPORT, "write the code out, or read data with `parse_json`"),
        "timestamp" => (rule::NONDETERMINISM, "a resumed run must take the same path, so pass the time in `args`"),
        "sleep" => (rule::NONDETERMINISM, "it would hold up every other task, and agents are paced for you"),
        "exit" => (rule::SYNTAX, "use `return`"),
        _ => return None,
    };
    ast.iter_fn_def().all(|own| own.name != call.name).then_some(reason)
}

/// Whether there is an unfinished expression between here and the innermost loop. Grain would leave its parts behind.
fn is_in_operand(ancestors: &[ASTNode]) -> bool {
    let is_loop = |node: &&ASTNode| matches!(node, ASTNode::Stmt(Stmt::For(..) | Stmt::While(..) | Stmt::Do(..)));
    ancestors.iter().rev().take_while(|node| !is_loop(node)).any(|node| match node {
        ASTNode::Expr(expr) => !matches!(expr, Expr::Stmt(_) | Expr::And(..) | Expr::Or(..) | Expr::Coalesce(..)),
        other => matches!(other, ASTNode::Stmt(Stmt::FnCall(..))),
    })
}
