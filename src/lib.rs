#![cfg_attr(feature = "javascript", doc = include_str!("runtime/recipes.md"))]
#![cfg_attr(not(feature = "javascript"), doc = "Runs dynamic workflows that are written in Rhai, or compiled.")]
#![deny(missing_docs)]

pub mod backend;
pub mod cases;
pub mod catalog;
pub mod diagnostic;
mod dialect;
pub mod explore;
pub mod journal;
mod js;
mod ledger;
#[cfg(feature = "javascript")]
pub mod lint;
#[cfg(feature = "javascript")]
mod lower;
pub mod meta;
mod primitives;
#[cfg(feature = "providers")]
pub mod providers;
mod report;
pub mod repository;
pub mod runtime;
mod scheduler;
mod schema;
pub mod simulation;
pub mod source;
#[cfg(feature = "javascript")]
mod syntax;
pub mod text;
mod vm;
mod workflow;

pub use runtime::{Report, RunOptions, Workflow};
pub use source::Source;
