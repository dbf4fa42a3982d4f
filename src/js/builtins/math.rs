//! `Math`.

use crate::js::*;

pub static MATH: Builtin =
    Builtin { path: "Math", inherits: Some(&super::object::PROTOTYPE), role: Role::Object, members: &[] };
