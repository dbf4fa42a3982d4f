//! What each kind of back end implements, and what it is given.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::definitions::{Definition, Restrictions};
use super::fault::Fault;
use super::stagger::Ticket;
use super::throttle::Throttle;
use crate::backend::{
    AgentRequest, Answer, BoxFuture, Capabilities, Effort, Feedback, Progress, Reporter, Schema, Usage,
};

/// The tool through which an agent submits a value (clause O1).
pub(super) const SUBMIT: &str = "StructuredOutput";

/// One kind of back end.
pub(super) trait Engine: Send + Sync {
    fn capabilities(&self) -> Capabilities;

    /// The first of `restrictions` that it could not hold an agent to.
    fn cannot_enforce(&self, restrictions: &Restrictions) -> Option<&'static str>;

    fn agent(&self, task: Task) -> Box<dyn Agent + '_>;
}

/// One agent's context.
pub(super) trait Agent: Send {
    /// Does the local work that is due before the next exchange. It takes up none of the provider's capacity.
    fn prepare<'a>(&'a mut self, _: &'a Link) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(std::future::ready(Ok(())))
    }

    /// Lets the provider work. `None` asks for another round. After a passing fault this is simply called again.
    fn exchange<'a>(&'a mut self, link: &'a Link) -> BoxFuture<'a, Result<Option<Answer>, Fault>>;

    /// Takes what the agent must be told about its last answer.
    fn hear(&mut self, feedback: Feedback);

    /// Ends whatever is still running.
    fn close(&mut self) -> BoxFuture<'_, ()>;
}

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

/// An agent's line to the run and to the other agents of its provider.
pub(super) struct Link {
    pub(super) reporter: Reporter,
    pub(super) throttle: Arc<Throttle>,
    pub(super) ticket: Option<Ticket>,
}

impl Link {
    pub(super) fn alive(&self) {
        self.reporter.report(Progress::Alive);
    }

    /// The model has begun to respond, so the provider has room and has cached the prompt's prefix.
    pub(super) fn responded(&self) {
        self.throttle.widen();
        self.ticket.iter().for_each(Ticket::warm);
    }

    /// The provider has turned a program away, which will try again by itself after `pause`.
    pub(super) fn turned_away(&self, pause: Duration) {
        self.throttle.cool_down(pause);
    }

    pub(super) fn said(&self, text: &str) {
        if !text.is_empty() {
            self.reporter.report(Progress::Text { text: text.to_owned() });
        }
    }

    pub(super) fn used(&self, usage: Usage) {
        if usage != Usage::default() {
            self.reporter.report(Progress::Usage(usage));
        }
    }

    /// Reports what a running total has gained over what was `counted` of it before.
    pub(super) fn used_in_all(&self, total: Usage, counted: &mut Usage) {
        let gain = Usage {
            input_tokens: total.input_tokens.saturating_sub(counted.input_tokens),
            output_tokens: total.output_tokens.saturating_sub(counted.output_tokens),
            cache_read_tokens: total.cache_read_tokens.saturating_sub(counted.cache_read_tokens),
            cache_write_tokens: total.cache_write_tokens.saturating_sub(counted.cache_write_tokens),
            cost_usd: total.cost_usd.map(|cost| cost - counted.cost_usd.unwrap_or(0.0)).filter(|gain| *gain > 0.0),
            tool_uses: 0,
        };
        *counted += gain;
        self.used(gain);
    }
}
