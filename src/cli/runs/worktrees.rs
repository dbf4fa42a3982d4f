//! `rhaiflow runs worktrees`.

use rhaiflow::backend::Worktree;
use rhaiflow::diagnostic::printable;
use rhaiflow::journal::store::{State, Store, Summary};
use rhaiflow::providers::{Host, Removal, remove_worktree};
use serde_json::json;

use super::list::readable_runs;
use crate::cli::common::output::{print_json, say, to_stdout};
use crate::cli::exit::{Exit, UsageError};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  rhaiflow runs worktrees\n  rhaiflow runs worktrees last --clean")]
pub struct Args {
    /// Only those of this run: its id, the start of it, or `last`
    #[arg(value_name = "RUN_ID")]
    run: Option<String>,
    /// Remove each one, with its branch, whose work is committed and also on another branch
    #[arg(long)]
    clean: bool,
    /// Remove the others too. Their work is lost
    #[arg(long, requires = "clean")]
    force: bool,
}

pub fn main(store: &Store, args: &Args, json: bool) -> Result<Exit, UsageError> {
    let runs = match &args.run {
        Some(wanted) => vec![store.find(wanted)?.summary()?],
        None => readable_runs(store)?.into_iter().map(|(_, summary)| summary).collect(),
    };
    let host = Host::current().map_err(UsageError::new)?;
    let (mut rows, mut exit) = (Vec::new(), Exit::Success);
    for run in &runs {
        for worktree in run.worktrees.iter().filter(|worktree| worktree.path.exists()) {
            let state = treat(run, worktree, args, &host).unwrap_or_else(|cause| {
                say(printable(&format!("error: cannot remove {}: {cause}", worktree.path.display())));
                exit = Exit::Failure;
                "kept"
            });
            rows.push((&run.run_id, worktree, state));
        }
    }
    if json {
        let rows = rows.iter().map(|(run, Worktree { path, branch }, state)| {
            json!({ "runId": run, "path": path.to_string_lossy(), "branch": branch, "state": state })
        });
        print_json(&rows.collect::<Vec<_>>())?;
    } else if rows.is_empty() {
        say("No worktree is left.");
    } else {
        to_stdout(|stdout| {
            rows.iter().try_for_each(|(run, Worktree { path, branch }, state)| {
                writeln!(stdout, "{}", printable(&format!("{run}  {state:11}  {branch}  {}", path.display())))
            })
        })?;
    }
    Ok(exit)
}

/// Gives the state in which the worktree is left.
fn treat(run: &Summary, worktree: &Worktree, args: &Args, host: &Host) -> Result<&'static str, String> {
    // A run that is going may yet send an agent there.
    if !args.clean || matches!(run.state, State::Running) {
        return Ok("kept");
    }
    Ok(match remove_worktree(worktree, host, args.force)? {
        Removal::Removed => "removed",
        Removal::Uncommitted => "uncommitted",
        Removal::Unmerged => "unmerged",
    })
}
