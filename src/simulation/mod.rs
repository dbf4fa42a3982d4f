//! Agents that cost nothing: replies from a file, or invented from the schemas.

mod invent;
mod mock;
pub(crate) mod pattern;
mod replies;
mod simulator;
mod steer;

pub use self::mock::Mock;
pub use self::replies::{Fail, Replies, RepliesError, Reply};
pub use self::simulator::{Responder, Scripted, Simulator};
pub use self::steer::{Choice, ChoiceKind, Steer};
