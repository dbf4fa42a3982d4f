//! The methods that give one stretch of a string.

use std::ops::Range;

use super::{Piece, clamped, is_space, keeping_blemish, receiver};
use crate::js::{Args, Cx, JsString, Result, Value};

pub fn slice(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let text = receiver(cx, this, "slice")?;
    let (start, end) = (relative(cx, args.at(0), &text, 0)?, relative(cx, args.at(1), &text, text.len())?);
    units(cx, &text, start..end.max(start))
}

pub fn substring(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let text = receiver(cx, this, "substring")?;
    let (start, end) = (clamped(cx, args.at(0), &text, 0)?, clamped(cx, args.at(1), &text, text.len())?);
    units(cx, &text, start.min(end)..start.max(end))
}

pub fn substr(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let text = receiver(cx, this, "substr")?;
    let (start, length) = (relative(cx, args.at(0), &text, 0)?, clamped(cx, args.at(1), &text, text.len())?);
    units(cx, &text, start..text.len().min(start + length))
}

pub fn trim(cx: &Cx, this: &Value, method: &str, at_start: bool, at_end: bool) -> Result<Value> {
    let text = receiver(cx, this, method)?;
    let lossy = text.to_lossy();
    let after_start = if at_start { lossy.trim_start_matches(is_space) } else { &lossy };
    let kept = if at_end { after_start.trim_end_matches(is_space) } else { after_start };
    cx.work((lossy.len() - kept.len()) / 4)?;
    let start = lossy.len() - after_start.len();
    if text.as_str().is_some() {
        return stored(cx, &text, start..start + kept.len());
    }
    let start = Piece::Utf8(&lossy[..start]).count_units();
    stored(cx, &text, start..start + Piece::Utf8(kept).count_units())
}

/// A position that counts from the end of `text` if it is negative.
fn relative(cx: &Cx, position: &Value, text: &JsString, if_undefined: usize) -> Result<usize> {
    position.to_position(cx, text.len() as u64, if_undefined as u64).map(|position| position as usize)
}

fn units(cx: &Cx, text: &JsString, range: Range<usize>) -> Result<Value> {
    match stored_range(text, range.clone()) {
        Some(range) => stored(cx, text, range),
        None => Ok(keeping_blemish(Piece::indexed(text).slice(range).to_js_string(cx)?, text)),
    }
}

/// `range` counts in the stored form of `text`.
fn stored(cx: &Cx, text: &JsString, range: Range<usize>) -> Result<Value> {
    let whole = Piece::stored(text);
    if range.len() == whole.len() {
        return Ok(text.clone().into());
    }
    match text.share(cx, range.clone())? {
        Some(shared) => Ok(shared.into()),
        None => Ok(keeping_blemish(whole.slice(range).to_js_string(cx)?, text)),
    }
}

/// Where some units are in the stored form, if walking there costs no more than copying them. That spares the UTF-16
/// form of the whole.
fn stored_range(text: &JsString, units: Range<usize>) -> Option<Range<usize>> {
    let Some(utf8) = text.as_str().filter(|_| !text.is_ascii()) else { return Some(units) };
    let start = (units.start <= units.len()).then(|| bytes_in(utf8.chars(), units.start))??;
    let end = match text.len() - units.end {
        after if after < units.len() => utf8.len() - bytes_in(utf8.chars().rev(), after)?,
        _ => start + bytes_in(utf8[start..].chars(), units.len())?,
    };
    Some(start..end)
}

/// `None` if that many units end inside a surrogate pair.
fn bytes_in(mut characters: impl Iterator<Item = char>, mut units: usize) -> Option<usize> {
    let mut bytes = 0;
    while units > 0 {
        let character = characters.next()?;
        (units, bytes) = (units.checked_sub(character.len_utf16())?, bytes + character.len_utf8());
    }
    Some(bytes)
}
