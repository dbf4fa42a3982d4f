//! From the `schema` option to a compiled [`Schema`], without reading or compiling the same one twice.

use std::sync::Arc;

use serde_json::Value as Json;

use super::Scope;
use super::errors::Reason;
use crate::backend::{Rejection, Schema};
use crate::js::builtins::json;
use crate::js::{Cx, Key, Result, Value};
use crate::scheduler::Written;

/// Parsed and compiled, a schema takes about this many times the room of its text.
const GROWTH: usize = 32;

/// The schema, or what is wrong with it.
pub(super) fn compile(cx: &Cx, scope: &Scope, value: &Value) -> Result<std::result::Result<Schema, Written>> {
    let (host, recent) = (&scope.host, scope.workflow.schemas());
    if let Some(schema) = recent.find(|json| spells(value, json)) {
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
fn spells(value: &Value, json: &Json) -> bool {
    match (value, json) {
        (Value::Null, Json::Null) => true,
        (Value::Bool(ours), Json::Bool(theirs)) => ours == theirs,
        (Value::Number(ours), Json::Number(theirs)) => Some(*ours) == theirs.as_f64(),
        (Value::String(ours), Json::String(theirs)) => *ours == theirs.as_str(),
        (Value::Object(array), Json::Array(items)) => array
            .read_elements(|ours| {
                let same = |(ours, theirs): (&Option<Value>, _)| ours.as_ref().is_some_and(|it| spells(it, theirs));
                ours.len() == items.len() && ours.iter().zip(items).all(same)
            })
            .unwrap_or(false),
        (Value::Object(object), Json::Object(entries)) if object.prototype().is_none_or(|it| it.is_intrinsic()) => {
            let same =
                |((key, ours), (name, theirs)): (&(Key, Value), (&String, _))| key.is(name) && spells(ours, theirs);
            object.plain_fields().is_some_and(|ours| ours.len() == entries.len() && ours.iter().zip(entries).all(same))
        }
        _ => false,
    }
}
