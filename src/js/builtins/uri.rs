//! The URI functions.

use crate::js::*;

pub static ENCODE: Builtin =
    Builtin { path: "encodeURI", inherits: Some(&super::object::PROTOTYPE), role: Role::Object, members: &[] };

pub static ENCODE_COMPONENT: Builtin =
    Builtin { path: "encodeURIComponent", inherits: Some(&super::object::PROTOTYPE), role: Role::Object, members: &[] };

pub static DECODE: Builtin =
    Builtin { path: "decodeURI", inherits: Some(&super::object::PROTOTYPE), role: Role::Object, members: &[] };

pub static DECODE_COMPONENT: Builtin =
    Builtin { path: "decodeURIComponent", inherits: Some(&super::object::PROTOTYPE), role: Role::Object, members: &[] };

pub static ESCAPE: Builtin =
    Builtin { path: "escape", inherits: Some(&super::object::PROTOTYPE), role: Role::Object, members: &[] };

pub static UNESCAPE: Builtin =
    Builtin { path: "unescape", inherits: Some(&super::object::PROTOTYPE), role: Role::Object, members: &[] };
