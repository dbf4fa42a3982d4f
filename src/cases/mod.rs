//! Test cases as data, and their one runner.
//!
//! The conformance [`suite`] and the tests that users write beside their workflows have the same format. A [`Case`]
//! gives a [`Request`], which says what to run and nothing of what is expected. An engine answers with an
//! [`Observation`], which the case then checks. [`run`] is rhaiflow as that engine.

mod compare;
mod expect;
mod format;
mod observation;
mod project;
mod request;
mod runner;
mod suite;
mod trace;

pub use self::compare::Difference;
pub use self::expect::{Count, Expect, ExpectedCall, ExpectedError};
pub use self::format::{Basis, Case, CaseError, CaseFile, Options, Rerun};
pub use self::observation::{Observation, ObservedCall, ObservedError};
pub use self::request::{Launch, Need, Request};
pub use self::runner::{Run, Runs, run};
pub use self::suite::{Profile, suite};
