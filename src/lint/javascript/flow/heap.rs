//! Arrays and objects. They are shared by every branch, and a write adds to what they may hold.

use std::ops::{Index, IndexMut};
use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use swc_atoms::Atom;

use super::ids::Ids;
use super::value::{Shape, Text, Value};
use crate::lint::facts::{self, Kind, ListSketch, Sketch};
use crate::source::Span;

/// How far into a value a join or a guard reaches.
const DEPTH: usize = 5;
/// How many parts one join or guard may touch, since values can share parts and hold themselves.
const PARTS: usize = 400;
/// How many reasons, blots or closures one value keeps apart.
pub const MOST_IDS: usize = 32;

#[derive(Clone, Copy, PartialEq)]
pub struct ListId(usize);

#[derive(Clone, Copy, PartialEq)]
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
    pub fields: IndexMap<Atom, Field, FxBuildHasher>,
    /// What has been stored under computed keys.
    pub other: Option<Value>,
    /// Whether it may have fields beyond `fields`.
    pub is_open: bool,
    /// Whether it stands for several objects, or has been written to.
    pub is_blurred: bool,
    /// The schema, if it is an agent's reply.
    pub schema: Option<Span>,
}

#[derive(Clone)]
pub struct Field {
    pub key: Span,
    pub value: Value,
}

#[derive(Default)]
pub struct Heap<'a> {
    lists: Vec<List<'a>>,
    records: Vec<Record>,
    parts_left: usize,
}

impl<'a> Heap<'a> {
    pub fn add_list(&mut self, list: List<'a>) -> ListId {
        self.lists.push(list);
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
        self.records.push(record);
        Shape::Record(RecordId(self.records.len() - 1)).into()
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

    pub fn join_all<'v>(&mut self, values: impl IntoIterator<Item = &'v Value>) -> Value {
        values.into_iter().fold(Shape::Never.into(), |joined, value| self.join(&joined, value))
    }

    /// A value that may be either.
    pub fn join(&mut self, a: &Value, b: &Value) -> Value {
        self.parts_left = PARTS;
        self.join_within(a, b, DEPTH)
    }

    fn join_within(&mut self, a: &Value, b: &Value, depth: usize) -> Value {
        match (&a.shape, &b.shape) {
            (Shape::Never, _) if !a.may_be_absent() => return b.clone(),
            (_, Shape::Never) if !b.may_be_absent() => return a.clone(),
            _ => {}
        }
        let evidence = |truth: bool| match (a.truth() == Some(!truth), b.truth() == Some(!truth)) {
            (true, _) => b.implies(truth),
            (_, true) => a.implies(truth),
            // A status such as 'ok' or 'failed' is never tested for truth, and any comparison with it may be a guard.
            _ if truth && b.constant_text().is_some() && matches!(a.shape, Shape::Text(Text::Any | Text::Exact(_))) => {
                a.if_true.union(&b.if_true)
            }
            _ => a.implies(truth).intersection(&b.implies(truth)),
        };
        Value {
            shape: self.join_shapes(a, b, depth),
            absence: a.absence.union(&b.absence).newest(MOST_IDS),
            is_optional: [a, b].iter().any(|side| side.is_optional || side.is_nullish()),
            if_true: evidence(true),
            if_false: evidence(false),
            blots: a.blots.union(&b.blots).newest(MOST_IDS),
            span: if a.is_nullish() { b.span } else { a.span },
        }
    }

    fn join_shapes(&mut self, a: &Value, b: &Value, depth: usize) -> Shape {
        use Shape::{Awaitable, Boolean, Function, Index, Length, Never, Null, Number, Promise, Undefined, Unknown};
        match (&a.shape, &b.shape) {
            (Never | Null | Undefined, other) | (other, Never | Null | Undefined) => other.clone(),
            (Boolean(a), Boolean(b)) => Boolean(a.filter(|_| a == b)),
            (Number(a), Number(b)) => Number(a.filter(|_| a == b)),
            (Number(_) | Index(_) | Length(_), Number(_) | Index(_) | Length(_)) => Number(None),
            (Shape::Text(a), Shape::Text(b)) => Shape::Text(join_texts(a, b)),
            (Function(a), Function(b)) if a.len() + b.len() <= MOST_IDS => Function(a.union(b)),
            (Shape::Instance(a), Shape::Instance(b)) if a == b => Shape::Instance(a),
            (Shape::List(a), Shape::List(b)) if a == b => Shape::List(*a),
            (Shape::Record(a), Shape::Record(b)) if a == b => Shape::Record(*a),
            _ if depth == 0 || self.parts_left == 0 => Unknown,
            (Promise(a), Promise(b)) => Promise(self.join_within(a, b, depth).into()),
            (Promise(_) | Awaitable(_), _) | (_, Promise(_) | Awaitable(_)) => {
                Awaitable(self.join_within(&a.awaited(), &b.awaited(), depth).into())
            }
            (Shape::List(a), Shape::List(b)) => self.join_lists(*a, *b, depth - 1),
            (Shape::Record(a), Shape::Record(b)) => self.join_records(*a, *b, depth - 1),
            _ => Unknown,
        }
    }

    fn join_lists(&mut self, a: ListId, b: ListId, depth: usize) -> Shape {
        let (a, b) = (self[a].clone(), self[b].clone());
        let element = self.join_within(&a.element, &b.element, depth);
        let history = match (a.history, b.history) {
            (History { length: Some(0), .. }, other) | (other, History { length: Some(0), .. }) => other,
            (a, b) => History { unbounded_by: a.unbounded_by.or(b.unbounded_by), ..History::default() },
        };
        self.list_of(element, History { length: None, ..history }).shape
    }

    fn join_records(&mut self, a: RecordId, b: RecordId, depth: usize) -> Shape {
        let size = self[a].fields.len() + self[b].fields.len();
        let Some(parts_left) = self.parts_left.checked_sub(size) else { return Shape::Unknown };
        self.parts_left = parts_left;
        let (a, mut b) = (self[a].clone(), self[b].clone());
        // What one side lacks is undefined there, or anything at all if that side is open.
        let lacking = |side: &Record| Value::from(if side.is_open { Shape::Unknown } else { Shape::Undefined });
        let (lacking_in_a, lacking_in_b) = (lacking(&a), lacking(&b));
        let mut fields = a.fields;
        for (name, field) in &mut fields {
            let other = b.fields.swap_remove(name).map_or_else(|| lacking_in_b.clone(), |other| other.value);
            field.value = self.join_within(&field.value, &other, depth);
        }
        for (name, field) in b.fields {
            fields.insert(name, Field { value: self.join_within(&field.value, &lacking_in_a, depth), ..field });
        }
        let (is_open, schema) = (a.is_open || b.is_open, a.schema.or(b.schema));
        self.record(Record { fields, other: a.other.or(b.other), is_open, is_blurred: true, schema }).shape
    }

    /// The value where `reasons` are ruled out, in its parts too. Only what changes is copied.
    pub fn refine(&mut self, value: Value, reasons: &Ids) -> Value {
        self.parts_left = PARTS;
        if reasons.is_empty() { value } else { self.refined(&value, reasons, DEPTH).unwrap_or(value) }
    }

    fn refined(&mut self, value: &Value, reasons: &Ids, depth: usize) -> Option<Value> {
        let shape = match &value.shape {
            _ if depth == 0 => None,
            Shape::Promise(result) => self.refined(result, reasons, depth).map(|result| Shape::Promise(result.into())),
            Shape::List(id) => {
                let element = self.refined(&self[*id].element.clone(), reasons, depth - 1);
                element.map(|element| self.list_of(element, self[*id].history.clone()).shape)
            }
            Shape::Record(id) => self.refined_record(*id, reasons, depth - 1),
            _ => None,
        };
        if shape.is_none() && !value.absence.iter().any(|id| reasons.contains(id)) {
            return None;
        }
        let shape = shape.unwrap_or_else(|| value.shape.clone());
        Some(Value { shape, ..value.clone() }.without(reasons))
    }

    fn refined_record(&mut self, id: RecordId, reasons: &Ids, depth: usize) -> Option<Shape> {
        self.parts_left = self.parts_left.checked_sub(self[id].fields.len())?;
        let mut copy: Option<Record> = None;
        for index in 0..self[id].fields.len() {
            if let Some(value) = self.refined(&self[id].fields[index].value.clone(), reasons, depth) {
                copy.get_or_insert_with(|| self[id].clone()).fields[index].value = value;
            }
        }
        Some(self.record(copy?).shape)
    }

    /// What is certain about a value now, in at most `most` parts, and how many parts that took.
    pub fn measured_sketch(&self, value: &Value, most: usize) -> (Sketch, usize) {
        let mut left = most;
        (self.sketch(value, 24, &mut left), most - left)
    }

    fn sketch(&self, value: &Value, depth: usize, left: &mut usize) -> Sketch {
        let is_certain = !value.may_be_absent();
        let mut afford = |parts: usize| depth > 0 && left.checked_sub(parts).map(|rest| *left = rest).is_some();
        let kind = match &value.shape {
            Shape::Never | Shape::Unknown | Shape::Awaitable(_) | Shape::Global(_) => Kind::Unknown,
            Shape::Undefined => Kind::Undefined,
            Shape::Null => Kind::Null,
            Shape::Boolean(boolean) => Kind::Boolean(boolean.filter(|_| is_certain)),
            Shape::Number(number) => Kind::Number(number.filter(|_| is_certain)),
            Shape::Index(_) | Shape::Length(_) => Kind::Number(None),
            Shape::Text(_) => {
                Kind::Text(value.constant_text().filter(|text| afford(text.len() / 64)).map(Atom::to_string))
            }
            Shape::Function(_) => Kind::Function,
            Shape::Promise(_) => Kind::Promise,
            Shape::Instance(class) => Kind::Instance(class),
            Shape::List(id) => {
                let List { element, items, history } = &self[*id];
                let exact = items.as_deref().filter(|items| afford(items.len()));
                let shown = exact.unwrap_or_else(|| if afford(1) { std::slice::from_ref(element) } else { &[] });
                Kind::List(Box::new(ListSketch {
                    items: shown.iter().map(|item| self.sketch(item, depth - 1, left)).collect(),
                    is_exact: exact.is_some() && is_certain,
                    length: history.length,
                    unbounded_by: history.unbounded_by,
                    cut: history.cut,
                }))
            }
            Shape::Record(id) if afford(self[*id].fields.len()) => {
                let record = &self[*id];
                let fields = record.fields.iter().map(|(name, field)| facts::Field {
                    name: name.to_string(),
                    key: field.key,
                    value: self.sketch(&field.value, depth - 1, left),
                });
                Kind::Record { fields: fields.collect(), is_exact: is_certain && !record.is_open && !record.is_blurred }
            }
            Shape::Record(_) => Kind::Record { fields: Vec::new(), is_exact: false },
        };
        Sketch { span: value.span, kind }
    }
}

fn join_texts(a: &Text, b: &Text) -> Text {
    let widen = |choices: &[Atom], more: &[Atom], declared: Span| {
        let more = more.iter().filter(|choice| !choices.contains(choice));
        if choices.len() > MOST_IDS {
            Text::Any
        } else {
            Text::Choice(choices.iter().chain(more).cloned().collect(), declared)
        }
    };
    match (a, b) {
        _ if a == b => a.clone(),
        (Text::Choice(choices, declared), Text::Choice(more, _)) => widen(choices, more, *declared),
        (Text::Choice(choices, declared), Text::Exact(one)) | (Text::Exact(one), Text::Choice(choices, declared)) => {
            widen(choices, std::slice::from_ref(one), *declared)
        }
        (Text::Reply(call), _) | (_, Text::Reply(call)) => Text::Reply(*call),
        _ => Text::Any,
    }
}

impl<'a> Index<ListId> for Heap<'a> {
    type Output = List<'a>;

    fn index(&self, id: ListId) -> &List<'a> {
        &self.lists[id.0]
    }
}

impl IndexMut<ListId> for Heap<'_> {
    fn index_mut(&mut self, id: ListId) -> &mut Self::Output {
        &mut self.lists[id.0]
    }
}

impl Index<RecordId> for Heap<'_> {
    type Output = Record;

    fn index(&self, id: RecordId) -> &Record {
        &self.records[id.0]
    }
}

impl IndexMut<RecordId> for Heap<'_> {
    fn index_mut(&mut self, id: RecordId) -> &mut Record {
        &mut self.records[id.0]
    }
}
