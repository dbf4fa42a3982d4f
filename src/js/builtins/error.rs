//! `Error`.

use crate::js::*;

pub static PROTOTYPE: Builtin =
    Builtin { path: "Error.prototype", inherits: Some(&super::object::PROTOTYPE), role: Role::Object, members: &[] };

pub fn prototype(_: ErrorKind) -> &'static Builtin {
    &PROTOTYPE
}
