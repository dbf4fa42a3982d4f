//! What is certain about a value at one moment, in the terms that rules read.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::heap::{Heap, List, ListId, RecordId};
use super::value::{Shape, Value};
use crate::lint::sketch::{Field, Kind, ListSketch, Sketch};

const DEEPEST_PART: usize = 24;
/// A smaller sketch is made again sooner than it is found.
const FEWEST_KEPT_PARTS: usize = 128;

/// The large sketches that have been made, so that a schema or a table that is used often is only sketched once.
#[derive(Default)]
pub struct Sketches {
    /// By the array or object, and whether it was certain to be there.
    kept: FxHashMap<(Holder, bool), Kept>,
    /// They hold until the heap has had another.
    watched_writes: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder {
    List(ListId),
    Record(RecordId),
}

struct Kept {
    kind: Kind,
    parts: usize,
    /// The depth and the parts that were left for it, and whether it needed more.
    allowance: (usize, usize),
    is_cut: bool,
}

impl Sketches {
    /// A sketch of `value` in at most `most` parts, and how many parts it took.
    pub fn of(&mut self, heap: &Heap, value: &Value, most: usize) -> (Sketch, usize) {
        if std::mem::replace(&mut self.watched_writes, heap.watched_writes()) != heap.watched_writes() {
            self.kept = FxHashMap::default();
        }
        let mut sketcher = Sketcher { heap, kept: &mut self.kept, parts_left: most, cuts: 0 };
        (sketcher.value(value, DEEPEST_PART), most - sketcher.parts_left)
    }
}

struct Sketcher<'h> {
    heap: &'h Heap<'h>,
    kept: &'h mut FxHashMap<(Holder, bool), Kept>,
    parts_left: usize,
    /// How often something was left out.
    cuts: usize,
}

impl Sketcher<'_> {
    fn afford(&mut self, parts: usize, depth: usize) -> bool {
        let is_affordable = depth > 0 && parts <= self.parts_left;
        if is_affordable {
            self.parts_left -= parts;
        } else {
            self.cuts += 1;
        }
        is_affordable
    }

    fn value(&mut self, value: &Value, depth: usize) -> Sketch {
        let kind = match value.shape {
            Shape::List(id) => self.holder(Holder::List(id), value, depth),
            Shape::Record(id) => self.holder(Holder::Record(id), value, depth),
            _ => self.kind(value, depth),
        };
        Sketch { span: value.span, kind }
    }

    fn holder(&mut self, holder: Holder, value: &Value, depth: usize) -> Kind {
        let (key, allowance, cuts) = ((holder, !value.may_be_absent()), (depth, self.parts_left), self.cuts);
        if let Some(kept) = self.kept.get(&key)
            && (kept.allowance == allowance
                || !kept.is_cut && kept.allowance.0 <= depth && kept.parts <= self.parts_left)
        {
            self.parts_left -= kept.parts;
            self.cuts += usize::from(kept.is_cut);
            return kept.kind.clone();
        }
        self.heap.watch(&value.shape);
        let kind = self.kind(value, depth);
        let parts = allowance.1 - self.parts_left;
        if parts >= FEWEST_KEPT_PARTS {
            self.kept.insert(key, Kept { kind: kind.clone(), parts, allowance, is_cut: self.cuts > cuts });
        }
        kind
    }

    fn kind(&mut self, value: &Value, depth: usize) -> Kind {
        let (heap, is_certain) = (self.heap, !value.may_be_absent());
        match &value.shape {
            Shape::Never | Shape::Unknown | Shape::Awaitable(_) | Shape::Global(_) => Kind::Unknown,
            Shape::Undefined => Kind::Undefined,
            Shape::Null => Kind::Null,
            Shape::Boolean(boolean) => Kind::Boolean(boolean.filter(|_| is_certain)),
            Shape::Number(number) => Kind::Number(number.filter(|_| is_certain)),
            Shape::Index(_) | Shape::Length(_) => Kind::Number(None),
            Shape::Text(_) => {
                Kind::Text(value.constant_text().filter(|text| self.afford(text.len() / 64, depth)).cloned())
            }
            Shape::Function(_) => Kind::Function,
            Shape::Promise(_) => Kind::Promise,
            Shape::Instance(class) => Kind::Instance(class),
            Shape::List(id) => {
                let List { element, items, history } = &heap[*id];
                let exact = items.as_deref().filter(|items| self.afford(items.len(), depth));
                let shown =
                    exact.unwrap_or_else(|| if self.afford(1, depth) { std::slice::from_ref(element) } else { &[] });
                Kind::List(Rc::new(ListSketch {
                    items: shown.iter().map(|item| self.value(item, depth - 1)).collect(),
                    is_exact: exact.is_some() && is_certain,
                    length: history.length,
                    unbounded_by: history.unbounded_by,
                    cut: history.cut,
                }))
            }
            Shape::Record(id) if self.afford(heap[*id].fields.len(), depth) => {
                let record = &heap[*id];
                let fields = record.fields.iter().map(|field| Field {
                    name: field.name.clone(),
                    key: field.key,
                    value: self.value(&field.value, depth - 1),
                });
                Kind::Record { fields: fields.collect(), is_exact: is_certain && !record.is_open && !record.is_blurred }
            }
            Shape::Record(_) => Kind::Record { fields: Rc::default(), is_exact: false },
        }
    }
}
