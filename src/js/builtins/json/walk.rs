//! The traversal of `JSON.stringify`, apart from what is made of it.

use super::unwrap_primitive;
use crate::js::{Cx, JsString, Key, Object, Result, Throw, Value, key};

pub enum Replacer {
    None,
    Function(Object),
    Keys(Vec<Key>),
}

#[derive(Clone, Copy)]
pub enum Container {
    Array,
    Object,
}

/// Receives a JSON value piece by piece.
pub trait Sink {
    fn null(&mut self) -> Result<()>;
    fn bool(&mut self, value: bool) -> Result<()>;
    /// `value` is finite.
    fn number(&mut self, value: f64) -> Result<()>;
    fn string(&mut self, value: &JsString) -> Result<()>;
    fn open(&mut self, container: Container) -> Result<()>;
    /// Comes before each item of a container, with its key if that is an object.
    fn item(&mut self, key: Option<&Key>) -> Result<()>;
    fn close(&mut self, container: Container) -> Result<()>;
}

/// Feeds `value` to `sink`, unless it has no JSON form.
pub fn walk<S: Sink>(cx: &Cx, value: &Value, replacer: &Replacer, sink: S) -> Result<Option<S>> {
    let mut walk = Walk { cx, replacer, sink, to_json: key!("toJSON"), path: Vec::new() };
    let key = key!("");
    let holder = || Object::from_entries(cx, [(&key, value.clone())]);
    let Some(value) = walk.prepare(holder, &key, value.clone())? else { return Ok(None) };
    walk.value(&key, &value)?;
    Ok(Some(walk.sink))
}

struct Walk<'a, S> {
    cx: &'a Cx,
    replacer: &'a Replacer,
    sink: S,
    to_json: Key,
    /// The containers that are open, each with the key that led to it.
    path: Vec<(Key, Object)>,
}

impl<S: Sink> Walk<'_, S> {
    /// Applies `toJSON` and the replacer.
    #[inline]
    fn prepare(&self, holder: impl FnOnce() -> Object, key: &Key, mut value: Value) -> Result<Option<Value>> {
        let cx = self.cx;
        if let Value::Object(object) = &value
            && let Some(convert) = object.get(cx, &self.to_json)?.as_function()
        {
            value = convert.call(cx, &value, &[key.clone().into()])?;
        }
        if let Replacer::Function(replacer) = self.replacer {
            value = replacer.call(cx, &holder().into(), &[key.clone().into(), value])?;
        }
        match &value {
            Value::Undefined | Value::Symbol(_) => Ok(None),
            Value::Object(object) if object.is_function() => Ok(None),
            Value::Object(_) => unwrap_primitive(cx, value).map(Some),
            _ => Ok(Some(value)),
        }
    }

    fn value(&mut self, key: &Key, value: &Value) -> Result<()> {
        match value {
            Value::Bool(value) => self.sink.bool(*value),
            Value::Number(number) if number.is_finite() => self.sink.number(*number),
            Value::String(text) => self.sink.string(text),
            Value::Object(object) => {
                self.cx.work(self.path.len() / 16)?;
                if let Some(start) = self.path.iter().position(|(_, open)| open == object) {
                    return Err(circular(self.cx, &self.path[start..], key));
                }
                self.path.push((key.clone(), object.clone()));
                self.cx.descend(|| if object.is_array() { self.array(object) } else { self.object(object) })?;
                self.path.pop();
                Ok(())
            }
            _ => self.sink.null(),
        }
    }

    fn read(&self, holder: &Object, key: &Key) -> Result<Option<Value>> {
        self.cx.work(2)?;
        self.prepare(|| holder.clone(), key, holder.get(self.cx, key)?)
    }

    fn array(&mut self, array: &Object) -> Result<()> {
        self.sink.open(Container::Array)?;
        for key in (0..array.length(self.cx)?).map(Key::from) {
            let value = self.read(array, &key)?.unwrap_or(Value::Null);
            self.sink.item(None)?;
            self.value(&key, &value)?;
        }
        self.sink.close(Container::Array)
    }

    fn object(&mut self, object: &Object) -> Result<()> {
        let keys = match self.replacer {
            Replacer::Keys(keys) => keys,
            _ => &object.enumerable_keys(self.cx)?,
        };
        self.sink.open(Container::Object)?;
        for key in keys {
            if let Some(value) = self.read(object, key)? {
                self.sink.item(Some(key))?;
                self.value(key, &value)?;
            }
        }
        self.sink.close(Container::Object)
    }
}

/// V8's account of a cycle: its start, its first and last steps, and the key that closes it.
#[cold]
fn circular(cx: &Cx, cycle: &[(Key, Object)], closing: &Key) -> Throw {
    let step = |key: &Key| match key {
        Key::Index(index) => format!("index {index}"),
        _ if key.is("") => "<anonymous>".into(),
        _ => format!("property '{key}'"),
    };
    let mut message = "Converting circular structure to JSON".to_owned();
    for (at, (key, object)) in cycle.iter().enumerate() {
        let lead = match at {
            0 => "--> starting at".into(),
            _ if at < 3 || at == cycle.len() - 1 => format!("|     {} ->", step(key)),
            3 => {
                message += "\n    |     ...";
                continue;
            }
            _ => continue,
        };
        let shown = Value::from(object).describe(cx);
        let class = shown.trim_start_matches("#<").trim_start_matches("[object ").trim_end_matches(['>', ']']);
        message += format!("\n    {lead} object with constructor '{class}'").as_str();
    }
    cx.type_error(format!("{message}\n    --- {} closes the circle", step(closing)))
}
