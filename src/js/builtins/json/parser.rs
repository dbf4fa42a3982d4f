//! Reads JSON text. Scripts often put a parse error into a prompt, so errors are worded as V8's.

use rustc_hash::FxHashMap;

use super::plain_prefix;
use crate::js::{Charge, Cx, ErrorKind, JsString, Key, Object, Result, StringBuilder, Throw, Value};

/// Objects in a list repeat their keys, so the first this many are shared.
const SHARED_KEYS: usize = 128;
/// An error shows this many units on each side of an unexpected token.
const EXCERPT: usize = 10;

/// `JSON.parse(source)`
pub fn parse(cx: &Cx, source: &JsString) -> Result<Value> {
    source.scan(cx)?;
    let text = &source.to_lossy();
    let mut parser = Parser {
        cx,
        source,
        text,
        at: 0,
        counted: (0, 0),
        keys: FxHashMap::default(),
        items: Vec::new(),
        entries: Vec::new(),
        charge: Charge::default(),
    };
    let value = parser.value()?;
    match parser.next_token() {
        None => Ok(value),
        Some(_) => Err(parser.error_at("Unexpected non-whitespace character after JSON")),
    }
}

struct Parser<'a> {
    cx: &'a Cx,
    source: &'a JsString,
    /// The source, with U+FFFD for each lone surrogate.
    text: &'a str,
    at: usize,
    /// A byte offset in `text` that is not past `at`, and the same place in UTF-16 units.
    counted: (usize, usize),
    keys: FxHashMap<&'a str, Key>,
    /// The contents of all open arrays and objects, so that each is allocated once, at its final size.
    items: Vec<Value>,
    entries: Vec<(Key, Value)>,
    charge: Charge,
}

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    fn peek(&self) -> Option<u8> {
        self.rest().first().copied()
    }

    fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.at += usize::from(found);
        found
    }

    fn next_token(&mut self) -> Option<u8> {
        self.at += self.rest().iter().take_while(|byte| matches!(byte, b' ' | b'\n' | b'\r' | b'\t')).count();
        self.peek()
    }

    fn eat_token(&mut self, token: u8) -> bool {
        self.next_token();
        self.eat(token)
    }

    fn expect(&mut self, token: u8, problem: &str) -> Result<()> {
        if self.eat_token(token) { Ok(()) } else { Err(self.error(problem)) }
    }

    fn value(&mut self) -> Result<Value> {
        self.charge.set(size_of_val(&*self.items) + size_of_val(&*self.entries));
        self.cx.work(4)?;
        match self.next_token() {
            Some(b'"') => self.string().map(Value::String),
            Some(b'-' | b'0'..=b'9') => self.number().map(Value::Number),
            Some(b'[') => self.cx.descend(|| self.array()),
            Some(b'{') => self.cx.descend(|| self.object()),
            Some(b't') => self.word("true", true.into()),
            Some(b'f') => self.word("false", false.into()),
            Some(b'n') => self.word("null", Value::Null),
            _ => Err(self.unexpected()),
        }
    }

    fn word(&mut self, word: &str, value: Value) -> Result<Value> {
        if word.bytes().all(|letter| self.eat(letter)) { Ok(value) } else { Err(self.unexpected()) }
    }

    fn array(&mut self) -> Result<Value> {
        self.at += 1;
        let start = self.items.len();
        if !self.eat_token(b']') {
            while self.items.len() == start || self.eat_token(b',') {
                let item = self.value()?;
                self.items.push(item);
            }
            self.expect(b']', "Expected ',' or ']' after array element")?;
        }
        Ok(Object::array(self.cx, self.items.drain(start..)).into())
    }

    fn object(&mut self) -> Result<Value> {
        self.at += 1;
        let start = self.entries.len();
        if !self.eat_token(b'}') {
            self.entry(true)?;
            while self.eat_token(b',') {
                self.entry(false)?;
            }
            self.expect(b'}', "Expected ',' or '}' after property value")?;
        }
        Ok(Object::from_entries(self.cx, self.entries.drain(start..)).into())
    }

    fn entry(&mut self, is_first: bool) -> Result<()> {
        if self.next_token() != Some(b'"') {
            let problem =
                if is_first { "Expected property name or '}'" } else { "Expected double-quoted property name" };
            return Err(self.error(problem));
        }
        let key = match self.plain_string() {
            Some(name) if let Some(known) = self.keys.get(name) => known.clone(),
            Some(name) if self.keys.len() < SHARED_KEYS => self.keys.entry(name).or_insert(name.into()).clone(),
            Some(name) => name.into(),
            None => self.escaped_string()?.into(),
        };
        if !self.eat_token(b':') {
            return Err(if is_first { self.error("Expected ':' after property name") } else { self.unexpected() });
        }
        let value = self.value()?;
        self.entries.push((key, value));
        Ok(())
    }

    fn number(&mut self) -> Result<f64> {
        let start = self.at;
        self.eat(b'-');
        if !self.eat(b'0') {
            self.digits("No number after minus sign")?;
        } else if self.peek().is_some_and(|byte| byte.is_ascii_digit()) {
            return Err(self.unexpected());
        }
        if self.eat(b'.') {
            self.digits("Unterminated fractional number")?;
        }
        if self.eat(b'e') || self.eat(b'E') {
            self.at += usize::from(matches!(self.peek(), Some(b'+' | b'-')));
            self.digits("Exponent part is missing a number")?;
        }
        Ok(self.text[start..self.at].parse().unwrap_or(f64::NAN))
    }

    fn digits(&mut self, if_none: &str) -> Result<()> {
        let count = self.rest().iter().take_while(|byte| byte.is_ascii_digit()).count();
        self.at += count;
        if count == 0 { Err(self.error(if_none)) } else { Ok(()) }
    }

    fn string(&mut self) -> Result<JsString> {
        self.plain_string().map_or_else(|| self.escaped_string(), |text| Ok(text.into()))
    }

    /// Reads a string that is its own spelling.
    fn plain_string(&mut self) -> Option<&'a str> {
        self.source.as_str()?;
        let rest = &self.text[self.at + 1..];
        let (plain, after) = rest.split_at(plain_prefix(rest.as_bytes()));
        after.starts_with('"').then(|| {
            self.at += plain.len() + 2;
            plain
        })
    }

    fn escaped_string(&mut self) -> Result<JsString> {
        self.at += 1;
        let mut string = StringBuilder::new(self.cx);
        loop {
            let end = self.at + plain_prefix(self.rest());
            if self.source.as_str().is_some() {
                string.push_str(&self.text[self.at..end])?;
            } else {
                string.push(&self.source.slice(self.units_before(self.at)..self.units_before(end)))?;
            }
            self.at = end;
            match self.peek() {
                Some(b'"') => break,
                Some(b'\\') => self.escape(&mut string)?,
                Some(_) => return Err(self.error("Bad control character in string literal")),
                None => return Err(self.error("Unterminated string")),
            }
        }
        self.at += 1;
        string.finish()
    }

    fn escape(&mut self, string: &mut StringBuilder) -> Result<()> {
        self.at += 1;
        if self.eat(b'u') {
            let unit = self.hex_unit()?;
            return match char::from_u32(unit.into()) {
                Some(character) => string.push_str(character.encode_utf8(&mut [0; 4])),
                None => string.push(&JsString::from_units(&[unit])),
            };
        }
        let meaning = match self.peek() {
            Some(b'"') => "\"",
            Some(b'\\') => "\\",
            Some(b'/') => "/",
            Some(b'n') => "\n",
            Some(b'r') => "\r",
            Some(b't') => "\t",
            Some(b'b') => "\x08",
            Some(b'f') => "\x0C",
            _ if self.text[self.at..].starts_with(|character| character <= '\u{FF}') => {
                return Err(self.error("Bad escaped character"));
            }
            _ => return Err(self.unexpected()),
        };
        self.at += 1;
        string.push_str(meaning)
    }

    fn hex_unit(&mut self) -> Result<u16> {
        (0..4).try_fold(0, |unit, _| {
            let digit = self.peek().and_then(|byte| char::from(byte).to_digit(16));
            let digit = digit.ok_or_else(|| self.error("Bad Unicode escape"))?;
            self.at += 1;
            Ok(unit << 4 | digit as u16)
        })
    }

    fn units_before(&mut self, offset: usize) -> usize {
        let (bytes, units) = self.counted;
        self.counted = (offset, units + self.text[bytes..offset].encode_utf16().count());
        self.counted.1
    }

    fn error(&mut self, problem: &str) -> Throw {
        self.error_at(&format!("{problem} in JSON"))
    }

    #[cold]
    fn error_at(&mut self, problem: &str) -> Throw {
        self.cx.error(ErrorKind::Syntax, format!("{problem} at position {}", self.units_before(self.at)))
    }

    #[cold]
    fn unexpected(&mut self) -> Throw {
        let source = self.source;
        let message = match self.peek() {
            None => "Unexpected end of JSON input".into(),
            Some(b'"') => return self.error("Unexpected string"),
            Some(b'-' | b'0'..=b'9') => return self.error("Unexpected number"),
            _ if matches!(self.text, "undefined" | "NaN" | "Infinity" | "[object Object]") => {
                format!("\"{source}\" is not valid JSON")
            }
            _ => {
                let (at, length) = (self.units_before(self.at), source.len());
                let is_long = length > 2 * EXCERPT;
                let (start, before) = if is_long && at >= EXCERPT { (at - EXCERPT, "...") } else { (0, "") };
                let (end, after) = if is_long && at + EXCERPT < length { (at + EXCERPT, "...") } else { (length, "") };
                let (token, excerpt) = (source.slice(at..at + 1), source.slice(start..end));
                format!("Unexpected token '{token}', {before}\"{excerpt}\"{after} is not valid JSON")
            }
        };
        self.cx.error(ErrorKind::Syntax, message)
    }
}
