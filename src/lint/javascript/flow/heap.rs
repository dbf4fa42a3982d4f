//! Arrays and objects. They are shared by every branch, and a write adds to what they may hold.

use std::cell::Cell;
use std::ops::{Index, IndexMut};
use std::rc::Rc;

use super::fields::Fields;
use super::ids::Ids;
use super::value::{Shape, Value};
use crate::source::Span;

/// How many reasons, blots or closures one value keeps apart.
pub const MOST_IDS: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ListId(usize);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RecordId(usize);

#[derive(Clone)]
pub struct List<'a> {
    /// What any item may be.
    pub element: Value,
    /// Each item, as long as the list is a literal that nothing has changed.
    pub items: Option<Rc<[Value]>>,
    pub history: History<'a>,
}

/// What a list has inherited from those that it was made of.
#[derive(Clone, Default)]
pub struct History<'a> {
    pub length: Option<usize>,
    /// The source text of the lists whose positions correspond to those of this one.
    pub aligned: Vec<&'a str>,
    /// The `filter` that ended such a correspondence, and with which lists.
    pub shifted: Option<(Span, Vec<&'a str>)>,
    /// The reasons for absence that a `filter` has removed.
    pub dropped: Ids,
    pub unbounded_by: Option<Span>,
    pub cut: Option<Span>,
    /// The `parallel` call whose answers these are, and which of them.
    pub answers: Option<(Span, Selection)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Selection {
    All,
    /// Chosen by whether they are there.
    ByPresence,
    /// Chosen by what they say.
    ByContent,
}

#[derive(Clone, Default)]
pub struct Record {
    pub fields: Fields,
    /// What has been stored under computed keys.
    pub other: Option<Value>,
    /// Whether it may have fields beyond `fields`.
    pub is_open: bool,
    /// Whether it stands for several objects, or has been written to.
    pub is_blurred: bool,
    /// The schema, if it is an agent's reply.
    pub schema: Option<Span>,
}

pub struct Heap<'a> {
    lists: Vec<Watched<List<'a>>>,
    /// They are shared so that one can be read while the heap grows.
    records: Vec<Watched<Rc<Record>>>,
    /// How often something that was being watched has been written to.
    watched_writes: usize,
}

struct Watched<T> {
    content: T,
    is_watched: Cell<bool>,
}

impl<'a> Heap<'a> {
    pub fn with_capacity(capacity: usize) -> Self {
        let (lists, records) = (Vec::with_capacity(capacity), Vec::with_capacity(capacity));
        Self { lists, records, watched_writes: 0 }
    }

    /// Makes the next write to a list or a record count among [`Self::watched_writes`].
    pub fn watch(&self, shape: &Shape) {
        match shape {
            Shape::List(id) => self.lists[id.0].is_watched.set(true),
            Shape::Record(id) => self.records[id.0].is_watched.set(true),
            _ => {}
        }
    }

    pub fn watched_writes(&self) -> usize {
        self.watched_writes
    }

    pub fn add_list(&mut self, list: List<'a>) -> ListId {
        self.lists.push(Watched { content: list, is_watched: Cell::default() });
        ListId(self.lists.len() - 1)
    }

    pub fn list_of(&mut self, element: Value, history: History<'a>) -> Value {
        Shape::List(self.add_list(List { element, items: None, history })).into()
    }

    pub fn tuple(&mut self, items: Vec<Value>, history: History<'a>) -> Value {
        let element = self.join_all(&items);
        let history = History { length: Some(items.len()), ..history };
        Shape::List(self.add_list(List { element, items: Some(items.into()), history })).into()
    }

    pub fn record(&mut self, record: Record) -> Value {
        self.records.push(Watched { content: Rc::new(record), is_watched: Cell::default() });
        Shape::Record(RecordId(self.records.len() - 1)).into()
    }

    pub fn shared(&self, id: RecordId) -> Rc<Record> {
        Rc::clone(&self.records[id.0].content)
    }

    /// Whether it is falsy, or a fallback such as `[]` or `{}` with nothing in it.
    pub fn is_hollow(&self, value: &Value) -> bool {
        match value.shape {
            Shape::List(id) => self[id].history.length == Some(0),
            Shape::Record(id) => self[id].fields.is_empty() && !self[id].is_open,
            _ => value.truth() == Some(false),
        }
    }

    /// Gives up what is known of an object that unknown code can change.
    pub fn release(&mut self, value: &Value) {
        match value.shape {
            Shape::List(id) => (self[id].items, self[id].history.length) = (None, None),
            Shape::Record(id) => (self[id].is_open, self[id].is_blurred) = (true, true),
            _ => {}
        }
    }
}

impl<'a> Index<ListId> for Heap<'a> {
    type Output = List<'a>;

    fn index(&self, id: ListId) -> &List<'a> {
        &self.lists[id.0].content
    }
}

impl IndexMut<ListId> for Heap<'_> {
    fn index_mut(&mut self, id: ListId) -> &mut Self::Output {
        self.watched_writes += usize::from(self.lists[id.0].is_watched.take());
        &mut self.lists[id.0].content
    }
}

impl Index<RecordId> for Heap<'_> {
    type Output = Record;

    fn index(&self, id: RecordId) -> &Record {
        &self.records[id.0].content
    }
}

impl IndexMut<RecordId> for Heap<'_> {
    fn index_mut(&mut self, id: RecordId) -> &mut Record {
        self.watched_writes += usize::from(self.records[id.0].is_watched.take());
        Rc::make_mut(&mut self.records[id.0].content)
    }
}
