//! What a case expects of a run.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::format::is_default;
use crate::report::present;
use crate::runtime::{Outcome, Status};

/// What should come of a run. The status is always checked, and everything else only if it is given.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct Expect {
    /// How the run ends. The default is `completed`. With `refused`, no agent may have started.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<Status>,
    /// What the script returns. The order of an object's keys does not count.
    #[serde(deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub result: Option<Value>,
    /// That there is no result, as when the script returns `undefined`.
    #[serde(skip_serializing_if = "is_default")]
    pub no_result: bool,
    /// For `rhaiflow test`: that the run has nothing that exploring would report. Unless `status` is given, the run
    /// may then end in any way but a refusal.
    #[serde(skip_serializing_if = "is_default")]
    pub no_findings: bool,
    /// Why the run fails or is refused.
    #[serde(skip_serializing_if = "is_default")]
    pub error: ExpectedError,
    /// All of the script's log lines.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub logs: Option<Vec<String>>,
    /// Texts that each occur in some notice.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<String>,
    /// The titles of all the groups of agents.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub phases: Option<Vec<String>>,
    /// The prompts of all the calls that reach a model, in call order.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ran: Option<Vec<String>>,
    /// All the calls, in call order.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub calls: Option<Vec<ExpectedCall>>,
    /// The most agents that run at once.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub peak_concurrency: Option<Count>,
    /// How long the run takes on a virtual clock.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub duration_ms: Option<Count>,
    /// All the `started`, `result` and `failed` records of the journal, each with the fields that matter.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub journal: Option<Vec<Map<String, Value>>>,
}

/// What matters about an error.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct ExpectedError {
    /// Its name, such as `TypeError`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// A text that occurs in its message.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub contains: Option<String>,
    /// Its line, from 1. A `body` begins on line 2.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
}

/// What matters about one `agent()` call.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct ExpectedCall {
    /// Its whole prompt.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prompt: Option<String>,
    /// A text that occurs in its prompt.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub contains: Option<String>,
    /// Its label.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// Its group, or `null` for none.
    #[serde(deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub phase: Option<Option<String>>,
    /// Its model, or `null` for the host's.
    #[serde(deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub model: Option<Option<String>>,
    /// Its effort.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub effort: Option<String>,
    /// Its schema, or `null` for none.
    #[serde(deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub schema: Option<Value>,
    /// How it ends.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outcome: Option<Outcome>,
    /// How many replies it uses.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attempts: Option<u32>,
    /// Whether its result is replayed from the journal.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cached: Option<bool>,
    /// Texts that each occur in what the agent is told about its first answer.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub feedback: Vec<String>,
}

/// A number, or a range of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a whole number, or a range like { min: 2, max: 16 }")]
pub enum Count {
    /// This number.
    Exactly(u64),
    /// Any number from `min` to `max`.
    Between {
        /// The smallest.
        min: u64,
        /// The largest.
        max: u64,
    },
}

impl Count {
    pub(super) fn admits(self, number: u64) -> bool {
        match self {
            Self::Exactly(exactly) => number == exactly,
            Self::Between { min, max } => (min..=max).contains(&number),
        }
    }
}
