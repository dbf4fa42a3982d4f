//! `String`.

mod collation;
mod cut;
mod piece;
mod replace;
mod search;
mod unicode;

use std::cell::Cell;

pub(super) use self::piece::{Piece, code_point_at, code_point_of, join_surrogates};
pub(super) use self::replace::{Found, Replacement};
use self::search::with_regexp;
use self::unicode::change_case;
use super::regexp::RegExp;
use super::table::{class, derived, symbol_method, wrapped};
use super::{iterator, object};
use crate::js::number::is_space;
use crate::js::{
    Args, Builtin, Cx, JsString, Kind, Member, MemberKey, NativeIterator, Object, Result, Role, StringBuilder, Value,
    WellKnown,
};

pub static CONSTRUCTOR: Builtin = class(
    "String",
    1,
    call,
    construct,
    &[
        Member::builtin("prototype", &PROTOTYPE),
        Member::method("fromCharCode", 1, from_char_code),
        Member::method("fromCodePoint", 1, from_code_point),
        Member::method("raw", 1, raw),
    ],
);

pub static PROTOTYPE: Builtin = Builtin {
    path: "String.prototype",
    inherits: Some(&object::PROTOTYPE),
    role: Role::Exotic(|| Kind::Primitive("".into())),
    members: &[
        Member::builtin("constructor", &CONSTRUCTOR),
        Member::method("at", 1, at),
        Member::method("charAt", 1, char_at),
        Member::method("charCodeAt", 1, char_code_at),
        Member::method("codePointAt", 1, |cx, this, args| {
            let (text, index) = receiver_and_index(cx, this, args, "codePointAt")?;
            Ok(index.and_then(|index| code_point_of(&text, index)).map_or(Value::Undefined, Value::from))
        }),
        Member::method("concat", 1, concat),
        Member::method("endsWith", 1, search::ends_with),
        Member::method("includes", 1, search::includes),
        Member::method("indexOf", 1, search::index_of),
        Member::method("isWellFormed", 0, |cx, this, _| {
            Ok(receiver(cx, this, "isWellFormed")?.as_str().is_some().into())
        }),
        Member::method("lastIndexOf", 1, search::last_index_of),
        Member::method("localeCompare", 1, collation::locale_compare),
        Member::method("match", 1, |cx, this, args| with_regexp(cx, this, args.at(0), ("match", ""), RegExp::match_in)),
        Member::method("matchAll", 1, |cx, this, args| {
            with_regexp(cx, this, args.at(0), ("matchAll", "g"), RegExp::match_all_in)
        }),
        Member::method("normalize", 0, unicode::normalize),
        Member::method("padEnd", 1, |cx, this, args| {
            let text = receiver(cx, this, "padEnd")?;
            text.concat(cx, &padding(cx, &text, args)?).map(Value::from)
        }),
        Member::method("padStart", 1, |cx, this, args| {
            let text = receiver(cx, this, "padStart")?;
            padding(cx, &text, args)?.concat(cx, &text).map(Value::from)
        }),
        Member::method("repeat", 1, repeat),
        Member::method("replace", 2, |cx, this, args| replace::replace(cx, this, args, false)),
        Member::method("replaceAll", 2, |cx, this, args| replace::replace(cx, this, args, true)),
        Member::method("search", 1, |cx, this, args| {
            with_regexp(cx, this, args.at(0), ("search", ""), RegExp::search_in)
        }),
        Member::method("slice", 2, cut::slice),
        Member::method("split", 2, search::split),
        Member::method("startsWith", 1, search::starts_with),
        Member::method("substr", 2, cut::substr),
        Member::method("substring", 2, cut::substring),
        Member::method("toLocaleLowerCase", 0, |cx, this, args| {
            change_case(cx, this, args.at(0), "toLocaleLowerCase", str::to_lowercase)
        }),
        Member::method("toLocaleUpperCase", 0, |cx, this, args| {
            change_case(cx, this, args.at(0), "toLocaleUpperCase", str::to_uppercase)
        }),
        Member::method("toLowerCase", 0, |cx, this, _| {
            change_case(cx, this, &Value::Undefined, "toLowerCase", str::to_lowercase)
        }),
        Member::method("toString", 0, |cx, this, _| primitive(cx, this, "toString")),
        Member::method("toUpperCase", 0, |cx, this, _| {
            change_case(cx, this, &Value::Undefined, "toUpperCase", str::to_uppercase)
        }),
        Member::method("toWellFormed", 0, |cx, this, _| {
            Piece::Utf8(&receiver(cx, this, "toWellFormed")?.to_lossy()).to_value(cx)
        }),
        Member::method("trim", 0, |cx, this, _| cut::trim(cx, this, "trim", true, true)),
        Member::method("trimEnd", 0, |cx, this, _| cut::trim(cx, this, "trimEnd", false, true)),
        Member::method("trimStart", 0, |cx, this, _| cut::trim(cx, this, "trimStart", true, false)),
        Member::Alias(MemberKey::Name("trimLeft"), "trimStart"),
        Member::Alias(MemberKey::Name("trimRight"), "trimEnd"),
        Member::method("valueOf", 0, |cx, this, _| primitive(cx, this, "valueOf")),
        symbol_method(WellKnown::Iterator, "[Symbol.iterator]", 0, |cx, this, _| {
            let text = receiver(cx, this, "[Symbol.iterator]")?;
            Ok(iterator::create(cx, &ITERATOR_PROTOTYPE, CodePoints { text, offset: Cell::new(0) }))
        }),
        Member::Unsupported("anchor"),
        Member::Unsupported("big"),
        Member::Unsupported("blink"),
        Member::Unsupported("bold"),
        Member::Unsupported("fixed"),
        Member::Unsupported("fontcolor"),
        Member::Unsupported("fontsize"),
        Member::Unsupported("italics"),
        Member::Unsupported("link"),
        Member::Unsupported("small"),
        Member::Unsupported("strike"),
        Member::Unsupported("sub"),
        Member::Unsupported("sup"),
    ],
};

static ITERATOR_PROTOTYPE: Builtin = derived(
    "String Iterator",
    &iterator::PROTOTYPE,
    &[Member::method("next", 0, iterator::next::<CodePoints>), Member::tag("String Iterator")],
);

struct CodePoints {
    text: JsString,
    /// In its stored form.
    offset: Cell<usize>,
}

impl NativeIterator for CodePoints {
    fn next(&self, cx: &Cx) -> Result<Option<Value>> {
        let (text, start) = (Piece::stored(&self.text), self.offset.get());
        let width = match text {
            Piece::Utf8(text) => text[start..].chars().next().map(char::len_utf8),
            Piece::Utf16(units) => code_point_at(units, start).map(|code| 1 + usize::from(code > 0xFFFF)),
        };
        let Some(width) = width else { return Ok(None) };
        self.offset.set(start + width);
        text.slice(start..start + width).to_value(cx).map(Some)
    }
}

fn call(cx: &Cx, _: &Value, args: &[Value]) -> Result<Value> {
    match args.first() {
        None => Ok("".into()),
        Some(Value::Symbol(symbol)) => Piece::Utf8(&symbol.to_string()).to_value(cx),
        Some(value) => value.to_js_string(cx).map(Value::from),
    }
}

fn construct(cx: &Cx, args: &[Value], new_target: &Object) -> Result<Value> {
    let text = args.first().map_or_else(|| Ok("".into()), |value| value.to_js_string(cx))?;
    Object::instance_for(cx, new_target, &PROTOTYPE, Kind::Primitive(text.into())).map(Value::from)
}

fn from_char_code(cx: &Cx, _: &Value, args: &[Value]) -> Result<Value> {
    let units = args.iter().map(|code| Ok(code.to_uint32(cx)? as u16)).collect::<Result<Vec<_>>>()?;
    Piece::Utf16(&units).to_value(cx)
}

fn from_code_point(cx: &Cx, _: &Value, args: &[Value]) -> Result<Value> {
    let mut units = Vec::with_capacity(args.len());
    for value in args {
        let number = value.to_number(cx)?;
        let code = (number as u32).min(char::MAX.into());
        if f64::from(code) != number {
            return Err(cx.range_error(format!("Invalid code point {}", value.describe(cx))));
        }
        match char::from_u32(code) {
            Some(character) => units.extend_from_slice(character.encode_utf16(&mut [0; 2])),
            None => units.push(code as u16),
        }
    }
    Piece::Utf16(&units).to_value(cx)
}

fn raw(cx: &Cx, _: &Value, args: &[Value]) -> Result<Value> {
    let parts = args.at(0).to_object(cx)?.get(cx, "raw")?.to_object(cx)?;
    let (mut text, mut substitutions) = (StringBuilder::new(cx), args.rest(1).iter());
    for index in 0..parts.length(cx)? {
        if index > 0 {
            substitutions.next().map_or(Ok(()), |value| text.push_value(value))?;
        }
        text.push(&parts.get(cx, index)?.to_js_string(cx)?)?;
    }
    text.finish().map(Value::from)
}

fn primitive(cx: &Cx, this: &Value, method: &str) -> Result<Value> {
    match wrapped(this).unwrap_or_else(|| this.clone()) {
        text @ Value::String(_) => Ok(text),
        _ => Err(cx.type_error(format!("String.prototype.{method} requires that 'this' be a String"))),
    }
}

fn require_present(cx: &Cx, this: &Value, method: &str) -> Result<()> {
    if this.is_nullish() {
        return Err(cx.type_error(format!("String.prototype.{method} called on null or undefined")));
    }
    Ok(())
}

/// `this` as text.
fn receiver(cx: &Cx, this: &Value, method: &str) -> Result<JsString> {
    require_present(cx, this, method)?;
    this.to_js_string(cx)
}

/// `this`, and the first argument unless it is negative.
fn receiver_and_index(cx: &Cx, this: &Value, args: &[Value], method: &str) -> Result<(JsString, Option<usize>)> {
    let (text, index) = (receiver(cx, this, method)?, args.at(0).to_integer(cx)?);
    Ok((text, (index >= 0.0).then_some(index as usize)))
}

/// A position that is kept within `text`.
fn clamped(cx: &Cx, position: &Value, text: &JsString, if_undefined: usize) -> Result<usize> {
    Ok(if position.is_undefined() { if_undefined } else { (position.to_integer(cx)? as usize).min(text.len()) })
}

/// `result`, which was made from `source`, with its blemish if that is still in the text.
fn keeping_blemish(result: JsString, source: &JsString) -> Value {
    let blemish = source.blemish().filter(|blemish| {
        result.blemish().is_none() && result.as_str().is_some_and(|text| text.contains(blemish.kind().text()))
    });
    result.with_blemish(blemish).into()
}

fn unit_string(text: &JsString, index: Option<usize>) -> Option<Value> {
    index.filter(|&index| index < text.len()).map(|index| text.slice(index..index + 1).into())
}

fn at(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let (text, index) = (receiver(cx, this, "at")?, args.at(0).to_integer(cx)?);
    let index = if index < 0.0 { text.len().checked_sub(-index as usize) } else { Some(index as usize) };
    Ok(unit_string(&text, index).unwrap_or_default())
}

fn char_at(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let (text, index) = receiver_and_index(cx, this, args, "charAt")?;
    Ok(unit_string(&text, index).unwrap_or_else(|| "".into()))
}

fn char_code_at(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let (text, index) = receiver_and_index(cx, this, args, "charCodeAt")?;
    Ok(index.and_then(|index| text.unit_at(index)).map_or(f64::NAN, f64::from).into())
}

fn concat(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let text = receiver(cx, this, "concat")?;
    let mut added = StringBuilder::new(cx);
    args.iter().try_for_each(|value| added.push_value(value))?;
    text.concat(cx, &added.finish()?).map(Value::from)
}

fn repeated(cx: &Cx, text: &JsString, count: usize) -> Result<JsString> {
    let bytes = text.as_str().map_or(3 * text.len(), str::len).saturating_mul(count);
    JsString::check_room(cx, text.len().saturating_mul(count), bytes)?;
    let result = match Piece::stored(text) {
        Piece::Utf8(text) => text.repeat(count).into(),
        Piece::Utf16(units) => JsString::from_units(&units.repeat(count)),
    };
    result.scan(cx).map(|()| result)
}

fn repeat(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let (text, count) = (receiver(cx, this, "repeat")?, args.at(0).to_integer(cx)?);
    if count < 0.0 || count.is_infinite() {
        return Err(cx.range_error(format!("Invalid count value: {}", args.at(0).describe(cx))));
    }
    repeated(cx, &text, count as usize).map(Value::from)
}

/// What `padStart` and `padEnd` add.
fn padding(cx: &Cx, text: &JsString, args: &[Value]) -> Result<JsString> {
    let missing = usize::try_from(args.at(0).to_length(cx)?).unwrap_or(usize::MAX).saturating_sub(text.len());
    let filler = if missing == 0 || args.at(1).is_undefined() { " ".into() } else { args.at(1).to_js_string(cx)? };
    if filler.is_empty() {
        return Ok(filler);
    }
    let remainder = Piece::indexed(&filler).slice(0..missing % filler.len()).to_js_string(cx)?;
    repeated(cx, &filler, missing / filler.len())?.concat(cx, &remainder)
}
