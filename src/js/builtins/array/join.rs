//! An array as text.

use std::cell::RefCell;

use super::access::ArrayLike;
use crate::js::builtins::object;
use crate::js::{Args, Cx, JsString, Object, Result, StringBuilder, Value};

thread_local! {
    /// The arrays that are being joined. One that is met again inside itself gives no text.
    static JOINING: RefCell<Vec<Object>> = const { RefCell::new(Vec::new()) };
}

struct Joining;

impl Joining {
    fn enter(cx: &Cx, array: &Object) -> Result<Option<Self>> {
        cx.work(JOINING.with_borrow(Vec::len) / 16)?;
        Ok(JOINING.with_borrow_mut(|open| {
            (!open.contains(array)).then(|| {
                open.push(array.clone());
                Self
            })
        }))
    }
}

impl Drop for Joining {
    fn drop(&mut self) {
        JOINING.with_borrow_mut(Vec::pop);
    }
}

pub fn join(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let array = ArrayLike::new(cx, this)?;
    let separator = if args.at(0).is_undefined() { ",".into() } else { args.at(0).to_js_string(cx)? };
    join_with(cx, &array, &separator, Ok)
}

pub fn to_locale_string(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let options = [args.at(0).clone(), args.at(1).clone()];
    join_with(cx, &ArrayLike::new(cx, this)?, &",".into(), |element| element.invoke(cx, "toLocaleString", &options))
}

pub fn to_string(cx: &Cx, this: &Value, _: &[Value]) -> Result<Value> {
    let array = Value::from(this.to_object(cx)?);
    match array.get(cx, "join")?.as_function() {
        Some(join) => join.call(cx, &array, &[]),
        None => object::to_string(cx, &array, &[]),
    }
}

fn join_with(cx: &Cx, array: &ArrayLike, separator: &JsString, show: impl Fn(Value) -> Result<Value>) -> Result<Value> {
    let Some(_joining) = Joining::enter(cx, &array.object)? else { return Ok("".into()) };
    let separators = separator.len().saturating_mul(array.length.saturating_sub(1) as usize);
    JsString::check_room(cx, separators, separators)?;

    let mut text = StringBuilder::new(cx);
    for index in 0..array.length {
        if index > 0 {
            text.push(separator)?;
        }
        let element = array.get(cx, index)?;
        if !element.is_nullish() {
            text.push_value(&show(element)?)?;
        }
    }
    text.finish().map(Value::from)
}
