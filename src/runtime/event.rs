//! What a run tells its host as it goes.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Call, RunId, ScriptError, Status};
use crate::backend::{AgentId, Progress, Usage};
use crate::meta::Meta;

/// The version of the JSON form of events. New kinds and fields may appear within one version.
pub const EVENTS_VERSION: u32 = 1;

/// One thing that happened in a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Event {
    /// When, from the start of the run, on its driver's clock.
    pub at_ms: u64,
    /// What.
    #[serde(flatten)]
    pub kind: EventKind,
}

/// What an [`Event`] is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum EventKind {
    /// The first event of every launch, and so of every resume.
    RunStarted {
        /// [`EVENTS_VERSION`].
        version: u32,
        /// The run's id.
        run_id: RunId,
        /// The workflow.
        meta: Box<Meta>,
    },
    /// The script called `phase()`.
    Phase {
        /// The title.
        title: Arc<str>,
    },
    /// The script wrote a line.
    Log {
        /// The line.
        message: String,
    },
    /// The runtime wrote a line.
    Notice {
        /// The line.
        message: String,
    },
    /// The script called `agent()`. Ids count up from 0.
    AgentCalled {
        /// The call.
        agent: AgentId,
        /// Its prompt and options.
        call: Box<Call>,
    },
    /// A back end was asked for a turn.
    AgentStarted {
        /// The call.
        agent: AgentId,
        /// Which attempt, from 1.
        attempt: u32,
        /// Why an earlier attempt was not enough.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        reason: Option<String>,
    },
    /// An agent did something. [`Progress::Alive`] comes at most once a second.
    AgentProgress {
        /// The call.
        agent: AgentId,
        /// What it did.
        progress: Progress,
    },
    /// A call ended, in any way. Each gets one of these before the run ends.
    AgentEnded {
        /// The call.
        agent: AgentId,
        /// All about it.
        call: Box<Call>,
    },
    /// No further agent starts until [`EventKind::Continued`].
    Paused,
    /// The pause is over.
    Continued,
    /// The last event.
    RunEnded {
        /// How it ended.
        status: Status,
        /// Why it failed.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        error: Option<Box<ScriptError>>,
        /// What the agents consumed.
        usage: Usage,
    },
}
