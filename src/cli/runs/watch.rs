//! `rhaiflow runs watch`.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::time::{Duration, Instant, UNIX_EPOCH};

use rhaiflow::journal::store::{State, StoredRun, Summary};
use rhaiflow::runtime::Event;

use crate::cli::common::output::{print_json, say};
use crate::cli::common::store::StoreFlag;
use crate::cli::exit::{Exit, UsageError};
use crate::cli::run::panel::Panel;
use crate::cli::run::{launch, progress, signals, summary};

const POLL: Duration = Duration::from_millis(100);

const EXAMPLES: &str = "\
Examples:
  rhaiflow runs watch last
  rhaiflow runs watch wf_5c20 --json

It ends with the run's result and exit code, or with 4 if you leave first. --json prints the events instead.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The run's id, the start of it, or `last`
    #[arg(value_name = "RUN_ID")]
    run: String,
    /// Print one line an event, even on a terminal
    #[arg(long)]
    plain: bool,
}

pub fn main(store: &StoreFlag, args: &Args, json: bool) -> Result<Exit, UsageError> {
    let run = store.open()?.find(&args.run)?;
    let launched = run.summary()?;
    let wants_panel = !args.plain && !json && progress::is_attended();
    launch::runtime()?.block_on(async {
        let interruption = signals::interruption().map_err(UsageError::new)?;
        tokio::select! {
            followed = follow(&run, &launched, wants_panel, json) => followed,
            () = interruption => Ok(()),
        }
    })?;

    let Summary { state, name, .. } = run.summary()?;
    if state == State::Running {
        say(format!("{} goes on.", run.id()));
        return Ok(Exit::Stopped);
    }
    if state == State::Crashed {
        say(format!("The process that drove {} ended without a report.", run.id()));
    }
    let (report, resume) = (run.report()?, Some(store.resume_command(run.id().as_str())));
    let view = summary::View { with_lines: wants_panel, with_tree: !json, is_resumed: launched.launches > 1, resume };
    say(summary::render(&name, &report, &view));
    report.result.iter().filter(|_| !json).try_for_each(launch::print_result)?;
    Ok(launch::exit_code(&report, false))
}

async fn follow(run: &StoredRun, launched: &Summary, wants_panel: bool, json: bool) -> Result<(), UsageError> {
    if wants_panel && launched.state != State::Running {
        return Ok(());
    }
    let mut tail = Tail::open(run, launched.launches)?;
    if json {
        while let Some(event) = tail.next().await {
            print_json(&event)?;
        }
        return Ok(());
    }
    let age = (UNIX_EPOCH + Duration::from_millis(launched.launched_at_ms)).elapsed().unwrap_or_default();
    let began = Instant::now().checked_sub(age).unwrap_or_else(Instant::now);
    let panel = if wants_panel { Panel::open(&run.workflow()?, None, began) } else { None };
    progress::follow(panel, async || tail.next().await).await;
    Ok(())
}

/// The events of one launch, read as they are written.
struct Tail<'a> {
    run: &'a StoredRun,
    launch: u32,
    file: BufReader<File>,
    /// As much of the next line as has been written.
    line: Vec<u8>,
    is_growing: bool,
}

impl<'a> Tail<'a> {
    fn open(run: &'a StoredRun, launch: u32) -> Result<Self, UsageError> {
        let path = run.events_path();
        let file =
            File::open(&path).map_err(|cause| UsageError::new(format!("cannot read {}: {cause}", path.display())))?;
        Ok(Self { run, launch, file: BufReader::new(file), line: Vec::new(), is_growing: true })
    }

    /// This is cancel safe.
    async fn next(&mut self) -> Option<Event> {
        loop {
            self.file.read_until(b'\n', &mut self.line).ok()?;
            if self.line.ends_with(b"\n") {
                // A later release may write kinds of events that this one does not know.
                if let Ok(event) = serde_json::from_slice(&std::mem::take(&mut self.line)) {
                    return Some(event);
                }
            } else if !self.is_growing {
                return None;
            } else if self.run.summary().is_ok_and(|now| now.state == State::Running && now.launches == self.launch) {
                tokio::time::sleep(POLL).await;
            } else {
                // One more pass gets what was written just before the end.
                self.is_growing = false;
            }
        }
    }
}
