//! `rhaiflow run`.

use super::exit::{Exit, UsageError};

#[derive(clap::Args)]
pub struct Args {}

pub fn main(_: Args) -> Result<Exit, UsageError> {
    Err(UsageError::new("`run` is not built yet"))
}
