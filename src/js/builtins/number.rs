//! `Number`.

use crate::js::*;

pub static PROTOTYPE: Builtin =
    Builtin { path: "Number.prototype", inherits: Some(&super::object::PROTOTYPE), role: Role::Object, members: &[] };

pub static CONSTRUCTOR: Builtin =
    Builtin { path: "Number", inherits: Some(&super::object::PROTOTYPE), role: Role::Object, members: &[] };

pub static PARSE_INT: Builtin =
    Builtin { path: "parseInt", inherits: Some(&super::object::PROTOTYPE), role: Role::Object, members: &[] };

pub static PARSE_FLOAT: Builtin =
    Builtin { path: "parseFloat", inherits: Some(&super::object::PROTOTYPE), role: Role::Object, members: &[] };

pub static IS_NAN: Builtin =
    Builtin { path: "isNaN", inherits: Some(&super::object::PROTOTYPE), role: Role::Object, members: &[] };

pub static IS_FINITE: Builtin =
    Builtin { path: "isFinite", inherits: Some(&super::object::PROTOTYPE), role: Role::Object, members: &[] };
