//! What a run tells its host as it goes.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Call, Report, ScriptError, Status};
use crate::backend::{AgentId, Progress, RunId, Usage};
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

impl Event {
    /// The last event of the run that left `report`.
    pub fn run_ended(report: &Report) -> Self {
        let (status, error, usage) = (report.status, report.error.clone().map(Box::new), report.usage);
        Self { at_ms: report.duration_ms, kind: EventKind::RunEnded { status, error, usage } }
    }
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

impl Report {
    /// As much of a report as a run's events tell. Until [`EventKind::RunEnded`] it reads as if the run had been
    /// stopped, with the unfinished calls abandoned. Events carry neither the result nor incidents.
    pub fn from_events(run_id: RunId, events: impl IntoIterator<Item = Event>) -> Self {
        let mut report = Self::new(run_id, Status::Stopped);
        events.into_iter().for_each(|event| report.apply(event));
        report.usage = report.calls.iter().filter(|call| !call.cached).map(|call| call.usage).sum();
        report
    }

    fn apply(&mut self, event: Event) {
        self.duration_ms = event.at_ms;
        match event.kind {
            EventKind::RunStarted { meta, .. } => {
                meta.phases.iter().for_each(|it| self.list_phase(it.title.as_str().into()))
            }
            EventKind::Phase { title } => self.list_phase(title),
            EventKind::Log { message } => self.logs.push(message),
            EventKind::Notice { message } => self.notices.push(message),
            EventKind::AgentCalled { call, .. } => {
                call.phase.iter().for_each(|title| self.list_phase(title.clone()));
                self.calls.push(*call);
            }
            EventKind::AgentStarted { agent, attempt, .. } => self.amend(agent, |call| {
                call.attempts = attempt;
                call.started_ms.get_or_insert(event.at_ms);
            }),
            EventKind::AgentProgress { agent, progress } => self.amend(agent, |call| match progress {
                Progress::Usage(usage) => call.usage += usage,
                Progress::Worktree(worktree) => call.worktrees.push(worktree),
                _ => {}
            }),
            EventKind::AgentEnded { agent, call: ended } => self.amend(agent, |call| *call = *ended),
            EventKind::RunEnded { status, error, .. } => {
                (self.status, self.error) = (status, error.map(|error| *error))
            }
            EventKind::Paused | EventKind::Continued => {}
        }
    }

    fn amend(&mut self, agent: AgentId, change: impl FnOnce(&mut Call)) {
        if let Some(call) = self.calls.get_mut(agent.0) {
            change(call);
        }
    }

    fn list_phase(&mut self, title: Arc<str>) {
        if !self.phases.contains(&title) {
            self.phases.push(title);
        }
    }
}
