//! JavaScript's operators.

use std::cmp::Ordering;

use super::{Call, Entry, done, fusible};
use crate::js::{Cx, Result, Value, number, operators};
use crate::vm::instruction::ShortCircuit;

pub const INFIX: &[Entry] = &[
    fusible("pow", |call| arithmetic(call, operators::power)),
    fusible("===", |call| test(call, operators::strict_equals, true)),
    fusible("!==", |call| test(call, operators::strict_equals, false)),
    fusible("eq", |call| test(call, operators::loose_equals, true)),
    fusible("ne", |call| test(call, operators::loose_equals, false)),
    fusible("lt", |call| compare(call, Ordering::is_lt)),
    fusible("le", |call| compare(call, Ordering::is_le)),
    fusible("gt", |call| compare(call, Ordering::is_gt)),
    fusible("ge", |call| compare(call, Ordering::is_ge)),
    fusible("shl", |call| bitwise(call, |a, b| a.wrapping_shl(b).cast_signed().into())),
    fusible("shr", |call| bitwise(call, |a, b| a.cast_signed().wrapping_shr(b).into())),
    fusible("ushr", |call| bitwise(call, |a, b| a.wrapping_shr(b).into())),
    fusible("instanceof", |call| test(call, operators::instance_of, true)),
    fusible("key_in", |call| test(call, operators::contains, true)),
    // Linking makes jumps of these three, unless the right side is a literal or a variable.
    fusible("and", |call| choose(call, ShortCircuit::And)),
    fusible("or", |call| choose(call, ShortCircuit::Or)),
    fusible("or_if_nullish", |call| choose(call, ShortCircuit::Nullish)),
];

pub const OPS: &[Entry] = &[
    fusible("+", |call| operators::add(call.cx, call.value(0), call.value(1))),
    fusible("-", |call| arithmetic(call, |a, b| a - b)),
    fusible("*", |call| arithmetic(call, |a, b| a * b)),
    fusible("/", |call| arithmetic(call, |a, b| a / b)),
    fusible("%", |call| arithmetic(call, operators::remainder)),
    fusible("!", |call| done(!call.value(0).is_truthy())),
    fusible("&", |call| bitwise(call, |a, b| (a & b).cast_signed().into())),
    fusible("|", |call| bitwise(call, |a, b| (a | b).cast_signed().into())),
    fusible("^", |call| bitwise(call, |a, b| (a ^ b).cast_signed().into())),
    fusible("nullish", |call| done(call.value(0).is_nullish())),
    fusible("type_name", |call| done(call.value(0).type_of())),
];

fn arithmetic(call: &Call, operation: impl Fn(f64, f64) -> f64) -> Result<Value> {
    done(operation(call.number(0)?, call.number(1)?))
}

fn bitwise(call: &Call, operation: fn(u32, u32) -> f64) -> Result<Value> {
    arithmetic(call, |a, b| operation(number::wrap_to_u32(a), number::wrap_to_u32(b)))
}

fn test(call: &Call, holds: fn(&Cx, &Value, &Value) -> Result<bool>, expected: bool) -> Result<Value> {
    done(holds(call.cx, call.value(0), call.value(1))? == expected)
}

fn compare(call: &Call, holds: fn(Ordering) -> bool) -> Result<Value> {
    done(operators::compare(call.cx, call.value(0), call.value(1))?.is_some_and(holds))
}

fn choose(call: &Call, operator: ShortCircuit) -> Result<Value> {
    Ok(call.value(operator.needs_right(call.value(0)).into()).clone())
}
