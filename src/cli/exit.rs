//! How a command ends.

use std::fmt::Display;
use std::process::ExitCode;

use super::common::output::{printable_lines, say};

/// The exit codes that every command shares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Success = 0,
    /// The run failed, or there are findings.
    Failure = 1,
    /// The script was refused, or the command was misused.
    Refused = 2,
    /// The run completed, but an agent or a slot failed or was dropped.
    Incomplete = 3,
    /// The run was stopped or suspended, and can be resumed.
    Stopped = 4,
}

/// Bad input, told in one line that names the cause.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct UsageError(String);

impl UsageError {
    pub fn new(cause: impl Display) -> Self {
        Self(cause.to_string())
    }
}

pub fn finish(outcome: Result<Exit, UsageError>) -> ExitCode {
    let exit = outcome.unwrap_or_else(|UsageError(cause)| {
        say(format!("error: {}", printable_lines(&cause, "")));
        Exit::Refused
    });
    ExitCode::from(exit as u8)
}
