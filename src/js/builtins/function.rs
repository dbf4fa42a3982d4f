//! `Function`.

use crate::js::*;

pub static PROTOTYPE: Builtin =
    Builtin { path: "Function.prototype", inherits: Some(&super::object::PROTOTYPE), role: Role::Object, members: &[] };
