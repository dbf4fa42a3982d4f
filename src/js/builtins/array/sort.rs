//! `sort` and `toSorted`.

use super::access::ArrayLike;
use super::timsort;
use crate::js::{Args, Charge, Cx, Object, Result, Value};

/// A value, its text, and its place in two lists of indices.
const BYTES_PER_ELEMENT: usize = 2 * size_of::<Value>();

pub fn sort(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let (comparator, array) = (comparator(cx, args)?, ArrayLike::new(cx, this)?);
    if array.length < 2 {
        return Ok(array.object.into());
    }
    let mut values = sorted(cx, array.length, comparator, |index| array.element(cx, index))?.into_iter();
    let stored = array.object.edit_elements(|elements| {
        (elements.len() as u64 == array.length).then(|| elements.iter_mut().for_each(|slot| *slot = values.next()))
    });
    if stored.flatten().is_none() {
        (0..array.length).try_for_each(|index| array.set(cx, index, values.next()))?;
    }
    Ok(array.object.into())
}

pub fn to_sorted(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let (comparator, array) = (comparator(cx, args)?, ArrayLike::new(cx, this)?);
    array.reserve_copy(cx)?;
    Ok(Object::array(cx, sorted(cx, array.length, comparator, |index| array.get(cx, index).map(Some))?).into())
}

fn comparator<'a>(cx: &Cx, args: &'a [Value]) -> Result<Option<&'a Object>> {
    match args.at(0) {
        Value::Undefined => Ok(None),
        Value::Object(function) if function.is_function() => Ok(Some(function)),
        _ => Err(cx.type_error("The comparison function must be either a function or undefined")),
    }
}

/// The elements in order, with `undefined` last and holes left out.
fn sorted(
    cx: &Cx,
    length: u64,
    comparator: Option<&Object>,
    element: impl Fn(u64) -> Result<Option<Value>>,
) -> Result<Vec<Value>> {
    let (mut values, mut undefined, charge) = (Vec::new(), 0, Charge::default());
    for index in 0..length {
        match element(index)? {
            Some(Value::Undefined) => undefined += 1,
            Some(value) => values.push(value),
            None => continue,
        }
        charge.add(BYTES_PER_ELEMENT);
    }

    let mut order: Vec<_> = (0..values.len() as u32).collect();
    let value = |index: u32| values[index as usize].clone();
    match comparator {
        _ if values.len() < 2 => {}
        Some(comparator) => timsort::sort(&mut order, |a, b| {
            Ok(comparator.call(cx, &Value::Undefined, &[value(a), value(b)])?.to_number(cx)? < 0.0)
        })?,
        None => {
            let texts = values.iter().map(|value| cx.work(2).and_then(|()| value.to_js_string(cx)));
            let texts = texts.collect::<Result<Vec<_>>>()?;
            timsort::sort(&mut order, |a, b| {
                let (a, b) = (&texts[a as usize], &texts[b as usize]);
                cx.work(1)?;
                a.scan(cx).map(|()| a < b)
            })?;
        }
    }
    Ok(order.into_iter().map(value).chain(std::iter::repeat_n(Value::Undefined, undefined)).collect())
}
