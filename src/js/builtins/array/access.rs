//! How array methods read their receiver and build their result. The fast paths for plain arrays are here.

use std::ops::Range;

use super::CONSTRUCTOR;
use crate::js::builtins::table::species;
use crate::js::number::MAX_SAFE_INTEGER;
use crate::js::{Args, Cx, Object, Result, Value};

/// The work of one access that goes through the properties.
const SLOW_ACCESS: usize = 6;
/// A result gets room for at most this many elements before it has them.
const MAX_ADVANCE_ROOM: u64 = 1 << 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Backward,
}

impl Direction {
    pub fn over(self, mut range: Range<u64>) -> impl Iterator<Item = u64> {
        std::iter::from_fn(move || if self == Self::Forward { range.next() } else { range.next_back() })
    }
}

/// An object, with the length that it had when the method began.
pub struct ArrayLike {
    pub object: Object,
    pub length: u64,
}

impl ArrayLike {
    pub fn new(cx: &Cx, value: &Value) -> Result<Self> {
        let object = value.to_object(cx)?;
        Ok(Self { length: object.length(cx)?, object })
    }

    /// `None` for a hole.
    #[inline]
    pub fn element(&self, cx: &Cx, index: u64) -> Result<Option<Value>> {
        match self.object.read_elements(|elements| elements.get(usize::try_from(index).ok()?)?.clone()) {
            Some(element) => cx.work(1).map(|()| element),
            None => cx.work(SLOW_ACCESS).and_then(|()| self.object.get_if_present(cx, index)),
        }
    }

    pub fn get(&self, cx: &Cx, index: u64) -> Result<Value> {
        self.element(cx, index).map(Option::unwrap_or_default)
    }

    /// Assigns an element, or makes a hole.
    pub fn set(&self, cx: &Cx, index: u64, element: Option<Value>) -> Result<()> {
        cx.work(SLOW_ACCESS)?;
        match element {
            Some(value) => self.object.set(cx, index, value),
            None => self.object.delete(cx, index),
        }
    }

    pub fn set_length(&self, cx: &Cx, length: u64) -> Result<()> {
        self.object.set(cx, "length", length.into())
    }

    /// Reads a start and an end as `slice` does.
    pub fn range(&self, cx: &Cx, bounds: &[Value]) -> Result<Range<u64>> {
        let start = bounds.at(0).to_position(cx, self.length, 0)?;
        Ok(start..bounds.at(1).to_position(cx, self.length, self.length)?.max(start))
    }

    /// Reads a start and a count as `splice` does.
    pub fn spliced_range(&self, cx: &Cx, args: &[Value]) -> Result<Range<u64>> {
        let start = args.at(0).to_position(cx, self.length, 0)?;
        let count = match args {
            [] => 0,
            [_] => self.length,
            [_, count, ..] => count.to_length(cx)?,
        };
        Ok(start..self.length.min(start + count))
    }

    /// Reads an index as `at` does.
    pub fn relative_index(&self, cx: &Cx, index: &Value) -> Result<Option<u64>> {
        let index = index.to_integer(cx)?;
        let index = if index < 0.0 { index + self.length as f64 } else { index };
        Ok((0.0..self.length as f64).contains(&index).then_some(index as u64))
    }

    /// Checks that a copy of all elements would fit, and gives its size.
    pub fn reserve_copy(&self, cx: &Cx) -> Result<usize> {
        reserve_elements(cx, self.length)
    }
}

/// Checks that an array of `count` elements may be made, and gives its size.
pub fn reserve_elements(cx: &Cx, count: u64) -> Result<usize> {
    let bytes = (array_length(cx, count)? as usize).saturating_mul(size_of::<Value>());
    cx.reserve(bytes).map(|()| bytes)
}

fn array_length(cx: &Cx, length: u64) -> Result<u32> {
    u32::try_from(length).map_err(|_| cx.range_error("Invalid array length"))
}

/// The length of something like an array after it has grown.
pub fn grown_length(cx: &Cx, length: u64, added: u64) -> Result<u64> {
    let grown = length + added;
    if grown > MAX_SAFE_INTEGER as u64 { Err(cx.type_error("Invalid array length")) } else { Ok(grown) }
}

/// The array that a method is building, from its start to its end.
pub struct Output {
    array: Object,
    /// It came from a script's own class.
    is_custom: bool,
    length: u64,
}

impl Output {
    /// A plain array that will have about `length` elements.
    pub fn plain(cx: &Cx, length: u64) -> Result<Self> {
        array_length(cx, length)?;
        let array = Object::empty_array(cx);
        array.edit_elements(|elements| elements.reserve_exact(length.min(MAX_ADVANCE_ROOM) as usize));
        Ok(Self { array, is_custom: false, length: 0 })
    }

    /// An instance of `class`, or a plain array if that is no constructor.
    pub fn of_class(cx: &Cx, class: &Value, length: Option<u64>) -> Result<Self> {
        match class.as_object() {
            Some(class) if class.is_constructor() && *class != CONSTRUCTOR.object() => {
                let array = class.construct(cx, length.map(Value::from).as_slice(), class)?.to_object(cx)?;
                Ok(Self { array, is_custom: true, length: 0 })
            }
            _ => Self::plain(cx, length.unwrap_or(0)),
        }
    }

    /// An array of the same class as `source`.
    pub fn like(cx: &Cx, source: &Object, length: u64) -> Result<Self> {
        let class = if source.is_array() { species(cx, source, &CONSTRUCTOR)? } else { None };
        Self::of_class(cx, &class.map_or(Value::Undefined, Value::from), Some(length))
    }

    pub fn length(&self) -> u64 {
        self.length
    }

    /// Appends a value, or a hole for `None`.
    pub fn push(&mut self, cx: &Cx, element: impl Into<Option<Value>>) -> Result<()> {
        let index = self.length;
        self.length += 1;
        let mut element = element.into();
        self.array.edit_elements(|elements| {
            if element.is_some() && elements.len() as u64 == index {
                elements.push_back(element.take());
            }
        });
        cx.work(1)?;
        element.map_or(Ok(()), |value| self.array.create(cx, index, value))
    }

    /// Appends a part of `source`, holes included.
    pub fn extend(&mut self, cx: &Cx, source: &ArrayLike, mut range: Range<u64>) -> Result<()> {
        range.try_for_each(|index| self.push(cx, source.element(cx, index)?))
    }

    /// Sets the length, which holes at the end have not raised.
    pub fn finish(self, cx: &Cx) -> Result<Value> {
        if self.is_custom || self.array.length(cx)? != self.length {
            self.array.set(cx, "length", self.length.into())?;
        }
        Ok(self.array.into())
    }

    /// For the methods that leave the length of a script's own class alone.
    pub fn finish_quietly(self, cx: &Cx) -> Result<Value> {
        if self.is_custom { Ok(self.array.into()) } else { self.finish(cx) }
    }
}
