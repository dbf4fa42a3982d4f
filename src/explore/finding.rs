//! What an exploration reports.

use std::fmt;

use serde::Serialize;
use serde_json::Value;

use super::clues::Clues;
use super::effort::USUAL_EFFORT;
use super::reproduce::{Allowance, Reproduction, reproduce};
use super::search::Outcome;
use super::stage::Stage;
use super::symptom::FindingKind;
use super::{Args, Options, wording};
use crate::diagnostic::printable;
use crate::runtime::Site;
use crate::simulation::Reply;

/// The ordinary runs that all findings share for making their replies small, and how many each gets.
const SHRINKING_RUNS: usize = 300;
const RUNS_PER_FINDING: (usize, usize) = (8, 60);
/// What they may take together where each run is long.
const MAX_SHRINKING_RUNS: usize = 1500;

/// What came of [`explore`](super::explore).
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Exploration {
    /// The script's name, usually its path.
    pub file: String,
    /// What is wrong, in the order of the script.
    pub findings: Vec<Finding>,
    /// What may be meant so.
    pub hints: Vec<Finding>,
    /// How often the script was run.
    pub runs: usize,
    /// Whether the search ended because nothing new turned up, and not because its runs were used up.
    pub settled: bool,
    /// The places that call `agent()`.
    pub call_sites: Coverage,
    /// The arms of conditions, and the bodies of loops and of `catch`.
    pub branches: Coverage,
    /// The `args` that were made up, if any were.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inferred_args: Option<Value>,
    /// Whether the script reads `args` and got to no agent with any that were made up, so that little was explored.
    pub needs_args: bool,
}

/// How much of a script the runs got to.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Coverage {
    /// How many some run reached.
    pub reached: usize,
    /// How many the script has.
    pub total: usize,
    /// The lines of the others.
    pub missed_lines: Vec<u32>,
}

impl Coverage {
    fn new(reached: usize, mut missed_lines: Vec<u32>) -> Self {
        let total = reached + missed_lines.len();
        missed_lines.sort_unstable();
        missed_lines.dedup();
        Self { reached, total, missed_lines }
    }
}

/// One thing that can go wrong, and how to make it happen.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The script, or one of its children.
    pub file: String,
    /// The line, from 1.
    pub line: u32,
    /// The column, from 1.
    pub column: u32,
    /// What sort of thing it is.
    pub kind: FindingKind,
    /// Its cause and its effect, as a sentence.
    pub message: String,
    /// The calls whose answers bring it about.
    pub causes: Vec<Site>,
    /// The script's `args`. Absent for `undefined`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub args: Option<Value>,
    /// `budget.total`.
    pub budget: Option<u64>,
    /// The limit on agents at once, if it matters.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub concurrency: Option<usize>,
    /// The entries of a replies file. [`Mock::new(0)`](crate::simulation::Mock::new) answers what they leave open.
    pub replies: Vec<Reply>,
}

impl Exploration {
    pub(super) fn of(outcome: Outcome, clues: &Clues, options: &Options) -> Self {
        let Outcome { mut stage, plain, mut found, branches, sites, is_settled } = outcome;
        let source = stage.workflow.source().clone();
        let is_inferred = options.args == Args::Inferred && clues.args.is_some();
        let needs_args = is_inferred && sites.is_empty() && !clues.call_lines.is_empty();

        // An error that can end the run needs no second mention where a slot swallows it.
        let crashes: Vec<_> = found.keys().filter(|key| key.0 == FindingKind::Crash).map(|key| key.1.clone()).collect();
        found.retain(|(kind, site), _| *kind != FindingKind::SwallowedError || !crashes.contains(site));
        let allowance = Allowance {
            runs: (SHRINKING_RUNS / found.len().max(1)).clamp(RUNS_PER_FINDING.0, RUNS_PER_FINDING.1),
            last_effort: stage.effort + MAX_SHRINKING_RUNS * USUAL_EFFORT,
        };
        let mut all: Vec<Finding> = Vec::new();
        stage.runs_away = false;
        for (key, scenario) in found {
            let reproduction = reproduce(&mut stage, &key, scenario, &plain, allowance);
            // Most likely it is the made-up args that such a script trips over.
            let reproduction = reproduction.filter(|it| !needs_args || !it.symptom.may_come_of_args());
            all.extend(reproduction.map(|reproduction| Finding::of(reproduction, &stage, options)));
        }
        let place = |it: &Finding| (it.file != source.name(), it.file.clone(), it.line, it.column, it.kind);
        all.sort_by_cached_key(place);
        let (hints, findings) = all.into_iter().partition(|finding| finding.kind == FindingKind::Order);

        let own_lines: Vec<u32> = sites.iter().filter(|it| *it.file == *source.name()).map(|it| it.line).collect();
        let missed_calls = clues.call_lines.iter().copied().filter(|line| !own_lines.contains(line));
        let missed_branches = stage.workflow.branches().iter().enumerate().filter(|(it, _)| !branches.contains(it));
        Self {
            file: source.name().to_owned(),
            findings,
            hints,
            runs: stage.runs,
            settled: is_settled,
            call_sites: Coverage::new(own_lines.len(), missed_calls.collect()),
            branches: Coverage::new(branches.len(), missed_branches.map(|(_, it)| source.line_of(it.start)).collect()),
            inferred_args: plain.args.as_deref().filter(|_| is_inferred).cloned(),
            needs_args,
        }
    }

    /// The runs, and what they reached, in one line.
    pub fn summary(&self) -> String {
        let Self { runs, call_sites: sites, branches, .. } = self;
        let plural = if *runs == 1 { "" } else { "s" };
        let reached = format!("{runs} run{plural} reached {} of {} call sites", sites.reached, sites.total);
        match branches.total {
            0 => reached,
            total => format!("{reached} and {} of {total} branches", branches.reached),
        }
    }
}

impl Finding {
    fn of(found: Reproduction, stage: &Stage, options: &Options) -> Self {
        let file = stage.workflow.source().name();
        let message = wording::sentence(&found, &stage.cast, file, options.budget);
        let Reproduction { scenario, symptom, replies, concurrency, .. } = found;
        let mut causes: Vec<Site> = scenario.tweaks.iter().filter_map(|it| stage.cast[it.role].site.clone()).collect();
        causes.sort();
        causes.dedup();
        let Site { file, line, column } = symptom.site.unwrap_or(Site { file: file.into(), line: 1, column: 1 });
        let (args, budget) = (scenario.args.as_deref().cloned(), scenario.budget);
        Self {
            file: file.to_string(),
            line,
            column,
            kind: symptom.kind,
            message,
            causes,
            args,
            budget,
            concurrency,
            replies,
        }
    }
}

/// One line, in the form that editors link to.
impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { file, line, column, kind, message, .. } = self;
        write!(f, "{}:{line}:{column}: {}: {}", printable(file), <&str>::from(*kind), printable(message))
    }
}

/// A line for each finding and hint, and then the summary.
impl fmt::Display for Exploration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.findings.iter().chain(&self.hints).try_for_each(|finding| writeln!(f, "{finding}"))?;
        f.write_str(&self.summary())
    }
}
