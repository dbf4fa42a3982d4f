//! `rhaiflow trust`.

use std::io::{self, Write};

use rhaiflow::diagnostic::printable;

use super::common::output::{printable_lines, say, to_stdout};
use super::config::consent::Consent;
use super::config::grant::Grant;
use super::exit::{Exit, UsageError};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  rhaiflow trust --show\n  rhaiflow trust")]
pub struct Args {
    /// Only show what the project asks for. Exits with 1 unless all of it is trusted
    #[arg(long, conflicts_with = "revoke")]
    show: bool,
    /// Take the trust back
    #[arg(long)]
    revoke: bool,
}

pub fn main(args: Args) -> Result<Exit, UsageError> {
    let folder = std::path::absolute(".").map_err(UsageError::new)?;
    let grants = Grant::all_asked_in(&folder)?;
    if grants.is_empty() {
        say("This project has no setting that needs trust.");
    } else if !args.show {
        let change = if args.revoke { Consent::revoke } else { Consent::give };
        grants.iter().try_for_each(|grant| change(&grant.consent()))?;
    }
    to_stdout(|stdout| grants.iter().try_for_each(|grant| show(grant, stdout)))?;
    Ok(if args.show && !grants.iter().all(Grant::is_given) { Exit::Failure } else { Exit::Success })
}

fn show(grant: &Grant, stdout: &mut dyn Write) -> io::Result<()> {
    let state =
        if grant.is_given() { "is trusted with these settings, until one changes" } else { "is not trusted with" };
    writeln!(stdout, "{} {state}:", printable(&grant.file.display().to_string()))?;
    writeln!(stdout, "  {}", printable_lines(&grant.asked, "  "))
}
