//! Borrowed text in whichever encoding is at hand, and searching in it.

use std::ops::Range;

use memchr::memmem;

use crate::js::{Cx, JsString, Result, StringBuilder, Value};

/// As many bytes as are scanned or copied in one item of work.
const BYTES_PER_ITEM: usize = 32;

pub fn join_surrogates(lead: u32, trail: u32) -> Option<u32> {
    let is_pair = (0xD800..0xDC00).contains(&lead) && (0xDC00..0xE000).contains(&trail);
    is_pair.then(|| 0x10000 + ((lead - 0xD800) << 10) + (trail - 0xDC00))
}

pub fn code_point_at(units: &[u16], index: usize) -> Option<u32> {
    let lead = u32::from(*units.get(index)?);
    units.get(index + 1).and_then(|&trail| join_surrogates(lead, trail.into())).or(Some(lead))
}

pub fn code_point_of(text: &JsString, index: usize) -> Option<u32> {
    if text.is_ascii() { text.unit_at(index).map(u32::from) } else { code_point_at(text.units(), index) }
}

/// Part of a string. Offsets count its own bytes or units.
#[derive(Clone, Copy)]
pub enum Piece<'a> {
    Utf8(&'a str),
    Utf16(&'a [u16]),
}

impl<'a> Piece<'a> {
    /// The form that the string has anyway.
    pub fn stored(text: &'a JsString) -> Self {
        text.as_str().map_or_else(|| Self::Utf16(text.units()), Self::Utf8)
    }

    /// A form whose offsets are JavaScript's.
    pub fn indexed(text: &'a JsString) -> Self {
        if text.is_ascii() { Self::stored(text) } else { Self::Utf16(text.units()) }
    }

    /// The cheapest form that can be cut wherever `needle` occurs, which may be inside a surrogate pair.
    pub fn for_needle(text: &'a JsString, needle: &JsString) -> Self {
        if needle.is_empty() || needle.as_str().is_none() { Self::indexed(text) } else { Self::stored(text) }
    }

    pub fn len(self) -> usize {
        match self {
            Self::Utf8(text) => text.len(),
            Self::Utf16(units) => units.len(),
        }
    }

    /// Its length as JavaScript counts.
    pub fn count_units(self) -> usize {
        match self {
            Self::Utf8(text) if !text.is_ascii() => text.chars().map(char::len_utf16).sum(),
            _ => self.len(),
        }
    }

    pub fn slice(self, range: Range<usize>) -> Self {
        match self {
            Self::Utf8(text) => Self::Utf8(&text[range]),
            Self::Utf16(units) => Self::Utf16(&units[range]),
        }
    }

    pub fn to_js_string(self, cx: &Cx) -> Result<JsString> {
        cx.reserve(self.len())?;
        match self {
            Self::Utf8(text) => cx.work(1 + text.len() / BYTES_PER_ITEM).map(|()| text.into()),
            Self::Utf16(units) => cx.work(1 + units.len() / 4).map(|()| JsString::from_units(units)),
        }
    }

    pub fn to_value(self, cx: &Cx) -> Result<Value> {
        self.to_js_string(cx).map(Value::from)
    }

    pub fn append_to(self, builder: &mut StringBuilder) -> Result<()> {
        match self {
            Self::Utf8(text) => builder.push_str(text),
            Self::Utf16([]) => Ok(()),
            Self::Utf16(units) => builder.push(&JsString::from_units(units)),
        }
    }

    /// Where `needle` first occurs at or after `from`.
    pub fn find(self, cx: &Cx, needle: &JsString, from: usize) -> Result<Option<Range<usize>>> {
        match (self, needle.as_str()) {
            _ if from > self.len() => Ok(None),
            (Self::Utf8(text), Some(needle)) => {
                let rest = &text.as_bytes()[from..];
                let skipped = match *needle.as_bytes() {
                    [byte] => memchr::memchr(byte, rest),
                    _ => memmem::find(rest, needle.as_bytes()),
                };
                cx.work(1 + (skipped.unwrap_or(rest.len()) + needle.len()) / BYTES_PER_ITEM)?;
                Ok(skipped.map(|skipped| from + skipped..from + skipped + needle.len()))
            }
            (Self::Utf8(_), None) => Ok(None),
            (Self::Utf16(units), _) => {
                let needle = needle.units();
                let skipped = find_units(cx, units[from..].iter().copied(), needle)?;
                Ok(skipped.map(|skipped| from + skipped..from + skipped + needle.len()))
            }
        }
    }

    /// Where `needle` last begins.
    pub fn find_last(self, cx: &Cx, needle: &JsString) -> Result<Option<usize>> {
        match (self, needle.as_str()) {
            (Self::Utf8(text), Some(needle)) => {
                let start = memmem::rfind(text.as_bytes(), needle.as_bytes());
                cx.work(1 + (text.len() - start.unwrap_or(0) + needle.len()) / BYTES_PER_ITEM).map(|()| start)
            }
            (Self::Utf8(_), None) => Ok(None),
            (Self::Utf16(units), _) => {
                let reversed: Vec<_> = needle.units().iter().rev().copied().collect();
                let skipped = find_units(cx, units.iter().rev().copied(), &reversed)?;
                Ok(skipped.map(|skipped| units.len() - skipped - reversed.len()))
            }
        }
    }
}

/// Knuth, Morris and Pratt's search, which is linear whatever the text.
fn find_units(cx: &Cx, units: impl Iterator<Item = u16>, needle: &[u16]) -> Result<Option<usize>> {
    const UNITS_PER_REPORT: usize = 256;
    if needle.is_empty() {
        return Ok(Some(0));
    }
    cx.reserve(needle.len() * size_of::<u32>())?;
    cx.work(1 + needle.len() / 4)?;
    // How much of the needle is still matched when its first `n + 1` units are, and the next is not.
    let mut borders = smallvec::SmallVec::<[u32; 32]>::from_elem(0, needle.len());
    let extend = |borders: &[u32], mut matched: usize, unit: u16| {
        while matched > 0 && needle[matched] != unit {
            matched = borders[matched - 1] as usize;
        }
        matched + usize::from(needle[matched] == unit)
    };
    for index in 1..needle.len() {
        borders[index] = extend(&borders, borders[index - 1] as usize, needle[index]) as u32;
    }
    let mut matched = 0;
    for (read, unit) in (1..).zip(units) {
        matched = extend(&borders, matched, unit);
        if matched == needle.len() {
            return Ok(Some(read - matched));
        }
        if read % UNITS_PER_REPORT == 0 {
            cx.work(UNITS_PER_REPORT / 8)?;
        }
    }
    Ok(None)
}
