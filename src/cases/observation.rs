//! What an engine says about a run.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::report::present;
use crate::runtime::{Call, Outcome, ScriptError, Status};

/// What an engine says about a run: the report that an adapter prints. It needs only the status, and ignores fields
/// that it does not know, so the output of `rhaiflow run --json` is one too.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", expecting = "an object with a `status`")]
pub struct Observation {
    /// How the run ended.
    pub status: Status,
    /// What the script returned. Absent for `undefined`.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub result: Option<Value>,
    /// Why the run failed or was refused.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<ObservedError>,
    /// The script's own lines.
    pub logs: Option<Vec<String>>,
    /// The engine's lines.
    pub notices: Option<Vec<String>>,
    /// The titles of the groups of agents.
    pub phases: Option<Vec<String>>,
    /// The `agent()` calls, in call order.
    pub calls: Option<Vec<ObservedCall>>,
    /// The most agents that ran at once.
    pub peak_concurrency: Option<u64>,
    /// How long the run took on a virtual clock.
    pub duration_ms: Option<u64>,
    /// The records of the journal.
    pub journal: Option<Vec<Map<String, Value>>>,
    /// The second run, if the request has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resumed: Option<Box<Self>>,
}

/// Why a run failed or was refused.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ObservedError {
    /// The error's name.
    pub name: Option<String>,
    /// Its message.
    pub message: Option<String>,
    /// Its line in the script, from 1.
    pub line: Option<u32>,
}

/// One `agent()` call.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ObservedCall {
    /// The prompt, without anything that the engine puts around it.
    pub prompt: String,
    /// How many replies it used. That is 0 for a call that reached no model.
    pub attempts: u32,
    /// Whether its result was replayed.
    #[serde(default)]
    pub cached: bool,
    /// Its label.
    pub label: Option<String>,
    /// Its group.
    pub phase: Option<String>,
    /// Its model, unless that was the host's.
    pub model: Option<String>,
    /// Its effort.
    pub effort: Option<String>,
    /// The schema that the agent was given.
    pub schema: Option<Value>,
    /// How it ended.
    pub outcome: Option<Outcome>,
    /// What the agent was told about its first answer.
    pub feedback: Option<String>,
}

impl From<&ScriptError> for ObservedError {
    fn from(error: &ScriptError) -> Self {
        Self { name: Some(error.name.clone()), message: Some(error.message.clone()), line: error.line }
    }
}

impl From<&Call> for ObservedCall {
    fn from(call: &Call) -> Self {
        Self {
            prompt: call.prompt.to_string(),
            attempts: call.attempts,
            cached: call.cached,
            label: Some(call.label.to_string()),
            phase: call.phase.as_deref().map(str::to_owned),
            model: call.model.clone(),
            effort: call.effort.map(|effort| effort.to_string()),
            schema: call.schema.as_deref().cloned(),
            outcome: Some(call.outcome),
            feedback: None,
        }
    }
}
