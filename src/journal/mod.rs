//! What lets a run be resumed: the journal, its keys, and the rules of replay (clauses R1 to R7).
//!
//! A resumed run starts from the top, and is given every recorded result that it asks for, in the recorded order,
//! before any agent starts. Whatever it asks for after its first fresh result may depend on that result, and runs again.

mod key;
mod lanes;
mod ledger;
mod record;
mod replay;
pub mod store;

use std::io;
use std::sync::{Mutex, PoisonError};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::key::Key;
pub(crate) use self::lanes::{Fork, Lane};
pub(crate) use self::ledger::{Ledger, Ticket};
pub use self::record::{FORMAT, Origin, Record};
pub(crate) use self::replay::{Replayed, Waiter};

/// Where a run's records are kept.
pub trait Journal: Send + Sync {
    /// Adds records at the end. The script sees a result only after this has returned, and an error stops the run.
    ///
    /// It may block. Results that arrive meanwhile come together in the next call.
    fn append(&self, records: &[Record]) -> io::Result<()>;
}

/// A journal that lasts as long as the process.
#[derive(Debug, Default)]
pub struct MemoryJournal(Mutex<Vec<Record>>);

impl MemoryJournal {
    /// Everything so far.
    pub fn records(&self) -> Vec<Record> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

impl Journal for MemoryJournal {
    fn append(&self, records: &[Record]) -> io::Result<()> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).extend_from_slice(records);
        Ok(())
    }
}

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
