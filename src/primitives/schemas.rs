//! From the `schema` option to a compiled [`Schema`], without reading or compiling the same one twice.

use std::sync::Arc;

use serde_json::{Map, Value as Json};

use super::Scope;
use super::errors::Reason;
use crate::backend::{Rejection, Schema};
use crate::js::builtins::json;
use crate::js::{Cx, Key, Result, Tree, Value};
use crate::scheduler::Written;

/// Parsed and compiled, a schema takes about this many times the room of its text.
const GROWTH: usize = 32;

/// The schema, or what is wrong with it.
pub(super) fn compile(cx: &Cx, scope: &Scope, value: &Value) -> Result<std::result::Result<Schema, Written>> {
    let (host, recent) = (&scope.host, scope.workflow.schemas());
    if let Some(schema) = recent.find(|json| spells(cx, value, json)) {
        return Ok(Ok(schema));
    }
    let flawed = |problem: String, json: Option<Json>| Written {
        flaw: Some(Rejection::new(format!("agent(): the schema cannot be used: {problem}"))),
        unusable_schema: json.map(Arc::new),
    };
    let text = match json::stringify(cx, value) {
        Ok(text) => text.map_or_else(|| "null".to_owned(), |text| text.to_lossy().into_owned()),
        Err(throw) => return Ok(Err(flawed(Reason::of(cx, &throw.catch()?)?.fault.reason.message, None))),
    };
    if let Some(schema) = host.schemas.borrow().get(&text) {
        return Ok(Ok(schema.clone()));
    }
    host.keep(cx, text.len().saturating_mul(GROWTH))?;
    let parse = || serde_json::from_str::<Json>(&text).map_err(|error| error.to_string());
    match parse().and_then(|json| Schema::compile(json).map_err(|error| error.to_string())) {
        Ok(schema) => {
            recent.add(&schema, text.len());
            host.schemas.borrow_mut().insert(text, schema.clone());
            Ok(Ok(schema))
        }
        Err(problem) => Ok(Err(flawed(problem, parse().ok()))),
    }
}

/// Whether `value` is plain data that `JSON.stringify` would write as `json`. It runs no script code.
fn spells(cx: &Cx, value: &Value, json: &Json) -> bool {
    match (value, json) {
        (Value::Object(array), Json::Array(items)) => {
            let same = |ours: &Option<Value>, theirs: &Json| ours.as_ref().is_some_and(|it| spells(cx, it, theirs));
            array.read_elements(|ours| are_pairs(ours.iter(), items.iter(), same)).unwrap_or(false)
        }
        (Value::Object(object), Json::Object(entries)) if object.prototype().is_none_or(|it| it.is_intrinsic()) => {
            match object.unread_fields() {
                Some(fields) => are_entries(&fields.0, entries, tree_spells),
                None => {
                    object.plain_fields(cx).is_some_and(|it| are_entries(&it, entries, |it, json| spells(cx, it, json)))
                }
            }
        }
        _ => scalar_spells(value, json),
    }
}

fn tree_spells(tree: &Tree, json: &Json) -> bool {
    match (tree, json) {
        (Tree::Leaf(value), _) => scalar_spells(value, json),
        (Tree::Array(ours), Json::Array(items)) => are_pairs(ours.iter(), items.iter(), tree_spells),
        (Tree::Object(fields), Json::Object(entries)) => are_entries(&fields.0, entries, tree_spells),
        _ => false,
    }
}

fn scalar_spells(value: &Value, json: &Json) -> bool {
    match (value, json) {
        (Value::Null, Json::Null) => true,
        (Value::Bool(ours), Json::Bool(theirs)) => ours == theirs,
        (Value::Number(ours), Json::Number(theirs)) => Some(*ours) == theirs.as_f64(),
        (Value::String(ours), Json::String(theirs)) => *ours == theirs.as_str(),
        _ => false,
    }
}

fn are_entries<T>(ours: &[(Key, T)], theirs: &Map<String, Json>, same: impl Fn(&T, &Json) -> bool) -> bool {
    are_pairs(ours.iter(), theirs.iter(), |(key, ours), (name, theirs)| key.is(name) && same(ours, theirs))
}

fn are_pairs<A, B>(
    ours: impl ExactSizeIterator<Item = A>,
    theirs: impl ExactSizeIterator<Item = B>,
    same: impl Fn(A, B) -> bool,
) -> bool {
    ours.len() == theirs.len() && ours.zip(theirs).all(|(ours, theirs)| same(ours, theirs))
}
