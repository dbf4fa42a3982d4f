//! The conformance suite, built into the library.

use super::{Basis, Case, CaseFile};

macro_rules! embed {
    ($($name:literal),* $(,)?) => {
        [$(($name, include_str!(concat!("../../conformance/cases/", $name, ".yaml")))),*]
    };
}

/// The files of the conformance suite by name, in the order of the specification.
pub fn suite() -> impl Iterator<Item = (&'static str, CaseFile)> {
    let files = embed![
        "source",
        "language",
        "agent",
        "output",
        "parallel",
        "pipeline",
        "progress",
        "children",
        "budget",
        "caps",
        "values",
        "resume",
        "failures-of-agents",
        "failures-of-scripts",
    ];
    files.into_iter().map(|(name, text)| (name, CaseFile::parse(text).expect("the tests read every file of the suite")))
}

/// A choice of cases, by what they rest on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Profile {
    /// Only what the public descriptions of the reference state.
    Documented,
    /// What Claude Code 2.1.358 does.
    #[default]
    Reference,
    /// Every case, with rhaiflow's own decisions.
    Rhaiflow,
}

impl Profile {
    /// Whether `case` belongs to the profile. One without a basis belongs to all.
    pub fn includes(self, case: &Case) -> bool {
        match self {
            Self::Documented => case.basis.is_none_or(|basis| basis == Basis::Doc),
            Self::Reference => case.basis != Some(Basis::Ours) && !case.superseded,
            Self::Rhaiflow => true,
        }
    }
}
