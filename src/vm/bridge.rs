//! JavaScript's values and exceptions inside Rhai's.
//!
//! Numbers and booleans are Rhai's own, and so is a string literal. `undefined` and `null` are characters, which
//! JavaScript lacks and which need no allocation. `()` is a variable that is not initialised, or a hole.

use rhai::{Dynamic, EvalAltResult, Position};

use super::loaded::Instance;
use crate::js::{self, Cx, Halt, Throw, Value};

pub const UNDEFINED: char = 'u';
pub const NULL: char = 'n';

pub type RhaiResult = Result<Dynamic, Box<EvalAltResult>>;

/// The variables of a function that has stopped to wait.
#[derive(Clone)]
pub struct Locals(pub Vec<Dynamic>);

#[inline]
pub fn wrap(value: impl Into<Value>) -> Dynamic {
    match value.into() {
        Value::Undefined => UNDEFINED.into(),
        Value::Null => NULL.into(),
        Value::Bool(value) => value.into(),
        Value::Number(number) => number.into(),
        on_heap => Dynamic::from(on_heap),
    }
}

impl Instance {
    #[inline]
    pub fn unwrap(&self, value: &Dynamic) -> Value {
        if let Some(value) = value.read_lock::<Value>() {
            value.clone()
        } else if let Ok(number) = value.as_float() {
            number.into()
        } else if let Ok(literal) = value.as_immutable_string_ref() {
            self.constants().string(&literal).into()
        } else if let Ok(value) = value.as_bool() {
            value.into()
        } else if value.as_char() == Ok(NULL) {
            Value::Null
        } else {
            value.as_int().map_or(Value::Undefined, |number| (number as f64).into())
        }
    }

    pub fn unwrap_error(&self, cx: &Cx, error: &EvalAltResult) -> Throw {
        match error.unwrap_inner() {
            EvalAltResult::ErrorRuntime(thrown, _) => Throw::Value(self.unwrap(thrown)),
            // If the run is halted already, the first reason stands.
            other => malformed(cx, other),
        }
    }
}

pub fn to_rhai_error(throw: Throw) -> Box<EvalAltResult> {
    Box::new(match throw {
        Throw::Value(thrown) => EvalAltResult::ErrorRuntime(wrap(thrown), Position::NONE),
        Throw::Halt => EvalAltResult::ErrorTerminated(Dynamic::UNIT, Position::NONE),
    })
}

/// Ends a run whose Rhai code does not keep to what the lowering writes.
#[cold]
pub fn malformed(cx: &Cx, cause: impl std::fmt::Display) -> js::Throw {
    cx.halt(Halt::Other { name: "LoweringError", message: format!("a lowered function cannot run: {cause}") })
}
