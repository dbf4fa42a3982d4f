//! The built-ins, one a file. [`GLOBALS`] is the root of the one table that lists them.

pub mod array;
pub mod boolean;
mod collections;
pub mod date;
pub mod error;
pub mod function;
pub mod generator;
pub mod iterator;
pub mod json;
pub mod math;
pub mod number;
pub mod object;
pub mod promise;
#[cfg(feature = "javascript")]
pub mod query;
pub mod regexp;
pub mod string;
pub mod symbol;
mod table;
pub mod uri;

use super::{Builtin, Constant, Member};

pub static GLOBALS: Builtin = table::namespace(
    "globalThis",
    &[
        Member::constant("undefined", Constant::Undefined),
        Member::constant("NaN", Constant::Number(f64::NAN)),
        Member::constant("Infinity", Constant::Number(f64::INFINITY)),
        Member::builtin("Object", &object::CONSTRUCTOR),
        Member::builtin("Function", &function::CONSTRUCTOR),
        Member::builtin("Array", &array::CONSTRUCTOR),
        Member::builtin("String", &string::CONSTRUCTOR),
        Member::builtin("Number", &number::CONSTRUCTOR),
        Member::builtin("Boolean", &boolean::CONSTRUCTOR),
        Member::builtin("Symbol", &symbol::CONSTRUCTOR),
        Member::builtin("Math", &math::MATH),
        Member::builtin("JSON", &json::JSON),
        Member::builtin("Date", &date::CONSTRUCTOR),
        Member::builtin("RegExp", &regexp::CONSTRUCTOR),
        Member::builtin("Promise", &promise::CONSTRUCTOR),
        Member::builtin("Map", &collections::map::CONSTRUCTOR),
        Member::builtin("Set", &collections::set::CONSTRUCTOR),
        Member::builtin("WeakMap", &collections::weak::MAP),
        Member::builtin("WeakSet", &collections::weak::SET),
        Member::builtin("Error", &error::CONSTRUCTOR),
        Member::builtin("AggregateError", &error::AGGREGATE),
        Member::builtin("EvalError", &error::EVAL),
        Member::builtin("RangeError", &error::RANGE),
        Member::builtin("ReferenceError", &error::REFERENCE),
        Member::builtin("SyntaxError", &error::SYNTAX),
        Member::builtin("TypeError", &error::TYPE),
        Member::builtin("URIError", &error::URI),
        Member::builtin("parseInt", &number::PARSE_INT),
        Member::builtin("parseFloat", &number::PARSE_FLOAT),
        Member::builtin("isNaN", &number::IS_NAN),
        Member::builtin("isFinite", &number::IS_FINITE),
        Member::builtin("encodeURI", &uri::ENCODE),
        Member::builtin("encodeURIComponent", &uri::ENCODE_COMPONENT),
        Member::builtin("decodeURI", &uri::DECODE),
        Member::builtin("decodeURIComponent", &uri::DECODE_COMPONENT),
        Member::builtin("escape", &uri::ESCAPE),
        Member::builtin("unescape", &uri::UNESCAPE),
        Member::method("eval", 1, function::eval),
        Member::Unsupported("ArrayBuffer"),
        Member::Unsupported("AsyncDisposableStack"),
        Member::Unsupported("Atomics"),
        Member::Unsupported("BigInt"),
        Member::Unsupported("BigInt64Array"),
        Member::Unsupported("BigUint64Array"),
        Member::Unsupported("DataView"),
        Member::Unsupported("DisposableStack"),
        Member::Unsupported("FinalizationRegistry"),
        Member::Unsupported("Float16Array"),
        Member::Unsupported("Float32Array"),
        Member::Unsupported("Float64Array"),
        Member::Unsupported("Int8Array"),
        Member::Unsupported("Int16Array"),
        Member::Unsupported("Int32Array"),
        Member::Unsupported("Intl"),
        Member::Unsupported("Iterator"),
        Member::Unsupported("Proxy"),
        Member::Unsupported("Reflect"),
        Member::Unsupported("SharedArrayBuffer"),
        Member::Unsupported("SuppressedError"),
        Member::Unsupported("Temporal"),
        Member::Unsupported("Uint8Array"),
        Member::Unsupported("Uint8ClampedArray"),
        Member::Unsupported("Uint16Array"),
        Member::Unsupported("Uint32Array"),
        Member::Unsupported("WeakRef"),
    ],
);
