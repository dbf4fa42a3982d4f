//! The `meta` of a Rhai script (clauses S2 to S4).

use rhai::{AST, Dynamic, Expr, Position, Stmt};
use serde_json::Value;

use crate::diagnostic::{Diagnostic, rule};
use crate::dialect::position::span_at;
use crate::meta::Meta;
use crate::source::Source;

pub fn read(source: &Source, ast: &AST) -> Result<Meta, Vec<Diagnostic>> {
    let declarations = ast.statements().iter().enumerate().filter_map(|(index, statement)| match statement {
        Stmt::Var(declaration, _, position) if declaration.0.name == "meta" => Some((index, &declaration.1, *position)),
        _ => None,
    });
    let misplaced = |position, message| {
        Diagnostic::error(rule::META_FIRST, span_at(source, position), message)
            .with_hint(r#"begin with `let meta = #{ name: "…", description: "…" };`"#)
    };
    let Some((index, literal, position)) = declarations.into_iter().next() else {
        let first = ast.statements().first().map_or(Position::START, Stmt::position);
        return Err(vec![misplaced(first, "the script has no `meta`")]);
    };

    let mut problems = Vec::new();
    if index > 0 || ast.iter_fn_def().any(|function| function.body.start_position() < position) {
        problems.push(misplaced(position, "`meta` is not the first statement"));
    }
    if !matches!(literal, Expr::Map(..)) {
        let span = span_at(source, literal.start_position().or_else(position));
        problems.push(Diagnostic::error(rule::META_LITERAL, span, "`meta` is not a map literal"));
        return Err(problems);
    }
    let mut computed = Vec::new();
    let value = to_json(literal, &mut computed);
    if computed.is_empty() {
        match Meta::from_json(&value, |_| span_at(source, literal.position())) {
            Ok(meta) if problems.is_empty() => return Ok(meta),
            other => problems.extend(other.err().into_iter().flatten()),
        }
    }
    problems.extend(computed.into_iter().map(|position| {
        Diagnostic::error(rule::META_LITERAL, span_at(source, position), "`meta` may hold only literals")
            .with_hint("it is read without running the script, so write the value out")
    }));
    Err(problems)
}

/// Notes in `computed` whatever is no literal.
fn to_json(expr: &Expr, computed: &mut Vec<Position>) -> Value {
    match expr {
        Expr::Array(items, _) => items.iter().map(|item| to_json(item, computed)).collect(),
        // The parser has already evaluated the entries that are constant.
        Expr::Map(map, _) => {
            let constant = map.1.iter().map(|(key, value)| (key.as_str(), constant_to_json(value)));
            constant.chain(map.0.iter().map(|(key, value)| (key.as_str(), to_json(value, computed)))).collect()
        }
        _ => match expr.get_literal_value(None).filter(|value| expr.is_constant() && !value.is_fnptr()) {
            Some(value) => constant_to_json(&value),
            None => {
                computed.push(expr.start_position());
                Value::Null
            }
        },
    }
}

/// Every field of `meta` is made of strings, so one value serves for all that are something else.
fn constant_to_json(value: &Dynamic) -> Value {
    if let Ok(items) = value.as_array_ref() {
        items.iter().map(constant_to_json).collect()
    } else if let Ok(map) = value.as_map_ref() {
        map.iter().map(|(key, value)| (key.as_str(), constant_to_json(value))).collect()
    } else {
        value.as_immutable_string_ref().map_or(Value::Null, |text| text.as_str().into())
    }
}
