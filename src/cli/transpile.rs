//! `rhaiflow transpile`.

use std::io::stderr;
use std::path::PathBuf;

use rhaiflow::runtime::{LoadError, Workflow};

use super::common::output::{has_color, say, to_stdout};
use super::exit::{Exit, UsageError};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  rhaiflow transpile review.js > review.rhai")]
pub struct Args {
    /// A JavaScript workflow
    script: PathBuf,
}

pub fn main(args: Args) -> Result<Exit, UsageError> {
    let workflow = match Workflow::read(&args.script) {
        Ok(workflow) => workflow,
        Err(LoadError::Refused(refusal)) => {
            say(refusal.render(has_color(&stderr())));
            return Ok(Exit::Refused);
        }
        Err(other) => return Err(UsageError::new(other)),
    };
    let rhai =
        workflow.to_rhai().ok_or_else(|| UsageError::new(format!("{} is not JavaScript", args.script.display())))?;
    to_stdout(|out| out.write_all(rhai.as_bytes()))?;
    Ok(Exit::Success)
}
