//! `rhaiflow new`.

use super::exit::{Exit, UsageError};

#[derive(clap::Args)]
pub struct Args {}

pub fn main(_: Args) -> Result<Exit, UsageError> {
    Err(UsageError::new("`new` is not built yet"))
}
