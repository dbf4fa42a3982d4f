//! Workflows that are written in Rhai.
//!
//! [`compile`] checks a script and makes Grain bytecode of it. Grain cannot pause, so [`run`] gives each task a stack
//! of its own, and shows it to the rest of the runtime as an async function. [`library`] holds what a script can call.
//! No rule of the primitives is written here: they are the same functions that JavaScript calls.

mod compile;
mod library;
mod position;
mod program;
mod run;
mod stack;
mod weight;

pub use self::compile::syntax::parse;
pub use self::program::Program;
#[cfg(feature = "javascript")]
pub use self::{compile::closure_name, compile::syntax::Parsed, library::function_names, position::span_at};
