//! The objects of a script, one for each place and chain of calls that makes any.

use std::hash::{BuildHasher, Hash};

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use swc_atoms::Atom;

use super::amount::{Amount, Reason};
use super::calls::Closure;
use super::inputs::Input;
use super::value::{Items, UNDEFINED, UNKNOWN, Value};
use crate::source::Span;

pub type Id = usize;

/// A spot in the script, as one chain of calls gets to it.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Place {
    pub frame: usize,
    pub span: Span,
    /// Tells apart the several things that one expression makes or calls.
    pub part: u64,
}

impl Place {
    pub fn part(self, name: impl Hash) -> Self {
        Self { part: FxBuildHasher.hash_one((self.part, 1, name)), ..self }
    }
}

#[derive(Clone)]
pub enum Object<'a> {
    /// An array or a `Set`: what it is made with, and how many items may be added later.
    List(Items, Amount),
    Record(Record),
    Closure(Closure<'a>),
    Promise(Value),
    Input(Input),
    /// A global or a member of one, such as `Math.min`.
    Builtin(Atom),
    /// A regular expression.
    Pattern(Atom),
}

#[derive(Clone, Default, PartialEq)]
pub struct Record {
    pub fields: IndexMap<Atom, Value, FxBuildHasher>,
    /// What has been stored under keys that are not known.
    pub others: Value,
    /// What was spread into it and has fields that are not known.
    pub bases: Value,
}

pub struct Cell<'a> {
    pub object: Object<'a>,
    pub has_escaped: bool,
}

#[derive(Default)]
pub struct Heap<'a> {
    cells: IndexMap<Place, Cell<'a>, FxBuildHasher>,
    pub has_changed: bool,
    pub widens: bool,
}

impl<'a> std::ops::Index<Id> for Heap<'a> {
    type Output = Cell<'a>;

    fn index(&self, id: Id) -> &Cell<'a> {
        &self.cells[id]
    }
}

impl<'a> std::ops::IndexMut<Id> for Heap<'a> {
    fn index_mut(&mut self, id: Id) -> &mut Cell<'a> {
        &mut self.cells[id]
    }
}

impl<'a> Heap<'a> {
    pub fn len(&self) -> usize {
        self.cells.len()
    }

    pub fn span_of(&self, id: Id) -> Span {
        self.cells.get_index(id).map_or(Span::default(), |(place, _)| place.span)
    }

    /// The object of `place`, which from now on may also be like `object`.
    pub fn make(&mut self, place: Place, object: Object<'a>) -> Value {
        let place = place.part(std::mem::discriminant(&object));
        let Some(id) = self.cells.get_index_of(&place) else {
            return Value::object(self.cells.insert_full(place, Cell { object, has_escaped: false }).0);
        };
        match object {
            Object::List(more, _) => self.change_list(id, |items| items.or(&more)),
            Object::Record(more) => self.change_record(id, |record| record.or(more)),
            Object::Promise(more) if let Object::Promise(known) = self[id].object.clone() => {
                self[id].object = Object::Promise(self.merged(&known, known.clone().or(&more), place.span));
            }
            _ => {}
        }
        Value::object(id)
    }

    pub fn list(&mut self, place: Place, items: Items) -> Value {
        self.make(place, Object::List(items, Amount::ZERO))
    }

    /// What to keep where `before` was, now that it may be `after`.
    pub fn merged(&mut self, before: &Value, mut after: Value, span: Span) -> Value {
        after.number = after.number.map(|now| before.number.map_or(now, |then| self.merged_amount(then, now, span)));
        self.has_changed |= after != *before;
        after
    }

    fn merged_amount(&mut self, before: Amount, after: Amount, span: Span) -> Amount {
        self.has_changed |= after != before;
        if self.widens { after.widened(before, span) } else { after }
    }

    /// `change` may only add possibilities.
    pub fn change_list(&mut self, id: Id, change: impl FnOnce(Items) -> Items) {
        let (Object::List(before, growth), span) = (self[id].object.clone(), self.span_of(id)) else { return };
        let mut after = change(before.clone());
        self.has_changed |= after.tuple.is_some() != before.tuple.is_some();
        for (now, then) in after.tuple.iter_mut().flatten().zip(before.tuple.iter().flatten()) {
            *now = self.merged(then, now.clone(), span);
        }
        after.item = self.merged(&before.item, after.item, span);
        after.length = self.merged_amount(before.length, after.length, span);
        self[id].object = Object::List(after, growth);
    }

    pub fn grow(&mut self, id: Id, amount: Amount) {
        let (Object::List(items, before), span) = (self[id].object.clone(), self.span_of(id)) else { return };
        self[id].object = Object::List(items, self.merged_amount(before, before.or(amount), span));
    }

    /// `change` may only add possibilities.
    pub fn change_record(&mut self, id: Id, change: impl FnOnce(Record) -> Record) {
        let (Object::Record(before), span) = (self[id].object.clone(), self.span_of(id)) else { return };
        let mut after = change(before.clone());
        for (name, now) in &mut after.fields {
            *now = self.merged(before.fields.get(name).unwrap_or(&Value::default()), now.clone(), span);
        }
        after.others = self.merged(&before.others, after.others, span);
        after.bases = self.merged(&before.bases, after.bases, span);
        self[id].object = Object::Record(after);
    }

    pub fn items(&self, id: Id) -> Option<Items> {
        let Cell { object: Object::List(items, growth), has_escaped } = &self[id] else { return None };
        Some(match has_escaped {
            true => Items::any(items.item.clone().with(UNKNOWN), Amount::open(Reason::Unknown, self.span_of(id))),
            false => Items { length: items.length.plus(*growth), ..items.clone() },
        })
    }

    /// Gives `value` to code that is not followed.
    pub fn escape(&mut self, value: &Value) {
        for &id in &value.objects {
            self.has_changed |= !std::mem::replace(&mut self.cells[id].has_escaped, true);
        }
    }
}

impl Record {
    fn or(mut self, other: Self) -> Self {
        let absent = |record: &Self| Value::of(if record.bases.is_nothing() { UNDEFINED } else { UNKNOWN });
        let (not_ours, not_theirs) = (absent(&self), absent(&other));
        for (_, value) in self.fields.iter_mut().filter(|(name, _)| !other.fields.contains_key(*name)) {
            value.flags |= not_theirs.flags;
        }
        for (name, theirs) in other.fields {
            let ours = self.fields.entry(name).or_insert_with(|| not_ours.clone());
            *ours = std::mem::take(ours).or(&theirs);
        }
        Self { others: self.others.or(&other.others), bases: self.bases.or(&other.bases), ..self }
    }

    pub fn contents(&self) -> Value {
        self.fields.values().chain([&self.others, &self.bases]).cloned().collect()
    }
}
