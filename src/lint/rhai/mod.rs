//! The [`Facts`] of a Rhai script: its calls of primitives, with what its literals and constants say of the arguments.

mod names;
mod sketch;
mod trivia;

use std::rc::Rc;

use rhai::{AST, ASTNode, Expr, FnCallExpr, Position, ScriptFuncPayload, Stmt};
use rustc_hash::FxHashMap;
use swc_atoms::AtomStoreCell;

use self::names::Names;
use self::sketch::Sketcher;
use self::trivia::Trivia;
use super::facts::{Call, Facts, Primitive};
use super::sketch::{Kind, Sketch};
use crate::diagnostic::Refusal;
use crate::dialect::{self, Parsed, closure_name, span_at};
use crate::source::{Source, Span};

/// Rhai's trees are walked, cloned and dropped by recursion.
const STACK: usize = 64 << 20;

pub fn facts(source: &Source) -> Result<Facts, Refusal> {
    let parsed = dialect::parse(source)?;
    Ok(stacker::maybe_grow(STACK, STACK, move || read(source, &parsed)))
}

fn read(source: &Source, Parsed { meta, ast }: &Parsed) -> Facts {
    let reader =
        Reader { source, names: Names::of(ast), trivia: Trivia::of(source.text()), atoms: AtomStoreCell::default() };
    let mut facts = Facts {
        meta: meta.clone(),
        comments: reader.trivia.comments.clone(),
        long_texts: reader.trivia.long_texts.clone(),
        undefined_names: reader.names.undefined(source),
        returns_value: ends_with_value(ast.statements()),
        ..Facts::default()
    };
    if let Some(Stmt::Var(declaration, ..)) = ast.statements().first() {
        facts.meta_literal = Sketcher::of(&reader, &declaration.1);
    }

    let mentions_total = source.text().contains("budget.total");
    let (mut fan_outs_by_callback, mut callers) = (FxHashMap::default(), Vec::new());
    walk(ast, &mut |function, path| {
        let Some((node, around)) = path.split_last() else { return };
        match node {
            ASTNode::Stmt(Stmt::Return(Some(_), ..)) if function.is_none() => facts.returns_value = true,
            ASTNode::Stmt(Stmt::While(repeat, _) | Stmt::Do(repeat, rhai::ASTFlags::NONE, _))
                if !mentions_total && is_budget_left(&repeat.expr) && !has_exit(repeat.body.statements()) =>
            {
                facts.endless_budget_loops.push(span_at(source, repeat.expr.start_position()));
            }
            ASTNode::Expr(expr) if let Some(callback) = closure_name(expr) => {
                let calls = around.iter().rev().filter_map(|outer| reader.primitive_call(outer));
                let mut fan_outs = calls.filter(|(primitive, ..)| primitive.is_fan_out());
                fan_outs_by_callback.extend(fan_outs.next().map(|(.., span)| (callback, span)));
            }
            _ => {}
        }
        if let Some((primitive, call, span)) = reader.primitive_call(node) {
            let arguments = reader.arguments(primitive, call);
            facts.calls.push(Call { primitive, span, arguments, blots: Vec::new(), within: None, is_in_helper: false });
            callers.push(function);
        }
    });
    for (call, caller) in facts.calls.iter_mut().zip(callers) {
        call.within = caller.and_then(|name| fan_outs_by_callback.get(name).copied());
    }
    facts
}

/// Calls `visit` with the path to each node, and the name of the function or closure that it lies in.
fn walk<'a>(ast: &'a AST, visit: &mut dyn FnMut(Option<&'a str>, &[ASTNode])) {
    let functions = ast.iter_fn_def().filter_map(|function| match &function.body {
        ScriptFuncPayload::Statements(body) => Some((Some(function.name.as_str()), body.statements())),
        ScriptFuncPayload::GrainVM { .. } => None,
    });
    for (function, statements) in [(None, ast.statements())].into_iter().chain(functions) {
        for statement in statements {
            statement.walk(&mut Vec::new(), &mut |path| {
                visit(function, path);
                true
            });
        }
    }
}

/// The call that a node is, if it is written as a function's.
fn function_call<'a>(node: &ASTNode<'a>) -> Option<(&'a FnCallExpr, Position)> {
    match *node {
        ASTNode::Stmt(Stmt::FnCall(call, position)) | ASTNode::Expr(Expr::FnCall(call, position)) => {
            Some((call, *position))
        }
        _ => None,
    }
}

fn ends_with_value(statements: &[Stmt]) -> bool {
    match statements.last() {
        None | Some(Stmt::Var(..) | Stmt::Assignment(_) | Stmt::For(..) | Stmt::While(..)) => false,
        Some(Stmt::FnCall(call, _)) => !matches!(call.name.as_str(), "log" | "phase" | "print"),
        Some(_) => true,
    }
}

/// Whether a test is just `budget.remaining() > …`.
fn is_budget_left(test: &Expr) -> bool {
    let Expr::FnCall(comparison, _) = test else { return false };
    let (">" | ">=", [Expr::Dot(access, ..), _]) = (comparison.name.as_str(), &comparison.args[..]) else {
        return false;
    };
    names::variable(&access.lhs) == Some("budget")
        && matches!(&access.rhs, Expr::MethodCall(call, _) if call.name == "remaining")
}

fn has_exit(body: &[Stmt]) -> bool {
    let is_exit = |node: &ASTNode| match node {
        ASTNode::Stmt(Stmt::BreakLoop(_, flags, _)) => flags.contains(rhai::ASTFlags::BREAK),
        other => matches!(other, ASTNode::Stmt(Stmt::Return(..))),
    };
    body.iter().any(|statement| !statement.walk(&mut Vec::new(), &mut |path| !path.last().is_some_and(is_exit)))
}

struct Reader<'a> {
    source: &'a Source,
    names: Names<'a>,
    trivia: Trivia,
    atoms: AtomStoreCell,
}

impl Reader<'_> {
    fn primitive_call<'n>(&self, node: &ASTNode<'n>) -> Option<(Primitive, &'n FnCallExpr, Span)> {
        let (call, position) = function_call(node)?;
        let primitive = Primitive::named(&call.name).filter(|_| !self.names.has_function(&call.name))?;
        Some((primitive, call, span_at(self.source, position)))
    }

    fn arguments(&self, primitive: Primitive, call: &FnCallExpr) -> Vec<Sketch> {
        let mut sketches: Vec<Sketch> = call.args.iter().map(|argument| Sketcher::of(self, argument)).collect();
        // A call blocks in Rhai, so one that stands where a callback belongs has already given its answer.
        let mark_answers = |written: &[Expr], sketches: &mut [Sketch]| {
            for (expr, sketch) in written.iter().zip(sketches) {
                if matches!(self.primitive_call(&ASTNode::Expr(expr)), Some((Primitive::Agent, ..))) {
                    sketch.kind = Kind::Answer;
                }
            }
        };
        match (primitive, &call.args[..], &mut sketches[..]) {
            (Primitive::Pipeline, [_, stages @ ..], [_, sketches @ ..]) => mark_answers(stages, sketches),
            (Primitive::Parallel, [Expr::Array(items, _)], [Sketch { kind: Kind::List(list), span }]) => {
                mark_answers(items, &mut Rc::make_mut(list).items);
                span.end = list.items.last().map_or(span.end, |last| last.span.end);
            }
            _ => {}
        }
        sketches
    }
}
