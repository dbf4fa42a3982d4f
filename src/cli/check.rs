//! `rhaiflow check`.

use super::exit::{Exit, UsageError};

#[derive(clap::Args)]
pub struct Args {}

pub fn main(_: Args) -> Result<Exit, UsageError> {
    Err(UsageError::new("`check` is not built yet"))
}
