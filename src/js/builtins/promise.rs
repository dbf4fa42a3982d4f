//! `Promise`.

use crate::js::*;

pub static PROTOTYPE: Builtin =
    Builtin { path: "Promise.prototype", inherits: Some(&super::object::PROTOTYPE), role: Role::Object, members: &[] };

pub static CONSTRUCTOR: Builtin =
    Builtin { path: "Promise", inherits: Some(&super::object::PROTOTYPE), role: Role::Object, members: &[] };
