//! The methods that call a function for each element.

use super::access::{ArrayLike, Direction, Output};
use super::copy::flatten;
use crate::js::{Args, Cx, Object, Result, Value};

/// The receiver, the callback and the callback's `this`.
struct Visit<'a> {
    source: ArrayLike,
    callback: &'a Object,
    this: &'a Value,
}

impl<'a> Visit<'a> {
    fn new(cx: &Cx, this: &Value, args: &'a [Value]) -> Result<Self> {
        Ok(Self { source: ArrayLike::new(cx, this)?, callback: args.at(0).expect_function(cx)?, this: args.at(1) })
    }

    fn call(&self, cx: &Cx, index: u64, element: Value) -> Result<Value> {
        self.callback.call(cx, self.this, &[element, index.into(), (&self.source.object).into()])
    }

    /// Hands `stop` each element that is no hole with the callback's answer for it, until that gives true.
    fn until(&self, cx: &Cx, mut stop: impl FnMut(Value, Value) -> Result<bool>) -> Result<bool> {
        for index in 0..self.source.length {
            if let Some(element) = self.source.element(cx, index)?
                && stop(element.clone(), self.call(cx, index, element)?)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn each(&self, cx: &Cx, mut take: impl FnMut(Value, Value) -> Result<()>) -> Result<()> {
        self.until(cx, |element, answer| take(element, answer).map(|()| false)).map(drop)
    }
}

pub fn for_each(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    Visit::new(cx, this, args)?.each(cx, |_, _| Ok(()))?;
    Ok(Value::Undefined)
}

pub fn some(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    Visit::new(cx, this, args)?.until(cx, |_, answer| Ok(answer.is_truthy())).map(Value::from)
}

pub fn every(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    Ok((!Visit::new(cx, this, args)?.until(cx, |_, answer| Ok(!answer.is_truthy()))?).into())
}

pub fn map(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let visit = Visit::new(cx, this, args)?;
    let mut output = Output::like(cx, &visit.source.object, visit.source.length)?;
    for index in 0..visit.source.length {
        let element = visit.source.element(cx, index)?;
        output.push(cx, element.map(|element| visit.call(cx, index, element)).transpose()?)?;
    }
    output.finish_quietly(cx)
}

pub fn filter(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let visit = Visit::new(cx, this, args)?;
    let mut output = Output::like(cx, &visit.source.object, 0)?;
    visit.each(cx, |element, answer| if answer.is_truthy() { output.push(cx, element) } else { Ok(()) })?;
    output.finish_quietly(cx)
}

pub fn flat_map(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let visit = Visit::new(cx, this, args)?;
    let mut output = Output::like(cx, &visit.source.object, 0)?;
    visit.each(cx, |_, answer| flatten(cx, &mut output, answer, 1.0))?;
    output.finish_quietly(cx)
}

/// The index and the element, or -1 and `undefined`.
pub fn find(cx: &Cx, this: &Value, args: &[Value], direction: Direction) -> Result<(Value, Value)> {
    let visit = Visit::new(cx, this, args)?;
    for index in direction.over(0..visit.source.length) {
        let element = visit.source.get(cx, index)?;
        if visit.call(cx, index, element.clone())?.is_truthy() {
            return Ok((index.into(), element));
        }
    }
    Ok(((-1).into(), Value::Undefined))
}

pub fn reduce(cx: &Cx, this: &Value, args: &[Value], direction: Direction) -> Result<Value> {
    let Visit { source, callback, .. } = Visit::new(cx, this, args)?;
    let mut total = args.get(1).cloned();
    for index in direction.over(0..source.length) {
        let Some(element) = source.element(cx, index)? else { continue };
        total = Some(match total {
            Some(total) => {
                callback.call(cx, &Value::Undefined, &[total, element, index.into(), (&source.object).into()])?
            }
            None => element,
        });
    }
    total.ok_or_else(|| cx.type_error("Reduce of empty array with no initial value"))
}
