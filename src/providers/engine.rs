//! What each kind of back end implements.

use super::definitions::Restrictions;
use super::fault::Fault;
use super::link::Link;
use super::task::Task;
use crate::backend::{Answer, BoxFuture, Capabilities, Feedback};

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
