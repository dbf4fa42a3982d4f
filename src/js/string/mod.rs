//! Strings that count in UTF-16 units and are stored as UTF-8.
//!
//! Scripts mostly join text and hand it to an agent, which UTF-8 does without conversion. The UTF-16 form is made when
//! a non-ASCII string is first indexed, and is the only form of a string with a lone surrogate.

mod builder;
mod names;
mod part;

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::rc::Rc;

use compact_str::CompactString;
use rustc_hash::FxHasher;

pub use self::builder::StringBuilder;
use self::builder::Text;
pub use self::names::Name;
use self::part::Part;
use super::{Blemish, Charge, Cx, Result};

/// V8's longest string.
const MAX_LENGTH: usize = (1 << 29) - 24;
/// Shorter joins are copied at once. Longer ones wait, which keeps `s += x` linear.
const ROPE_BYTES: usize = 256;
const BYTES_PER_ITEM: usize = 32;

#[derive(Clone)]
pub struct JsString(Rc<Inner>);

struct Inner {
    length: u32,
    /// In UTF-8, with three for a lone surrogate.
    bytes: u32,
    blemish: Option<Blemish>,
    charge: Charge,
    /// 0 until it is first hashed.
    hash: Cell<u32>,
    /// Whether this is the string of a [`Name`].
    is_name: Cell<bool>,
    /// Unset while this is two halves.
    utf8: OnceCell<Utf8>,
    utf16: OnceCell<Box<[u16]>>,
    halves: Cell<Option<(JsString, JsString)>>,
}

enum Utf8 {
    Own(CompactString),
    Shared(Part),
    /// There is a lone surrogate.
    Impossible,
}

impl JsString {
    #[inline]
    fn with(length: usize, bytes: usize, blemish: Option<Blemish>, fill: impl FnOnce(&Inner)) -> Self {
        let inner = Inner {
            length: length as u32,
            bytes: bytes as u32,
            blemish,
            charge: Charge::new(size_of::<Inner>()),
            hash: Cell::new(0),
            is_name: Cell::new(false),
            utf8: OnceCell::new(),
            utf16: OnceCell::new(),
            halves: Cell::new(None),
        };
        fill(&inner);
        Self(Rc::new(inner))
    }

    fn from_utf8(text: CompactString, length: usize, blemish: Option<Blemish>) -> Self {
        Self(Rc::new(Inner {
            length: length as u32,
            bytes: text.len() as u32,
            blemish,
            charge: Charge::new(size_of::<Inner>() + text.len()),
            hash: Cell::new(0),
            is_name: Cell::new(false),
            utf8: Utf8::Own(text).into(),
            utf16: OnceCell::new(),
            halves: Cell::new(None),
        }))
    }

    pub fn from_units(units: &[u16]) -> Self {
        match CompactString::from_utf16(units) {
            Ok(text) => Self::from_utf8(text, units.len(), None),
            Err(_) => Self::with(units.len(), units.len() * 3, None, |inner| {
                inner.utf8.get_or_init(|| Utf8::Impossible);
                inner.keep_units(units.into());
            }),
        }
    }

    /// The length in UTF-16 units.
    pub fn len(&self) -> usize {
        self.0.length as usize
    }

    pub fn is_empty(&self) -> bool {
        self.0.length == 0
    }

    /// If so, offsets in [`Self::as_str`] are offsets in units.
    pub fn is_ascii(&self) -> bool {
        self.0.length == self.0.bytes
    }

    /// The text, unless it has a lone surrogate.
    #[inline]
    pub fn as_str(&self) -> Option<&str> {
        match self.0.utf8.get_or_init(|| self.0.flatten().map_or(Utf8::Impossible, Utf8::Own)) {
            Utf8::Own(text) => Some(text),
            Utf8::Shared(part) => part.as_str(self.0.bytes),
            Utf8::Impossible => None,
        }
    }

    /// The text as it leaves the script: a lone surrogate becomes U+FFFD.
    pub fn to_lossy(&self) -> Cow<'_, str> {
        self.as_str().map_or_else(|| String::from_utf16_lossy(self.units()).into(), Cow::Borrowed)
    }

    /// The UTF-16 form, which is kept from then on.
    pub fn units(&self) -> &[u16] {
        if let Some(Utf8::Shared(part)) = self.0.utf8.get() {
            return part.units(self.0.length);
        }
        let text = self.as_str().unwrap_or_default();
        self.0.utf16.get().map_or_else(|| self.0.keep_units(text.encode_utf16().collect()), Box::as_ref)
    }

    pub fn unit_at(&self, index: usize) -> Option<u16> {
        match self.as_str() {
            Some(text) if self.is_ascii() => text.as_bytes().get(index).map(|&byte| byte.into()),
            _ => (index < self.len()).then(|| self.units_in(index..index + 1)[0]),
        }
    }

    /// The end of a growing text is often looked at, and must not cost a conversion of all of it each time.
    fn units_in(&self, range: Range<usize>) -> Cow<'_, [u16]> {
        let from_end = self.len() - range.start;
        match self.as_str() {
            Some(text) if from_end <= ROPE_BYTES && self.len() > ROPE_BYTES && self.0.utf16.get().is_none() => {
                // No unit takes more than three bytes.
                let start = text.floor_char_boundary(text.len().saturating_sub(from_end * 3));
                let end: Vec<u16> = text[start..].encode_utf16().collect();
                end[end.len() - from_end..][..range.len()].to_vec().into()
            }
            _ => self.units()[range].into(),
        }
    }

    /// The units in `range`, which must lie within the string.
    pub fn slice(&self, range: Range<usize>) -> Self {
        match self.as_str() {
            _ if range.len() == self.len() => self.clone(),
            Some(text) if self.is_ascii() => Self::from_utf8(text[range.clone()].into(), range.len(), None),
            _ => Self::from_units(&self.units_in(range)),
        }
    }

    pub fn concat(&self, cx: &Cx, other: &Self) -> Result<Self> {
        if other.is_empty() {
            return Ok(self.clone());
        }
        if self.is_empty() {
            return Ok(other.clone());
        }
        let (length, bytes) = (self.len() + other.len(), self.0.bytes as usize + other.0.bytes as usize);
        let blemish = self.blemish().or(other.blemish());
        if bytes < ROPE_BYTES
            && let (Some(left), Some(right)) = (self.as_str(), other.as_str())
        {
            let mut text = CompactString::with_capacity(bytes);
            text.push_str(left);
            text.push_str(right);
            return Ok(Self::from_utf8(text, length, blemish));
        }
        Self::check_room(cx, length, bytes)?;
        // Short pieces are gathered, so that a text built letter by letter does not cost a node a letter.
        let halves = match self.0.halves() {
            Some((head, tail)) if ((tail.0.bytes + other.0.bytes) as usize) < ROPE_BYTES => {
                (head, tail.concat(cx, other)?)
            }
            _ => (self.clone(), other.clone()),
        };
        Ok(Self::with(length, bytes, blemish, |inner| inner.halves.set(Some(halves))))
    }

    fn has_same_text(&self, other: &Self) -> bool {
        match (self.as_str(), other.as_str()) {
            (None, None) => self.units() == other.units(),
            (left, right) => left == right,
        }
    }

    /// Checks that a string of this size may be made.
    pub fn check_room(cx: &Cx, length: usize, bytes: usize) -> Result<()> {
        cx.reserve(bytes)?;
        if length > MAX_LENGTH { Err(cx.range_error("Invalid string length")) } else { Ok(()) }
    }

    /// Counts one pass over the string as work.
    pub fn scan(&self, cx: &Cx) -> Result<()> {
        cx.work(self.0.bytes as usize / BYTES_PER_ITEM)
    }

    /// The first accident that was joined into this string.
    pub fn blemish(&self) -> Option<Blemish> {
        self.0.blemish
    }

    pub fn with_blemish(self, blemish: Option<Blemish>) -> Self {
        match self.as_str() {
            Some(text) if blemish.is_some() => Self::from_utf8(text.into(), self.len(), blemish),
            _ => self,
        }
    }
}

/// Counts a conversion that happened on the side. If that halts the run, the next step says so.
fn count_pass(bytes: usize) {
    if bytes >= ROPE_BYTES
        && let Some(cx) = Cx::current()
    {
        let _ = cx.work(bytes / BYTES_PER_ITEM);
    }
}

impl Inner {
    fn halves(&self) -> Option<(JsString, JsString)> {
        let halves = self.halves.take();
        self.halves.set(halves.clone());
        halves
    }

    fn keep_units(&self, units: Box<[u16]>) -> &[u16] {
        self.charge.add(units.len() * 2);
        count_pass(units.len() * 2);
        self.utf16.get_or_init(|| units)
    }

    /// The text so far, and the parts that are left to join, last first. If nobody else holds the first part, its buffer
    /// is taken over, so a loop that appends and reads in turn stays linear.
    fn take_start(&self) -> (String, Vec<JsString>) {
        let (mut next, mut pending) = (self.halves.take(), Vec::new());
        while let Some((mut left, right)) = next {
            pending.push(right);
            next = Rc::get_mut(&mut left.0).and_then(|unshared| unshared.halves.take());
            match Rc::get_mut(&mut left.0).and_then(|unshared| unshared.utf8.get_mut()) {
                Some(Utf8::Own(start)) => return (std::mem::take(start).into_string(), pending),
                _ if next.is_none() => pending.push(left),
                _ => {}
            }
        }
        (String::new(), pending)
    }

    #[cold]
    fn flatten(&self) -> Option<CompactString> {
        let (mut start, mut pending) = self.take_start();
        let missing = self.bytes as usize - start.len();
        count_pass(missing);
        start.reserve(missing);
        let mut text = Text::Utf8(start);
        while let Some(part) = pending.pop() {
            match part.0.halves() {
                Some((left, right)) => pending.extend([right, left]),
                None => text.push(&part),
            }
        }
        let text = match text {
            Text::Utf8(text) => text,
            Text::Utf16(units) => String::from_utf16(self.keep_units(units.into())).ok()?,
        };
        self.charge.add(text.len());
        Some(text.into())
    }
}

impl Drop for Inner {
    /// A string that was built by a million joins must not be dropped by a million nested calls.
    #[inline]
    fn drop(&mut self) {
        if let Some(halves) = self.halves.take() {
            Self::drop_rope(halves);
        }
    }
}

impl Inner {
    fn drop_rope(halves: (JsString, JsString)) {
        let mut next = Some(halves);
        let mut pending = Vec::new();
        while let Some((left, right)) = next {
            let take_halves = |half: JsString| Rc::into_inner(half.0)?.halves.take();
            pending.extend(take_halves(right));
            next = take_halves(left).or_else(|| pending.pop());
        }
    }
}

fn utf16_length(text: &str) -> usize {
    if text.is_ascii() {
        return text.len();
    }
    // Each leading byte is one unit, and two if it leads four bytes.
    text.bytes().map(|byte| usize::from(byte & 0xC0 != 0x80) + usize::from(byte >= 0xF0)).sum()
}

impl From<&str> for JsString {
    fn from(text: &str) -> Self {
        Self::from_utf8(text.into(), utf16_length(text), None)
    }
}

impl From<String> for JsString {
    fn from(text: String) -> Self {
        let length = utf16_length(&text);
        Self::from_utf8(text.into(), length, None)
    }
}

impl PartialEq for JsString {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0) || self.len() == other.len() && self.has_same_text(other)
    }
}

impl Eq for JsString {}

impl PartialEq<&str> for JsString {
    #[inline]
    fn eq(&self, other: &&str) -> bool {
        (self.is_ascii() && self.len() == other.len() || !self.is_ascii() && self.len() < other.len())
            && self.as_str() == Some(other)
    }
}

impl Ord for JsString {
    /// By UTF-16 units, which is the order of bytes unless both sides leave ASCII.
    fn cmp(&self, other: &Self) -> Ordering {
        match (self.as_str(), other.as_str()) {
            (Some(left), Some(right)) if self.is_ascii() || other.is_ascii() => left.cmp(right),
            (Some(left), Some(right)) => left.encode_utf16().cmp(right.encode_utf16()),
            _ => self.units().cmp(other.units()),
        }
    }
}

impl PartialOrd for JsString {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

fn hash_of(text: &(impl Hash + ?Sized)) -> u32 {
    let mut hasher = FxHasher::default();
    text.hash(&mut hasher);
    (hasher.finish() as u32).max(1)
}

impl JsString {
    #[inline]
    fn short_hash(&self) -> u32 {
        if self.0.hash.get() == 0 {
            self.0.hash.set(self.as_str().map_or_else(|| hash_of(self.units()), hash_of));
        }
        self.0.hash.get()
    }
}

impl Hash for JsString {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u32(self.short_hash());
    }
}

impl fmt::Display for JsString {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_lossy())
    }
}
