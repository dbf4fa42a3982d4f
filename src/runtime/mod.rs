//! Compiling a workflow, and running it.
//!
//! A [`Workflow`] is compiled once and run any number of times, in one of three ways: [`Workflow::run`] and
//! [`Workflow::start`] on tokio, [`Workflow::simulate`] on a virtual clock, or as a [`Machine`] that does no I/O at all.

mod conversation;
mod driver;
mod event;
mod handle;
mod lookup;
mod machine;
mod options;
mod report;
mod run_id;
mod virtual_clock;
mod workers;
mod workflow;

pub use self::event::{EVENTS_VERSION, Event, EventKind};
pub use self::handle::{Control, RunHandle};
pub use self::lookup::{ChildRef, Lookup, LookupError};
pub(crate) use self::machine::STOPPED_BY_HOST;
pub use self::machine::{ConversationId, Input, Machine, Step};
pub use self::options::{Limits, RunOptions};
pub(crate) use self::report::present;
pub use self::report::{
    Call, ErrorKind, Incident, IncidentKind, Outcome, OutputError, Report, ScriptError, Site, Status,
};
pub use self::run_id::RunId;
pub use self::workflow::{LoadError, Workflow};
