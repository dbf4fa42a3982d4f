//! What a host decides about a run.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::backend::RunId;
use crate::js;
use crate::ledger::{Journal, Resume};
use crate::workflow::Lookup;

/// How to run a workflow. Set the fields that matter, and take the rest from [`Default`].
#[derive(Clone, Default)]
pub struct RunOptions {
    /// The script's `args`. `None` is `undefined`.
    pub args: Option<Value>,
    /// `budget.total`, in output tokens.
    pub budget: Option<u64>,
    /// Output tokens that count as spent before the run begins.
    pub spent: u64,
    /// The most agents that run at once. The default is that of clause C1: two fewer than the CPUs, from 2 to 16.
    pub concurrency: Option<usize>,
    /// Suspends the run rather than start more agents than this. Replayed ones do not count.
    pub max_agents: Option<usize>,
    /// Suspends the run once its agents have consumed this many tokens of all kinds. Replayed ones do not count.
    /// An agent in flight may still answer, but is stopped at its next tool call.
    pub max_total_tokens: Option<u64>,
    /// What the script itself may use.
    pub limits: Limits,
    /// How many submissions an agent may make before its call rejects. The default is 5.
    pub submissions: Option<u32>,
    /// Finds the children that `workflow()` asks for. Without it there are none, so a script reads no file.
    pub children: Option<Arc<dyn Lookup>>,
    /// Where the run is recorded, so that it can be resumed.
    pub journal: Option<Arc<dyn Journal>>,
    /// What earlier launches of the run recorded.
    pub resume: Option<Resume>,
    /// A flag that another thread may set to stop a [`Machine`](crate::runtime::Machine) or a simulated run while its
    /// script computes. A run on tokio has its [`Control`](crate::runtime::Control) instead.
    pub interrupt: Option<Arc<AtomicBool>>,
    /// The run's id. The default is a new one.
    pub run_id: Option<RunId>,
}

impl RunOptions {
    /// The default options, with `args` for the script.
    pub fn with_args(args: impl Serialize) -> Result<Self, serde_json::Error> {
        Ok(Self { args: Some(serde_json::to_value(args)?), ..Self::default() })
    }

    pub(crate) fn slots(&self) -> usize {
        static BY_CPUS: OnceLock<usize> = OnceLock::new();
        let by_cpus = || std::thread::available_parallelism().map_or(0, usize::from).saturating_sub(2).clamp(2, 16);
        self.concurrency.unwrap_or_else(|| *BY_CPUS.get_or_init(by_cpus)).max(1)
    }
}

/// What one run's script may use, its children included. Meeting a limit fails the run with an error that names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Limits {
    /// Steps of computation.
    pub steps: u64,
    /// Milliseconds spent computing, not waiting. It backs up `steps`, which gives the same outcome on every machine.
    pub compute_ms: u64,
    /// Bytes for values, prompts and logs.
    pub memory: usize,
    /// Nested calls. Going deeper throws a `RangeError`, which the script may catch.
    pub depth: u32,
    /// `setTimeout` calls.
    pub timers: u64,
    /// Slots of `parallel` and `pipeline`, and child workflows, that wait at once.
    pub waiting: usize,
}

impl Default for Limits {
    fn default() -> Self {
        let js::Limits { steps, compute_time, memory, depth } = js::Limits::default();
        Self { steps, compute_ms: compute_time.as_millis() as u64, memory, depth, timers: 100_000, waiting: 30_000 }
    }
}

impl Limits {
    pub(crate) fn of_language(self) -> js::Limits {
        let Self { steps, compute_ms, memory, depth, .. } = self;
        js::Limits { steps, compute_time: Duration::from_millis(compute_ms), memory, depth }
    }
}
