//! `rhaiflow completions`.

use clap::CommandFactory;
use clap_complete::Shell;

use super::common::output::to_stdout;
use super::exit::{Exit, UsageError};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  rhaiflow completions bash > ~/.local/share/bash-completion/completions/rhaiflow")]
pub struct Args {
    /// The shell to write them for
    shell: Shell,
}

pub fn main(args: Args) -> Result<Exit, UsageError> {
    // Into memory first, since the generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut super::Cli::command(), "rhaiflow", &mut script);
    to_stdout(|out| out.write_all(&script))?;
    Ok(Exit::Success)
}
