//! `Boolean`.

use crate::js::*;

pub static PROTOTYPE: Builtin =
    Builtin { path: "Boolean.prototype", inherits: Some(&super::object::PROTOTYPE), role: Role::Object, members: &[] };
