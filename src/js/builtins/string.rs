//! `String`.

use crate::js::*;

pub static PROTOTYPE: Builtin =
    Builtin { path: "String.prototype", inherits: Some(&super::object::PROTOTYPE), role: Role::Object, members: &[] };

pub static CONSTRUCTOR: Builtin =
    Builtin { path: "String", inherits: Some(&super::object::PROTOTYPE), role: Role::Object, members: &[] };
