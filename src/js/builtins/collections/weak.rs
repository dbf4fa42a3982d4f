use crate::js::*;

pub static MAP: Builtin =
    Builtin { path: "x", inherits: None, role: Role::Object, members: &[] };

pub static SET: Builtin =
    Builtin { path: "x", inherits: None, role: Role::Object, members: &[] };
