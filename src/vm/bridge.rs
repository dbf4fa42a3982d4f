//! JavaScript's values and exceptions inside Rhai's.
//!
//! Numbers and booleans are Rhai's own. `undefined` and `null` are characters, which JavaScript lacks and which need no
//! allocation. `()` is a variable that is not initialised.

use rhai::{Dynamic, EvalAltResult, Position};

use crate::js::{Cx, Halt, Throw, Value};

pub const UNDEFINED: char = 'u';
pub const NULL: char = 'n';

#[inline]
pub fn wrap(value: Value) -> Dynamic {
    match value {
        Value::Undefined => UNDEFINED.into(),
        Value::Null => NULL.into(),
        Value::Bool(value) => value.into(),
        Value::Number(number) => number.into(),
        on_heap => Dynamic::from(on_heap),
    }
}

/// `None` for a variable that is not initialised.
#[inline]
pub fn unwrap(variable: &Dynamic) -> Option<Value> {
    if let Some(value) = variable.read_lock::<Value>() {
        Some(value.clone())
    } else if let Ok(number) = variable.as_float() {
        Some(number.into())
    } else if let Ok(value) = variable.as_bool() {
        Some(value.into())
    } else if let Ok(letter) = variable.as_char() {
        Some(if letter == NULL { Value::Null } else { Value::Undefined })
    } else {
        variable.as_int().ok().map(|number| (number as f64).into())
    }
}

#[cold]
pub fn wrap_error(throw: Throw) -> Box<EvalAltResult> {
    Box::new(match throw {
        Throw::Value(thrown) => EvalAltResult::ErrorRuntime(wrap(thrown), Position::NONE),
        Throw::Halt => EvalAltResult::ErrorTerminated(Dynamic::UNIT, Position::NONE),
    })
}

#[cold]
pub fn unwrap_error(cx: &Cx, error: &EvalAltResult) -> Throw {
    match error.unwrap_inner() {
        EvalAltResult::ErrorRuntime(thrown, _) => Throw::Value(unwrap(thrown).unwrap_or_default()),
        // If the run is halted already, the first reason stands.
        other => malformed(cx, other),
    }
}

/// Ends a run whose Rhai code does not keep to what the lowering writes.
#[cold]
pub fn malformed(cx: &Cx, cause: impl std::fmt::Display) -> Throw {
    cx.halt(Halt::Other { name: "LoweringError", message: format!("a lowered function cannot run: {cause}") })
}
