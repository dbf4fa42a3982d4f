//! Joining many pieces of text.

use super::{BYTES_PER_ITEM, JsString, utf16_length};
use crate::js::{Blemish, Charge, Cx, Result, Value, number};

/// Text being joined: UTF-8 until the first lone surrogate, which a later one may complete.
pub(super) enum Text {
    Utf8(String),
    Utf16(Vec<u16>),
}

impl Text {
    #[inline]
    fn push_str(&mut self, part: &str) {
        match self {
            Self::Utf8(text) => text.push_str(part),
            Self::Utf16(units) => units.extend(part.encode_utf16()),
        }
    }

    #[inline]
    pub fn push(&mut self, part: &JsString) {
        match part.as_str() {
            Some(part) => self.push_str(part),
            None => self.push_units(part.units()),
        }
    }

    #[cold]
    fn push_units(&mut self, part: &[u16]) {
        match self {
            Self::Utf16(units) => units.extend(part),
            Self::Utf8(text) => *self = Self::Utf16(text.encode_utf16().chain(part.iter().copied()).collect()),
        }
    }

    #[inline]
    fn bytes(&self) -> usize {
        match self {
            Self::Utf8(text) => text.len(),
            Self::Utf16(units) => units.len() * 2,
        }
    }
}

/// Joins text within the run's limits.
pub struct StringBuilder<'a> {
    cx: &'a Cx,
    text: Text,
    /// In UTF-16 units.
    length: usize,
    blemish: Option<Blemish>,
    charge: Charge,
}

impl<'a> StringBuilder<'a> {
    pub fn new(cx: &'a Cx) -> Self {
        Self::with_capacity(cx, 0)
    }

    /// `bytes` is not checked against the limit, so it must not be the script's to choose.
    #[inline]
    pub fn with_capacity(cx: &'a Cx, bytes: usize) -> Self {
        let text = Text::Utf8(String::with_capacity(bytes));
        Self { cx, text, length: 0, blemish: None, charge: Charge::default() }
    }

    #[inline]
    fn make_room(&mut self, length: usize, bytes: usize) -> Result<()> {
        self.length += length;
        self.charge.set(self.text.bytes() + bytes);
        self.cx.work(1 + bytes / BYTES_PER_ITEM)
    }

    pub fn push_str(&mut self, part: &str) -> Result<()> {
        self.make_room(utf16_length(part), part.len())?;
        self.text.push_str(part);
        Ok(())
    }

    #[inline]
    pub fn push(&mut self, part: &JsString) -> Result<()> {
        self.make_room(part.len(), part.0.bytes as usize)?;
        self.blemish = self.blemish.or(part.blemish());
        self.text.push(part);
        Ok(())
    }

    /// Converts `value` as a template literal does.
    pub fn push_value(&mut self, value: &Value) -> Result<()> {
        match value {
            Value::String(text) => self.push(text),
            Value::Number(number) if !number.is_nan() => number::spell(*number, |digits| self.push_str(digits)),
            _ => {
                let text = value.to_js_string(self.cx)?;
                self.blemish = self.blemish.or_else(|| Blemish::of(self.cx, value, &text));
                self.push(&text)
            }
        }
    }

    #[inline]
    pub fn finish(self) -> Result<JsString> {
        JsString::check_room(self.cx, self.length, 0)?;
        Ok(match self.text {
            Text::Utf8(text) => JsString::from_utf8(text.into(), self.length, self.blemish),
            Text::Utf16(units) => JsString::from_units(&units),
        })
    }
}
