//! The tool loop.

use serde_json::Value;

use super::tools::{Call, Outcome, Toolbox};
use super::{Api, Prompt, Response, Submission};
use crate::backend::{Answer, BoxFuture, Feedback};
use crate::providers::engine::Agent;
use crate::providers::fault::{Fault, Severity};
use crate::providers::json::parse_json;
use crate::providers::link::Link;
use crate::providers::task::{SUBMIT, SUBMIT_BY_TOOL, Task, submit_by_message};

pub(super) struct Loop<'a> {
    api: &'a Api,
    task: Task,
    system: String,
    /// Filled before the first request.
    toolbox: Option<Toolbox>,
    messages: Vec<Value>,
    /// The tool calls of the last response, until they are answered.
    pending: Vec<Call>,
    feedback: Option<String>,
    submission: Submission,
    /// What `submission` becomes if the model has to be reminded.
    reminder: Submission,
    responses: u32,
}

impl<'a> Loop<'a> {
    pub(super) fn new(api: &'a Api, task: Task) -> Self {
        // An API refuses a message of nothing but white space.
        let prompt = Some(&*task.request.prompt).filter(|prompt| !prompt.trim().is_empty());
        let (submission, how_to_submit) = match task.schema() {
            Some(schema) if !api.tool_calls => (Submission::Format, submit_by_message(schema)),
            _ => (Submission::Tool, SUBMIT_BY_TOOL.to_owned()),
        };
        Self {
            api,
            system: task.instructions(&how_to_submit),
            messages: vec![api.wire.user_message(prompt.unwrap_or("(The task is empty.)"))],
            task,
            toolbox: None,
            pending: Vec::new(),
            feedback: None,
            submission,
            reminder: Submission::ToolNow,
            responses: 0,
        }
    }

    fn is_submission(&self, call: &Call) -> bool {
        call.name == SUBMIT && self.task.schema().is_some()
    }

    async fn answer_calls(&mut self, link: &Link) -> Result<(), Fault> {
        let most = self.task.definition.restrictions.max_turns.unwrap_or(u32::MAX).min(self.api.max_turns);
        if self.responses >= most {
            return Err(Fault::fatal(format!("it had no answer after {most} responses, which is the limit")));
        }
        let toolbox = match self.toolbox.take() {
            Some(toolbox) => toolbox,
            None => Toolbox::open(self.api, &self.task, link).await?,
        };
        let (feedback, calls) = (self.feedback.take(), std::mem::take(&mut self.pending));
        let mut outcomes = Vec::new();
        for call in calls {
            let result = match &feedback {
                Some(feedback) if self.is_submission(&call) => Err(feedback.clone()),
                _ => toolbox.run(&call, link).await,
            };
            outcomes.push(Outcome { id: call.id, result });
        }
        self.toolbox = Some(toolbox);
        if outcomes.is_empty() {
            self.messages.extend(feedback.map(|feedback| self.api.wire.user_message(&feedback)));
        } else {
            self.messages.extend(self.api.wire.tool_messages(outcomes));
        }
        Ok(())
    }

    async fn ask(&mut self, link: &Link) -> Result<Response, Fault> {
        let request = self.api.wire.request(&Prompt {
            model: self.task.model.as_deref(),
            effort: self.task.effort,
            system: &self.system,
            tools: self.toolbox.as_ref().map_or(&[], Toolbox::tools),
            messages: &self.messages,
            submission: self.submission,
        });
        let mut events = self.api.endpoint.post(&request).await?;
        self.reminder = self.api.wire.reminder(events.server());
        let mut reader = self.api.wire.reader();
        let mut has_begun = false;
        while let Some(event) = events.next(link).await? {
            let is_complete = reader.read(&event, link)?;
            if !std::mem::replace(&mut has_begun, true) {
                link.responded();
            }
            if is_complete {
                break;
            }
        }
        reader.finish()
    }

    async fn step(&mut self, link: &Link) -> Result<Option<Answer>, Fault> {
        let Response { text, calls, message } = match self.ask(link).await {
            // Which models take which effort is known only to the API.
            Err(Fault { severity: Severity::Final, message, .. })
                if self.task.effort.is_some() && message.contains("effort") =>
            {
                link.reporter.notice(format!("`effort` is ignored: {message}"));
                self.task.effort = None;
                return Ok(None);
            }
            response => response?,
        };
        self.responses += 1;
        link.said(&text);
        self.messages.extend(message);
        self.pending = calls;
        Ok(match self.pending.iter().rfind(|call| self.is_submission(call)) {
            // Arguments that are no JSON fail the schema like any other wrong value.
            Some(submission) => Some(Answer::Submitted(submission.input.clone().unwrap_or_else(Value::String))),
            None if !self.pending.is_empty() => None,
            None if self.submission == Submission::Format => {
                Some(parse_json(&text).map_or(Answer::Text(text), Answer::Submitted))
            }
            None => Some(Answer::Text(text)),
        })
    }
}

impl Agent for Loop<'_> {
    fn prepare<'a>(&'a mut self, link: &'a Link) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(self.answer_calls(link))
    }

    fn exchange<'a>(&'a mut self, link: &'a Link) -> BoxFuture<'a, Result<Option<Answer>, Fault>> {
        Box::pin(self.step(link))
    }

    fn hear(&mut self, feedback: Feedback) {
        if feedback == Feedback::Missing && self.submission == Submission::Tool {
            self.submission = self.reminder;
        }
        self.feedback = Some(match self.submission {
            Submission::Format => self.task.feedback_without_tool(&feedback),
            Submission::Tool | Submission::ToolNow => feedback.to_string(),
        });
    }

    fn close(&mut self) -> BoxFuture<'_, ()> {
        self.toolbox = None;
        Box::pin(std::future::ready(()))
    }
}
