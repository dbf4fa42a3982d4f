//! `Math`. The functions come from `libm`, so they give the same digits on every machine.

use std::f64::consts;

use super::date::nondeterministic;
use super::table::namespace;
use crate::js::{Args, Builtin, Constant, Cx, Member, Result, Value, operators};

macro_rules! unary {
    ($name:literal, $function:expr) => {
        Member::method($name, 1, |cx, _, args| Ok(Value::Number($function(args.at(0).to_number(cx)?))))
    };
}

macro_rules! binary {
    ($name:literal, $function:expr) => {
        Member::method($name, 2, |cx, _, args| {
            Ok(Value::Number($function(args.at(0).to_number(cx)?, args.at(1).to_number(cx)?)))
        })
    };
}

pub static MATH: Builtin = namespace(
    "Math",
    &[
        Member::constant("E", Constant::Number(consts::E)),
        Member::constant("LN10", Constant::Number(consts::LN_10)),
        Member::constant("LN2", Constant::Number(consts::LN_2)),
        Member::constant("LOG10E", Constant::Number(consts::LOG10_E)),
        Member::constant("LOG2E", Constant::Number(consts::LOG2_E)),
        Member::constant("PI", Constant::Number(consts::PI)),
        Member::constant("SQRT1_2", Constant::Number(consts::FRAC_1_SQRT_2)),
        Member::constant("SQRT2", Constant::Number(consts::SQRT_2)),
        unary!("abs", f64::abs),
        unary!("acos", libm::acos),
        // libm gives a number for some arguments below the domain.
        unary!("acosh", |number| if number < 1.0 { f64::NAN } else { libm::acosh(number) }),
        unary!("asin", libm::asin),
        unary!("asinh", libm::asinh),
        unary!("atan", libm::atan),
        binary!("atan2", libm::atan2),
        unary!("atanh", libm::atanh),
        unary!("cbrt", libm::cbrt),
        unary!("ceil", f64::ceil),
        Member::method("clz32", 1, |cx, _, args| Ok(args.at(0).to_uint32(cx)?.leading_zeros().into())),
        unary!("cos", libm::cos),
        unary!("cosh", libm::cosh),
        // libm is one bit off here, where every engine gives `Math.E`.
        unary!("exp", |number| if number == 1.0 { consts::E } else { libm::exp(number) }),
        unary!("expm1", libm::expm1),
        unary!("floor", f64::floor),
        unary!("fround", |number| f64::from(number as f32)),
        Member::method("hypot", 2, hypot),
        Member::method("imul", 2, |cx, _, args| {
            Ok(args.at(0).to_int32(cx)?.wrapping_mul(args.at(1).to_int32(cx)?).into())
        }),
        unary!("log", libm::log),
        unary!("log10", libm::log10),
        unary!("log1p", libm::log1p),
        unary!("log2", libm::log2),
        Member::method("max", 2, |cx, _, args| extreme(cx, args, f64::NEG_INFINITY, std::cmp::max_by)),
        Member::method("min", 2, |cx, _, args| extreme(cx, args, f64::INFINITY, std::cmp::min_by)),
        binary!("pow", operators::power),
        Member::method("random", 0, |cx, _, _| Err(nondeterministic(cx, "Math.random() is"))),
        unary!("round", round),
        unary!("sign", |number: f64| if number == 0.0 { number } else { number.signum() }),
        unary!("sin", libm::sin),
        unary!("sinh", libm::sinh),
        unary!("sqrt", f64::sqrt),
        unary!("tan", libm::tan),
        unary!("tanh", libm::tanh),
        unary!("trunc", f64::trunc),
        Member::tag("Math"),
        Member::Unsupported("f16round"),
        Member::Unsupported("sumPrecise"),
    ],
);

/// Halves go up, and the sign of a zero is kept.
fn round(number: f64) -> f64 {
    let below = number.floor();
    (if number - below >= 0.5 { below + 1.0 } else { below }).copysign(number)
}

type Order = fn(&f64, &f64) -> std::cmp::Ordering;

/// Any NaN wins, and -0 is less than 0.
fn extreme(cx: &Cx, args: &[Value], start: f64, pick: fn(f64, f64, Order) -> f64) -> Result<Value> {
    cx.work(args.len())?;
    let best = args.iter().try_fold(start, |best, value| {
        let number = value.to_number(cx)?;
        Ok(if best.is_nan() || number.is_nan() { f64::NAN } else { pick(best, number, f64::total_cmp) })
    });
    best.map(Value::from)
}

/// Scaled by the largest and summed with Kahan's compensation, which gives V8's digits.
fn hypot(cx: &Cx, _: &Value, args: &[Value]) -> Result<Value> {
    cx.work(args.len())?;
    let sides = args.iter().map(|value| value.to_number(cx).map(f64::abs)).collect::<Result<Vec<_>>>()?;
    let largest = sides.iter().copied().fold(0.0, f64::max);
    if largest.is_infinite() || sides.iter().all(|&side| side == 0.0) {
        return Ok(largest.into());
    }
    let (sum, _) = sides.iter().map(|side| side / largest).fold((0.0, 0.0), |(sum, lost): (f64, f64), side| {
        let term = side * side - lost;
        (sum + term, (sum + term - sum) - term)
    });
    Ok((sum.sqrt() * largest).into())
}
