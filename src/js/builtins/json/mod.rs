//! `JSON`, and the way by which values enter and leave a script.

mod parser;
mod text;
mod tree;
mod walk;

pub use parser::parse;
pub use tree::{from_serde, to_serde};

use super::table::{namespace, wrapped};
use crate::js::{Args, Builtin, Cx, JsString, Key, Member, Object, OrderedMap, Result, Value};
use text::TextSink;
use walk::Replacer;

pub static JSON: Builtin = namespace(
    "JSON",
    &[
        Member::method("parse", 2, parse_method),
        Member::method("stringify", 3, stringify_method),
        Member::tag("JSON"),
        Member::Unsupported("isRawJSON"),
        Member::Unsupported("rawJSON"),
    ],
);

/// A reviver's third argument.
static REVIVER_CONTEXT: Builtin = namespace("a JSON reviver's context", &[Member::Unsupported("source")]);

const MAX_GAP: usize = 10;

/// `JSON.stringify(value)`. It gives `None` for `undefined`, a function or a symbol.
pub fn stringify(cx: &Cx, value: &Value) -> Result<Option<JsString>> {
    write(cx, value, &Replacer::None, None)
}

fn write(cx: &Cx, value: &Value, replacer: &Replacer, gap: Option<JsString>) -> Result<Option<JsString>> {
    walk::walk(cx, value, replacer, TextSink::new(cx, gap))?.map(TextSink::finish).transpose()
}

fn stringify_method(cx: &Cx, _: &Value, args: &[Value]) -> Result<Value> {
    let replacer = match args.at(1) {
        Value::Object(function) if function.is_function() => Replacer::Function(function.clone()),
        Value::Object(array) if array.is_array() => Replacer::Keys(listed_keys(cx, array)?),
        _ => Replacer::None,
    };
    let gap = match unwrap_primitive(cx, args.at(2).clone())? {
        Value::Number(width) if width >= 1.0 => Some(" ".repeat(MAX_GAP.min(width as usize)).into()),
        Value::String(gap) if !gap.is_empty() => Some(gap.slice(0..MAX_GAP.min(gap.len()))),
        _ => None,
    };
    Ok(write(cx, args.at(0), &replacer, gap)?.map_or(Value::Undefined, Value::String))
}

fn listed_keys(cx: &Cx, list: &Object) -> Result<Vec<Key>> {
    let mut keys = OrderedMap::default();
    for index in 0..list.length(cx)? {
        cx.work(2)?;
        let item = list.get(cx, index)?;
        let is_key = |value: &Value| matches!(value, Value::String(_) | Value::Number(_));
        if is_key(&item) || wrapped(&item).is_some_and(|inner| is_key(&inner)) {
            keys.insert(item.to_js_string(cx)?.into(), ());
        }
    }
    Ok(keys.iter().map(|(key, ())| Key::clone(key)).collect())
}

/// `new Number(1)` counts as `1`, and so on.
fn unwrap_primitive(cx: &Cx, value: Value) -> Result<Value> {
    Ok(match wrapped(&value) {
        Some(Value::Number(_)) => value.to_number(cx)?.into(),
        Some(Value::String(_)) => value.to_js_string(cx)?.into(),
        Some(inner @ Value::Bool(_)) => inner,
        _ => value,
    })
}

fn parse_method(cx: &Cx, _: &Value, args: &[Value]) -> Result<Value> {
    let value = parse(cx, &args.at(0).to_js_string(cx)?)?;
    match args.at(1).as_function() {
        Some(reviver) => revive(cx, reviver, &Object::from_entries(cx, [("", value)]), &"".into()),
        None => Ok(value),
    }
}

fn revive(cx: &Cx, reviver: &Object, holder: &Object, key: &Key) -> Result<Value> {
    let value = holder.get(cx, key)?;
    if let Value::Object(object) = &value {
        let revise = |key: Key| {
            let changed = match cx.descend(|| revive(cx, reviver, object, &key))? {
                Value::Undefined => object.delete(cx, key),
                revived => object.create(cx, key, revived),
            };
            // An object that the reviver has frozen just stays as it is.
            changed.or_else(|throw| throw.catch().map(drop))
        };
        match object.is_array() {
            true => (0..object.length(cx)?).map(Key::from).try_for_each(revise)?,
            false => object.enumerable_keys(cx)?.into_iter().try_for_each(revise)?,
        }
    }
    reviver.call(cx, &holder.into(), &[key.clone().into(), value, REVIVER_CONTEXT.object().into()])
}

/// How many bytes at the start stand for themselves inside a JSON string.
fn plain_prefix(bytes: &[u8]) -> usize {
    const BLOCK: usize = 16;
    let is_special = |byte: u8| (byte < b' ') | (byte == b'"') | (byte == b'\\');
    // Without a branch inside a block, this compiles to vector instructions.
    let is_plain = |block: &&[u8; BLOCK]| !block.iter().fold(false, |found, &byte| found | is_special(byte));
    let skipped = bytes.as_chunks().0.iter().take_while(is_plain).count() * BLOCK;
    skipped + bytes[skipped..].iter().take_while(|&&byte| !is_special(byte)).count()
}
