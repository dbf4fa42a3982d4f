//! Bounds on a number of agents, and what they rest on.

use serde::Serialize;

/// What a figure rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Basis {
    /// It follows from the script's text.
    Proven,
    /// No simulated run went past it, but a real one might.
    Observed,
}

/// The upper end of [`Agents`](super::Agents).
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum Most {
    /// There is a figure.
    Bounded {
        /// The number of agents.
        count: usize,
        /// What it rests on.
        basis: Basis,
    },
    /// Only the cap of 1000 agents a run limits it.
    Unbounded {
        /// The line that causes it.
        line: u32,
        /// What is there.
        cause: String,
    },
}

/// What was proven about a script. The default says nothing.
#[derive(Default)]
pub struct Proof {
    pub total: Bound,
    pub phases: Vec<(Option<String>, Bound)>,
    /// Holds for any phase that is not listed, other than a child's.
    pub other_phases: Bound,
}

#[derive(Default)]
pub struct Bound {
    pub least: usize,
    /// `None` where nothing is known.
    pub most: Option<Most>,
}
