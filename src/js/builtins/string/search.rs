//! The methods that look for a string or a regular expression.

use super::{Piece, clamped, receiver, require_present};
use crate::js::builtins::regexp::RegExp;
use crate::js::{Args, Cx, JsString, Object, Result, Value};

fn index_or_minus_one(index: Option<usize>) -> Value {
    index.map_or((-1).into(), Value::from)
}

/// The subject in the form to search from `from`, where 0 is an offset in every form.
fn searched<'a>(subject: &'a JsString, needle: &JsString, from: usize) -> Piece<'a> {
    if from == 0 { Piece::for_needle(subject, needle) } else { Piece::indexed(subject) }
}

pub fn index_of(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let (subject, needle) = (receiver(cx, this, "indexOf")?, args.at(0).to_js_string(cx)?);
    let from = clamped(cx, args.at(1), &subject, 0)?;
    let text = searched(&subject, &needle, from);
    let start = text.find(cx, &needle, from)?.map(|found| found.start);
    Ok(index_or_minus_one(start.map(|start| if from == 0 { text.slice(0..start).count_units() } else { start })))
}

pub fn last_index_of(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let (subject, needle) = (receiver(cx, this, "lastIndexOf")?, args.at(0).to_js_string(cx)?);
    let latest = args.at(1).to_number(cx)?;
    let latest = if latest.is_nan() { usize::MAX } else { latest as usize };
    let end = latest.saturating_add(needle.len()).min(subject.len());
    Piece::indexed(&subject).slice(0..end).find_last(cx, &needle).map(index_or_minus_one)
}

fn subject_and_needle(cx: &Cx, this: &Value, args: &[Value], method: &str) -> Result<(JsString, JsString)> {
    let subject = receiver(cx, this, method)?;
    if RegExp::of(args.at(0)).is_some() {
        let message = format!("First argument to String.prototype.{method} must not be a regular expression");
        return Err(cx.type_error(message));
    }
    Ok((subject, args.at(0).to_js_string(cx)?))
}

pub fn includes(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let (subject, needle) = subject_and_needle(cx, this, args, "includes")?;
    let from = clamped(cx, args.at(1), &subject, 0)?;
    Ok(searched(&subject, &needle, from).find(cx, &needle, from)?.is_some().into())
}

fn occurs_at(cx: &Cx, subject: &JsString, needle: &JsString, start: usize) -> Result<Value> {
    needle.scan(cx)?;
    let end = start + needle.len();
    Ok(Value::from(match (subject.as_str(), needle.as_str()) {
        _ if end > subject.len() => false,
        (Some(text), Some(needle)) if start == 0 || subject.is_ascii() => text[start..].starts_with(needle),
        (Some(text), Some(needle)) if end == subject.len() => text.ends_with(needle),
        _ => subject.units()[start..end] == *needle.units(),
    }))
}

pub fn starts_with(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let (subject, needle) = subject_and_needle(cx, this, args, "startsWith")?;
    occurs_at(cx, &subject, &needle, clamped(cx, args.at(1), &subject, 0)?)
}

pub fn ends_with(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let (subject, needle) = subject_and_needle(cx, this, args, "endsWith")?;
    let start = clamped(cx, args.at(1), &subject, subject.len())?.checked_sub(needle.len());
    start.map_or(Ok(false.into()), |start| occurs_at(cx, &subject, &needle, start))
}

pub fn expect_global(cx: &Cx, regexp: Option<&RegExp>, method: &str) -> Result<()> {
    if regexp.is_some_and(|regexp| !regexp.is_global()) {
        return Err(cx.type_error(format!("String.prototype.{method} called with a non-global RegExp argument")));
    }
    Ok(())
}

/// `match`, `matchAll` and `search`, which read any argument as a regular expression with `flags`.
pub fn with_regexp(
    cx: &Cx,
    this: &Value,
    pattern: &Value,
    (method, flags): (&str, &str),
    apply: fn(&RegExp, &Cx, &JsString) -> Result<Value>,
) -> Result<Value> {
    require_present(cx, this, method)?;
    let regexp = RegExp::argument(cx, pattern, method)?;
    if flags == "g" {
        expect_global(cx, regexp.as_ref(), method)?;
    }
    let subject = receiver(cx, this, method)?;
    apply(&regexp.map_or_else(|| RegExp::new(cx, pattern, flags), Ok)?, cx, &subject)
}

pub fn split(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let (subject, separator) = (receiver(cx, this, "split")?, args.at(0));
    let mut room = if args.at(1).is_undefined() { u32::MAX } else { args.at(1).to_uint32(cx)? };
    let (parts, wants_any) = (Object::empty_array(cx), room > 0);
    let mut keep = |part| {
        room -= 1;
        parts.push(cx, part).map(|()| room > 0)
    };
    match RegExp::argument(cx, separator, "split")? {
        Some(regexp) if wants_any => regexp.split(cx, &subject, keep)?,
        Some(_) => {}
        None => match separator.to_js_string(cx)? {
            _ if !wants_any => {}
            _ if separator.is_undefined() => keep(subject.into()).map(drop)?,
            separator => split_at_text(cx, &subject, &separator, keep)?,
        },
    }
    Ok(parts.into())
}

fn split_at_text(
    cx: &Cx,
    subject: &JsString,
    separator: &JsString,
    mut keep: impl FnMut(Value) -> Result<bool>,
) -> Result<()> {
    let text = Piece::for_needle(subject, separator);
    let mut next = Some(0).filter(|_| !(subject.is_empty() && separator.is_empty()));
    while let Some(start) = next {
        let found = match separator.is_empty() {
            true => Some(start + 1..start + 1).filter(|found| found.start < text.len()),
            false => text.find(cx, separator, start)?,
        };
        let part = text.slice(start..found.as_ref().map_or(text.len(), |found| found.start));
        let wants_more = keep(part.to_value(cx)?)?;
        next = found.filter(|_| wants_more).map(|found| found.end);
    }
    Ok(())
}
