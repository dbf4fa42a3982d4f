//! Driving one launch of a run, for `run` and `resume` alike.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use rhaiflow::backend::Backend;
use rhaiflow::journal::store::ActiveRun;
use rhaiflow::runtime::{Event, Report, RunOptions, Status, Workflow};
use serde_json::Value;
use tokio::runtime::Runtime;

use super::flags::Flags;
use super::panel::Panel;
use super::{progress, script, signals, summary};
use crate::cli::common::output::{print_json, printable_lines, say, to_stdout};
use crate::cli::exit::{Exit, UsageError};

pub struct Launch<'a> {
    pub workflow: Workflow,
    pub backend: Arc<dyn Backend>,
    pub options: RunOptions,
    pub recorder: Recorder,
    pub flags: &'a Flags,
}

impl Launch<'_> {
    /// Runs to the end, and tells the outcome.
    pub fn go(self) -> Result<Exit, UsageError> {
        let Self { workflow, backend, mut options, mut recorder, flags } = self;
        options.children = Some(script::children());
        recorder.run.iter_mut().try_for_each(|run| run.attach(&mut options))?;
        let is_resumed = options.resume.is_some();
        let is_live = flags.backend.real_time || !backend.capabilities().simulated;
        let (report, lines_were_printed) = if is_live {
            on_tokio(&workflow, backend, options, &mut recorder, flags)?
        } else {
            (on_virtual_clock(&workflow, &*backend, options, &mut recorder)?, false)
        };

        let resume = recorder.finish(&report).then(|| flags.store.resume_command(report.run_id.as_str()));
        let with_lines = !lines_were_printed && !flags.json;
        let view = summary::View { with_lines, with_tree: !flags.json, is_resumed, resume };
        say(summary::render(&workflow.meta().name, &report, &view));
        match &report.result {
            _ if flags.json => print_json(&report)?,
            Some(result) => print_result(result)?,
            None => {}
        }
        Ok(exit_code(&report, flags.allow_failures))
    }
}

pub fn working_dir() -> Result<PathBuf, UsageError> {
    std::env::current_dir().map_err(|cause| UsageError::new(format!("cannot tell the working directory: {cause}")))
}

pub fn exit_code(report: &Report, allow_failures: bool) -> Exit {
    match report.status {
        Status::Completed if report.has_failures() && !allow_failures => Exit::Incomplete,
        Status::Completed => Exit::Success,
        Status::Failed => Exit::Failure,
        Status::Refused => Exit::Refused,
        Status::Stopped => Exit::Stopped,
    }
}

/// A string is printed as its text, and anything else as JSON.
pub fn print_result(result: &Value) -> Result<(), UsageError> {
    to_stdout(|stdout| match result {
        _ if io::stdout().is_terminal() => {
            let text = result.as_str().map_or_else(|| format!("{result:#}"), str::to_owned);
            writeln!(stdout, "{}", printable_lines(&text, ""))
        }
        Value::String(text) => writeln!(stdout, "{text}"),
        value => writeln!(stdout, "{value:#}"),
    })
}

fn no_runtime(cause: io::Error) -> UsageError {
    UsageError::new(format!("cannot set up the run: {cause}"))
}

pub fn runtime() -> Result<Runtime, UsageError> {
    tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(no_runtime)
}

/// Also tells whether the log went to stderr as it came. What the panel shows is gone with it.
fn on_tokio(
    workflow: &Workflow,
    backend: Arc<dyn Backend>,
    options: RunOptions,
    recorder: &mut Recorder,
    flags: &Flags,
) -> Result<(Report, bool), UsageError> {
    runtime()?.block_on(async {
        let interruption = signals::interruption().map_err(no_runtime)?;
        let notice = script::web_search_notice(workflow, &*backend);
        let mut handle = workflow.start(backend, options);
        let control = handle.control().clone();
        let wants_panel = !flags.plain && progress::is_attended();
        let mut panel = wants_panel.then(|| Panel::open(workflow, Some(control.clone()), Instant::now())).flatten();
        panel.iter_mut().zip(notice).for_each(|(panel, notice)| panel.notice(notice));
        tokio::spawn(async move {
            interruption.await;
            control.stop();
        });
        let is_plain = panel.is_none();
        progress::follow(panel, async || handle.next_event().await.inspect(|event| recorder.observe(event))).await;
        Ok((handle.report().await, is_plain))
    })
}

fn on_virtual_clock(
    workflow: &Workflow,
    backend: &dyn Backend,
    mut options: RunOptions,
    recorder: &mut Recorder,
) -> Result<Report, UsageError> {
    if recorder.run.is_none() && recorder.events.is_none() {
        return Ok(workflow.simulate(backend, options));
    }
    // There are files to leave in order, so this run is worth a thread that listens for signals.
    let (runtime, interrupt) = (runtime()?, Arc::new(AtomicBool::new(false)));
    let interruption = runtime.block_on(async { signals::interruption() }).map_err(no_runtime)?;
    options.interrupt = Some(interrupt.clone());
    let listen = move || {
        runtime.block_on(interruption);
        interrupt.store(true, Ordering::Relaxed);
    };
    std::thread::Builder::new().spawn(listen).map_err(no_runtime)?;
    Ok(workflow.simulate_with(backend, options, |event| recorder.observe(&event)))
}

/// Writes a run's events to the store and to the file of `--events`.
pub struct Recorder {
    /// `None` if the run is not stored.
    run: Option<ActiveRun>,
    events: Option<File>,
    /// Why that file ends early. It is told at the end, when the panel cannot cover it.
    trouble: Option<io::Error>,
}

impl Recorder {
    /// `begin` enters the launch in the store. It comes last, since a launch that begins and never ends has crashed.
    pub fn open(
        flags: &Flags,
        begin: impl FnOnce() -> Result<Option<ActiveRun>, UsageError>,
    ) -> Result<Self, UsageError> {
        let create = |path: &PathBuf| {
            File::create(path).map_err(|cause| UsageError::new(format!("cannot write {}: {cause}", path.display())))
        };
        let events = flags.events.as_ref().map(create).transpose()?;
        Ok(Self { run: begin()?, events, trouble: None })
    }

    pub fn observe(&mut self, event: &Event) {
        self.run.iter_mut().for_each(|run| run.observe(event));
        let write = |file: &mut File| file.write_all((serde_json::to_string(event)? + "\n").as_bytes());
        if let Some(Err(cause)) = self.events.as_mut().map(write) {
            (self.events, self.trouble) = (None, Some(cause));
        }
    }

    /// Whether the run is stored. Its result is still printed if its report cannot be saved.
    fn finish(self, report: &Report) -> bool {
        if let Some(cause) = &self.trouble {
            say(format!("warning: the file of --events ends early: {cause}"));
        }
        let saved = self.run.map(|run| run.finish(report));
        if let Some(Err(error)) = &saved {
            say(format!("warning: {error}"));
        }
        saved.is_some()
    }
}
