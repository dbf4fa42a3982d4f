//! The fields of an object, in order.

use rustc_hash::FxHashMap;
use swc_atoms::Atom;

use super::value::Value;
use crate::source::Span;

/// Up to this many fields, searching is faster than hashing.
const MOST_SEARCHED: usize = 24;

#[derive(Clone)]
pub struct Field {
    pub name: Atom,
    pub key: Span,
    pub value: Value,
}

#[derive(Clone, Default)]
pub struct Fields {
    list: Vec<Field>,
    /// Empty unless there are more than [`MOST_SEARCHED`].
    positions: FxHashMap<Atom, usize>,
}

impl Fields {
    pub fn with_capacity(capacity: usize) -> Self {
        Self { list: Vec::with_capacity(capacity), positions: FxHashMap::default() }
    }

    fn position(&self, name: &Atom) -> Option<usize> {
        if self.list.len() <= MOST_SEARCHED {
            self.list.iter().position(|field| field.name == *name)
        } else {
            self.positions.get(name).copied()
        }
    }

    pub fn value_of(&self, name: &Atom) -> Option<&Value> {
        self.position(name).map(|position| &self.list[position].value)
    }

    /// A field whose name is there already takes the place of the old one.
    pub fn insert(&mut self, field: Field) {
        if let Some(position) = self.position(&field.name) {
            self.list[position] = field;
            return;
        }
        self.list.push(field);
        if self.list.len() > MOST_SEARCHED {
            let unindexed = self.list.iter().enumerate().skip(self.positions.len());
            self.positions.extend(unindexed.map(|(position, field)| (field.name.clone(), position)));
        }
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        self.list.iter_mut().map(|field| &mut field.value)
    }

    pub fn value_at(&mut self, position: usize) -> &mut Value {
        &mut self.list[position].value
    }
}

impl std::ops::Deref for Fields {
    type Target = [Field];

    fn deref(&self) -> &[Field] {
        &self.list
    }
}
