use crate::js::*;

pub static CONSTRUCTOR: Builtin =
    Builtin { path: "x", inherits: None, role: Role::Object, members: &[] };
