//! What a script may consume, and why a run was cut short.

use std::time::Duration;

/// Bounds on a script's own computing. Each holds for one run, children included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Operations, calls, turns of a loop and promise jobs. A built-in counts by the size of its work.
    pub steps: u64,
    /// Time spent computing, not waiting. It backs up `steps`, which gives the same outcome on every machine.
    pub compute_time: Duration,
    /// Bytes held by the script's values.
    pub memory: usize,
    /// Nested calls. Beyond this a call throws a `RangeError`.
    pub depth: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self { steps: 50_000_000, compute_time: Duration::from_secs(25), memory: 256 << 20, depth: 10_000 }
    }
}

/// Ends a run past every `catch` and `finally`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Halt {
    #[error("the script went past the step limit ({0} steps)")]
    Steps(u64),
    #[error("the script went past the compute time limit ({0:?})")]
    ComputeTime(Duration),
    #[error("the script went past the memory limit ({0} bytes)")]
    Memory(usize),
    #[error("the run was stopped")]
    Stopped,
    #[error("rhaiflow does not support {0}")]
    Unsupported(String),
    /// A reason that the layers above name for themselves.
    #[error("{message}")]
    Other { name: &'static str, message: String },
}

impl Halt {
    /// The error name in the report.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Steps(_) | Self::ComputeTime(_) | Self::Memory(_) => "WorkflowLimitError",
            Self::Stopped => "WorkflowStoppedError",
            Self::Unsupported(_) => "UnsupportedFeatureError",
            Self::Other { name, .. } => name,
        }
    }
}
