//! Runs lowered JavaScript as Grain bytecode.
//!
//! Each JavaScript function is one Rhai `fn`, compiled on its first call. Bytecode does the control flow and keeps the
//! variables, of which a captured one is a shared Rhai value. Whatever needs JavaScript's meaning is one of the [`ops`],
//! which [`link`] binds to an instruction of its own.

mod bridge;
mod class;
mod closure;
mod frame;
mod instruction;
mod link;
mod listing;
mod literals;
mod loaded;
mod machine;
mod ops;
mod program;
mod registers;

#[cfg(feature = "javascript")]
pub use self::{
    closure::{RESUME_RETURN, RESUME_THROW, RESUME_VARIABLES},
    machine::{MAX_NESTING, is_reserved},
    program::{Body, Form, FunctionCode, Header, Input, MAX_STEP, Mark, MarkedSite},
};
pub use program::Program;
