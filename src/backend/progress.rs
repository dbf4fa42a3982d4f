//! Signs of life from an agent at work.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Usage;

/// Something that an agent did during a turn. Each one postpones its stall (clause A5).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Progress {
    /// Data arrived, with nothing to show for it yet.
    Alive,
    /// The agent wrote a message, for its transcript.
    Text {
        /// The whole message.
        text: String,
    },
    /// The agent called a tool. It cannot stall until that has finished.
    ToolStarted {
        /// Tells this use from others that are under way.
        id: String,
        /// The tool.
        name: String,
        /// Its arguments.
        input: Value,
    },
    /// A tool answered.
    ToolFinished {
        /// As in [`Progress::ToolStarted`].
        id: String,
        /// What the agent was told.
        output: String,
        /// Whether the tool failed or was denied.
        is_error: bool,
    },
    /// The agent waits for a good reason, and cannot stall until [`Progress::Idle`]. See [`Reporter::busy`].
    Busy {
        /// The reason, such as "rate limit".
        reason: String,
    },
    /// Ends one [`Progress::Busy`].
    Idle,
    /// The agent consumed this much more.
    Usage(Usage),
    /// A line for the run's notices.
    Notice {
        /// The line.
        message: String,
    },
    /// The agent changed its worktree, which was therefore kept.
    Worktree(Worktree),
}

/// A git worktree that holds an agent's changes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Worktree {
    /// Its folder.
    pub path: PathBuf,
    /// Its branch.
    pub branch: String,
}

/// Where a conversation sends its [`Progress`].
#[derive(Clone)]
pub struct Reporter(Arc<dyn Fn(Progress) + Send + Sync>);

impl Reporter {
    /// A reporter that hands everything to `sink`, which must not block.
    pub fn new(sink: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self(Arc::new(sink))
    }

    /// Reports one piece of progress.
    pub fn report(&self, progress: Progress) {
        (self.0)(progress);
    }

    /// Adds a line to the run's notices.
    pub fn notice(&self, message: impl Into<String>) {
        self.report(Progress::Notice { message: message.into() });
    }

    /// Keeps the agent from counting as stalled until the guard is dropped.
    pub fn busy(&self, reason: impl Into<String>) -> Busy {
        self.report(Progress::Busy { reason: reason.into() });
        Busy(self.clone())
    }
}

impl fmt::Debug for Reporter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Reporter")
    }
}

/// The guard of [`Reporter::busy`].
#[derive(Debug)]
#[must_use = "the agent is busy only while this is kept"]
pub struct Busy(Reporter);

impl Drop for Busy {
    fn drop(&mut self) {
        self.0.report(Progress::Idle);
    }
}
