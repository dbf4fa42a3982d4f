//! The built-ins, one a file. [`GLOBALS`] is the root of the one table that lists them.

pub mod array;
pub mod boolean;
pub mod error;
pub mod function;
pub mod generator;
pub mod number;
pub mod object;
pub mod promise;
pub mod regexp;
pub mod string;
pub mod symbol;

use super::{Builtin, Role};

pub static GLOBALS: Builtin =
    Builtin { path: "globalThis", inherits: Some(&object::PROTOTYPE), role: Role::Object, members: &[] };
