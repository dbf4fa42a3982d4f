//! What lets a run be resumed: the journal, its keys, and the rules of replay (clauses R1 to R7).
//!
//! A resumed run starts from the top, and is given every recorded result that it asks for, in the recorded order,
//! before any agent starts. Whatever it asks for after its first fresh result may depend on that result, and runs again.

pub mod store;

use std::io;
use std::sync::{Mutex, PoisonError};

pub use crate::ledger::{FORMAT, Journal, Key, Origin, Record, Resume, Rule};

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
