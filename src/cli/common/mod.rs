//! What several commands share.

pub mod args;
pub mod output;
pub mod store;
pub mod units;
