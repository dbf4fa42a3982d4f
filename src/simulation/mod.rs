//! Agents that cost nothing: replies from a file, or invented from the schemas.

mod replies;
mod simulator;

pub use self::replies::{Fail, Replies, RepliesError, Reply};
pub use self::simulator::{Responder, Scripted, Simulator};
