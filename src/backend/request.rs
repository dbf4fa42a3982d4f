//! What a script asks of an agent.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{RunId, Schema};

/// An agent of a run: the index of its call in [`Report::calls`](crate::runtime::Report::calls).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
pub struct AgentId(pub usize);

/// One `agent()` call, with its options as the script set them. Defaults for those are the back end's business.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AgentRequest {
    /// The run that makes the call.
    pub run_id: RunId,
    /// Which call of that run it is.
    pub agent: AgentId,
    /// The task.
    pub prompt: Arc<str>,
    /// What a person sees it called.
    pub label: Arc<str>,
    /// The group that it is shown in.
    pub phase: Option<Arc<str>>,
    /// What it must submit, through a tool named `StructuredOutput`. Without one it answers in text.
    pub schema: Option<Schema>,
    /// The model.
    pub model: Option<String>,
    /// How hard the model should think.
    pub effort: Option<Effort>,
    /// Whether it works in a git worktree of its own.
    pub isolated: bool,
    /// The name of a custom subagent.
    pub agent_type: Option<String>,
    /// How long it may go without [`Progress`](super::Progress) before it is started again.
    pub stall: Duration,
    /// Where the script makes the call.
    pub site: Option<Site>,
}

impl AgentRequest {
    /// A request with no options that belongs to no script, for trying a back end on its own.
    pub fn new(prompt: impl Into<Arc<str>>) -> Self {
        Self::of_run(RunId::generate(), prompt.into()).labelled(None)
    }

    /// Gives it a label, which by default comes from its prompt.
    pub(crate) fn labelled(self, label: Option<Arc<str>>) -> Self {
        Self { label: label.unwrap_or_else(|| default_label(&self.prompt)), ..self }
    }

    /// A request that is still to be [`Self::labelled`].
    pub(crate) fn of_run(run_id: RunId, prompt: Arc<str>) -> Self {
        Self {
            run_id,
            agent: AgentId::default(),
            label: Arc::default(),
            prompt,
            phase: None,
            schema: None,
            model: None,
            effort: None,
            isolated: false,
            agent_type: None,
            stall: Duration::from_secs(180),
            site: None,
        }
    }
}

/// Clause A4.
fn default_label(prompt: &str) -> Arc<str> {
    const LENGTH: usize = 60;
    let start = prompt.get(..LENGTH.min(prompt.len()));
    // Most prompts start with plain words between single spaces.
    let is_tidy = |start: &&str| start.bytes().all(|byte| matches!(byte, b' '..=b'~')) && !start.contains("  ");
    if let Some(start) = start.filter(is_tidy) {
        return start.trim_ascii().into();
    }
    let end = prompt.char_indices().nth(LENGTH).map_or(prompt.len(), |(index, _)| index);
    prompt[..end].split_whitespace().collect::<Vec<_>>().join(" ").into()
}

/// A place in a script or in one of its children.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Site {
    /// The script's name, usually its path.
    pub file: Arc<str>,
    /// The line, from 1.
    pub line: u32,
    /// The column in characters, from 1.
    pub column: u32,
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// The `effort` option.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Effort {
    /// `low`
    Low,
    /// `medium`
    Medium,
    /// `high`
    High,
    /// `xhigh`
    Xhigh,
    /// `max`
    Max,
}

impl Effort {
    /// Every level, from the least.
    pub const ALL: [Self; 5] = [Self::Low, Self::Medium, Self::High, Self::Xhigh, Self::Max];

    /// The level as a script writes it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Low => "low",
            Self::Medium => "medium",
            Self::High => "high",
            Self::Xhigh => "xhigh",
            Self::Max => "max",
        }
    }

    /// The level that a script writes so.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|effort| effort.name() == name)
    }
}

impl fmt::Display for Effort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
