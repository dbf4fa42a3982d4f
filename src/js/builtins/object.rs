//! `Object`.

use crate::js::*;

pub static PROTOTYPE: Builtin = Builtin { path: "Object.prototype", inherits: None, role: Role::Object, members: &[] };
