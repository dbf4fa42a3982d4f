//! `RegExp`.

use crate::js::*;

pub static PROTOTYPE: Builtin =
    Builtin { path: "RegExp.prototype", inherits: Some(&super::object::PROTOTYPE), role: Role::Object, members: &[] };

/// A regex literal.
pub fn create(cx: &Cx, _pattern: &JsString, _flags: &JsString) -> Result<Object> {
    Err(cx.unsupported("RegExp"))
}

pub static CONSTRUCTOR: Builtin =
    Builtin { path: "RegExp", inherits: Some(&super::object::PROTOTYPE), role: Role::Object, members: &[] };
