//! JavaScript's operators.

use std::cmp::Ordering;

use rhai::Dynamic;

use super::{Call, Op, done};
use crate::js::{Cx, Result, Value, number, operators};

pub const INFIX: &[Op] = &[
    Op::new("plus", 2, add),
    Op::new("minus", 2, subtract),
    Op::new("pow", 2, |call| arithmetic(call, operators::power)),
    Op::new("===", 2, |call| test(call, operators::strict_equals, true)),
    Op::new("!==", 2, |call| test(call, operators::strict_equals, false)),
    Op::new("eq", 2, |call| test(call, operators::loose_equals, true)),
    Op::new("ne", 2, |call| test(call, operators::loose_equals, false)),
    Op::new("lt", 2, |call| compare(call, Ordering::is_lt)),
    Op::new("le", 2, |call| compare(call, Ordering::is_le)),
    Op::new("gt", 2, |call| compare(call, Ordering::is_gt)),
    Op::new("ge", 2, |call| compare(call, Ordering::is_ge)),
    Op::new("bit_and", 2, bit_and),
    Op::new("bit_or", 2, bit_or),
    Op::new("bit_xor", 2, bit_xor),
    Op::new("shl", 2, |call| bitwise(call, |a, b| a.wrapping_shl(b).cast_signed().into())),
    Op::new("shr", 2, |call| bitwise(call, |a, b| a.cast_signed().wrapping_shr(b).into())),
    Op::new("ushr", 2, |call| bitwise(call, |a, b| a.wrapping_shr(b).into())),
    Op::new("instanceof", 2, |call| test(call, operators::instance_of, true)),
    Op::new("key_in", 2, |call| test(call, operators::contains, true)),
    // These three are for a right side that costs nothing to evaluate early.
    Op::new("and", 2, |call| choose(call, |left| !left.is_truthy())),
    Op::new("or", 2, |call| choose(call, Value::is_truthy)),
    Op::new("or_if_nullish", 2, |call| choose(call, |left| !left.is_nullish())),
];

pub const OPS: &[Op] = &[
    // Rhai's VM does these itself for numbers, and `!` for a boolean.
    Op::new("+", 2, add),
    Op::new("-", 2, subtract),
    Op::new("*", 2, |call| arithmetic(call, |a, b| a * b)),
    Op::new("/", 2, |call| arithmetic(call, |a, b| a / b)),
    Op::new("%", 2, |call| arithmetic(call, |a, b| a % b)),
    Op::new("!", 1, |call| done(!call.value(0).is_truthy())),
    // Rhai dispatches these faster than their names above.
    Op::new("&", 2, bit_and),
    Op::new("|", 2, bit_or),
    Op::new("^", 2, bit_xor),
    Op::new("nullish", 1, |call| done(call.value(0).is_nullish())),
    Op::new("type_name", 1, |call| done(call.value(0).type_of())),
];

fn add(call: &mut Call) -> Result<Dynamic> {
    done(operators::add(call.cx, &call.value(0), &call.value(1))?)
}

fn subtract(call: &mut Call) -> Result<Dynamic> {
    arithmetic(call, |a, b| a - b)
}

fn bit_and(call: &mut Call) -> Result<Dynamic> {
    bitwise(call, |a, b| (a & b).cast_signed().into())
}

fn bit_or(call: &mut Call) -> Result<Dynamic> {
    bitwise(call, |a, b| (a | b).cast_signed().into())
}

fn bit_xor(call: &mut Call) -> Result<Dynamic> {
    bitwise(call, |a, b| (a ^ b).cast_signed().into())
}

fn arithmetic(call: &Call, operation: impl Fn(f64, f64) -> f64) -> Result<Dynamic> {
    done(operation(call.number(0)?, call.number(1)?))
}

fn bitwise(call: &Call, operation: fn(u32, u32) -> f64) -> Result<Dynamic> {
    arithmetic(call, |a, b| operation(number::wrap_to_u32(a), number::wrap_to_u32(b)))
}

fn test(call: &Call, holds: fn(&Cx, &Value, &Value) -> Result<bool>, expected: bool) -> Result<Dynamic> {
    done(holds(call.cx, &call.value(0), &call.value(1))? == expected)
}

fn compare(call: &Call, holds: fn(Ordering) -> bool) -> Result<Dynamic> {
    done(operators::compare(call.cx, &call.value(0), &call.value(1))?.is_some_and(holds))
}

fn choose(call: &mut Call, keeps_left: fn(&Value) -> bool) -> Result<Dynamic> {
    // The left operand may be a variable itself, lent by Rhai.
    Ok(if keeps_left(&call.value(0)) { call.operands[0].clone() } else { call.operands[1].take() })
}
