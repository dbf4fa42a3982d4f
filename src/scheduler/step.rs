//! What a run asks of its host.

use std::sync::Arc;
use std::time::Duration;

use crate::backend::{AgentId, AgentRequest, Feedback};
use crate::ledger::Record;
use crate::report::Event;

/// The reason for a stop that came without one.
pub(crate) const STOPPED_BY_HOST: &str = "stopped on request";

/// One conversation of one agent. An agent that is started again gets another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ConversationId {
    /// The agent.
    pub agent: AgentId,
    pub(crate) serial: u64,
}

/// What a [`Machine`](crate::runtime::Machine) wants from its host.
#[derive(Debug)]
pub enum Step {
    /// Open a conversation, and let it take its first turn.
    Open {
        /// What to call it in an [`Input`](crate::runtime::Input).
        conversation: ConversationId,
        /// The call.
        request: Arc<AgentRequest>,
    },
    /// Let a conversation take another turn.
    Continue {
        /// The conversation.
        conversation: ConversationId,
        /// What to tell the agent.
        feedback: Feedback,
    },
    /// End a conversation, and its turn if one is under way.
    Close {
        /// The conversation.
        conversation: ConversationId,
    },
    /// Add these to the journal before the next step. It comes only if the options have a journal or resume one.
    Record(Vec<Record>),
    /// Something happened.
    Event(Event),
    /// There is nothing to do until the next input.
    Wait {
        /// When [`Input::Time`](crate::runtime::Input::Time) is due, from the start of the run.
        until: Option<Duration>,
    },
    /// The run is over, and every conversation has had its [`Step::Close`].
    /// Call [`Machine::finish`](crate::runtime::Machine::finish).
    Ended,
}
