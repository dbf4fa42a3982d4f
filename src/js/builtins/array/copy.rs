//! The methods that make a new array from the elements of others.

use super::access::{ArrayLike, Output, grown_length, reserve_elements};
use crate::js::{Args, Cx, Result, Value};

pub fn slice(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let source = ArrayLike::new(cx, this)?;
    part(cx, &source, source.range(cx, args)?)
}

pub fn part(cx: &Cx, source: &ArrayLike, range: std::ops::Range<u64>) -> Result<Value> {
    let mut output = Output::like(cx, &source.object, range.end - range.start)?;
    output.extend(cx, source, range)?;
    output.finish(cx)
}

pub fn concat(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let first = this.to_object(cx)?;
    let mut output = Output::like(cx, &first, 0)?;
    for item in std::iter::once(&first.into()).chain(args) {
        if item.as_array().is_some() {
            let source = ArrayLike::new(cx, item)?;
            output.extend(cx, &source, 0..source.length)?;
        } else {
            output.push(cx, item.clone())?;
        }
    }
    output.finish(cx)
}

pub fn flat(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let source = ArrayLike::new(cx, this)?;
    let depth = if args.at(0).is_undefined() { 1.0 } else { args.at(0).to_integer(cx)? };
    let mut output = Output::like(cx, &source.object, 0)?;
    flatten_elements(cx, &mut output, &source, depth)?;
    output.finish_quietly(cx)
}

/// Appends `value`, with up to `depth` levels of arrays opened.
pub fn flatten(cx: &Cx, output: &mut Output, value: Value, depth: f64) -> Result<()> {
    if depth < 1.0 || value.as_array().is_none() {
        return output.push(cx, value);
    }
    cx.descend(|| flatten_elements(cx, output, &ArrayLike::new(cx, &value)?, depth - 1.0))
}

fn flatten_elements(cx: &Cx, output: &mut Output, source: &ArrayLike, depth: f64) -> Result<()> {
    (0..source.length)
        .try_for_each(|index| source.element(cx, index)?.map_or(Ok(()), |element| flatten(cx, output, element, depth)))
}

/// A plain array without holes.
fn tabulate(cx: &Cx, length: u64, element: impl Fn(u64) -> Result<Value>) -> Result<Value> {
    reserve_elements(cx, length)?;
    let mut output = Output::plain(cx, length)?;
    (0..length).try_for_each(|index| output.push(cx, element(index)?))?;
    output.finish(cx)
}

pub fn to_reversed(cx: &Cx, this: &Value, _: &[Value]) -> Result<Value> {
    let source = ArrayLike::new(cx, this)?;
    tabulate(cx, source.length, |index| source.get(cx, source.length - 1 - index))
}

pub fn to_spliced(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let source = ArrayLike::new(cx, this)?;
    let (removed, items) = (source.spliced_range(cx, args)?, args.rest(2));
    let after_items = removed.start + items.len() as u64;
    tabulate(cx, grown_length(cx, after_items, source.length - removed.end)?, |index| match index {
        _ if index < removed.start => source.get(cx, index),
        _ if index < after_items => Ok(items[(index - removed.start) as usize].clone()),
        _ => source.get(cx, removed.end + (index - after_items)),
    })
}

pub fn with(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let source = ArrayLike::new(cx, this)?;
    let Some(replaced) = source.relative_index(cx, args.at(0))? else {
        return Err(cx.range_error(format!("Invalid index : {}", args.at(0).describe(cx))));
    };
    tabulate(cx, source.length, |index| if index == replaced { Ok(args.at(1).clone()) } else { source.get(cx, index) })
}
