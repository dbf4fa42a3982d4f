//! `String`.

use crate::js::*;

pub static PROTOTYPE: Builtin =
    Builtin { path: "String.prototype", inherits: Some(&super::object::PROTOTYPE), role: Role::Object, members: &[] };
