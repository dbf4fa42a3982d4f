//! `Array`.

use crate::js::*;

pub static PROTOTYPE: Builtin =
    Builtin { path: "Array.prototype", inherits: Some(&super::object::PROTOTYPE), role: Role::Object, members: &[] };

pub static CONSTRUCTOR: Builtin =
    Builtin { path: "x", inherits: None, role: Role::Object, members: &[] };
