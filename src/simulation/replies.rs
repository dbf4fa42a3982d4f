//! Replies files.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::backend::{AgentRequest, Answer, Turn, Usage};
use crate::report::present;

/// A replies file. The first entry that matches and has uses left answers an attempt.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "an object like {\"replies\": [...]}")]
pub struct Replies {
    /// The entries.
    pub replies: Vec<Reply>,
}

impl Replies {
    /// Reads the text of a replies file.
    pub fn parse(text: &str) -> Result<Self, RepliesError> {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        if text.trim_start().starts_with('[') {
            return Err(RepliesError::BareList);
        }
        let file: Self = serde_json::from_str(text)?;
        Reply::check_all(&file.replies).map(|()| file)
    }
}

/// Why a replies file cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum RepliesError {
    /// It is not JSON of the right shape.
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    /// It is only the list of entries.
    #[error("the list must stand in an object, as in {{\"replies\": [...]}}")]
    BareList,
    /// This entry, counted from 1, has no answer or several.
    #[error("reply {0} needs exactly one of `text`, `value` and `fail`")]
    Answer(usize),
}

/// One entry of a replies file. It matches by `prompt`, `contains` and `label`, and with none of them it matches all.
/// It answers with exactly one of `text`, `value` and `fail`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default, expecting = "a reply like {\"text\": \"...\"}")]
pub struct Reply {
    /// Matches a call with exactly this prompt.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prompt: Option<String>,
    /// Matches a call whose prompt contains this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub contains: Option<String>,
    /// Matches a call with exactly this label.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// Answers with this final text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// Submits this value, which is validated like any other. A call without a schema gets it as JSON text.
    #[serde(deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub value: Option<Value>,
    /// Fails in this way.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fail: Option<Fail>,
    /// The output tokens that the attempt costs. The default is 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tokens: Option<u64>,
    /// How long the attempt takes, which counts as progress. The default is 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delay_ms: Option<u64>,
    /// How many attempts the entry answers. The default is no limit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub times: Option<u64>,
}

/// The ways in which a [`Reply`] can fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Fail {
    /// The API fails for good (clause A3).
    Api,
    /// The user skips the agent (clause A3).
    Skip,
    /// The agent ends without a word or a submission (clause O3).
    NoOutput,
    /// The agent falls silent (clause A5).
    Hang,
    /// The run is stopped (clause V5).
    Stop,
}

impl Reply {
    /// Checks that each entry has one answer, which deserializing alone does not.
    pub fn check_all(replies: &[Self]) -> Result<(), RepliesError> {
        let answers = |reply: &Self| [reply.text.is_some(), reply.value.is_some(), reply.fail.is_some()];
        let broken = replies.iter().position(|reply| answers(reply).into_iter().filter(|&given| given).count() != 1);
        broken.map_or(Ok(()), |index| Err(RepliesError::Answer(index + 1)))
    }

    /// Whether the entry is meant for `request`.
    pub fn matches(&self, request: &AgentRequest) -> bool {
        self.prompt.as_deref().is_none_or(|prompt| prompt == &*request.prompt)
            && self.label.as_deref().is_none_or(|label| label == &*request.label)
            && self.contains.as_deref().is_none_or(|part| request.prompt.contains(part))
    }

    /// The turn that it stands for, or `None` if that never ends.
    pub(super) fn into_turn(self) -> Option<Turn> {
        let answer = match (self.fail, self.value) {
            (Some(Fail::Hang), _) => return None,
            (Some(Fail::Api), _) => Answer::Failed("simulated API error".to_owned()),
            (Some(Fail::Skip), _) => Answer::Skipped,
            (Some(Fail::Stop), _) => Answer::Stop,
            (None, Some(value)) => Answer::Submitted(value),
            (Some(Fail::NoOutput) | None, _) => Answer::Text(self.text.unwrap_or_default()),
        };
        let delay = Duration::from_millis(self.delay_ms.unwrap_or(0));
        Some(Turn { answer, usage: Usage::output(self.tokens.unwrap_or(0)), delay })
    }
}
