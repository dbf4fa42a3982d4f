//! What an agent is to do, and the words in which it is told.

use std::path::PathBuf;
use std::sync::Arc;

use super::definitions::Definition;
use crate::backend::{AgentRequest, Effort, Feedback, Schema};

/// The tool through which an agent submits a value (clause O1).
pub(super) const SUBMIT: &str = "StructuredOutput";

/// A call with its defaults, model names and agent definition worked in.
#[derive(Clone)]
pub(super) struct Task {
    pub(super) request: Arc<AgentRequest>,
    pub(super) model: Option<String>,
    pub(super) effort: Option<Effort>,
    pub(super) definition: Arc<Definition>,
    pub(super) folder: PathBuf,
    pub(super) isolated: bool,
}

impl Task {
    pub(super) fn schema(&self) -> Option<&Schema> {
        self.request.schema.as_ref()
    }

    /// Tells the agent what it is (clause A8), and `how_to_submit` if it has a schema.
    pub(super) fn briefing(&self, how_to_submit: &str) -> String {
        let ending = match self.schema() {
            Some(_) => how_to_submit,
            None => "Your final message is the return value, word for word, so put the result in it and nothing else.",
        };
        format!(
            "You are one step of a workflow. A script has called you like a function, and no person reads along or \
             answers questions. Do the task yourself, without starting other agents or workflows. {ending}"
        )
    }

    /// `feedback` in words that fit an agent without the [`SUBMIT`] tool.
    pub(super) fn feedback_without_tool(&self, feedback: &Feedback) -> String {
        match (feedback, self.schema()) {
            (Feedback::Missing, Some(schema)) => format!("Plain text cannot be used. {}", submit_by_message(schema)),
            _ => feedback.to_string(),
        }
    }

    /// The prompt of the agent's type, and then its briefing.
    pub(super) fn instructions(&self, how_to_submit: &str) -> String {
        format!("{}\n\n{}", self.definition.prompt, self.briefing(how_to_submit)).trim_start().to_owned()
    }
}

/// For the briefing of an agent that has the [`SUBMIT`] tool.
pub(super) const SUBMIT_BY_TOOL: &str =
    "Finish by calling the StructuredOutput tool once with your result. The script sees nothing else.";

/// For an agent that has no such tool.
pub(super) fn submit_by_message(schema: &Schema) -> String {
    format!("Your final message must be nothing but one JSON object that fits this JSON Schema: {}", schema.json())
}

/// For an agent whose provider failed in the middle of its work.
pub(super) const GO_ON: &str = "A passing fault interrupted you. Go on with the task from where you were.";
