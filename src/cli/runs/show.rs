//! `rhaiflow runs show`.

use std::io::{self, Write};

use rhaiflow::diagnostic::printable;
use rhaiflow::journal::store::{State, Store, StoredRun, Summary};
use rhaiflow::runtime::{Call, Report};
use serde::Serialize;
use serde_json::Value;

use crate::cli::common::output::{print_json, printable_lines, to_stdout};
use crate::cli::exit::{Exit, UsageError};
use crate::cli::run::summary;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  rhaiflow runs show last")]
pub struct Args {
    /// The run's id, the start of it, or `last`
    #[arg(value_name = "RUN_ID")]
    run: String,
}

/// The report, and what only the store knows.
#[derive(Serialize)]
struct Shown<'a> {
    state: State,
    name: &'a str,
    folder: String,
    #[serde(flatten)]
    report: &'a Report,
}

pub fn main(store: &Store, args: &Args, json: bool) -> Result<Exit, UsageError> {
    let run = store.find(&args.run)?;
    let (summary, report) = (run.summary()?, run.report()?);
    if json {
        let folder = run.folder().display().to_string();
        print_json(&Shown { state: summary.state, name: &summary.name, folder, report: &report })?;
    } else {
        to_stdout(|stdout| write_run(stdout, &run, &summary, &report))?;
    }
    Ok(Exit::Success)
}

fn write_run(out: &mut dyn Write, run: &StoredRun, summary: &Summary, report: &Report) -> io::Result<()> {
    let simulated = if summary.simulated { ", simulated" } else { "" };
    writeln!(out, "{} ({}): {}{simulated}", run.id(), printable(&summary.name), summary.state)?;
    field(out, "", "folder", run.folder().to_str())?;
    field(out, "", "usage", summary::tokens(&report.usage))?;
    field(out, "", "stopped", report.stop_reason.as_ref())?;
    field(out, "", "error", report.error.as_ref().map(|error| &error.stack))?;
    field(out, "", "result", report.result.as_ref().map(as_text))?;
    report.logs.iter().try_for_each(|line| field(out, "", "log", Some(line)))?;
    report.notices.iter().try_for_each(|line| field(out, "", "notice", Some(line)))?;
    for (title, calls) in summary::by_phase(report) {
        writeln!(out, "\n{}", printable(title.map_or("Agents", |title| title)))?;
        calls.into_iter().try_for_each(|call| write_call(out, call, summary.state == State::Running))?;
    }
    Ok(())
}

fn write_call(out: &mut dyn Write, call: &Call, is_live: bool) -> io::Result<()> {
    const INDENT: &str = "    ";
    writeln!(out, "  {}", summary::call_line(call, is_live))?;
    field(out, INDENT, "prompt", Some(&call.prompt))?;
    call.rejected.iter().try_for_each(|value| field(out, INDENT, "invalid", Some(value.to_string())))?;
    field(out, INDENT, "result", call.result.as_deref().map(as_text))?;
    field(out, INDENT, "reason", call.reason.as_ref())?;
    field(out, INDENT, "rerun", call.rerun.as_ref())?;
    call.worktrees.iter().try_for_each(|worktree| field(out, INDENT, "worktree", worktree.path.to_str()))
}

fn as_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn field(out: &mut dyn Write, indent: &str, name: &str, text: Option<impl AsRef<str>>) -> io::Result<()> {
    let Some(text) = text else { return Ok(()) };
    writeln!(out, "{indent}{name:9}{}", printable_lines(text.as_ref(), &format!("{indent}{:9}", "")))
}
