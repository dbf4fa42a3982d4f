//! Finding out what a workflow would do, without paying for a run.
//!
//! [`explore`] searches for replies that break a script, and [`plan`] forecasts how many agents it starts. Both run it
//! many times on the real scheduler and a virtual clock. They count runs, never time, so their outcome repeats.
//!
//! ```
//! use rhaiflow::explore::{Options, explore};
//! use rhaiflow::{runtime::Workflow, source::Source};
//!
//! let script = "export const meta = { name: 'shout', description: 'Greet loudly' }
//!     const greeting = await agent('Greet me.')
//!     return greeting.toUpperCase()";
//! let workflow = Workflow::compile(Source::new("shout.js", script))?;
//! let exploration = explore(&workflow, &Options::default());
//! assert!(exploration.findings[0].message.starts_with("if the agent at line 2 fails, line 3 throws TypeError"));
//! # Ok::<(), rhaiflow::diagnostic::Refusal>(())
//! ```

mod actor;
#[cfg(feature = "javascript")]
mod analysis;
mod args;
mod cast;
mod clues;
mod effort;
mod finding;
mod plan;
mod proof;
mod reproduce;
mod scenario;
mod search;
mod stage;
mod symptom;
mod tweaks;
mod usage;
mod wording;
mod written;

use std::sync::Arc;

use serde_json::Value;

pub use self::finding::{Coverage, Exploration, Finding};
pub use self::plan::{Agents, PhasePlan, Plan, plan};
pub use self::proof::{Basis, Most};
use self::search::Search;
use self::stage::Stage;
pub use self::symptom::FindingKind;
pub use self::written::{Checked, ExportError, case_of_run, check_case};
use crate::runtime::{Lookup, Workflow};

/// How many runs an exploration makes at most, unless [`Options::runs`] says otherwise.
const USUAL_RUNS: usize = 2000;

/// What is fixed about the runs of [`explore`] and [`plan`].
#[derive(Clone, Default)]
pub struct Options {
    /// The script's `args`.
    pub args: Args,
    /// `budget.total`, in the runs that do not vary it.
    pub budget: Option<u64>,
    /// Decides the random part of the search.
    pub seed: u64,
    /// Searches for this many runs. By default the search ends when it stops finding anything new.
    pub runs: Option<usize>,
    /// Finds child workflows. It is asked once for each.
    pub children: Option<Arc<dyn Lookup>>,
}

/// Where a script's `args` come from.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Args {
    /// They are made up from how the script uses them.
    #[default]
    Inferred,
    /// They are these. `None` is `undefined`.
    Given(Option<Value>),
}

/// Searches for replies, failures, budgets and orders of finishing that break `workflow`.
pub fn explore(workflow: &Workflow, options: &Options) -> Exploration {
    let clues = clues::read(workflow.source());
    let mut ignore = |_: &_, _: &_| {};
    let mut search = Search::new(Stage::new(workflow, options), &clues, options, &mut ignore);
    search.choose_args(&options.args);
    search.run(options.runs, USUAL_RUNS);
    Exploration::of(search.finish(), &clues, options)
}
