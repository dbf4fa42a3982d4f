//! `rhaiflow runs list`.

use std::cmp::Reverse;
use std::time::{SystemTime, UNIX_EPOCH};

use rhaiflow::diagnostic::printable;
use rhaiflow::journal::store::{Store, StoredRun, Summary};

use crate::cli::common::output::{print_json, say, to_stdout};
use crate::cli::common::units::{count, duration};
use crate::cli::exit::{Exit, UsageError};

/// The runs that can be read, the latest first. The others get a warning.
pub fn readable_runs(store: &Store) -> Result<Vec<(StoredRun, Summary)>, UsageError> {
    let warn = |error| say(format!("warning: {error}"));
    let read = |run: StoredRun| run.summary().map_err(warn).ok().map(|summary| (run, summary));
    let mut runs: Vec<_> = store.runs()?.into_iter().filter_map(read).collect();
    runs.sort_by_key(|(_, summary)| Reverse(summary.launched_at_ms));
    Ok(runs)
}

/// How long ago a run was last launched.
pub fn age_ms(summary: &Summary) -> u64 {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as u64);
    now.saturating_sub(summary.launched_at_ms)
}

pub fn main(store: &Store, json: bool) -> Result<Exit, UsageError> {
    let summaries: Vec<Summary> = readable_runs(store)?.into_iter().map(|(_, summary)| summary).collect();
    if json {
        print_json(&summaries)?;
    } else if summaries.is_empty() {
        say(format!("There are no runs in {}.", store.root().display()));
    } else {
        to_stdout(|stdout| {
            writeln!(stdout, "RUN              STATE           AGE  AGENTS   TOKENS  WORKFLOW")?;
            summaries.iter().try_for_each(|summary| writeln!(stdout, "{}", row(summary)))
        })?;
    }
    Ok(Exit::Success)
}

fn row(summary: &Summary) -> String {
    let Summary { run_id, state, agents, .. } = summary;
    let (age, tokens) = (duration(age_ms(summary)), count(summary.usage.total_tokens()));
    let (state, name) = (state.to_string(), printable(&summary.name));
    let simulated = if summary.simulated { " (simulated)" } else { "" };
    format!("{run_id:15}  {state:9}  {age:>8}  {agents:>6}  {tokens:>7}  {name}{simulated}")
}
