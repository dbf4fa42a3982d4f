//! What several commands share.

pub mod args;
pub mod folders;
pub mod junit;
pub mod output;
pub mod parallel;
pub mod store;
pub mod units;
