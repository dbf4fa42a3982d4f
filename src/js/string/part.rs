//! Strings that share the text of a longer one, which keeps `rest = rest.slice(n)` linear.

use std::ops::Range;

use super::{BYTES_PER_ITEM, JsString, ROPE_BYTES, Utf8, utf16_length};
use crate::js::{Cx, Result};

/// Where a string starts in another, which has text of its own.
#[derive(Clone)]
pub(super) struct Part {
    whole: JsString,
    byte: u32,
    unit: u32,
}

impl Part {
    #[cold]
    pub fn as_str(&self, bytes: u32) -> Option<&str> {
        self.whole.as_str()?.get(self.byte as usize..(self.byte + bytes) as usize)
    }

    pub fn units(&self, length: u32) -> &[u16] {
        &self.whole.units()[self.unit as usize..(self.unit + length) as usize]
    }
}

impl JsString {
    /// The text in these `bytes` of [`Self::as_str`], without a copy. `None` if a copy would serve better.
    pub fn share(&self, cx: &Cx, bytes: Range<usize>) -> Result<Option<Self>> {
        // Whether a blemish is still in the text takes a pass over it anyway.
        let Some(text) = self.as_str().filter(|_| bytes.len() >= ROPE_BYTES && self.blemish().is_none()) else {
            return Ok(None);
        };
        let mut part = match self.0.utf8.get() {
            Some(Utf8::Shared(part)) => part.clone(),
            _ => Part { whole: self.clone(), byte: 0, unit: 0 },
        };
        // So a string never keeps more than twice its own text alive.
        if bytes.len() * 2 < part.whole.0.bytes as usize {
            return Ok(None);
        }
        cx.work(1 + (text.len() - bytes.len()) / BYTES_PER_ITEM)?;
        let (before, after) = (utf16_length(&text[..bytes.start]), utf16_length(&text[bytes.end..]));
        part.byte += bytes.start as u32;
        part.unit += before as u32;
        Ok(Some(Self::with(self.len() - before - after, bytes.len(), None, |inner| {
            inner.utf8.get_or_init(|| Utf8::Shared(part));
        })))
    }
}
