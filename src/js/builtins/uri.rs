//! The URI functions, and the older `escape` and `unescape`.

use super::number::global_function;
use super::string::Piece;
use crate::js::{Args, Builtin, Cx, ErrorKind, Result, StringBuilder, Throw, Value};

/// What separates the parts of a URI.
const RESERVED: &[u8] = b";/?:@&=+$,#";
const UNRESERVED_MARKS: &[u8] = b"-_.!~*'()";

pub static ENCODE: Builtin = global_function("encodeURI", 1, |cx, _, args| encode(cx, args.at(0), RESERVED));
pub static ENCODE_COMPONENT: Builtin =
    global_function("encodeURIComponent", 1, |cx, _, args| encode(cx, args.at(0), &[]));
pub static DECODE: Builtin = global_function("decodeURI", 1, |cx, _, args| decode(cx, args.at(0), RESERVED));
pub static DECODE_COMPONENT: Builtin =
    global_function("decodeURIComponent", 1, |cx, _, args| decode(cx, args.at(0), &[]));
pub static ESCAPE: Builtin = global_function("escape", 1, escape);
pub static UNESCAPE: Builtin = global_function("unescape", 1, unescape);

fn malformed(cx: &Cx) -> Throw {
    cx.error(ErrorKind::Uri, "URI malformed")
}

fn push_character(result: &mut StringBuilder, character: char) -> Result<()> {
    result.push_str(character.encode_utf8(&mut [0; 4]))
}

fn push_escape(result: &mut StringBuilder, code: u16) -> Result<()> {
    let (prefix, digits) = if code < 0x100 { ("%", 2) } else { ("%u", 4) };
    result.push_str(prefix)?;
    let digit = |place: u16| char::from(b"0123456789ABCDEF"[usize::from(code >> (4 * place) & 0xF)]);
    (0..digits).rev().try_for_each(|place| push_character(result, digit(place)))
}

/// The number that `digits` hexadecimal digits spell after `prefix`.
fn read_escape<U: Copy + Into<u32>>(text: &[U], prefix: &str, digits: usize) -> Option<u16> {
    let mut characters = text.get(..prefix.len() + digits)?.iter().map(|&unit| char::from_u32(unit.into()));
    prefix.chars().all(|expected| characters.next() == Some(Some(expected))).then_some(())?;
    characters.try_fold(0, |code, digit| Some(code << 4 | digit?.to_digit(16)? as u16))
}

fn encode(cx: &Cx, text: &Value, kept: &[u8]) -> Result<Value> {
    let (text, mut result) = (text.to_js_string(cx)?, StringBuilder::new(cx));
    text.scan(cx)?;
    for byte in text.as_str().ok_or_else(|| malformed(cx))?.bytes() {
        match byte.is_ascii_alphanumeric() || UNRESERVED_MARKS.contains(&byte) || kept.contains(&byte) {
            true => push_character(&mut result, byte.into())?,
            false => push_escape(&mut result, byte.into())?,
        }
    }
    result.finish().map(Value::from)
}

/// Escapes of the characters in `kept` stay as they are.
fn decode(cx: &Cx, text: &Value, kept: &[u8]) -> Result<Value> {
    let (text, percent) = (text.to_js_string(cx)?, "%".into());
    let (text, mut result, mut copied) = (Piece::stored(&text), StringBuilder::new(cx), 0);
    let byte_at = |at: usize| match text {
        Piece::Utf8(text) => read_escape(text.as_bytes().get(at..)?, "%", 2).map(|byte| byte as u8),
        Piece::Utf16(units) => read_escape(units.get(at..)?, "%", 2).map(|byte| byte as u8),
    };
    while let Some(found) = text.find(cx, &percent, copied)? {
        text.slice(copied..found.start).append_to(&mut result)?;
        let length = byte_at(found.start).map_or(1, |lead| lead.leading_ones().max(1) as usize);
        let bytes: Option<Vec<_>> = (0..length).map(|index| byte_at(found.start + 3 * index)).collect();
        let decoded = bytes.and_then(|bytes| String::from_utf8(bytes).ok()).ok_or_else(|| malformed(cx))?;
        copied = found.start + 3 * length;
        let is_kept = decoded.bytes().any(|byte| kept.contains(&byte));
        if is_kept { text.slice(found.start..copied) } else { Piece::Utf8(&decoded) }.append_to(&mut result)?;
    }
    text.slice(copied..text.len()).append_to(&mut result)?;
    result.finish().map(Value::from)
}

fn escape(cx: &Cx, _: &Value, args: &[Value]) -> Result<Value> {
    let (text, mut result) = (args.at(0).to_js_string(cx)?, StringBuilder::new(cx));
    for &unit in text.units() {
        match u8::try_from(unit) {
            Ok(byte) if byte.is_ascii_alphanumeric() || b"@*_+-./".contains(&byte) => {
                push_character(&mut result, byte.into())?;
            }
            _ => push_escape(&mut result, unit)?,
        }
    }
    result.finish().map(Value::from)
}

fn unescape(cx: &Cx, _: &Value, args: &[Value]) -> Result<Value> {
    let text = args.at(0).to_js_string(cx)?;
    cx.reserve(4 * text.len())?;
    let (mut rest, mut units) = (text.units(), Vec::with_capacity(text.len()));
    while let Some(&first) = rest.first() {
        cx.work(1)?;
        let escape = |prefix: &str, digits| Some((read_escape(rest, prefix, digits)?, prefix.len() + digits));
        let (unit, used) = escape("%u", 4).or_else(|| escape("%", 2)).unwrap_or((first, 1));
        units.push(unit);
        rest = &rest[used..];
    }
    Piece::Utf16(&units).to_value(cx)
}
