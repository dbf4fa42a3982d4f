//! What a host decides about resuming a run.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Record;

/// What to resume from, and how.
#[derive(Clone, Debug, Default)]
pub struct Resume {
    /// The whole journal of the earlier launches. New records belong at the end of the same journal.
    pub records: Vec<Record>,
    /// Which finished calls to keep.
    pub rule: Rule,
    /// Calls with one of these labels run again, and so does what followed from them.
    pub discard: Vec<String>,
    /// Keeps results although the back end, the model or the agent's definition has changed. An invented result
    /// still never passes as a real one.
    pub keep_across_models: bool,
}

/// Which finished calls a resumed run keeps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Rule {
    /// Every call that did not wait for a fresh result (clause R5).
    #[default]
    Independent,
    /// Only those before the first call that must run again (clause R6).
    Prefix,
}
