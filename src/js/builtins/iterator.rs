//! What the iterators of arrays, strings, maps and sets have in common.

use std::any::Any;
use std::rc::Rc;

use super::table::{incompatible, namespace, symbol_method};
use crate::js::{Builtin, Cx, Kind, Member, NativeIterator, Object, Result, Value, WellKnown};

/// The parent of every built-in iterator's prototype.
pub static PROTOTYPE: Builtin = namespace(
    "Iterator.prototype",
    &[
        symbol_method(WellKnown::Iterator, "[Symbol.iterator]", 0, |_, this, _| Ok(this.clone())),
        Member::tag("Iterator"),
        Member::Unsupported("chunks"),
        Member::Unsupported("drop"),
        Member::Unsupported("every"),
        Member::Unsupported("filter"),
        Member::Unsupported("find"),
        Member::Unsupported("flatMap"),
        Member::Unsupported("forEach"),
        Member::Unsupported("includes"),
        Member::Unsupported("join"),
        Member::Unsupported("map"),
        Member::Unsupported("reduce"),
        Member::Unsupported("some"),
        Member::Unsupported("take"),
        Member::Unsupported("toArray"),
        Member::Unsupported("windows"),
    ],
);

/// What the iterator of a collection gives.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum View {
    Keys,
    Values,
    Entries,
}

impl View {
    pub fn item(self, cx: &Cx, key: Value, value: Value) -> Value {
        match self {
            Self::Keys => key,
            Self::Values => value,
            Self::Entries => Object::array(cx, [key, value]).into(),
        }
    }
}

/// An iterator object. Its `prototype` has [`next::<T>`] and inherits from [`PROTOTYPE`].
pub fn create<T: NativeIterator>(cx: &Cx, prototype: &'static Builtin, state: T) -> Value {
    Object::instance(cx, prototype, Kind::Iterator(Rc::new(state))).into()
}

/// The `next` method of the iterators whose state is a `T`.
pub fn next<T: NativeIterator>(cx: &Cx, this: &Value, _: &[Value]) -> Result<Value> {
    let state = this.as_object().and_then(|object| match &*object.kind() {
        Kind::Iterator(state) => (state.clone() as Rc<dyn Any>).downcast::<T>().ok(),
        _ => None,
    });
    let item = state.ok_or_else(|| incompatible(cx, "next", this))?.next(cx)?;
    let done = item.is_none();
    Ok(Object::iterator_result(cx, item.unwrap_or_default(), done))
}
