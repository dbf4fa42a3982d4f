//! `WeakMap` and `WeakSet`.

use super::Class::{WeakMap, WeakSet};
use crate::js::builtins::table::{class, namespace, requires_new};
use crate::js::{Builtin, Member};

pub static MAP: Builtin = class(
    "WeakMap",
    0,
    |cx, _, _| Err(requires_new(cx, "WeakMap")),
    |cx, args, new_target| WeakMap.construct(cx, args, new_target),
    &[Member::builtin("prototype", &MAP_PROTOTYPE)],
);

pub static MAP_PROTOTYPE: Builtin = namespace(
    "WeakMap.prototype",
    &[
        Member::builtin("constructor", &MAP),
        Member::method("delete", 1, |cx, this, args| WeakMap.delete(cx, this, args)),
        Member::method("get", 1, |cx, this, args| WeakMap.get(cx, this, args)),
        Member::method("getOrInsert", 2, |cx, this, args| WeakMap.get_or_insert(cx, this, args)),
        Member::method("getOrInsertComputed", 2, |cx, this, args| WeakMap.get_or_compute(cx, this, args)),
        Member::method("has", 1, |cx, this, args| WeakMap.has(cx, this, args)),
        Member::method("set", 2, |cx, this, args| WeakMap.set(cx, this, args)),
        Member::tag("WeakMap"),
    ],
);

pub static SET: Builtin = class(
    "WeakSet",
    0,
    |cx, _, _| Err(requires_new(cx, "WeakSet")),
    |cx, args, new_target| WeakSet.construct(cx, args, new_target),
    &[Member::builtin("prototype", &SET_PROTOTYPE)],
);

pub static SET_PROTOTYPE: Builtin = namespace(
    "WeakSet.prototype",
    &[
        Member::builtin("constructor", &SET),
        Member::method("add", 1, |cx, this, args| WeakSet.add(cx, this, args)),
        Member::method("delete", 1, |cx, this, args| WeakSet.delete(cx, this, args)),
        Member::method("has", 1, |cx, this, args| WeakSet.has(cx, this, args)),
        Member::tag("WeakSet"),
    ],
);
