//! The lines of a journal.

use std::io;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Key;
use crate::backend::{Identity, Usage};
use crate::report::Outcome;

/// The version of the journal that this release writes. It reads this one and all before.
pub const FORMAT: u32 = 1;

/// Where a run's records are kept.
pub trait Journal: Send + Sync {
    /// Adds records at the end. The script sees a result only after this has returned, and an error stops the run.
    ///
    /// It may block. Results that arrive meanwhile come together in the next call.
    fn append(&self, records: &[Record]) -> io::Result<()>;
}

/// One line of a journal. Results, failures and timers stand in the order in which they reached the script.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Record {
    /// The run was launched or resumed.
    Launched {
        /// [`FORMAT`].
        format: u32,
    },
    /// An agent got its slot.
    Started {
        /// The call.
        #[serde(flatten)]
        origin: Origin,
        /// The number of the launch, from 1, a hyphen, and the index of the call in that launch.
        agent_id: String,
    },
    /// An agent gave a result.
    Result {
        /// The call.
        #[serde(flatten)]
        origin: Origin,
        /// As in [`Record::Started`].
        agent_id: String,
        /// The text or the validated value.
        result: Arc<Value>,
        /// The call's label.
        label: Arc<str>,
        /// Who answered.
        identity: Identity,
        /// What it cost.
        usage: Usage,
    },
    /// An agent ended without a result.
    Failed {
        /// The call.
        #[serde(flatten)]
        origin: Origin,
        /// As in [`Record::Started`].
        agent_id: String,
        /// How it ended.
        outcome: Outcome,
        /// Why.
        reason: String,
    },
    /// A timer fired.
    Timer(Origin),
    /// A resumed run is about to get its first fresh result. Of all that stands above, only these still hold.
    Kept {
        /// What the script has received in this launch, in order.
        calls: Vec<Origin>,
    },
}

/// A call or a timer, and its place in the run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Origin {
    /// Its key.
    pub key: Key,
    /// The last thing that the script had received when it made the call.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after: Option<Key>,
    /// Whether the script waited for it beside other calls by its own means, as with `Promise.all`. Later keys then
    /// need not depend on this one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub overlapped: bool,
}
