//! What an agent answers, and what it is told in return.

use std::fmt;
use std::iter::Sum;
use std::ops::AddAssign;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Rejection, Violation};

/// The end of one turn of a [`Conversation`](super::Conversation).
///
/// Text, a JSON value, an [`Answer`] and a `Result` of those all convert into one.
#[derive(Clone, Debug, PartialEq)]
pub struct Turn {
    /// How it ended.
    pub answer: Answer,
    /// What it cost, beyond what was already reported as [`Progress::Usage`](super::Progress::Usage).
    pub usage: Usage,
    /// How long the driver holds the answer back, on its own clock, while the agent counts as busy. Simulated back
    /// ends use this instead of sleeping.
    pub delay: Duration,
}

impl Turn {
    /// Sets what the turn cost.
    #[must_use]
    pub fn with_usage(self, usage: Usage) -> Self {
        Self { usage, ..self }
    }
}

/// How a [`Turn`] ended.
#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    /// The agent's final text. For a call with a schema this is no submission, whatever it holds.
    Text(String),
    /// A value for the call's schema, not yet validated.
    Submitted(Value),
    /// The API failed for good, or the model refused. The call gives `null`.
    Failed(String),
    /// The user skipped the agent. The call gives `null`.
    Skipped,
    /// A back end that asks again by itself has given up on getting a valid submission. The call rejects.
    Invalid(String),
    /// The call cannot be made as asked. It rejects.
    Rejected(Rejection),
    /// No agent can succeed until a person acts, as with a bad key or an empty quota. Agents in flight finish, and
    /// the run stops, resumable. The script sees nothing.
    Suspend(String),
    /// The run stops at once, resumable.
    Stop,
    /// The run fails with this message, past any `catch`.
    FailRun(String),
}

impl From<Answer> for Turn {
    fn from(answer: Answer) -> Self {
        Self { answer, usage: Usage::default(), delay: Duration::ZERO }
    }
}

impl From<String> for Turn {
    fn from(text: String) -> Self {
        Answer::Text(text).into()
    }
}

impl From<&str> for Turn {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<Value> for Turn {
    fn from(value: Value) -> Self {
        match value {
            Value::String(text) => text.into(),
            value => Answer::Submitted(value).into(),
        }
    }
}

impl<T: Into<Self>, E: fmt::Display> From<Result<T, E>> for Turn {
    fn from(result: Result<T, E>) -> Self {
        result.map_or_else(|error| Answer::Failed(error.to_string()).into(), Into::into)
    }
}

/// Why an agent gets another turn. It displays as the message to send.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Feedback {
    /// Its submission broke the schema in these ways.
    Invalid(Vec<Violation>),
    /// It ended without submitting.
    Missing,
}

impl fmt::Display for Feedback {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Invalid(violations) => {
                f.write_str("That value does not fit the schema. Correct these points and submit all of it again:")?;
                violations.iter().try_for_each(|violation| write!(f, "\n- {violation}"))
            }
            Self::Missing => f.write_str(
                "Nothing was submitted, and plain text cannot be used. Give your result to the StructuredOutput tool now.",
            ),
        }
    }
}

/// What agents consumed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct Usage {
    /// Input tokens that were neither read from a cache nor written to one.
    pub input_tokens: u64,
    /// Output tokens, which are what `budget` counts.
    pub output_tokens: u64,
    /// Input tokens read from a prompt cache.
    #[serde(skip_serializing_if = "is_zero")]
    pub cache_read_tokens: u64,
    /// Input tokens written to a prompt cache.
    #[serde(skip_serializing_if = "is_zero")]
    pub cache_write_tokens: u64,
    /// Tool calls. The runtime counts one for each [`Progress::ToolStarted`](super::Progress::ToolStarted).
    #[serde(skip_serializing_if = "is_zero")]
    pub tool_uses: u64,
    /// The price in US dollars, where the back end gives one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost_usd: Option<f64>,
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

impl Usage {
    /// Only so many output tokens.
    pub fn output(output_tokens: u64) -> Self {
        Self { output_tokens, ..Self::default() }
    }

    /// Tokens of every kind.
    pub fn total_tokens(&self) -> u64 {
        let kinds = [self.input_tokens, self.output_tokens, self.cache_read_tokens, self.cache_write_tokens];
        kinds.into_iter().fold(0, u64::saturating_add)
    }
}

impl AddAssign for Usage {
    fn add_assign(&mut self, more: Self) {
        self.input_tokens = self.input_tokens.saturating_add(more.input_tokens);
        self.output_tokens = self.output_tokens.saturating_add(more.output_tokens);
        self.cache_read_tokens = self.cache_read_tokens.saturating_add(more.cache_read_tokens);
        self.cache_write_tokens = self.cache_write_tokens.saturating_add(more.cache_write_tokens);
        self.tool_uses = self.tool_uses.saturating_add(more.tool_uses);
        self.cost_usd = self.cost_usd.into_iter().chain(more.cost_usd).reduce(|sum, cost| sum + cost);
    }
}

impl Sum for Usage {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        let mut total = Self::default();
        parts.for_each(|part| total += part);
        total
    }
}
