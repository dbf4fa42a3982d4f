//! Runs lowered JavaScript as Grain bytecode.
//!
//! Each JavaScript function is one Rhai `fn`, compiled on its first call. Its variables are the `fn`'s parameters, and
//! a captured one is a shared Rhai value. Bytecode does the control flow, the variables and plain arithmetic, and calls
//! the operations of [`ops`] for whatever needs JavaScript's meaning.

mod bridge;
mod class;
mod closure;
mod constants;
mod keywords;
mod listing;
mod loaded;
mod machine;
mod ops;
mod program;

#[cfg(feature = "javascript")]
pub use self::{
    closure::{RESUME_RETURN, RESUME_THROW, RESUME_VARIABLES},
    listing::string_literal,
    machine::{MAX_NESTING, is_reserved},
    ops::INLINE_LIST,
    program::{Body, Form, FunctionCode, Header, Input, Mark, MarkedSite},
};
pub use program::Program;
