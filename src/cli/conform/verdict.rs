//! What became of each case, and the sums.

use rhaiflow::cases::{Basis, Case, Difference, Need, Observation};
use serde::Serialize;

#[derive(Debug, Serialize)]
#[serde(tag = "outcome", rename_all = "camelCase")]
pub enum Verdict {
    Passed,
    Failed { differences: Vec<Difference> },
    Unsupported { need: Need },
    Crashed { reason: String },
    TimedOut,
}

impl Verdict {
    pub fn on(case: &Case, observed: &Observation) -> Self {
        let differences = case.check(observed);
        if differences.is_empty() { Self::Passed } else { Self::Failed { differences } }
    }

    pub fn is_failure(&self) -> bool {
        !matches!(self, Self::Passed | Self::Unsupported { .. })
    }

    pub fn word(&self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed { .. } => "failed",
            Self::Unsupported { .. } => "unsupported",
            Self::Crashed { .. } => "crashed",
            Self::TimedOut => "timed out",
        }
    }
}

/// A case with its verdict.
#[derive(Serialize)]
pub struct Judged<'a> {
    pub name: &'a str,
    pub clauses: &'a [String],
    pub basis: Option<Basis>,
    #[serde(flatten)]
    pub verdict: Verdict,
    /// Whether it is a failure that the known-failures file lists.
    pub known: bool,
}

impl<'a> From<(&'a Case, Verdict)> for Judged<'a> {
    fn from((case, verdict): (&'a Case, Verdict)) -> Self {
        Self { name: &case.name, clauses: &case.clauses, basis: case.basis, verdict, known: false }
    }
}

impl<'a> Judged<'a> {
    /// A case counts towards the group of its main clause.
    pub fn group(&self) -> &'a str {
        self.clauses.first().map_or("", |clause| group_of(clause))
    }
}

pub fn group_of(clause: &str) -> &str {
    clause.trim_end_matches(|character: char| character.is_ascii_digit())
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Tally {
    pub passed: usize,
    pub failed: usize,
    pub unsupported: usize,
    pub crashed: usize,
    pub timed_out: usize,
    /// How many of the failures are known.
    pub known: usize,
}

impl Tally {
    pub fn of<'a>(results: impl IntoIterator<Item = &'a Judged<'a>>) -> Self {
        let mut tally = Self::default();
        for result in results {
            *match result.verdict {
                Verdict::Passed => &mut tally.passed,
                Verdict::Failed { .. } => &mut tally.failed,
                Verdict::Unsupported { .. } => &mut tally.unsupported,
                Verdict::Crashed { .. } => &mut tally.crashed,
                Verdict::TimedOut => &mut tally.timed_out,
            } += 1;
            tally.known += usize::from(result.known);
        }
        tally
    }

    pub fn failures(&self) -> usize {
        self.failed + self.crashed + self.timed_out
    }
}
