//! The operators that are more than arithmetic on two numbers.

use std::cmp::Ordering;

use super::{Blemish, Cx, Hint, JsString, Object, Result, Value, WellKnown};

/// `+`
pub fn add(cx: &Cx, left: &Value, right: &Value) -> Result<Value> {
    match (left, right) {
        (Value::Number(left), Value::Number(right)) => return Ok((left + right).into()),
        (Value::String(left), Value::String(right)) => return left.concat(cx, right).map(Value::from),
        _ => {}
    }
    let primitives = (left.to_primitive(cx, Hint::Default)?, right.to_primitive(cx, Hint::Default)?);
    let ((Value::String(_), _) | (_, Value::String(_))) = primitives else {
        return Ok((primitives.0.to_number(cx)? + primitives.1.to_number(cx)?).into());
    };
    let text = |value: &Value, primitive: &Value| -> Result<JsString> {
        let text = primitive.to_js_string(cx)?;
        let blemish = Blemish::of(cx, value, &text);
        Ok(text.with_blemish(blemish))
    };
    text(left, &primitives.0)?.concat(cx, &text(right, &primitives.1)?).map(Value::from)
}

/// `%`
pub fn remainder(left: f64, right: f64) -> f64 {
    // Most operands are small whole numbers, for which the general routine is slow.
    match (left as u32, right as u32) {
        (whole @ 1.., by @ 1..) if f64::from(whole) == left && f64::from(by) == right => (whole % by).into(),
        _ => left % right,
    }
}

/// `**`
pub fn power(base: f64, exponent: f64) -> f64 {
    // C gives 1 for these.
    if exponent.is_nan() || base.abs() == 1.0 && exponent.is_infinite() { f64::NAN } else { base.powf(exponent) }
}

/// The order behind `<`, `<=`, `>` and `>=`. NaN has none.
pub fn compare(cx: &Cx, left: &Value, right: &Value) -> Result<Option<Ordering>> {
    if let (Value::Number(left), Value::Number(right)) = (left, right) {
        return Ok(left.partial_cmp(right));
    }
    match (left.to_primitive(cx, Hint::Number)?, right.to_primitive(cx, Hint::Number)?) {
        (Value::String(left), Value::String(right)) => {
            left.scan(cx)?;
            Ok(Some(left.cmp(&right)))
        }
        (left, right) => Ok(left.to_number(cx)?.partial_cmp(&right.to_number(cx)?)),
    }
}

/// `===`, with the comparison of two long strings counted as work.
pub fn strict_equals(cx: &Cx, left: &Value, right: &Value) -> Result<bool> {
    if let (Value::String(left), Value::String(right)) = (left, right)
        && left.len() == right.len()
    {
        left.scan(cx)?;
    }
    Ok(left.strict_equals(right))
}

/// `==`
pub fn loose_equals(cx: &Cx, left: &Value, right: &Value) -> Result<bool> {
    match (left, right) {
        _ if left.is_nullish() || right.is_nullish() => Ok(left.is_nullish() && right.is_nullish()),
        _ if std::mem::discriminant(left) == std::mem::discriminant(right) => strict_equals(cx, left, right),
        (object @ Value::Object(_), other) | (other, object @ Value::Object(_)) => {
            loose_equals(cx, &object.to_primitive(cx, Hint::Default)?, other)
        }
        (Value::Symbol(_), _) | (_, Value::Symbol(_)) => Ok(false),
        _ => Ok(left.to_number(cx)? == right.to_number(cx)?),
    }
}

/// `instanceof`
pub fn instance_of(cx: &Cx, value: &Value, class: &Value) -> Result<bool> {
    let Value::Object(object) = class else {
        return Err(cx.type_error("Right-hand side of 'instanceof' is not an object"));
    };
    match class.method(cx, WellKnown::HasInstance)? {
        Some(test) => Ok(test.call(cx, class, std::slice::from_ref(value))?.is_truthy()),
        None if object.is_function() => descends_from(cx, value, object),
        None => Err(cx.type_error("Right-hand side of 'instanceof' is not callable")),
    }
}

/// `instanceof` for a function that is not bound and has no `Symbol.hasInstance` of its own.
pub fn descends_from(cx: &Cx, value: &Value, class: &Object) -> Result<bool> {
    let Value::Object(object) = value else { return Ok(false) };
    match class.get(cx, "prototype")? {
        Value::Object(prototype) => object.inherits_from(cx, &prototype),
        other => {
            Err(cx
                .type_error(format!("Function has non-object prototype '{}' in instanceof check", other.describe(cx))))
        }
    }
}

/// `in`
pub fn contains(cx: &Cx, key: &Value, object: &Value) -> Result<bool> {
    match object {
        Value::Object(object) => object.has(cx, key.to_key(cx)?),
        _ => {
            let (key, object) = (key.describe(cx), object.describe(cx));
            Err(cx.type_error(format!("Cannot use 'in' operator to search for '{key}' in {object}")))
        }
    }
}
