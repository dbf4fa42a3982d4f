//! `rhaiflow trust`, and the configuration that it guards.

pub mod config;
mod grant;

use std::io::Write;
use std::path::Path;

use rhaiflow::diagnostic::printable;

use self::config::Config;
use self::grant::Grant;
use super::exit::{Exit, UsageError};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  rhaiflow trust --show\n  rhaiflow trust")]
pub struct Args {
    /// Only show what rhaiflow.toml asks for. Exits with 1 if that is not trusted
    #[arg(long, conflicts_with = "revoke")]
    show: bool,
    /// Take the trust back
    #[arg(long)]
    revoke: bool,
}

pub fn main(args: Args) -> Result<Exit, UsageError> {
    let project = Config::load(Path::new("."))?.project;
    let grant = Grant::of(&project.ok_or_else(|| UsageError::new("this project has no rhaiflow.toml"))?);
    if args.revoke {
        grant.revoke()?;
    } else if !args.show && !grant.asked.is_empty() {
        grant.give()?;
    }
    let state = match grant.is_given() {
        _ if grant.asked.is_empty() => "has no setting that needs trust.",
        true => "is trusted with these settings, until one of them changes:\n",
        false => "is not trusted with these settings:\n",
    };
    let mut stdout = std::io::stdout();
    let _ = writeln!(stdout, "{} {state}", printable(&grant.file.display().to_string()));
    let _ = grant.asked.to_string().lines().try_for_each(|line| writeln!(stdout, "  {}", printable(line)));
    Ok(if args.show && !grant.is_given() { Exit::Failure } else { Exit::Success })
}
