//! `rhaiflow compile`.

use std::path::{Path, PathBuf};

use rhaiflow::Workflow;

use super::common::output::{say, to_stdout};
use super::exit::{Exit, UsageError};
use super::run::script::refuse;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  rhaiflow compile review.js && rhaiflow run review.rfb --mock")]
pub struct Args {
    /// A workflow in JavaScript or Rhai
    script: PathBuf,
    /// The file to write, or - for stdout [default: SCRIPT with the extension .rfb]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn main(args: Args) -> Result<Exit, UsageError> {
    let bytecode = match Workflow::read(&args.script).and_then(|workflow| Ok(workflow.to_bytecode()?)) {
        Ok(bytecode) => bytecode,
        Err(error) => return refuse(&error, false),
    };
    let output = args.output.unwrap_or_else(|| args.script.with_extension(Workflow::BYTECODE_EXTENSION));
    if output == Path::new("-") {
        return to_stdout(|stdout| stdout.write_all(&bytecode)).map(|()| Exit::Success);
    }
    if output.canonicalize().is_ok_and(|output| args.script.canonicalize().is_ok_and(|script| script == output)) {
        return Err(UsageError::new(format!("{} is the script itself: choose another --output", output.display())));
    }
    std::fs::write(&output, &bytecode)
        .map_err(|cause| UsageError::new(format!("cannot write {}: {cause}", output.display())))?;
    say(format!("Wrote {} ({} bytes).", output.display(), bytecode.len()));
    Ok(Exit::Success)
}
