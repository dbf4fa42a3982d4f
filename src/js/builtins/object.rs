//! `Object`.

use crate::js::*;

pub static PROTOTYPE: Builtin = Builtin { path: "Object.prototype", inherits: None, role: Role::Object, members: &[] };

pub static CONSTRUCTOR: Builtin =
    Builtin { path: "x", inherits: None, role: Role::Object, members: &[] };
