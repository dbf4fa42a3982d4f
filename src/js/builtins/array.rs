//! `Array`.

use crate::js::*;

pub static PROTOTYPE: Builtin =
    Builtin { path: "Array.prototype", inherits: Some(&super::object::PROTOTYPE), role: Role::Object, members: &[] };
