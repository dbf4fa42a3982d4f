//! `rhaiflow save`.

use std::path::PathBuf;

use rhaiflow::Workflow;
use rhaiflow::catalog::{self, SaveError};
use rhaiflow::diagnostic::printable;

use super::common::output::say;
use super::exit::{Exit, UsageError};
use super::run::script;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  rhaiflow save drafts/review.js --user")]
pub struct Args {
    /// The script. It is saved under its `meta.name`
    script: PathBuf,
    #[command(flatten)]
    place: Place,
    /// Replace a saved workflow of that name
    #[arg(long)]
    force: bool,
}

#[derive(clap::Args)]
pub struct Place {
    /// Use ~/.claude/workflows, for all projects, instead of this project's .claude/workflows
    #[arg(long)]
    pub user: bool,
}

impl Place {
    pub fn folder(&self) -> Result<PathBuf, UsageError> {
        match self.user {
            true => script::catalog().user_folder().ok_or_else(|| UsageError::new("there is no home folder")),
            false => Ok(script::catalog().project_folder()),
        }
    }
}

pub fn main(args: Args) -> Result<Exit, UsageError> {
    let workflow = match Workflow::read(&args.script) {
        Ok(workflow) => workflow,
        Err(error) => return script::refuse(&error, false),
    };
    let path = catalog::save(&workflow, &args.place.folder()?, args.force).map_err(|error| match error {
        SaveError::Exists(_) if !args.force => UsageError::new(format!("{error}. --force replaces it")),
        other => UsageError::new(other),
    })?;
    say(printable(&format!("Saved `{}` as {}", workflow.meta().name, path.display())));
    Ok(Exit::Success)
}
