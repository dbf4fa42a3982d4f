//! The tool loop.

use serde_json::Value;

use super::tools::{Call, Outcome, Toolbox};
use super::{Api, Prompt, Response};
use crate::backend::{Answer, BoxFuture, Feedback};
use crate::providers::engine::{Agent, Link, SUBMIT, SUBMIT_BY_TOOL, Task};
use crate::providers::fault::{Fault, Severity};

pub(super) struct Loop<'a> {
    api: &'a Api,
    task: Task,
    system: String,
    /// Filled before the first request.
    toolbox: Option<Toolbox>,
    messages: Vec<Value>,
    /// The tool calls of the last response, until they are answered.
    pending: Vec<Call>,
    feedback: Option<Feedback>,
    must_submit: bool,
    responses: u32,
}

impl<'a> Loop<'a> {
    pub(super) fn new(api: &'a Api, task: Task) -> Self {
        // An API refuses a message of nothing but white space.
        let prompt = Some(&*task.request.prompt).filter(|prompt| !prompt.trim().is_empty());
        Self {
            api,
            system: task.instructions(SUBMIT_BY_TOOL),
            messages: vec![api.wire.user_message(prompt.unwrap_or("(The task is empty.)"))],
            task,
            toolbox: None,
            pending: Vec::new(),
            feedback: None,
            must_submit: false,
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
        let (feedback, calls) =
            (self.feedback.take().map(|feedback| feedback.to_string()), std::mem::take(&mut self.pending));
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

    async fn ask(&self, link: &Link) -> Result<Response, Fault> {
        let request = self.api.wire.request(&Prompt {
            model: self.task.model.as_deref(),
            effort: self.task.effort,
            system: &self.system,
            tools: self.toolbox.as_ref().map_or(&[], Toolbox::tools),
            messages: &self.messages,
            must_submit: self.must_submit,
        });
        let mut events = self.api.endpoint.post(&request).await?;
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
            None => self.pending.is_empty().then_some(Answer::Text(text)),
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
        self.must_submit |= feedback == Feedback::Missing;
        self.feedback = Some(feedback);
    }

    fn close(&mut self) -> BoxFuture<'_, ()> {
        self.toolbox = None;
        Box::pin(std::future::ready(()))
    }
}
