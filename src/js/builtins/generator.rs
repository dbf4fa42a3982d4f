//! The prototypes of generators, async functions and async generators.

use crate::js::*;

pub static PROTOTYPE: Builtin =
    Builtin { path: "x", inherits: Some(&super::object::PROTOTYPE), role: Role::Object, members: &[] };

pub static ASYNC_PROTOTYPE: Builtin =
    Builtin { path: "x", inherits: Some(&super::object::PROTOTYPE), role: Role::Object, members: &[] };

pub static FUNCTION_PROTOTYPE: Builtin =
    Builtin { path: "x", inherits: Some(&super::object::PROTOTYPE), role: Role::Object, members: &[] };

pub static ASYNC_FUNCTION_PROTOTYPE: Builtin =
    Builtin { path: "x", inherits: Some(&super::object::PROTOTYPE), role: Role::Object, members: &[] };

pub static ASYNC_GENERATOR_FUNCTION_PROTOTYPE: Builtin =
    Builtin { path: "x", inherits: Some(&super::object::PROTOTYPE), role: Role::Object, members: &[] };
