//! A value that stands for two, and a value under a guard. Both reach into arrays and objects.

use std::rc::Rc;

use swc_atoms::Atom;

use super::fields::{Field, Fields};
use super::heap::{Heap, History, ListId, MOST_IDS, Record, RecordId};
use super::ids::Ids;
use super::value::{Shape, Text, Value};
use crate::lint::facts::Choices;

/// How far into a value a join or a guard reaches.
const DEPTH: usize = 5;
/// How many parts one join or guard may touch, since values can share parts and hold themselves.
const PARTS: usize = 400;

impl Heap<'_> {
    pub fn join_all<'v>(&mut self, values: impl IntoIterator<Item = &'v Value>) -> Value {
        values.into_iter().fold(Shape::Never.into(), |joined, value| self.join(&joined, value))
    }

    /// A value that may be either.
    pub fn join(&mut self, a: &Value, b: &Value) -> Value {
        Reach::of(self).join_within(a, b, DEPTH)
    }

    /// The value where `reasons` are ruled out, in its parts too. Only what changes is copied.
    pub fn refine(&mut self, value: Value, reasons: &Ids) -> Value {
        if reasons.is_empty() { value } else { Reach::of(self).refined(&value, reasons, DEPTH).unwrap_or(value) }
    }
}

/// One join or guard on its way through a value.
struct Reach<'h, 'a> {
    heap: &'h mut Heap<'a>,
    parts_left: usize,
}

impl<'h, 'a> Reach<'h, 'a> {
    fn of(heap: &'h mut Heap<'a>) -> Self {
        Self { heap, parts_left: PARTS }
    }

    fn join_within(&mut self, a: &Value, b: &Value, depth: usize) -> Value {
        match (&a.shape, &b.shape) {
            (Shape::Never, _) if !a.may_be_absent() => return b.clone(),
            (_, Shape::Never) if !b.may_be_absent() => return a.clone(),
            _ => {}
        }
        let has_evidence = a.has_evidence() || b.has_evidence();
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
            if_true: if has_evidence { evidence(true) } else { Ids::default() },
            if_false: if has_evidence { evidence(false) } else { Ids::default() },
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
        let (a, b) = (self.heap[a].clone(), self.heap[b].clone());
        let element = self.join_within(&a.element, &b.element, depth);
        let history = match (a.history, b.history) {
            (History { length: Some(0), .. }, other) | (other, History { length: Some(0), .. }) => other,
            (a, b) => History { unbounded_by: a.unbounded_by.or(b.unbounded_by), ..History::default() },
        };
        self.heap.list_of(element, History { length: None, ..history }).shape
    }

    fn join_records(&mut self, a: RecordId, b: RecordId, depth: usize) -> Shape {
        let size = self.heap[a].fields.len() + self.heap[b].fields.len();
        let Some(parts_left) = self.parts_left.checked_sub(size) else { return Shape::Unknown };
        self.parts_left = parts_left;
        let (a, b) = (self.heap.shared(a), self.heap.shared(b));
        // What one side lacks is undefined there, or anything at all if that side is open.
        let lacking = |side: &Record| Value::from(if side.is_open { Shape::Unknown } else { Shape::Undefined });
        let (lacking_in_a, lacking_in_b) = (lacking(&a), lacking(&b));
        let mut fields = Fields::with_capacity(a.fields.len().max(b.fields.len()));
        for field in a.fields.iter() {
            let value = self.join_within(&field.value, b.fields.value_of(&field.name).unwrap_or(&lacking_in_b), depth);
            fields.insert(Field { name: field.name.clone(), key: field.key, value });
        }
        for field in b.fields.iter().filter(|field| a.fields.value_of(&field.name).is_none()) {
            let value = self.join_within(&field.value, &lacking_in_a, depth);
            fields.insert(Field { name: field.name.clone(), key: field.key, value });
        }
        let (is_open, schema) = (a.is_open || b.is_open, a.schema.or(b.schema));
        self.heap
            .record(Record {
                fields,
                other: a.other.clone().or_else(|| b.other.clone()),
                is_open,
                is_blurred: true,
                schema,
            })
            .shape
    }

    fn refined(&mut self, value: &Value, reasons: &Ids, depth: usize) -> Option<Value> {
        let shape = match &value.shape {
            _ if depth == 0 => None,
            Shape::Promise(result) => self.refined(result, reasons, depth).map(|result| Shape::Promise(result.into())),
            Shape::List(id) => {
                let element = self.refined(&self.heap[*id].element.clone(), reasons, depth - 1);
                element.map(|element| self.heap.list_of(element, self.heap[*id].history.clone()).shape)
            }
            Shape::Record(id) => self.refined_record(*id, reasons, depth - 1),
            _ => None,
        };
        if shape.is_none() && !value.absence.overlaps(reasons) {
            return None;
        }
        let shape = shape.unwrap_or_else(|| value.shape.clone());
        Some(Value { shape, ..value.clone() }.without(reasons))
    }

    fn refined_record(&mut self, id: RecordId, reasons: &Ids, depth: usize) -> Option<Shape> {
        self.parts_left = self.parts_left.checked_sub(self.heap[id].fields.len())?;
        let (record, mut copy) = (self.heap.shared(id), None::<Record>);
        for (position, field) in record.fields.iter().enumerate() {
            if let Some(value) = self.refined(&field.value, reasons, depth) {
                *copy.get_or_insert_with(|| Record::clone(&record)).fields.value_at(position) = value;
            }
        }
        Some(self.heap.record(copy?).shape)
    }
}

fn join_texts(a: &Text, b: &Text) -> Text {
    let widen = |choices: &Rc<Choices>, more: &[Atom]| {
        if choices.texts.len() > MOST_IDS {
            return Text::Any;
        }
        let more = more.iter().filter(|text| !choices.texts.contains(text));
        Text::Choice(Rc::new(Choices { texts: choices.texts.iter().chain(more).cloned().collect(), ..**choices }))
    };
    match (a, b) {
        _ if a == b => a.clone(),
        (Text::Choice(choices), Text::Choice(more)) => widen(choices, &more.texts),
        (Text::Choice(choices), Text::Exact(one)) | (Text::Exact(one), Text::Choice(choices)) => {
            widen(choices, one.as_atom().map_or(&[], std::slice::from_ref))
        }
        (Text::Reply(call), _) | (_, Text::Reply(call)) => Text::Reply(*call),
        _ => Text::Any,
    }
}
