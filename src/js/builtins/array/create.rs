//! `Array()`, `Array.of` and `Array.from`.

use super::PROTOTYPE;
use super::access::{ArrayLike, Output};
use crate::js::{Args, Cx, Iter, Kind, Object, Result, Value, WellKnown};

pub fn construct(cx: &Cx, args: &[Value], new_target: &Object) -> Result<Value> {
    fill_new(cx, Object::instance_for(cx, new_target, &PROTOTYPE, Kind::Array(Default::default()))?, args)
}

pub fn fill_new(cx: &Cx, array: Object, args: &[Value]) -> Result<Value> {
    match args {
        [length @ Value::Number(_)] => array.set(cx, "length", length.clone())?,
        _ => args.iter().try_for_each(|item| array.push(cx, item.clone()))?,
    }
    Ok(array.into())
}

pub fn of(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let mut output = Output::of_class(cx, this, Some(args.len() as u64))?;
    args.iter().try_for_each(|item| output.push(cx, item.clone()))?;
    output.finish(cx)
}

/// The optional second argument of `from` and `fromAsync`.
pub fn mapper<'a>(cx: &Cx, args: &'a [Value]) -> Result<Option<&'a Object>> {
    if args.at(1).is_undefined() { Ok(None) } else { args.at(1).expect_function(cx).map(Some) }
}

pub fn from(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let (items, mapper) = (args.at(0), mapper(cx, args)?);
    if items.is_nullish() {
        return Err(cx.type_error(format!("{} is not iterable", items.describe(cx))));
    }
    let add = |output: &mut Output, item: Value| match mapper {
        Some(mapper) => output.push(cx, mapper.call(cx, args.at(2), &[item, output.length().into()])?),
        None => output.push(cx, item),
    };
    if let Some(method) = items.method(cx, WellKnown::Iterator)? {
        let mut output = Output::of_class(cx, this, None)?;
        Iter::from_method(cx, items, &method)?.for_each(cx, |item| add(&mut output, item))?;
        return output.finish(cx);
    }
    let source = ArrayLike::new(cx, items)?;
    let mut output = Output::of_class(cx, this, Some(source.length))?;
    source.reserve_copy(cx)?;
    (0..source.length).try_for_each(|index| add(&mut output, source.get(cx, index)?))?;
    output.finish(cx)
}
