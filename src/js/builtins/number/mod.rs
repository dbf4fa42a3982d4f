//! `Number`, and the global functions that read numbers.

mod decimal;
pub(super) mod locale;

use self::decimal::Decimal;
use self::locale::Options;
use super::table::{class, wrapped};
use super::{function, object};
use crate::js::number::{MAX_SAFE_INTEGER, is_space, parse, parse_digits, to_text};
use crate::js::{Args, Builtin, Constant, Cx, Kind, Member, Native, NativeFn, Object, Result, Role, Value};

pub static CONSTRUCTOR: Builtin = class(
    "Number",
    1,
    call,
    construct,
    &[
        Member::builtin("prototype", &PROTOTYPE),
        Member::constant("EPSILON", Constant::Number(f64::EPSILON)),
        Member::constant("MAX_SAFE_INTEGER", Constant::Number(MAX_SAFE_INTEGER)),
        Member::constant("MAX_VALUE", Constant::Number(f64::MAX)),
        Member::constant("MIN_SAFE_INTEGER", Constant::Number(-MAX_SAFE_INTEGER)),
        Member::constant("MIN_VALUE", Constant::Number(SMALLEST)),
        Member::constant("NaN", Constant::Number(f64::NAN)),
        Member::constant("NEGATIVE_INFINITY", Constant::Number(f64::NEG_INFINITY)),
        Member::constant("POSITIVE_INFINITY", Constant::Number(f64::INFINITY)),
        Member::method("isFinite", 1, |_, _, args| is_number_that(args, f64::is_finite)),
        Member::method("isInteger", 1, |_, _, args| is_number_that(args, |number| number.fract() == 0.0)),
        Member::method("isNaN", 1, |_, _, args| is_number_that(args, f64::is_nan)),
        Member::method("isSafeInteger", 1, |_, _, args| {
            is_number_that(args, |number| number.fract() == 0.0 && number.abs() <= MAX_SAFE_INTEGER)
        }),
        Member::builtin("parseFloat", &PARSE_FLOAT),
        Member::builtin("parseInt", &PARSE_INT),
    ],
);

pub static PROTOTYPE: Builtin = Builtin {
    path: "Number.prototype",
    inherits: Some(&object::PROTOTYPE),
    role: Role::Exotic(|| Kind::Primitive(0.into())),
    members: &[
        Member::builtin("constructor", &CONSTRUCTOR),
        Member::method("toExponential", 1, to_exponential),
        Member::method("toFixed", 1, to_fixed),
        Member::method("toLocaleString", 0, |cx, this, args| {
            let number = receiver(cx, this, "toLocaleString")?;
            locale::format(number, &Options::new(cx, "Number", "toLocaleString", args)?).map(Value::from)
        }),
        Member::method("toPrecision", 1, to_precision),
        Member::method("toString", 1, to_string),
        Member::method("valueOf", 0, |cx, this, _| receiver(cx, this, "valueOf").map(Value::from)),
    ],
};

pub static PARSE_INT: Builtin = global_function("parseInt", 2, parse_int);
pub static PARSE_FLOAT: Builtin = global_function("parseFloat", 1, parse_float);
pub static IS_NAN: Builtin = global_function("isNaN", 1, |cx, _, args| Ok(args.at(0).to_number(cx)?.is_nan().into()));
pub static IS_FINITE: Builtin =
    global_function("isFinite", 1, |cx, _, args| Ok(args.at(0).to_number(cx)?.is_finite().into()));

const SMALLEST: f64 = f64::from_bits(1);

pub(super) const fn global_function(name: &'static str, length: u8, run: NativeFn) -> Builtin {
    let role = Role::Function(Native { name, length, run });
    Builtin { path: name, inherits: Some(&function::PROTOTYPE), role, members: &[] }
}

fn call(cx: &Cx, _: &Value, args: &[Value]) -> Result<Value> {
    args.first().map_or(Ok(0.0), |value| value.to_number(cx)).map(Value::from)
}

fn construct(cx: &Cx, args: &[Value], new_target: &Object) -> Result<Value> {
    let number = call(cx, &Value::Undefined, args)?;
    Object::instance_for(cx, new_target, &PROTOTYPE, Kind::Primitive(number)).map(Value::from)
}

fn is_number_that(args: &[Value], test: fn(f64) -> bool) -> Result<Value> {
    Ok(matches!(args.at(0), Value::Number(number) if test(*number)).into())
}

fn receiver(cx: &Cx, this: &Value, method: &str) -> Result<f64> {
    match wrapped(this).unwrap_or_else(|| this.clone()) {
        Value::Number(number) => Ok(number),
        _ => Err(cx.type_error(format!("Number.prototype.{method} requires that 'this' be a Number"))),
    }
}

/// `subject` is how V8 names the argument.
fn within(cx: &Cx, count: f64, min: u8, max: u8, subject: &str) -> Result<u8> {
    if !(f64::from(min)..=f64::from(max)).contains(&count) {
        return Err(cx.range_error(format!("{subject} must be between {min} and {max}")));
    }
    Ok(count as u8)
}

fn signed(number: f64, magnitude: String) -> Value {
    if number < 0.0 { format!("-{magnitude}") } else { magnitude }.into()
}

fn to_fixed(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let number = receiver(cx, this, "toFixed")?;
    let decimals = within(cx, args.at(0).to_integer(cx)?, 0, 100, "toFixed() digits argument")?;
    Ok(ryu_js::Buffer::new().format_to_fixed(number, decimals).into())
}

fn to_exponential(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let (number, decimals) = (receiver(cx, this, "toExponential")?, args.at(0).to_integer(cx)?);
    if !number.is_finite() {
        return Ok(to_text(number).into());
    }
    if args.at(0).is_undefined() {
        let decimal = Decimal::shortest(number);
        let decimals = decimal.significant_digits() - 1;
        return Ok(signed(number, decimal.scientific(decimals)));
    }
    let decimals = i32::from(within(cx, decimals, 0, 100, "toExponential() argument")?);
    Ok(signed(number, Decimal::exact(number).rounded(decimals + 1).scientific(decimals)))
}

fn to_precision(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let (number, digits) = (receiver(cx, this, "toPrecision")?, args.at(0).to_integer(cx)?);
    if args.at(0).is_undefined() || !number.is_finite() {
        return Ok(to_text(number).into());
    }
    let digits = i32::from(within(cx, digits, 1, 100, "toPrecision() argument")?);
    let decimal = Decimal::exact(number).rounded(digits);
    let magnitude = match (-5..=digits).contains(&decimal.point) {
        true => decimal.whole(1) + decimal.fraction(digits - decimal.point).as_str(),
        false => decimal.scientific(digits - 1),
    };
    Ok(signed(number, magnitude))
}

fn to_string(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let number = receiver(cx, this, "toString")?;
    let radix = if args.at(0).is_undefined() { 10.0 } else { args.at(0).to_integer(cx)? };
    let radix = within(cx, radix, 2, 36, "toString() radix argument")?;
    if radix == 10 || !number.is_finite() {
        return Ok(to_text(number).into());
    }
    let magnitude = in_radix(number.abs(), radix);
    cx.work(4 * magnitude.len())?;
    Ok(signed(number, magnitude))
}

/// The language leaves these digits to the engine. Like V8, this writes only those that the double can tell apart.
fn in_radix(number: f64, radix: u8) -> String {
    let base = f64::from(radix);
    let (mut whole, mut fraction) = (number.trunc(), number.fract());
    let mut uncertainty = ((number.next_up() - number) / 2.0).max(SMALLEST);
    let mut decimals = Vec::new();
    while fraction >= uncertainty {
        uncertainty *= base;
        let digit = (fraction * base) as u8;
        fraction = (fraction * base).fract();
        decimals.push(digit);
        if (fraction > 0.5 || fraction == 0.5 && digit % 2 == 1) && fraction + uncertainty > 1.0 {
            while decimals.pop_if(|digit| *digit + 1 == radix).is_some() {}
            match decimals.last_mut() {
                Some(digit) => *digit += 1,
                None => whole += 1.0,
            }
            break;
        }
    }
    let mut reversed = Vec::new();
    while whole > 0.0 || reversed.is_empty() {
        let digit = if whole / base > MAX_SAFE_INTEGER { 0.0 } else { whole % base };
        reversed.push(digit as u8);
        whole = (whole - digit) / base;
    }
    let spelled = |&digit: &u8| char::from_digit(digit.into(), radix.into());
    let point = Some('.').filter(|_| !decimals.is_empty());
    reversed.iter().rev().filter_map(spelled).chain(point).chain(decimals.iter().filter_map(spelled)).collect()
}

/// The sign, as a factor, and what follows it.
fn split_sign(text: &str) -> (f64, &str) {
    let text = text.trim_start_matches(is_space);
    text.strip_prefix('-').map_or_else(|| (1.0, text.strip_prefix('+').unwrap_or(text)), |rest| (-1.0, rest))
}

fn after_digits(text: &str, radix: u32) -> &str {
    text.trim_start_matches(|character: char| character.is_digit(radix))
}

fn parse_int(cx: &Cx, _: &Value, args: &[Value]) -> Result<Value> {
    let (text, radix) = (args.at(0).to_js_string(cx)?, args.at(1).to_uint32(cx)?);
    text.scan(cx)?;
    let text = text.to_lossy();
    let (sign, rest) = split_sign(&text);
    let (radix, rest) = match (radix, rest.as_bytes()) {
        (0 | 16, [b'0', b'x' | b'X', ..]) => (16, &rest[2..]),
        (0, _) => (10, rest),
        (2..=36, _) => (radix, rest),
        _ => return Ok(f64::NAN.into()),
    };
    let digits = &rest[..rest.len() - after_digits(rest, radix).len()];
    cx.work(digits.len() / 4)?;
    Ok((sign * if radix == 10 { digits.parse().unwrap_or(f64::NAN) } else { parse_digits(digits, radix) }).into())
}

fn parse_float(cx: &Cx, _: &Value, args: &[Value]) -> Result<Value> {
    let text = args.at(0).to_js_string(cx)?;
    text.scan(cx)?;
    let text = text.to_lossy();
    let (sign, text) = split_sign(&text);
    let rest = after_digits(text, 10);
    let rest = rest.strip_prefix('.').map_or(rest, |decimals| after_digits(decimals, 10));
    let exponent = rest.strip_prefix(['e', 'E']).map(|rest| rest.strip_prefix(['+', '-']).unwrap_or(rest));
    let exponent = exponent.filter(|digits| digits.starts_with(|digit: char| digit.is_ascii_digit()));
    let magnitude = match &text[..text.len() - exponent.map_or(rest, |digits| after_digits(digits, 10)).len()] {
        "" if text.starts_with("Infinity") => f64::INFINITY,
        "" => f64::NAN,
        literal => parse(literal),
    };
    Ok((sign * magnitude).into())
}
