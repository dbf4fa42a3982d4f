//! `Error`.

use crate::js::*;

pub static PROTOTYPE: Builtin =
    Builtin { path: "Error.prototype", inherits: Some(&super::object::PROTOTYPE), role: Role::Object, members: &[] };

pub fn prototype(_: ErrorKind) -> &'static Builtin {
    &PROTOTYPE
}

pub static CONSTRUCTOR: Builtin =
    Builtin { path: "x", inherits: None, role: Role::Object, members: &[] };

pub static AGGREGATE: Builtin =
    Builtin { path: "x", inherits: None, role: Role::Object, members: &[] };

pub static EVAL: Builtin =
    Builtin { path: "x", inherits: None, role: Role::Object, members: &[] };

pub static RANGE: Builtin =
    Builtin { path: "x", inherits: None, role: Role::Object, members: &[] };

pub static REFERENCE: Builtin =
    Builtin { path: "x", inherits: None, role: Role::Object, members: &[] };

pub static SYNTAX: Builtin =
    Builtin { path: "x", inherits: None, role: Role::Object, members: &[] };

pub static TYPE: Builtin =
    Builtin { path: "x", inherits: None, role: Role::Object, members: &[] };

pub static URI: Builtin =
    Builtin { path: "x", inherits: None, role: Role::Object, members: &[] };
