//! `Array`. Its methods work on anything with a `length`.

mod access;
mod callbacks;
mod copy;
mod create;
mod edit;
mod from_async;
mod join;
mod search;
mod sort;
mod timsort;

use std::cell::Cell;

pub use access::{ArrayLike, Output};

use super::iterator::{self, View};
use super::object;
use super::table::{class, derived};
use crate::js::{Args, Builtin, Cx, Kind, Member, MemberKey, NativeIterator, Object, Result, Role, Value, WellKnown};
use access::Direction::{Backward, Forward};

pub static CONSTRUCTOR: Builtin = class(
    "Array",
    1,
    |cx, _, args| create::fill_new(cx, Object::empty_array(cx), args),
    create::construct,
    &[
        Member::builtin("prototype", &PROTOTYPE),
        Member::method("from", 1, create::from),
        Member::method("fromAsync", 1, from_async::from_async),
        Member::method("isArray", 1, |_, _, args| Ok(args.at(0).as_array().is_some().into())),
        Member::method("of", 0, create::of),
    ],
);

pub static PROTOTYPE: Builtin = Builtin {
    path: "Array.prototype",
    inherits: Some(&object::PROTOTYPE),
    role: Role::Exotic(|| Kind::Array(Default::default())),
    members: &[
        Member::builtin("constructor", &CONSTRUCTOR),
        Member::method("at", 1, search::at),
        Member::method("concat", 1, copy::concat),
        Member::method("copyWithin", 2, edit::copy_within),
        Member::method("entries", 0, |cx, this, _| iterate(cx, this, View::Entries)),
        Member::method("every", 1, callbacks::every),
        Member::method("fill", 1, edit::fill),
        Member::method("filter", 1, callbacks::filter),
        Member::method("find", 1, |cx, this, args| Ok(callbacks::find(cx, this, args, Forward)?.1)),
        Member::method("findIndex", 1, |cx, this, args| Ok(callbacks::find(cx, this, args, Forward)?.0)),
        Member::method("findLast", 1, |cx, this, args| Ok(callbacks::find(cx, this, args, Backward)?.1)),
        Member::method("findLastIndex", 1, |cx, this, args| Ok(callbacks::find(cx, this, args, Backward)?.0)),
        Member::method("flat", 0, copy::flat),
        Member::method("flatMap", 1, callbacks::flat_map),
        Member::method("forEach", 1, callbacks::for_each),
        Member::method("includes", 1, search::includes),
        Member::method("indexOf", 1, search::index_of),
        Member::method("join", 1, join::join),
        Member::method("keys", 0, |cx, this, _| iterate(cx, this, View::Keys)),
        Member::method("lastIndexOf", 1, search::last_index_of),
        Member::method("map", 1, callbacks::map),
        Member::method("pop", 0, edit::pop),
        Member::method("push", 1, edit::push),
        Member::method("reduce", 1, |cx, this, args| callbacks::reduce(cx, this, args, Forward)),
        Member::method("reduceRight", 1, |cx, this, args| callbacks::reduce(cx, this, args, Backward)),
        Member::method("reverse", 0, edit::reverse),
        Member::method("shift", 0, edit::shift),
        Member::method("slice", 2, copy::slice),
        Member::method("some", 1, callbacks::some),
        Member::method("sort", 1, sort::sort),
        Member::method("splice", 2, edit::splice),
        Member::method("toLocaleString", 0, join::to_locale_string),
        Member::method("toReversed", 0, copy::to_reversed),
        Member::method("toSorted", 1, sort::to_sorted),
        Member::method("toSpliced", 2, copy::to_spliced),
        Member::method("toString", 0, join::to_string),
        Member::method("unshift", 1, edit::unshift),
        Member::method("values", 0, |cx, this, _| iterate(cx, this, View::Values)),
        Member::method("with", 2, copy::with),
        Member::Alias(MemberKey::Symbol(WellKnown::Iterator), "values"),
    ],
};

static ITERATOR: Builtin = derived(
    "Array Iterator",
    &iterator::PROTOTYPE,
    &[Member::method("next", 0, iterator::next::<ArrayIterator>), Member::tag("Array Iterator")],
);

struct ArrayIterator {
    array: Object,
    view: View,
    /// `None` once it has reached the end, even if the array grows later.
    index: Cell<Option<u64>>,
}

impl NativeIterator for ArrayIterator {
    fn next(&self, cx: &Cx) -> Result<Option<Value>> {
        let Some(index) = self.index.get() else { return Ok(None) };
        if index >= self.array.length(cx)? {
            self.index.set(None);
            return Ok(None);
        }
        self.index.set(Some(index + 1));
        let value = if self.view == View::Keys { Value::Undefined } else { self.array.get(cx, index)? };
        Ok(Some(self.view.item(cx, index.into(), value)))
    }
}

fn iterate(cx: &Cx, this: &Value, view: View) -> Result<Value> {
    Ok(iterator::create(cx, &ITERATOR, ArrayIterator { array: this.to_object(cx)?, view, index: Cell::new(Some(0)) }))
}
