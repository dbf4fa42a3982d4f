//! `rhaiflow save`.

use super::exit::{Exit, UsageError};

#[derive(clap::Args)]
pub struct Args {}

pub fn main(_: Args) -> Result<Exit, UsageError> {
    Err(UsageError::new("`save` is not built yet"))
}
