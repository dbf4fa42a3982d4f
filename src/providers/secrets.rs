//! Keeps keys out of everything that a back end hands to the run.

use std::cmp::Reverse;

use serde_json::Value;

use super::{Host, Settings};
use crate::backend::{Answer, Progress, Rejection};
use crate::text::shortened;

const MASK: &str = "[redacted]";

/// How the names of variables that hold secrets end.
const SECRET_NAMES: [&str; 6] = ["API_KEY", "ACCESS_KEY", "SECRET_KEY", "_TOKEN", "_SECRET", "_PASSWORD"];

/// Local servers take keys such as `ollama` or `not-needed`, and masking those words would spoil answers.
const SHORTEST_IN_CONTENT: usize = 12;
const SHORTEST_IN_ERRORS: usize = 5;

const LONGEST_ERROR: usize = 1000;

/// The longest first, as one may hold another.
pub(super) struct Secrets(Vec<String>);

impl Secrets {
    pub(super) fn new(settings: &Settings, host: &Host) -> Self {
        let inherited = host.env.iter().filter_map(|(name, value)| name.to_str().zip(value.to_str()));
        let added = host.mcp.values().flat_map(|server| &server.env).chain(&settings.env);
        let is_secret = |name: &str| {
            settings.key_env.as_deref() == Some(name) || SECRET_NAMES.iter().any(|ending| name.ends_with(ending))
        };
        let variables = inherited.chain(added.map(|(name, value)| (name.as_str(), value.as_str())));
        let mut secrets: Vec<_> =
            variables.filter(|(name, _)| is_secret(name)).map(|(_, value)| value.trim().to_owned()).collect();
        secrets.sort_by_key(|secret| Reverse(secret.len()));
        Self(secrets)
    }

    pub(super) fn hide_in_answer(&self, answer: &mut Answer) {
        match answer {
            Answer::Text(text) => self.hide(text, SHORTEST_IN_CONTENT),
            Answer::Submitted(value) => self.hide_in_value(value),
            Answer::Failed(message)
            | Answer::Invalid(message)
            | Answer::Suspend(message)
            | Answer::FailRun(message)
            | Answer::Rejected(Rejection { message, .. }) => self.hide_in_error(message),
            Answer::Skipped | Answer::Stop => {}
        }
    }

    pub(super) fn hide_in_progress(&self, progress: &mut Progress) {
        match progress {
            Progress::Text { text } | Progress::ToolFinished { output: text, .. } => {
                self.hide(text, SHORTEST_IN_CONTENT);
            }
            Progress::ToolStarted { input, .. } => self.hide_in_value(input),
            Progress::Notice { message } | Progress::Busy { reason: message } => self.hide_in_error(message),
            Progress::Alive | Progress::Idle | Progress::Usage(_) | Progress::Worktree(_) => {}
        }
    }

    /// It is shortened only afterwards, or half of a key could remain.
    fn hide_in_error(&self, message: &mut String) {
        self.hide(message, SHORTEST_IN_ERRORS);
        *message = shortened(message, LONGEST_ERROR).into_owned();
    }

    fn hide_in_value(&self, value: &mut Value) {
        match value {
            Value::String(text) => self.hide(text, SHORTEST_IN_CONTENT),
            Value::Array(items) => items.iter_mut().for_each(|item| self.hide_in_value(item)),
            Value::Object(properties) => {
                for (mut name, mut property) in std::mem::take(properties) {
                    self.hide(&mut name, SHORTEST_IN_CONTENT);
                    self.hide_in_value(&mut property);
                    properties.insert(name, property);
                }
            }
            Value::Null | Value::Bool(_) | Value::Number(_) => {}
        }
    }

    fn hide(&self, text: &mut String, shortest: usize) {
        for secret in self.0.iter().take_while(|secret| secret.len() >= shortest) {
            if text.contains(secret) {
                *text = text.replace(secret, MASK);
            }
        }
    }
}
