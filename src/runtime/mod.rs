//! Compiling a workflow, and running it.
//!
//! A [`Workflow`] is compiled once and run any number of times, in one of three ways: [`Workflow::run`] and
//! [`Workflow::start`] on tokio, [`Workflow::simulate`] on a virtual clock, or as a [`Machine`] that does no I/O at all.

mod conversation;
mod driver;
mod handle;
mod machine;
mod virtual_clock;
mod workers;

pub use self::handle::{Control, RunHandle};
pub use self::machine::{Input, Machine};
pub use crate::backend::{RunId, Site};
pub use crate::report::{
    Call, EVENTS_VERSION, ErrorKind, Event, EventKind, Incident, IncidentKind, Outcome, OutputError, Report,
    ScriptError, Status,
};
pub use crate::scheduler::{ConversationId, Limits, RunOptions, Step};
pub use crate::workflow::{ChildRef, LoadError, Lookup, LookupError, Workflow};
