//! `Map`.

use super::Class::Map;
use super::store::{Cursor, Store};
use crate::js::builtins::iterator::{self, View};
use crate::js::builtins::table::{class, derived, namespace, requires_new};
use crate::js::{Builtin, Cx, Member, MemberKey, NativeIterator, Object, Result, Value, WellKnown};

pub static CONSTRUCTOR: Builtin = class(
    "Map",
    0,
    |cx, _, _| Err(requires_new(cx, "Map")),
    |cx, args, new_target| Map.construct(cx, args, new_target),
    &[Member::builtin("prototype", &PROTOTYPE), Member::method("groupBy", 2, group_by)],
);

pub static PROTOTYPE: Builtin = namespace(
    "Map.prototype",
    &[
        Member::builtin("constructor", &CONSTRUCTOR),
        Member::method("clear", 0, |cx, this, _| Map.clear(cx, this)),
        Member::method("delete", 1, |cx, this, args| Map.delete(cx, this, args)),
        Member::method("entries", 0, |cx, this, _| iterate(cx, this, "entries", View::Entries)),
        Member::method("forEach", 1, |cx, this, args| Map.for_each(cx, this, args)),
        Member::method("get", 1, |cx, this, args| Map.get(cx, this, args)),
        Member::method("getOrInsert", 2, |cx, this, args| Map.get_or_insert(cx, this, args)),
        Member::method("getOrInsertComputed", 2, |cx, this, args| Map.get_or_compute(cx, this, args)),
        Member::method("has", 1, |cx, this, args| Map.has(cx, this, args)),
        Member::method("keys", 0, |cx, this, _| iterate(cx, this, "keys", View::Keys)),
        Member::method("set", 2, |cx, this, args| Map.set(cx, this, args)),
        Member::getter("get size", |cx, this, _| Ok(Map.store(cx, this, "size")?.len().into())),
        Member::method("values", 0, |cx, this, _| iterate(cx, this, "values", View::Values)),
        Member::Alias(MemberKey::Symbol(WellKnown::Iterator), "entries"),
        Member::tag("Map"),
    ],
);

static ITERATOR: Builtin = derived(
    "Map Iterator",
    &iterator::PROTOTYPE,
    &[Member::method("next", 0, iterator::next::<MapIterator>), Member::tag("Map Iterator")],
);

struct MapIterator(Cursor, View);

impl NativeIterator for MapIterator {
    fn next(&self, cx: &Cx) -> Result<Option<Value>> {
        Ok(self.0.next(cx)?.map(|(key, value)| self.1.item(cx, key, value)))
    }
}

fn iterate(cx: &Cx, this: &Value, method: &str, view: View) -> Result<Value> {
    Ok(iterator::create(cx, &ITERATOR, MapIterator(Map.store(cx, this, method)?.cursor(), view)))
}

fn group_by(cx: &Cx, _: &Value, args: &[Value]) -> Result<Value> {
    let groups = Store::new(Map);
    super::group_by(cx, args, |name| groups.get_or_insert(cx, &name, |_| Ok(Object::empty_array(cx).into())))?;
    Ok(groups.into_value(cx))
}
