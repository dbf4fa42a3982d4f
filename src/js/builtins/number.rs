//! `Number`.

use crate::js::*;

pub static PROTOTYPE: Builtin =
    Builtin { path: "Number.prototype", inherits: Some(&super::object::PROTOTYPE), role: Role::Object, members: &[] };
