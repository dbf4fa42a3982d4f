//! `rhaiflow run`.

pub mod approval;
pub mod backend;
pub mod flags;
pub mod launch;
pub mod panel;
pub mod progress;
pub mod script;
pub mod signals;
pub mod summary;

use rhaiflow::journal::store::Settings;

use self::flags::Flags;
use self::launch::{Launch, Recorder};
use super::common::output::say;
use super::exit::{Exit, UsageError};

const EXAMPLES: &str = "\
Examples:
  rhaiflow run audit.js --mock
  rhaiflow run audit.js --replies replies.json --json
  rhaiflow run audit.js --backend claude --args '{\"folder\": \"src\"}' --budget 500k

Exit codes: 0 completed; 1 failed; 2 refused, or bad usage; 3 completed, but an agent or a slot failed or was dropped;
4 stopped or suspended, and resumable.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A script's file, or the name of a saved workflow
    #[arg(value_name = "SCRIPT|NAME")]
    script: std::path::PathBuf,
    #[command(flatten)]
    flags: Flags,
}

pub fn main(Args { script, flags }: Args) -> Result<Exit, UsageError> {
    let (workflow, origin) = match script::load(&script) {
        Ok(found) => found,
        Err(error) => return script::refuse(&error, flags.json),
    };
    let mut settings = flags.applied_to(Settings::default())?;
    let backend = flags.backend.build(&mut settings)?;
    if let Some(notice) = script::web_search_notice(&workflow, &*backend) {
        say(format!("warning: {notice}"));
    }
    if !approval::is_approved(&workflow, &settings, &flags)? {
        return approval::cancel(flags.json);
    }
    let recorder = Recorder::open(&flags, || {
        if settings.simulated && flags.store.store.is_none() {
            return Ok(None);
        }
        settings.working_dir = launch::working_dir()?;
        Ok(Some(flags.store.open()?.create(&workflow, origin.as_deref(), &settings)?))
    })?;
    Launch { workflow, backend, options: settings.into_options(), recorder, flags: &flags }.go()
}
