//! Case and normal forms.

use std::borrow::Cow;

use icu_normalizer::{ComposingNormalizerBorrowed, DecomposingNormalizerBorrowed};

use super::{Piece, receiver};
use crate::js::builtins::number::locale::Options;
use crate::js::{Args, Cx, JsString, Result, StringBuilder, Value};

/// Text is converted in parts of about this many bytes, so that the limits are checked on the way.
const PART_BYTES: usize = 1 << 16;
/// The longest part, for text that offers no place to cut.
const MAX_PART_BYTES: usize = 1 << 20;

/// Applies `convert` to the text between lone surrogates. It must not look across a space or a line end.
fn convert(cx: &Cx, text: &JsString, name: &str, convert: impl Fn(&str) -> Cow<str>) -> Result<Value> {
    let mut result = StringBuilder::new(cx);
    let append = |result: &mut StringBuilder, mut rest: &str| {
        while !rest.is_empty() {
            let ahead = rest.as_bytes().get(PART_BYTES..).unwrap_or_default();
            let cut = memchr::memchr2(b' ', b'\n', ahead).map_or(rest.len(), |gap| PART_BYTES + gap);
            let (part, after) = rest.split_at(cut);
            if part.len() > MAX_PART_BYTES && !part.is_ascii() {
                return Err(cx.unsupported(format!("String.prototype.{name} of more than 1 MiB without a space")));
            }
            cx.reserve(2 * part.len())?;
            cx.work(if part.is_ascii() { 0 } else { part.len() })?;
            result.push_str(&convert(part))?;
            rest = after;
        }
        Ok(())
    };
    if let Some(text) = text.as_str() {
        append(&mut result, text)?;
        return result.finish().map(Value::from);
    }
    let mut run = String::new();
    for decoded in char::decode_utf16(text.units().iter().copied()) {
        cx.work(1)?;
        match decoded {
            Ok(character) => run.push(character),
            Err(lone) => {
                append(&mut result, &std::mem::take(&mut run))?;
                Piece::Utf16(&[lone.unpaired_surrogate()]).append_to(&mut result)?;
            }
        }
    }
    append(&mut result, &run)?;
    result.finish().map(Value::from)
}

/// `locales` is `undefined` for the methods that take none.
pub fn change_case(cx: &Cx, this: &Value, locales: &Value, method: &str, change: fn(&str) -> String) -> Result<Value> {
    let text = receiver(cx, this, method)?;
    if !locales.is_undefined() {
        Options::new(cx, "String", method, std::slice::from_ref(locales))?;
    }
    convert(cx, &text, method, |part| change(part).into())
}

pub fn normalize(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let text = receiver(cx, this, "normalize")?;
    let form = if args.at(0).is_undefined() { "NFC".into() } else { args.at(0).to_js_string(cx)? };
    let normalize: fn(&str) -> Cow<str> = match form.as_str() {
        Some("NFC") => |part| ComposingNormalizerBorrowed::new_nfc().normalize(part),
        Some("NFKC") => |part| ComposingNormalizerBorrowed::new_nfkc().normalize(part),
        Some("NFD") => |part| DecomposingNormalizerBorrowed::new_nfd().normalize(part),
        Some("NFKD") => |part| DecomposingNormalizerBorrowed::new_nfkd().normalize(part),
        _ => return Err(cx.range_error("The normalization form should be one of NFC, NFD, NFKC, NFKD.")),
    };
    if text.is_ascii() { Ok(text.into()) } else { convert(cx, &text, "normalize", normalize) }
}
