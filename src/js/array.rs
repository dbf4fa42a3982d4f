//! An array's elements.

use std::collections::VecDeque;

use super::object::Data;
use super::{Cx, Integrity, Key, Kind, Object, Result, Value, builtins};

/// A write this far past the stored elements makes an array sparse.
const MAX_GAP: usize = 1 << 12;
/// Arrays that were given a length up to this stay dense in whatever order they are filled.
const MAX_PRESIZED: u32 = 1 << 20;

/// The first elements, with `None` for a hole. Those of a sparse array that lie beyond are ordinary properties.
#[derive(Default)]
pub struct Elements {
    pub(super) dense: VecDeque<Option<Value>>,
    pub(super) length: u32,
    pub(super) sparse: bool,
}

impl Elements {
    pub(super) fn bytes(&self) -> usize {
        self.dense.capacity() * size_of::<Option<Value>>()
    }

    /// Stores an element, or gives it back if it belongs among the properties.
    pub(super) fn store(&mut self, index: u32, value: Value) -> Option<Value> {
        let presized = index < self.length && self.length <= MAX_PRESIZED;
        self.length = self.length.max(index + 1);
        let index = index as usize;
        if let Some(slot) = self.dense.get_mut(index) {
            *slot = Some(value);
        } else if !self.sparse && (presized || index - self.dense.len() <= MAX_GAP) {
            self.dense.resize(index, None);
            self.dense.push_back(Some(value));
        } else {
            self.sparse = true;
            return Some(value);
        }
        None
    }
}

impl<T: Into<Option<Value>>> FromIterator<T> for Elements {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let dense = VecDeque::from(items.into_iter().map(Into::into).collect::<Vec<_>>());
        Self { length: dense.len() as u32, dense, sparse: false }
    }
}

impl Data {
    /// The elements, if they are all stored and a hole reads as `undefined`. Built-in prototypes are frozen, so none of
    /// them has an element.
    fn plain_elements(&self) -> Option<&Elements> {
        match &self.kind {
            Kind::Array(elements)
                if elements.dense.len() == elements.length as usize
                    && self.prototype.as_ref().is_some_and(Object::is_intrinsic) =>
            {
                Some(elements)
            }
            _ => None,
        }
    }
}

impl Object {
    /// An array of values, or of `Option`s with `None` for a hole.
    pub fn array<T: Into<Option<Value>>>(cx: &Cx, items: impl IntoIterator<Item = T>) -> Self {
        Self::instance(cx, &builtins::array::PROTOTYPE, Kind::Array(items.into_iter().collect()))
    }

    pub fn empty_array(cx: &Cx) -> Self {
        Self::instance(cx, &builtins::array::PROTOTYPE, Kind::Array(Elements::default()))
    }

    #[inline]
    pub fn is_array(&self) -> bool {
        matches!(*self.kind(), Kind::Array(_))
    }

    /// The length of an array, or of anything like one.
    pub fn length(&self, cx: &Cx) -> Result<u64> {
        if let Kind::Array(elements) = &*self.kind() {
            return Ok(elements.length.into());
        }
        self.get(cx, "length")?.to_length(cx)
    }

    /// Appends to an array that the caller has made.
    pub fn push(&self, cx: &Cx, value: Value) -> Result<()> {
        cx.work(1)?;
        let mut value = Some(value);
        self.edit_elements(|items| items.push_back(value.take()));
        value.map_or(Ok(()), |value| self.create(cx, self.length(cx)?, value))
    }

    /// The fast path of a built-in that reads: `None` unless this is a plain array. No script code may run inside.
    pub fn read_elements<T>(&self, read: impl FnOnce(&VecDeque<Option<Value>>) -> T) -> Option<T> {
        self.0.data.borrow().plain_elements().map(|elements| read(&elements.dense))
    }

    /// Like [`Self::read_elements`], for an array that is not restricted. Its length follows the change.
    pub fn edit_elements<T>(&self, change: impl FnOnce(&mut VecDeque<Option<Value>>) -> T) -> Option<T> {
        self.edit(|data| {
            data.plain_elements().filter(|_| data.integrity == Integrity::Open)?;
            let Kind::Array(elements) = &mut data.kind else { return None };
            let result = change(&mut elements.dense);
            elements.length = elements.dense.len() as u32;
            Some(result)
        })
    }

    pub(super) fn set_array_length(&self, cx: &Cx, value: &Value) -> Result<()> {
        let length = value.to_uint32(cx)?;
        if f64::from(length) != value.to_number(cx)? {
            return Err(cx.range_error("Invalid array length"));
        }
        let is_cut = |key: &Key| matches!(key, Key::Index(index) if *index >= length);
        if self.integrity() >= Integrity::Sealed
            && let Some(last) = self.own_keys(cx)?.into_iter().rfind(is_cut)
        {
            return self.delete(cx, last);
        }
        let visited = self.edit(|data| {
            let Kind::Array(elements) = &mut data.kind else { return 0 };
            let old_length = std::mem::replace(&mut elements.length, length);
            elements.dense.truncate(length as usize);
            if !elements.sparse {
                return 0;
            }
            let (span, stored) = (length..old_length, data.properties.len());
            let cut: Vec<_> = match span.len() <= stored {
                true => span.clone().map(Key::Index).collect(),
                false => data.properties.iter().map(|(key, _)| key.clone()).filter(is_cut).collect(),
            };
            cut.iter().for_each(|key| drop(data.properties.remove(key)));
            data.properties.compact_if_sparse();
            span.len().min(stored)
        });
        cx.work(visited)
    }
}
