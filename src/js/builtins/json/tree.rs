//! Converts to and from serde_json's values, without text in between.

use serde_json::{Map, Value as Json};

use super::walk::{Container, Replacer, Sink, walk};
use crate::js::number::MAX_SAFE_INTEGER;
use crate::js::{Charge, Cx, JsString, Key, Object, Result, Value};

/// serde_json reads back no more than 128 levels, and a report or a journal adds a few of its own.
const MAX_DEPTH: usize = 120;

/// What `JSON.parse` would give for the text of `json`.
pub fn from_serde(cx: &Cx, json: &Json) -> Result<Value> {
    cx.work(4)?;
    Ok(match json {
        Json::Null => Value::Null,
        Json::Bool(value) => Value::Bool(*value),
        Json::Number(number) => number.as_f64().unwrap_or(f64::NAN).into(),
        Json::String(text) => text.as_str().into(),
        Json::Array(items) => Object::array(cx, all_from_serde(cx, items.iter())?).into(),
        Json::Object(entries) => {
            let values = all_from_serde(cx, entries.values())?;
            Object::from_entries(cx, entries.keys().map(String::as_str).zip(values)).into()
        }
    })
}

fn all_from_serde<'a>(cx: &Cx, items: impl ExactSizeIterator<Item = &'a Json>) -> Result<Vec<Value>> {
    cx.descend(|| {
        let mut values = Vec::with_capacity(items.len());
        for item in items {
            values.push(from_serde(cx, item)?);
        }
        Ok(values)
    })
}

/// What `JSON.stringify(value)` would spell, or `None` for `undefined`, a function or a symbol. A lone surrogate
/// becomes U+FFFD.
pub fn to_serde(cx: &Cx, value: &Value) -> Result<Option<Json>> {
    let sink = TreeSink { cx, open: Vec::new(), key: String::new(), root: Json::Null, charge: Charge::default() };
    Ok(walk(cx, value, &Replacer::None, sink)?.map(|sink| sink.root))
}

struct TreeSink<'a> {
    cx: &'a Cx,
    /// Each with the key that it will have in its parent.
    open: Vec<(String, Json)>,
    key: String,
    root: Json,
    charge: Charge,
}

impl TreeSink<'_> {
    fn add(&mut self, value: Json) -> Result<()> {
        let key = std::mem::take(&mut self.key);
        self.charge.add(size_of::<(String, Json)>() + key.len() + value.as_str().map_or(0, str::len));
        match self.open.last_mut() {
            Some((_, Json::Array(items))) => items.push(value),
            Some((_, Json::Object(entries))) => drop(entries.insert(key, value)),
            _ => self.root = value,
        }
        self.cx.work(2)
    }
}

impl Sink for TreeSink<'_> {
    fn null(&mut self) -> Result<()> {
        self.add(Json::Null)
    }

    fn bool(&mut self, value: bool) -> Result<()> {
        self.add(value.into())
    }

    fn number(&mut self, value: f64) -> Result<()> {
        let is_whole = value.fract() == 0.0 && value.abs() <= MAX_SAFE_INTEGER + 1.0;
        self.add(if is_whole { (value as i64).into() } else { value.into() })
    }

    fn string(&mut self, value: &JsString) -> Result<()> {
        value.scan(self.cx)?;
        self.add(value.to_lossy().into())
    }

    fn open(&mut self, container: Container) -> Result<()> {
        if self.open.len() == MAX_DEPTH {
            let message = format!("A value that leaves the script may be nested at most {MAX_DEPTH} levels deep");
            return Err(self.cx.range_error(message));
        }
        let empty = match container {
            Container::Array => Json::Array(Vec::new()),
            Container::Object => Json::Object(Map::new()),
        };
        self.open.push((std::mem::take(&mut self.key), empty));
        Ok(())
    }

    fn item(&mut self, key: Option<&Key>) -> Result<()> {
        self.key = match key {
            Some(Key::Name(name)) => name.to_lossy().into_owned(),
            other => other.map(Key::to_string).unwrap_or_default(),
        };
        Ok(())
    }

    fn close(&mut self, _: Container) -> Result<()> {
        let (key, container) = self.open.pop().unwrap_or_default();
        self.key = key;
        self.add(container)
    }
}
