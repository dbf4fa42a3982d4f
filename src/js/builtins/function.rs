//! `Function`.

use crate::js::*;

pub static PROTOTYPE: Builtin =
    Builtin { path: "Function.prototype", inherits: Some(&super::object::PROTOTYPE), role: Role::Object, members: &[] };

pub static CONSTRUCTOR: Builtin =
    Builtin { path: "x", inherits: None, role: Role::Object, members: &[] };

pub fn eval(cx: &Cx, _: &Value, _: &[Value]) -> Result<Value> {
    Err(cx.error(ErrorKind::Eval, "Code generation from strings disallowed for this context"))
}
