//! A forecast of a run: what was proven from the script's text, held against what its simulated runs did.

mod census;
mod render;

use serde::Serialize;
use serde_json::Value;

use self::census::{Census, Count};
use super::proof::{Basis, Bound, Most, Proof};
use super::scenario::Scenario;
use super::search::Search;
use super::stage::Stage;
use super::{Args, Options, clues};
use crate::runtime::Workflow;

/// Enough to see the phases and their extremes, and quick enough to come before every launch.
const USUAL_RUNS: usize = 250;

/// What a run of a workflow will do.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Plan {
    /// The workflow's name.
    pub name: String,
    /// Its groups of agents, in the order of a report.
    pub phases: Vec<PhasePlan>,
    /// The agents of the whole run.
    pub total: Agents,
    /// Which phases were seen to wait for which, by their indexes. `None` is the start or the end of the run.
    pub flow: Vec<(Option<usize>, Option<usize>)>,
    /// How often the script was run.
    pub runs: usize,
    /// The `args` that were made up for those runs, if any were. What is proven then holds for all `args`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inferred_args: Option<Value>,
}

/// One group of agents in a [`Plan`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PhasePlan {
    /// Its title. `None` is for the agents outside every phase.
    pub title: Option<String>,
    /// The models that its agents were seen to ask for. `None` is the host's default.
    pub models: Vec<Option<String>>,
    /// How many agents it has.
    pub agents: Agents,
}

/// A forecast of a number of agents.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Agents {
    /// The fewest, if every agent answers. A failure may end a run sooner.
    pub min: usize,
    /// What that rests on.
    pub min_basis: Basis,
    /// The most, whatever agents answer and however they fail.
    pub max: Most,
    /// The most that a simulated run started.
    pub max_seen: usize,
}

impl Bound {
    fn admits(&self, seen: &Count) -> bool {
        seen.least.is_none_or(|least| least >= self.least)
            && !matches!(self.most, Some(Most::Bounded { count, .. }) if count < seen.most)
    }
}

impl Proof {
    fn of_phase(&self, title: Option<&str>) -> Option<&Bound> {
        let listed = self.phases.iter().find(|(known, _)| known.as_deref() == title).map(|(_, bound)| bound);
        listed.or(Some(&self.other_phases).filter(|_| !title.is_some_and(census::is_child_group)))
    }

    /// The analysis takes a few things on trust, so a run that contradicts it has the last word.
    fn agrees_with(&self, census: &Census) -> bool {
        let admits = |(title, count): (&Option<String>, &Count)| {
            self.of_phase(title.as_deref()).is_none_or(|it| it.admits(count))
        };
        self.total.admits(&census.total) && census.phases.iter().all(admits)
    }
}

impl Agents {
    fn new(seen: &Count, bound: Option<&Bound>) -> Self {
        let min = seen.least.or(bound.map(|bound| bound.least)).unwrap_or(0);
        let is_proven = min == 0 || bound.is_some_and(|bound| bound.least == min);
        let observed = Most::Bounded { count: seen.most, basis: Basis::Observed };
        let max = bound.and_then(|bound| bound.most.clone()).or_else(|| seen.grows.clone()).unwrap_or(observed);
        Self { min, min_basis: if is_proven { Basis::Proven } else { Basis::Observed }, max, max_seen: seen.most }
    }
}

/// Forecasts the phases, the models and the agents of a run of `workflow`.
///
/// With [`Args::Inferred`], a script that works without `args` is planned without them, as `run` would start it.
pub fn plan(workflow: &Workflow, options: &Options) -> Plan {
    let (clues, mut stage) = (clues::read(workflow.source()), Stage::new(workflow, options));
    let bare = stage.perform(&Scenario { budget: options.budget, ..Scenario::default() });
    let works_bare = clues.args.is_none() || bare.roles().next().is_some() && bare.symptoms.is_empty();
    let args = if options.args == Args::Inferred && works_bare { &Args::Given(None) } else { &options.args };
    let proof = prove(workflow, args, options.budget.is_some()).unwrap_or_default();

    let listed = workflow.meta().phases.iter().map(|phase| Some(phase.title.clone()));
    let proven = proof.phases.iter().map(|(title, _)| title.clone());
    let mut census = Census::new(listed.chain(proven), options.budget);
    let mut watch = |scenario: &_, trial: &_| census.add(scenario, trial);
    let mut search = Search::new(stage, &clues, options, &mut watch);
    search.choose_args(args);
    search.run(options.runs, USUAL_RUNS);
    let mut outcome = search.finish();
    if proof.total.most.is_none() || proof.other_phases.most.is_none() {
        census.probe_lists(&mut outcome.stage);
    }

    let proof = if proof.agrees_with(&census) { proof } else { Proof::default() };
    let phases = census.phases.iter().map(|(title, count)| PhasePlan {
        title: title.clone(),
        models: count.models.iter().cloned().collect(),
        agents: Agents::new(count, proof.of_phase(title.as_deref())),
    });
    Plan {
        name: workflow.meta().name.clone(),
        phases: phases.collect(),
        total: Agents::new(&census.total, Some(&proof.total)),
        flow: census.flow.iter().copied().collect(),
        runs: outcome.stage.runs,
        inferred_args: outcome.plain.args.as_deref().filter(|_| *args == Args::Inferred).cloned(),
    }
}

#[cfg(feature = "javascript")]
fn prove(workflow: &Workflow, args: &Args, has_budget: bool) -> Option<Proof> {
    let script = Some(workflow.source()).filter(|source| !source.is_rhai()).map(crate::syntax::parse)?.ok()?;
    let args = if let Args::Given(args) = args { Some(args.as_ref()) } else { None };
    super::analysis::prove(&script, args, has_budget)
}

#[cfg(not(feature = "javascript"))]
fn prove(_: &Workflow, _: &Args, _: bool) -> Option<Proof> {
    None
}
