//! `rhaiflow runs rm` and `rhaiflow runs prune`.

use rhaiflow::diagnostic::printable;
use rhaiflow::journal::store::{State, Store, StoredRun};
use rhaiflow::runtime::Status;
use serde_json::json;

use super::list::{age_ms, readable_runs};
use crate::cli::common::output::{print_json, say, to_stdout};
use crate::cli::common::units::parse_age;
use crate::cli::exit::{Exit, UsageError};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  rhaiflow runs rm wf_5c20")]
pub struct RmArgs {
    /// Each run's id, the start of it, or `last`
    #[arg(value_name = "RUN_ID", required = true)]
    runs: Vec<String>,
}

#[derive(clap::Args)]
#[command(after_help = "Example:\n  rhaiflow runs prune --older-than 7d --keep 20 --dry-run")]
pub struct PruneArgs {
    /// Only runs that were last launched longer ago than this
    #[arg(long, value_name = "AGE", default_value = "30d", value_parser = parse_age)]
    older_than: u64,
    /// Spare this many of the latest runs
    #[arg(long, value_name = "COUNT", default_value_t = 0)]
    keep: usize,
    /// Also runs that failed, stopped or crashed, and could be resumed
    #[arg(long)]
    unfinished: bool,
    /// Only say which runs would go
    #[arg(long)]
    dry_run: bool,
}

pub fn rm(store: &Store, args: &RmArgs, json: bool) -> Result<Exit, UsageError> {
    let mut runs = args.runs.iter().map(|wanted| store.find(wanted)).collect::<Result<Vec<_>, _>>()?;
    runs.sort_by(|a, b| a.id().cmp(b.id()));
    runs.dedup_by(|a, b| a.id() == b.id());
    for summary in runs.iter().filter_map(|run| run.summary().ok()) {
        for worktree in summary.worktrees.iter().filter(|worktree| worktree.path.exists()) {
            say(format!("The worktree {} stays.", printable(&worktree.path.display().to_string())));
        }
    }
    remove(&runs, false, json)
}

pub fn prune(store: &Store, args: &PruneArgs, json: bool) -> Result<Exit, UsageError> {
    let is_due = readable_runs(store)?.into_iter().skip(args.keep).filter(|(_, summary)| {
        let may_go = match summary.state {
            State::Running => false,
            State::Ended(Status::Completed) => true,
            State::Crashed | State::Ended(_) => args.unfinished,
        };
        // The run is the only record of where an agent's changes are.
        let has_worktree = summary.worktrees.iter().any(|worktree| worktree.path.exists());
        may_go && !has_worktree && age_ms(summary) / 1000 >= args.older_than
    });
    remove(&is_due.map(|(run, _)| run).collect::<Vec<_>>(), args.dry_run, json)
}

/// Goes on after a run that cannot be deleted.
fn remove(runs: &[StoredRun], dry_run: bool, json: bool) -> Result<Exit, UsageError> {
    let goes = |run: &&StoredRun| dry_run || run.remove().map_err(|error| say(format!("error: {error}"))).is_ok();
    let gone: Vec<_> = runs.iter().filter(goes).map(StoredRun::id).collect();
    if json {
        print_json(&json!({ "removed": gone, "dryRun": dry_run }))?;
    } else {
        let verb = if dry_run { "would remove" } else { "removed" };
        to_stdout(|stdout| gone.iter().try_for_each(|id| writeln!(stdout, "{verb} {id}")))?;
    }
    Ok(if gone.len() == runs.len() { Exit::Success } else { Exit::Refused })
}
