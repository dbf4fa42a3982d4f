//! What answers `agent()` calls.
//!
//! A [`Backend`] opens one [`Conversation`] for each attempt at an agent, and the runtime plays it a [`Turn`] at a
//! time. Validating submissions, asking again, restarting a stalled agent and counting tokens all happen above this
//! interface, so a back end only carries messages. [`from_fn`] makes one out of an async closure.

mod admission;
mod function;
mod progress;
mod request;
mod run_id;
mod turn;

use std::pin::Pin;
use std::sync::Arc;

pub(crate) use self::admission::check_length;
pub use self::admission::{Admission, Capabilities, Identity, Rejection, admit};
pub use self::function::{FnBackend, from_fn};
pub use self::progress::{Busy, Progress, Reporter, Worktree};
pub use self::request::{AgentId, AgentRequest, Effort, Site};
pub use self::run_id::RunId;
pub use self::turn::{Answer, Feedback, Turn, Usage};
pub use crate::schema::{Schema, SchemaError, Violation};

/// A future that the traits of this module return. Make one with `Box::pin(async move { … })`.
pub type BoxFuture<'a, T> = Pin<Box<dyn Future<Output = T> + Send + 'a>>;

/// A source of agents. One value serves any number of runs at once.
pub trait Backend: Send + Sync {
    /// Opens a fresh conversation. Nothing should be sent before its first turn.
    fn open(&self, request: Arc<AgentRequest>, reporter: Reporter) -> Box<dyn Conversation + '_>;

    /// Which options of `agent()` it honours.
    fn capabilities(&self) -> Capabilities {
        Capabilities::default()
    }

    /// Says who would answer `request`, or refuses it, as for an unknown `agentType`.
    ///
    /// This is asked once for each call, before it is queued or replayed, and should be quick.
    fn identify(&self, request: &AgentRequest) -> Result<Identity, Rejection> {
        Ok(Identity { model: request.model.clone(), ..Identity::new("custom") })
    }
}

/// One agent's context, from its prompt to its last answer.
pub trait Conversation: Send {
    /// Lets the agent work until it answers: at first on its prompt, and after that on `feedback`.
    ///
    /// The future is dropped if the agent is skipped, restarted or stalled, or the run ends. That must stop the work.
    fn turn(&mut self, feedback: Option<Feedback>) -> BoxFuture<'_, Turn>;

    /// Cleans up. It follows the last turn, finished or dropped, and may still report [`Progress`].
    fn close(&mut self) -> BoxFuture<'_, ()> {
        Box::pin(std::future::ready(()))
    }
}

impl<B: Backend + ?Sized> Backend for Arc<B> {
    fn open(&self, request: Arc<AgentRequest>, reporter: Reporter) -> Box<dyn Conversation + '_> {
        B::open(self, request, reporter)
    }

    fn capabilities(&self) -> Capabilities {
        B::capabilities(self)
    }

    fn identify(&self, request: &AgentRequest) -> Result<Identity, Rejection> {
        B::identify(self, request)
    }
}
