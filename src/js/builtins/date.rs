//! `Date`.

use crate::js::*;

pub static CONSTRUCTOR: Builtin =
    Builtin { path: "Date", inherits: Some(&super::object::PROTOTYPE), role: Role::Object, members: &[] };
