//! What a run leaves behind, and the events that lead up to it.

mod event;

use std::fmt;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

pub use self::event::{EVENTS_VERSION, Event, EventKind};
use crate::backend::{AgentId, Effort, Identity, RunId, Site, Usage, Worktree};
use crate::diagnostic::Refusal;

/// Everything about a run that has ended, whatever the outcome.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Report {
    /// The run's id.
    pub run_id: RunId,
    /// How it ended.
    pub status: Status,
    /// What the script returned. Absent for `undefined`, and unless the run completed.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub result: Option<Value>,
    /// Why the run failed or was refused.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<ScriptError>,
    /// Why the run was stopped.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stop_reason: Option<String>,
    /// The script's own lines.
    pub logs: Vec<String>,
    /// The runtime's lines.
    pub notices: Vec<String>,
    /// Every `agent()` call within the cap, in call order.
    pub calls: Vec<Call>,
    /// What went wrong without ending the run. The first thousand of each kind are kept.
    #[serde(default)]
    pub incidents: Vec<Incident>,
    /// The groups of agents: those of `meta` first, then the others in order of first use.
    #[serde(default)]
    pub phases: Vec<Arc<str>>,
    /// What the agents consumed, without those that were replayed.
    #[serde(default)]
    pub usage: Usage,
    /// The most agents that ran at once.
    #[serde(default)]
    pub peak_concurrency: usize,
    /// How long the run took on its driver's clock.
    #[serde(default)]
    pub duration_ms: u64,
    /// Whether the replies were invented.
    #[serde(default)]
    pub simulated: bool,
    /// How often each branch was taken, if the workflow was compiled to count them.
    #[serde(skip)]
    pub(crate) branch_counts: Vec<u32>,
    #[serde(skip)]
    pub(crate) steps: u64,
    /// Whether the script asked for more agents than clause C3 allows.
    #[serde(skip)]
    pub(crate) has_met_cap: bool,
}

/// Tells a `null` that is there from a field that is not.
pub(crate) fn present<'de, D: Deserializer<'de>, T: Deserialize<'de>>(field: D) -> Result<Option<T>, D::Error> {
    T::deserialize(field).map(Some)
}

impl Report {
    pub(crate) fn new(run_id: RunId, status: Status) -> Self {
        Self {
            run_id,
            status,
            result: None,
            error: None,
            stop_reason: None,
            logs: Vec::new(),
            notices: Vec::new(),
            calls: Vec::new(),
            incidents: Vec::new(),
            phases: Vec::new(),
            usage: Usage::default(),
            peak_concurrency: 0,
            duration_ms: 0,
            simulated: false,
            branch_counts: Vec::new(),
            steps: 0,
            has_met_cap: false,
        }
    }

    /// The report of a script that was not allowed to start.
    pub fn refused(refusal: &Refusal) -> Self {
        let reasons: Vec<&str> = refusal.diagnostics().iter().map(|reason| reason.message.as_str()).collect();
        let position = refusal.position();
        let site = Site { file: refusal.script().name().into(), line: position.line, column: position.column };
        let error = ScriptError::new(ErrorKind::Refused, "SyntaxError", reasons.join("; ")).at(Some(site));
        Self::not_started(ScriptError { stack: refusal.render(false), ..error })
    }

    /// The report of a run that could not start, for this reason.
    pub fn not_started(error: ScriptError) -> Self {
        Self { error: Some(error), ..Self::new(RunId::generate(), Status::Refused) }
    }

    /// Whether an agent or a slot failed or was dropped. A completed run may then lack part of its result.
    pub fn has_failures(&self) -> bool {
        self.calls.iter().any(|call| call.outcome.is_failure())
            || self.incidents.iter().any(|incident| incident.kind.is_lost_slot())
    }

    /// The script's result as a `T`. `undefined` is read as `null`.
    pub fn output<T: DeserializeOwned>(&self) -> Result<T, OutputError> {
        match (&self.error, self.status) {
            (Some(error), _) => Err(OutputError::Failed(Box::new(error.clone()))),
            (None, Status::Completed) => Ok(T::deserialize(self.result.as_ref().unwrap_or(&Value::Null))?),
            (None, _) => Err(OutputError::Stopped(self.stop_reason.clone().unwrap_or_default())),
        }
    }
}

/// Why [`Report::output`] has no value.
#[derive(Debug, thiserror::Error)]
pub enum OutputError {
    /// The run failed or was refused.
    #[error(transparent)]
    Failed(Box<ScriptError>),
    /// The run was stopped, for this reason.
    #[error("the run was stopped: {0}")]
    Stopped(String),
    /// The result is not of the type that was asked for.
    #[error("the result has another shape: {0}")]
    Shape(#[from] serde_json::Error),
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// The script returned.
    Completed,
    /// The script threw, or met a limit.
    Failed,
    /// The script was not allowed to start.
    Refused,
    /// The run was stopped or suspended, and can be resumed.
    Stopped,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// One `agent()` call.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct Call {
    /// The task.
    pub prompt: Arc<str>,
    /// What a person sees it called.
    pub label: Arc<str>,
    /// Its group.
    pub phase: Option<Arc<str>>,
    /// The `model` option.
    pub model: Option<String>,
    /// The `schema` option.
    pub schema: Option<Arc<Value>>,
    /// The `effort` option.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub effort: Option<Effort>,
    /// The `agentType` option.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent_type: Option<String>,
    /// Whether it asked for a worktree.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub isolated: bool,
    /// Where the script makes the call.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub site: Option<Site>,
    /// How it ended.
    pub outcome: Outcome,
    /// How many turns a back end was asked for.
    pub attempts: u32,
    /// Whether the result was replayed from the journal.
    pub cached: bool,
    /// The text or the validated value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<Arc<Value>>,
    /// Why there is no result.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The submissions that broke the schema. An `invalid` call without any never submitted.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rejected: Vec<Value>,
    /// Why a resumed run did not replay it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rerun: Option<String>,
    /// Who answered.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub identity: Option<Identity>,
    /// What it consumed over all attempts. For a replayed call, what it cost at first.
    pub usage: Usage,
    /// When it got its slot, from the start of the run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub started_ms: Option<u64>,
    /// When it ended, from the start of the run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ended_ms: Option<u64>,
    /// The worktrees that were kept because it changed them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub worktrees: Vec<Worktree>,
}

/// How a call ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// It gave a result.
    Ok,
    /// The back end failed, or the call was refused.
    Failed,
    /// The user skipped it.
    Skipped,
    /// No valid value was submitted.
    Invalid,
    /// Every attempt fell silent.
    Stalled,
    /// The budget was spent before it could start.
    Budget,
    /// The run ended first.
    #[default]
    Abandoned,
}

impl Outcome {
    /// Whether the script got `null` or a rejection instead of a result.
    pub const fn is_failure(self) -> bool {
        !matches!(self, Self::Ok | Self::Abandoned)
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// An error as the host sees it (clause V4).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, thiserror::Error)]
#[error("{name}: {message}")]
#[non_exhaustive]
pub struct ScriptError {
    /// The error's name, such as `TypeError`.
    pub name: String,
    /// Its message.
    pub message: String,
    /// Where it came from.
    pub kind: ErrorKind,
    /// The script in which it arose.
    pub file: Option<Arc<str>>,
    /// The line, from 1.
    pub line: Option<u32>,
    /// The column, from 1.
    pub column: Option<u32>,
    /// The name and message, and then the calls that led there, in the script's own lines.
    pub stack: String,
}

impl ScriptError {
    /// An error that belongs to no place in a script.
    pub fn new(kind: ErrorKind, name: impl Into<String>, message: impl Into<String>) -> Self {
        let (name, message) = (name.into(), message.into());
        Self { stack: format!("{name}: {message}"), name, message, kind, file: None, line: None, column: None }
    }

    pub(crate) fn at(self, site: Option<Site>) -> Self {
        let Some(site) = site else { return self };
        let stack = format!("{}\n    at {site}", self.stack);
        Self { file: Some(site.file), line: Some(site.line), column: Some(site.column), stack, ..self }
    }

    /// Where it arose.
    pub fn site(&self) -> Option<Site> {
        Some(Site { file: self.file.clone()?, line: self.line?, column: self.column? })
    }
}

/// Where a [`ScriptError`] came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum ErrorKind {
    /// The script made the error itself and threw it.
    Thrown,
    /// The language raised it, as for a property of `null`.
    Runtime,
    /// A primitive rejected because an agent gave no usable result, or the budget was spent.
    Agent,
    /// A primitive rejected what it was given, or a cap was reached.
    Rejected,
    /// The script met one of the run's [`Limits`](crate::runtime::Limits).
    Limit,
    /// The script waits, and nothing is pending (clause C5).
    Deadlock,
    /// The script uses a feature that clause J1 leaves out.
    Unsupported,
    /// The script was not allowed to start.
    Refused,
    /// The back end or the journal could not go on.
    Host,
}

/// Something that went wrong without ending the run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Incident {
    /// What sort of thing.
    pub kind: IncidentKind,
    /// The line in the notices.
    pub message: String,
    /// Where: the error's own place if it has one, or else the primitive's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub site: Option<Site>,
    /// The error that was swallowed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<ScriptError>,
    /// The call that it is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub agent: Option<AgentId>,
}

/// The sorts of [`Incident`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum IncidentKind {
    /// A slot of `parallel` or `pipeline` threw, and became `null`.
    SlotFailed,
    /// A slot became `null` because the budget was spent.
    SlotDropped,
    /// `undefined`, `null`, `NaN`, an object or a promise was turned into text that went into a prompt.
    OddPrompt,
    /// A promise rejected, and nothing handled it.
    UnhandledRejection,
    /// A `setTimeout` callback threw.
    TimerFailed,
}

impl IncidentKind {
    /// Whether a fan-out lost a result by it.
    pub const fn is_lost_slot(self) -> bool {
        matches!(self, Self::SlotFailed | Self::SlotDropped)
    }
}
