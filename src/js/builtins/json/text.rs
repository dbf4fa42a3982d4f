//! Writes JSON text.

use compact_str::format_compact;

use super::plain_prefix;
use super::walk::{Container, Sink};
use crate::js::{Cx, JsString, Key, Result, StringBuilder, number};

/// Most pieces are a few bytes long, so they are counted against the limits in batches of this size.
const BATCH: usize = 1024;

pub struct TextSink<'a> {
    text: StringBuilder<'a>,
    batch: String,
    gap: Option<JsString>,
    depth: usize,
    /// The innermost open container has no item yet.
    is_empty: bool,
}

impl<'a> TextSink<'a> {
    pub fn new(cx: &'a Cx, gap: Option<JsString>) -> Self {
        let (text, batch) = (StringBuilder::new(cx), String::with_capacity(BATCH));
        Self { text, batch, gap, depth: 0, is_empty: true }
    }

    pub fn finish(mut self) -> Result<JsString> {
        self.flush()?;
        self.text.finish()
    }

    fn flush(&mut self) -> Result<()> {
        self.text.push_str(&self.batch)?;
        self.batch.clear();
        Ok(())
    }

    #[inline]
    fn write(&mut self, piece: &str) -> Result<()> {
        if self.batch.len() + piece.len() > BATCH {
            self.flush()?;
            return self.text.push_str(piece);
        }
        self.batch.push_str(piece);
        Ok(())
    }

    fn break_line(&mut self) -> Result<()> {
        let Some(gap) = self.gap.clone() else { return Ok(()) };
        self.write("\n")?;
        (0..self.depth).try_for_each(|_| match gap.as_str() {
            Some(piece) => self.write(piece),
            None => self.flush().and_then(|()| self.text.push(&gap)),
        })
    }

    fn escaped(&mut self, mut rest: &str) -> Result<()> {
        loop {
            let (plain, special) = rest.split_at(plain_prefix(rest.as_bytes()));
            self.write(plain)?;
            let Some(byte) = special.bytes().next() else { return Ok(()) };
            self.escape(byte.into())?;
            rest = &special[1..];
        }
    }

    fn escape(&mut self, unit: u16) -> Result<()> {
        self.write(match u8::try_from(unit) {
            Ok(b'"') => "\\\"",
            Ok(b'\\') => "\\\\",
            Ok(b'\n') => "\\n",
            Ok(b'\r') => "\\r",
            Ok(b'\t') => "\\t",
            Ok(0x08) => "\\b",
            Ok(0x0C) => "\\f",
            _ => return self.write(&format_compact!("\\u{unit:04x}")),
        })
    }
}

impl Sink for TextSink<'_> {
    fn null(&mut self) -> Result<()> {
        self.write("null")
    }

    fn bool(&mut self, value: bool) -> Result<()> {
        self.write(if value { "true" } else { "false" })
    }

    fn number(&mut self, value: f64) -> Result<()> {
        number::spell(value, |digits| self.write(digits))
    }

    fn string(&mut self, value: &JsString) -> Result<()> {
        self.write("\"")?;
        match value.as_str() {
            Some(text) => self.escaped(text)?,
            None => char::decode_utf16(value.units().iter().copied()).try_for_each(|decoded| match decoded {
                Ok(character) => self.escaped(character.encode_utf8(&mut [0; 4])),
                Err(lone) => self.escape(lone.unpaired_surrogate()),
            })?,
        }
        self.write("\"")
    }

    fn open(&mut self, container: Container) -> Result<()> {
        self.depth += 1;
        self.is_empty = true;
        self.write(match container {
            Container::Array => "[",
            Container::Object => "{",
        })
    }

    fn item(&mut self, key: Option<&Key>) -> Result<()> {
        if !std::mem::take(&mut self.is_empty) {
            self.write(",")?;
        }
        self.break_line()?;
        match key {
            None => return Ok(()),
            Some(Key::Name(name)) => self.string(name)?,
            Some(index) => self.write(&format_compact!("\"{index}\""))?,
        }
        self.write(if self.gap.is_some() { ": " } else { ":" })
    }

    fn close(&mut self, container: Container) -> Result<()> {
        self.depth -= 1;
        if !std::mem::take(&mut self.is_empty) {
            self.break_line()?;
        }
        self.write(match container {
            Container::Array => "]",
            Container::Object => "}",
        })
    }
}
