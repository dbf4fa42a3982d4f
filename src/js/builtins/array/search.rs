//! The methods that look for one element.

use super::access::ArrayLike;
use crate::js::operators::strict_equals;
use crate::js::{Args, Cx, Result, Value};

pub fn at(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let array = ArrayLike::new(cx, this)?;
    array.relative_index(cx, args.at(0))?.map_or(Ok(Value::Undefined), |index| array.get(cx, index))
}

/// An empty array does not look at the start that it is given.
fn start(cx: &Cx, array: &ArrayLike, args: &[Value]) -> Result<u64> {
    if array.length == 0 { Ok(0) } else { args.at(1).to_position(cx, array.length, 0) }
}

pub fn includes(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let (array, wanted) = (ArrayLike::new(cx, this)?, args.at(0));
    for index in start(cx, &array, args)?..array.length {
        let found = match array.get(cx, index)? {
            number @ Value::Number(_) => number.same_value_zero(wanted),
            other => strict_equals(cx, &other, wanted)?,
        };
        if found {
            return Ok(true.into());
        }
    }
    Ok(false.into())
}

pub fn index_of(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let array = ArrayLike::new(cx, this)?;
    position(cx, &array, start(cx, &array, args)?..array.length, args.at(0))
}

pub fn last_index_of(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let array = ArrayLike::new(cx, this)?;
    let end = match args.get(1).filter(|_| array.length > 0).map(|last| last.to_integer(cx)).transpose()? {
        Some(last) if last < 0.0 => (array.length as f64 + last + 1.0) as u64,
        Some(last) => array.length.min((last + 1.0) as u64),
        None => array.length,
    };
    position(cx, &array, (0..end).rev(), args.at(0))
}

fn position(cx: &Cx, array: &ArrayLike, indices: impl Iterator<Item = u64>, wanted: &Value) -> Result<Value> {
    for index in indices {
        if let Some(element) = array.element(cx, index)?
            && strict_equals(cx, &element, wanted)?
        {
            return Ok(index.into());
        }
    }
    Ok((-1).into())
}
