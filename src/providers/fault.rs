//! The ways in which a provider fails, sorted by what helps.

use std::time::Duration;

/// A provider that asks for a longer pause has in effect closed for now.
pub(super) const LONGEST_RETRY_AFTER: Duration = Duration::from_mins(15);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Severity {
    /// The provider has too much to do. Every agent should wait.
    Crowded,
    /// The same request may well succeed later.
    Passing,
    /// This agent cannot succeed.
    Final,
    /// No agent can succeed until a person acts.
    Blocking,
}

#[derive(Clone, Debug)]
pub(super) struct Fault {
    pub(super) severity: Severity,
    pub(super) message: String,
    pub(super) retry_after: Option<Duration>,
}

/// Money that has run out comes as a 400 or a 429, and only these codes and phrases tell it from the rest.
const OUT_OF_FUNDS: [&str; 9] = [
    "insufficient_quota",
    "credit_balance",
    "credit balance",
    "spend_limit",
    "usage_limit",
    "usage limit",
    "billing_error",
    "billing_hard_limit",
    "quota exceeded. check your plan",
];

impl Fault {
    pub(super) fn new(severity: Severity, message: impl Into<String>) -> Self {
        Self { severity, message: message.into(), retry_after: None }
    }

    pub(super) fn passing(message: impl Into<String>) -> Self {
        Self::new(Severity::Passing, message)
    }

    pub(super) fn fatal(message: impl Into<String>) -> Self {
        Self::new(Severity::Final, message)
    }

    pub(super) fn blocking(message: impl Into<String>) -> Self {
        Self::new(Severity::Blocking, message)
    }

    pub(super) fn cut_off() -> Self {
        Self::fatal("the answer was cut off by the token limit")
    }

    /// Sorts an API's error by its HTTP status and by its `message`, which should include any error codes.
    pub(super) fn of_status(status: u16, message: String) -> Self {
        let lower = message.to_lowercase();
        let severity = match status {
            401..=403 => Severity::Blocking,
            400..=499 if OUT_OF_FUNDS.iter().any(|sign| lower.contains(sign)) => Severity::Blocking,
            429 | 503 | 529 => Severity::Crowded,
            408 | 409 | 500..=599 => Severity::Passing,
            _ => Severity::Final,
        };
        Self::new(severity, message)
    }
}
