//! `Set`.

use std::rc::Rc;

use super::Class::Set;
use super::store::{Cursor, Store};
use crate::js::builtins::iterator::{self, View};
use crate::js::builtins::table::{class, derived, namespace, requires_new};
use crate::js::{Args, Builtin, Cx, Iter, Member, MemberKey, NativeIterator, Object, Result, Value, WellKnown};

pub static CONSTRUCTOR: Builtin = class(
    "Set",
    0,
    |cx, _, _| Err(requires_new(cx, "Set")),
    |cx, args, new_target| Set.construct(cx, args, new_target),
    &[Member::builtin("prototype", &PROTOTYPE)],
);

pub static PROTOTYPE: Builtin = namespace(
    "Set.prototype",
    &[
        Member::builtin("constructor", &CONSTRUCTOR),
        Member::method("add", 1, |cx, this, args| Set.add(cx, this, args)),
        Member::method("clear", 0, |cx, this, _| Set.clear(cx, this)),
        Member::method("delete", 1, |cx, this, args| Set.delete(cx, this, args)),
        Member::method("difference", 1, difference),
        Member::method("entries", 0, |cx, this, _| iterate(cx, this, "entries", View::Entries)),
        Member::method("forEach", 1, |cx, this, args| Set.for_each(cx, this, args)),
        Member::method("has", 1, |cx, this, args| Set.has(cx, this, args)),
        Member::method("intersection", 1, intersection),
        Member::method("isDisjointFrom", 1, is_disjoint_from),
        Member::method("isSubsetOf", 1, is_subset_of),
        Member::method("isSupersetOf", 1, is_superset_of),
        Member::getter("get size", |cx, this, _| Ok(Set.store(cx, this, "size")?.len().into())),
        Member::method("symmetricDifference", 1, symmetric_difference),
        Member::method("union", 1, union),
        Member::method("values", 0, |cx, this, _| iterate(cx, this, "values", View::Values)),
        Member::Alias(MemberKey::Name("keys"), "values"),
        Member::Alias(MemberKey::Symbol(WellKnown::Iterator), "values"),
        Member::tag("Set"),
    ],
);

static ITERATOR: Builtin = derived(
    "Set Iterator",
    &iterator::PROTOTYPE,
    &[Member::method("next", 0, iterator::next::<SetIterator>), Member::tag("Set Iterator")],
);

struct SetIterator(Cursor, View);

impl NativeIterator for SetIterator {
    fn next(&self, cx: &Cx) -> Result<Option<Value>> {
        Ok(self.0.next(cx)?.map(|(key, value)| self.1.item(cx, key, value)))
    }
}

fn iterate(cx: &Cx, this: &Value, method: &str, view: View) -> Result<Value> {
    Ok(iterator::create(cx, &ITERATOR, SetIterator(Set.store(cx, this, method)?.cursor(), view)))
}

/// The argument of a set operation: anything with `size`, `has` and `keys`.
struct SetLike<'a> {
    object: &'a Value,
    size: f64,
    has: Object,
    keys: Object,
}

impl<'a> SetLike<'a> {
    fn new(cx: &Cx, object: &'a Value) -> Result<Self> {
        if object.as_object().is_none() {
            return Err(cx.type_error(format!("{} is not an object", object.quote(cx))));
        }
        let size = object.get(cx, "size")?.to_number(cx)?.trunc();
        if size.is_nan() {
            return Err(cx.type_error("The .size property is NaN"));
        }
        if size < 0.0 {
            return Err(cx.range_error(format!("'{size}' is an invalid size")));
        }
        let method = |name: &str| object.get(cx, name)?.expect_function(cx).cloned();
        Ok(Self { object, size, has: method("has")?, keys: method("keys")? })
    }

    fn has(&self, cx: &Cx, key: &Value) -> Result<bool> {
        Ok(self.has.call(cx, self.object, std::slice::from_ref(key))?.is_truthy())
    }

    fn keys(&self, cx: &Cx) -> Result<Iter> {
        Iter::from_method(cx, self.object, &self.keys)
    }

    fn all(&self, cx: &Cx, test: impl Fn(&Value) -> Result<bool>) -> Result<bool> {
        let keys = self.keys(cx)?;
        while let Some(key) = keys.next(cx)? {
            if !test(&key)? {
                return keys.close(cx).map(|()| false);
            }
        }
        Ok(true)
    }

    /// Operations walk the smaller side, which decides the order of their result.
    fn is_smaller_than(&self, set: &Store) -> bool {
        self.size < set.len() as f64
    }
}

fn operands<'a>(cx: &Cx, this: &Value, args: &'a [Value], method: &str) -> Result<(Rc<Store>, SetLike<'a>)> {
    Ok((Set.store(cx, this, method)?, SetLike::new(cx, args.at(0))?))
}

fn all(cx: &Cx, set: Rc<Store>, test: impl Fn(&Value) -> Result<bool>) -> Result<bool> {
    let cursor = set.cursor();
    while let Some((key, _)) = cursor.next(cx)? {
        if !test(&key)? {
            return Ok(false);
        }
    }
    Ok(true)
}

fn filter(cx: &Cx, set: Rc<Store>, keep: impl Fn(&Value) -> Result<bool>) -> Result<Rc<Store>> {
    let (cursor, kept) = (set.cursor(), Store::new(Set));
    while let Some((key, _)) = cursor.next(cx)? {
        if keep(&key)? {
            kept.add(cx, &key)?;
        }
    }
    Ok(kept)
}

fn copy(cx: &Cx, set: Rc<Store>) -> Result<Rc<Store>> {
    filter(cx, set, |_| Ok(true))
}

fn union(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let (set, other) = operands(cx, this, args, "union")?;
    let (keys, result) = (other.keys(cx)?, copy(cx, set)?);
    keys.for_each(cx, |key| result.add(cx, &key))?;
    Ok(result.into_value(cx))
}

fn intersection(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let (set, other) = operands(cx, this, args, "intersection")?;
    if !other.is_smaller_than(&set) {
        return Ok(filter(cx, set, |key| other.has(cx, key))?.into_value(cx));
    }
    let result = Store::new(Set);
    other.keys(cx)?.for_each(cx, |key| if set.has(cx, &key)? { result.add(cx, &key) } else { Ok(()) })?;
    Ok(result.into_value(cx))
}

fn difference(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let (set, other) = operands(cx, this, args, "difference")?;
    let result = copy(cx, set)?;
    if !other.is_smaller_than(&result) {
        return Ok(filter(cx, result, |key| Ok(!other.has(cx, key)?))?.into_value(cx));
    }
    other.keys(cx)?.for_each(cx, |key| result.remove(cx, &key).map(drop))?;
    Ok(result.into_value(cx))
}

fn symmetric_difference(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let (set, other) = operands(cx, this, args, "symmetricDifference")?;
    let (keys, result) = (other.keys(cx)?, copy(cx, set.clone())?);
    keys.for_each(cx, |key| if set.has(cx, &key)? { result.remove(cx, &key).map(drop) } else { result.add(cx, &key) })?;
    Ok(result.into_value(cx))
}

fn is_subset_of(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let (set, other) = operands(cx, this, args, "isSubsetOf")?;
    Ok((!other.is_smaller_than(&set) && all(cx, set, |key| other.has(cx, key))?).into())
}

fn is_superset_of(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let (set, other) = operands(cx, this, args, "isSupersetOf")?;
    Ok((other.size <= set.len() as f64 && other.all(cx, |key| set.has(cx, key))?).into())
}

fn is_disjoint_from(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let (set, other) = operands(cx, this, args, "isDisjointFrom")?;
    match other.is_smaller_than(&set) {
        true => other.all(cx, |key| Ok(!set.has(cx, key)?)),
        false => all(cx, set, |key| Ok(!other.has(cx, key)?)),
    }
    .map(Value::from)
}
