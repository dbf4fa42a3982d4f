//! Runs scenarios, and keeps count of the work.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::actor::{Actor, LONGEST_TURN_MS, Part};
use super::cast::Cast;
use super::scenario::{Change, RoleId, Scenario};
use super::symptom::{self, FindingKind, Symptom};
use super::{Options, effort};
use crate::backend::AgentRequest;
use crate::runtime::{ChildRef, ErrorKind, Limits, Lookup, Report, RunId, RunOptions, Status, Workflow};
use crate::simulation::{ChoiceKind, Mock, Reply, Responder, Scripted, Simulator};

/// No agent waits for a slot, so a run does not depend on the machine and its timeline shows what waits for what.
pub const CONCURRENCY: usize = 1000;
/// Once a script is known to run away, there is no need to follow it to the cap each time.
const RUNAWAY_AGENTS: usize = 300;
/// A chain of this many agents, each waiting for the last, is taken for a loop.
const LOOP_DEPTH: u64 = 8;
/// How many runs that meet the tight limits are made again under the usual ones, which may take seconds.
const LONG_RUNS: usize = 2;

pub struct Stage {
    pub workflow: Workflow,
    pub cast: Cast,
    pub runs: usize,
    pub effort: usize,
    children: Option<Arc<dyn Lookup>>,
    run_id: RunId,
    /// Tight at first, so that an endless loop costs little each time that it is met.
    limits: Limits,
    /// Whether a run has met the usual limits too, and how many more may be tried under them.
    is_endless: bool,
    long_runs_left: usize,
    pub runs_away: bool,
}

/// A scenario's run.
pub struct Trial {
    pub report: Report,
    pub parts: Vec<Option<Part>>,
    counts: Vec<usize>,
    pub symptoms: Vec<Symptom>,
}

impl Trial {
    /// The roles that took part, each with its number of agents.
    pub fn roles(&self) -> impl Iterator<Item = (RoleId, usize)> {
        self.counts.iter().copied().enumerate().filter(|&(_, count)| count > 0)
    }

    pub fn count_of(&self, role: RoleId) -> usize {
        self.counts.get(role).copied().unwrap_or(0)
    }

    pub fn branches(&self) -> impl Iterator<Item = (usize, u32)> {
        self.report.branch_counts.iter().copied().enumerate().filter(|&(_, count)| count > 0)
    }
}

impl Stage {
    pub fn new(workflow: &Workflow, options: &Options) -> Self {
        Self {
            // A compiled file may have no source that this build can compile again.
            workflow: Workflow::compile_with_coverage(workflow.source()).unwrap_or_else(|_| workflow.clone()),
            cast: Cast::default(),
            runs: 0,
            effort: 0,
            children: options.children.clone().map(remembering),
            run_id: RunId::generate(),
            limits: Limits { steps: 500_000, memory: 32 << 20, ..Limits::default() },
            is_endless: false,
            long_runs_left: LONG_RUNS,
            runs_away: false,
        }
    }

    pub fn perform(&mut self, scenario: &Scenario) -> Trial {
        self.perform_aloud(scenario, |_, _, _| {})
    }

    /// Tells `listen` of each reply.
    pub fn perform_aloud(
        &mut self,
        scenario: &Scenario,
        mut listen: impl FnMut(&AgentRequest, RoleId, &Reply) + Send,
    ) -> Trial {
        let mut trial = self.perform_once(scenario, &mut listen);
        if met_limit(&trial.report) && !self.is_endless && self.long_runs_left > 0 {
            self.long_runs_left -= 1;
            let tight = std::mem::take(&mut self.limits);
            trial = self.perform_once(scenario, &mut listen);
            self.is_endless = met_limit(&trial.report);
            // Only a script that needs the room in its plainest run gets to keep it.
            if self.is_endless || !scenario.tweaks.is_empty() {
                self.limits = tight;
            }
        }
        trial.symptoms = symptom::of(&trial.report);
        trial.symptoms.retain(|symptom| match symptom.kind {
            FindingKind::AgentCap => is_runaway(scenario, &trial.report),
            FindingKind::Limit => self.is_endless || self.limits == Limits::default(),
            _ => true,
        });
        if let Some(symptom) = self.dependence_on_order(scenario, &trial) {
            trial.symptoms.push(symptom);
        }
        trial
    }

    fn perform_once(
        &mut self,
        scenario: &Scenario,
        listen: &mut (impl FnMut(&AgentRequest, RoleId, &Reply) + Send),
    ) -> Trial {
        let options = self.begin_run(scenario, CONCURRENCY);
        let mut actor = Actor::new(&mut self.cast, scenario);
        let responder = |request: &AgentRequest| {
            let reply = actor.reply(request);
            listen(request, actor.part_of(request).role, &reply);
            Some(reply)
        };
        let report = self.workflow.simulate(&Simulator::new(responder), options);
        let Actor { parts, counts, .. } = actor;
        self.effort += effort::of_run(&report);
        Trial { report, parts, counts, symptoms: Vec::new() }
    }

    /// A run with the args of `scenario` and its budget, as `run --replies FILE --mock` would make it.
    pub fn replay(&mut self, scenario: &Scenario, replies: Vec<Reply>, concurrency: usize) -> Report {
        let (options, entries) = (self.begin_run(scenario, concurrency), replies.len());
        let report = self.workflow.simulate(&Simulator::new(Scripted::new(replies).or(Mock::new(0))), options);
        self.effort += effort::of_run(&report) + effort::of_matching(entries, &report);
        report
    }

    fn begin_run(&mut self, scenario: &Scenario, concurrency: usize) -> RunOptions {
        self.runs += 1;
        self.effort += scenario.args.as_deref().map_or(0, effort::of_copy);
        RunOptions {
            args: scenario.args.as_deref().cloned(),
            budget: scenario.budget,
            concurrency: Some(concurrency),
            max_agents: self.runs_away.then_some(RUNAWAY_AGENTS),
            limits: self.limits,
            children: self.children.clone(),
            run_id: Some(self.run_id.clone()),
            ..RunOptions::default()
        }
    }

    /// A tweak of one call among several may land on another call in another order, and a budget always runs out by
    /// the order, so neither says anything of the script.
    fn dependence_on_order(&mut self, scenario: &Scenario, trial: &Trial) -> Option<Symptom> {
        let slow = scenario.tweaks.iter().find(|tweak| tweak.change == Change::Slow)?;
        let is_even = scenario.tweaks.iter().all(|tweak| tweak.nth.is_none() || tweak.change == Change::Slow);
        if !is_even || scenario.budget.is_some() || trial.report.status != Status::Completed {
            return None;
        }
        let usual = self.perform_once(&scenario.without(|change| *change == Change::Slow), &mut |_, _, _| {});
        symptom::of_order(&usual.report, &trial.report, self.cast[slow.role].site.clone())
    }
}

fn met_limit(report: &Report) -> bool {
    report.error.as_ref().is_some_and(|error| error.kind == ErrorKind::Limit)
}

/// Whether the cap was reached through the script's own fault. Under a budget it comes of agents that cost too little,
/// and in a wide fan-out of lists that were made long on purpose.
fn is_runaway(scenario: &Scenario, report: &Report) -> bool {
    let has_long_lists = scenario.has(|change| matches!(change, Change::Choose { kind: ChoiceKind::Length, .. }));
    let is_loop = report.duration_ms > LOOP_DEPTH * LONGEST_TURN_MS;
    scenario.budget.is_none() && !scenario.has(Change::is_stretch) && (is_loop || !has_long_lists)
}

/// Compiles each child once for all the runs.
fn remembering(lookup: Arc<dyn Lookup>) -> Arc<dyn Lookup> {
    let known = Mutex::new(FxHashMap::<ChildRef, Workflow>::default());
    Arc::new(move |child: &ChildRef| {
        let mut known = known.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(workflow) = known.get(child) {
            return Ok(workflow.clone());
        }
        lookup.find(child).inspect(|workflow| drop(known.insert(child.clone(), workflow.clone())))
    })
}
