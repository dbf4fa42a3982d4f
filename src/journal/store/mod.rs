//! Runs on disk: one folder each, private to the user.
//!
//! | In a run's folder | What it holds |
//! | --- | --- |
//! | `run.json` | The [`Summary`]. |
//! | `settings.json` | The [`Settings`], with the args. |
//! | `script.js`, `children/` | The scripts as they ran. A resumed run runs these, so they may be edited. |
//! | `journal.jsonl` | The [`Record`](super::Record)s of all launches. |
//! | `events.jsonl`, `report.json` | Those of the latest launch. |
//! | `agents/` | A transcript for each agent, named after its id in the journal. |
//! | `earlier/` | What later launches have replaced. |
//! | `lock` | Locked for as long as a process drives the run. |

mod active;
mod children;
mod files;
mod journal_file;
mod stored;

use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::active::ActiveRun;
pub use self::stored::StoredRun;
use crate::backend::{Usage, Worktree};
use crate::report::present;
use crate::runtime::{Limits, LoadError, RunId, RunOptions, Status, Workflow};

/// A folder of runs.
#[derive(Clone, Debug)]
pub struct Store {
    root: PathBuf,
}

impl Store {
    /// The store in `root`, which is made when the first run is.
    pub fn new(root: impl AsRef<Path>) -> Self {
        let root = root.as_ref();
        Self { root: std::path::absolute(root).unwrap_or_else(|_| root.to_owned()) }
    }

    /// Its folder.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Makes the folder of a new run, and takes its lock. `origin` is the file that the script came from.
    pub fn create(
        &self,
        workflow: &Workflow,
        origin: Option<&Path>,
        settings: &Settings,
    ) -> Result<ActiveRun, StoreError> {
        ActiveRun::create(&self.root, workflow, origin, settings)
    }

    /// Every run, in no order.
    pub fn runs(&self) -> Result<Vec<StoredRun>, StoreError> {
        let entries = match std::fs::read_dir(&self.root) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.and_then(Iterator::collect::<io::Result<Vec<_>>>).map_err(files::reading(&self.root))?,
        };
        let ids = entries.iter().filter_map(|entry| RunId::parse(entry.file_name().to_str()?));
        Ok(ids.map(|id| StoredRun::at(&self.root, id)).collect())
    }

    /// The run with this id, or the only one whose id begins so, with or without `wf_`. `last` is the run that was
    /// launched most recently.
    pub fn find(&self, wanted: &str) -> Result<StoredRun, StoreError> {
        if let Some(run) =
            RunId::parse(wanted).map(|id| StoredRun::at(&self.root, id)).filter(|run| run.folder().is_dir())
        {
            return Ok(run);
        }
        let unknown = || StoreError::Unknown { wanted: wanted.to_owned(), store: self.root.clone() };
        let mut runs = self.runs()?;
        if wanted == "last" {
            let dated = runs.into_iter().filter_map(|run| Some((run.summary().ok()?.launched_at_ms, run)));
            return dated.max_by_key(|(launched, _)| *launched).map(|(_, run)| run).ok_or_else(unknown);
        }
        let prefix = format!("wf_{}", wanted.strip_prefix("wf_").unwrap_or(wanted));
        runs.retain(|run| prefix != "wf_" && run.id().as_str().starts_with(&prefix));
        match runs.len() {
            0 | 1 => runs.pop().ok_or_else(unknown),
            count => Err(StoreError::Ambiguous { wanted: wanted.to_owned(), count }),
        }
    }
}

/// What a resumed run takes over from the launch before.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Settings {
    /// As in [`RunOptions`].
    #[serde(deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub args: Option<Value>,
    /// As in [`RunOptions`].
    pub budget: Option<u64>,
    /// As in [`RunOptions`].
    pub concurrency: Option<usize>,
    /// As in [`RunOptions`].
    pub max_agents: Option<usize>,
    /// As in [`RunOptions`].
    pub max_total_tokens: Option<u64>,
    /// As in [`RunOptions`].
    pub submissions: Option<u32>,
    /// As in [`RunOptions`].
    pub limits: Limits,
    /// Where the agents work.
    pub working_dir: PathBuf,
    /// Whether the replies are invented.
    pub simulated: bool,
    /// Whatever the host needs to choose the same back end again. It must hold no secret.
    pub backend: Value,
}

impl Settings {
    /// Options for a run with these settings.
    pub fn into_options(self) -> RunOptions {
        let Self { args, budget, concurrency, max_agents, max_total_tokens, submissions, limits, .. } = self;
        RunOptions {
            args,
            budget,
            concurrency,
            max_agents,
            max_total_tokens,
            submissions,
            limits,
            ..RunOptions::default()
        }
    }
}

/// What a list shows of a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Summary {
    /// The [`FORMAT`](super::FORMAT) of the run's folder.
    pub format: u32,
    /// The run's id.
    pub run_id: RunId,
    /// The workflow's name.
    pub name: String,
    /// Where the run stands.
    pub state: State,
    /// How often it has been launched.
    pub launches: u32,
    /// When it was last launched, in milliseconds since 1970.
    pub launched_at_ms: u64,
    /// Whether its replies are invented.
    pub simulated: bool,
    /// Its script.
    pub script: SavedScript,
    /// The calls of the last launch that ended.
    pub agents: usize,
    /// What the launches that ended have consumed together.
    pub usage: Usage,
    /// The worktrees that those have kept.
    pub worktrees: Vec<Worktree>,
}

/// The copy of a script in a run's folder.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SavedScript {
    /// The extension of the copy.
    pub extension: String,
    /// What errors called the script.
    pub name: String,
    /// The file that it was copied from.
    pub origin: Option<PathBuf>,
    /// The SHA-256 of what was copied.
    pub sha256: String,
}

/// Where a stored run stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    /// A process is driving it.
    Running,
    /// Its process ended without a report.
    Crashed,
    /// It ended so.
    #[serde(untagged)]
    Ended(Status),
}

impl std::fmt::Display for State {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

/// Why the store cannot do what was asked.
#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    /// No run has such an id (clause R7).
    #[error("there is no run {wanted:?} in {}", store.display())]
    Unknown {
        /// What was asked for.
        wanted: String,
        /// Where.
        store: PathBuf,
    },
    /// Several ids begin so.
    #[error("{count} runs have an id that begins with {wanted:?}")]
    Ambiguous {
        /// What was asked for.
        wanted: String,
        /// How many match.
        count: usize,
    },
    /// A process is driving the run (clause R7).
    #[error("the run {0} is still going")]
    Live(RunId),
    /// Invented replies would take the place of results that were paid for.
    #[error("the run {0} has real results, so it cannot go on with invented ones")]
    WouldSimulate(RunId),
    /// A later release wrote the run.
    #[error("{} has format {format}, which needs a newer rhaiflow", path.display())]
    TooNew {
        /// The file.
        path: PathBuf,
        /// Its format.
        format: u32,
    },
    /// A file is not as it was written. It has been left alone.
    #[error("{} is damaged: {cause}", path.display())]
    Damaged {
        /// The file.
        path: PathBuf,
        /// What is wrong, and where.
        cause: String,
    },
    /// The system refused.
    #[error("cannot {action} {}: {cause}", path.display())]
    Io {
        /// `read` or `write`.
        action: &'static str,
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The saved script no longer loads.
    #[error(transparent)]
    Script(#[from] LoadError),
}
