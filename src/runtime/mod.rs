//! Compiling a workflow, and running it.

mod event;
mod options;
mod report;
mod run_id;

pub use self::event::{EVENTS_VERSION, Event, EventKind};
pub use self::options::{Limits, RunOptions};
pub(crate) use self::report::present;
pub use self::report::{Call, ErrorKind, Incident, IncidentKind, Outcome, OutputError, Report, ScriptError, Site, Status};
pub use self::run_id::RunId;
