//! Stands in for the JSON built-in until that exists.

use crate::js::{Cx, Result, Value};

pub(super) fn to_text(cx: &Cx, _: &Value) -> Result<Option<String>> {
    Err(cx.unsupported("JSON yet"))
}

pub(super) fn to_serde(cx: &Cx, _: &Value) -> Result<Option<serde_json::Value>> {
    Err(cx.unsupported("JSON yet"))
}

pub(super) fn from_serde(cx: &Cx, _: &serde_json::Value) -> Result<Value> {
    Err(cx.unsupported("JSON yet"))
}
