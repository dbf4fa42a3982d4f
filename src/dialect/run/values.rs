//! Copies data between Rhai's values and JavaScript's. Nothing here calls a function, so it may run on a fiber.

use rhai::{Array, Dynamic, FnPtr, INT, Map};

use crate::dialect::weight::MAX_NESTING;
use crate::js::number::MAX_SAFE_INTEGER;
use crate::js::{Charge, Cx, Object, Result, Value};

/// `()` is null. A function stays one, so that each primitive treats it as it would JavaScript's.
pub fn to_js(cx: &Cx, value: &Dynamic) -> Result<Value> {
    export(cx, value, 0)
}

/// Null, `undefined` and a function are `()`. A whole number is an integer.
pub fn to_rhai(cx: &Cx, value: &Value) -> Result<Dynamic> {
    import(cx, value, 0, &Charge::default())
}

fn enter(cx: &Cx, depth: usize) -> Result<()> {
    if depth > MAX_NESTING {
        return Err(
            cx.range_error(format!("a value may be nested at most {MAX_NESTING} levels deep, and have no cycle"))
        );
    }
    cx.work(4)
}

fn export(cx: &Cx, value: &Dynamic, depth: usize) -> Result<Value> {
    enter(cx, depth)?;
    Ok(if value.is_unit() {
        Value::Null
    } else if let Ok(text) = value.as_immutable_string_ref() {
        cx.work(text.len() / 32)?;
        text.as_str().into()
    } else if let Ok(number) = value.as_int() {
        if number.unsigned_abs() > MAX_SAFE_INTEGER as u64 {
            return Err(cx.range_error(format!("{number} is too large to leave the script exactly: make it a string")));
        }
        Value::Number(number as f64)
    } else if let Ok(number) = value.as_float() {
        number.into()
    } else if let Ok(truth) = value.as_bool() {
        truth.into()
    } else if let Ok(character) = value.as_char() {
        character.to_string().into()
    } else if let Ok(items) = value.as_array_ref() {
        let items = items.iter().map(|item| export(cx, item, depth + 1));
        Object::array(cx, items.collect::<Result<Vec<_>>>()?).into()
    } else if let Ok(map) = value.as_map_ref() {
        let entries = map.iter().map(|(key, value)| Ok((key.as_str(), export(cx, value, depth + 1)?)));
        Object::from_entries(cx, entries.collect::<Result<Vec<_>>>()?).into()
    } else if value.is::<FnPtr>() {
        Object::native(cx, "", 0, |cx, _, _| Err(cx.type_error("a Rhai function cannot be called from here"))).into()
    } else {
        let kind = value.type_name().split('<').next().and_then(|path| path.rsplit("::").next()).unwrap_or_default();
        return Err(cx.type_error(format!("a value of type {kind} is not data, and cannot leave the script")));
    })
}

fn import(cx: &Cx, value: &Value, depth: usize, charge: &Charge) -> Result<Dynamic> {
    enter(cx, depth)?;
    charge.add(2 * size_of::<Dynamic>());
    Ok(match value {
        Value::Bool(truth) => (*truth).into(),
        Value::Number(number) if number.fract() == 0.0 && number.abs() <= MAX_SAFE_INTEGER => (*number as INT).into(),
        Value::Number(number) => (*number).into(),
        Value::String(text) => {
            charge.add(text.len());
            text.to_lossy().as_ref().into()
        }
        Value::Object(array) if array.is_array() => {
            let items = (0..array.length(cx)?).map(|index| import(cx, &array.get(cx, index)?, depth + 1, charge));
            items.collect::<Result<Array>>()?.into()
        }
        Value::Object(object) if !object.is_function() => {
            let entry = |key| Ok((format!("{key}").into(), import(cx, &object.get(cx, key)?, depth + 1, charge)?));
            object.enumerable_keys(cx)?.iter().map(entry).collect::<Result<Map>>()?.into()
        }
        _ => Dynamic::UNIT,
    })
}
