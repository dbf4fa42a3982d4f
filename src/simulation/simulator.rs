//! A back end that invents its replies.

use std::sync::{Arc, Mutex, PoisonError};

use super::Reply;
use crate::backend::{
    AgentRequest, Answer, Backend, BoxFuture, Capabilities, Conversation, Feedback, Identity, Rejection, Reporter, Turn,
};

/// Decides what simulated agents answer. A closure will do.
pub trait Responder: Send {
    /// The reply to one attempt at `request`, of which only the answer, `tokens` and `delayMs` are read. With `None`
    /// the run fails and shows the prompt.
    fn reply(&mut self, request: &AgentRequest) -> Option<Reply>;

    /// Lets `other` answer what this leaves open.
    fn or(mut self, mut other: impl Responder) -> impl Responder
    where
        Self: Sized,
    {
        move |request: &AgentRequest| self.reply(request).or_else(|| other.reply(request))
    }
}

impl<R: Responder> Responder for Option<R> {
    fn reply(&mut self, request: &AgentRequest) -> Option<Reply> {
        self.as_mut()?.reply(request)
    }
}

impl<F: FnMut(&AgentRequest) -> Option<Reply> + Send> Responder for F {
    fn reply(&mut self, request: &AgentRequest) -> Option<Reply> {
        self(request)
    }
}

/// Answers from the entries of a replies file, and counts their uses.
#[derive(Clone, Debug)]
pub struct Scripted(Vec<Reply>);

impl Scripted {
    /// Answers from `replies`.
    pub fn new(replies: Vec<Reply>) -> Self {
        Self(replies)
    }
}

impl Responder for Scripted {
    fn reply(&mut self, request: &AgentRequest) -> Option<Reply> {
        let entry = self.0.iter_mut().find(|entry| entry.times != Some(0) && entry.matches(request))?;
        entry.times = entry.times.map(|left| left - 1);
        Some(entry.clone())
    }
}

/// The back end of simulated runs. It works with both drivers: on tokio's, its delays take real time.
#[derive(Debug)]
pub struct Simulator<R> {
    responder: Mutex<R>,
    agent_types: Option<Vec<String>>,
    in_repository: bool,
}

impl<R: Responder> Simulator<R> {
    /// A back end that asks `responder`, accepts any `agentType`, and acts as if it had made each worktree.
    pub fn new(responder: R) -> Self {
        Self { responder: Mutex::new(responder), agent_types: None, in_repository: true }
    }

    /// Rejects every `agentType` but these.
    #[must_use]
    pub fn with_agent_types(self, known: Vec<String>) -> Self {
        Self { agent_types: Some(known), ..self }
    }

    /// Says whether there is a git repository. Without one, a call that asks for a worktree rejects.
    #[must_use]
    pub fn in_repository(self, in_repository: bool) -> Self {
        Self { in_repository, ..self }
    }
}

impl<R: Responder> Backend for Simulator<R> {
    fn open(&self, request: Arc<AgentRequest>, _: Reporter) -> Box<dyn Conversation + '_> {
        Box::new(Simulated { responder: &self.responder, request })
    }

    fn capabilities(&self) -> Capabilities {
        Capabilities {
            model: true,
            effort: true,
            isolation: true,
            agent_types: true,
            web_search: true,
            simulated: true,
        }
    }

    fn identify(&self, request: &AgentRequest) -> Result<Identity, Rejection> {
        if let (Some(name), Some(known)) = (&request.agent_type, &self.agent_types)
            && !known.contains(name)
        {
            return Err(Rejection::unknown_agent_type(name, known));
        }
        if request.isolated && !self.in_repository {
            return Err(Rejection::isolation("agent(): a worktree needs a git repository, and this is none"));
        }
        Ok(Identity { model: request.model.clone(), ..Identity::new("simulation") })
    }
}

struct Simulated<'a, R> {
    responder: &'a Mutex<R>,
    request: Arc<AgentRequest>,
}

impl<R: Responder> Conversation for Simulated<'_, R> {
    fn turn(&mut self, _: Option<Feedback>) -> BoxFuture<'_, Turn> {
        let reply = self.responder.lock().unwrap_or_else(PoisonError::into_inner).reply(&self.request);
        let unanswered = || Answer::FailRun(format!("no reply matches this prompt: {}", self.request.prompt)).into();
        match reply.map_or_else(|| Some(unanswered()), Reply::into_turn) {
            Some(turn) => Box::pin(std::future::ready(turn)),
            None => Box::pin(std::future::pending()),
        }
    }
}
