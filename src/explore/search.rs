//! The search for scenarios that take a script somewhere new.
//!
//! A scenario that reaches a new branch or role is kept as a base. The base that leads to most unexplored ground is
//! swept: each change is tried on it alone. Between sweeps, random changes are piled on random bases.

use std::hash::BuildHasher;
use std::sync::Arc;

use fastrand::Rng;
use indexmap::IndexMap;
use indexmap::map::Entry;
use rustc_hash::{FxBuildHasher, FxHashSet};
use serde_json::Value;

use super::clues::Clues;
use super::effort::USUAL_EFFORT;
use super::scenario::{Change, RoleId, Scenario, Tweak};
use super::stage::{Stage, Trial};
use super::symptom::{FindingKind, Key};
use super::tweaks::{self, Mood};
use super::{Args, Options};
use crate::runtime::Site;

/// With nothing left to sweep, the search ends after this many tries that bring nothing new.
const PATIENCE: usize = 300;
/// How many moments of a run the budget is made to run out at.
const BUDGET_POINTS: usize = 12;
/// Room for a script that holds back a reserve, and so does nothing on a small budget.
const AMPLE_BUDGETS: [u64; 2] = [60_000, 250_000];
/// The plainest failures and the moods are tried even in a short search, for the work of up to this many runs.
const OPENING_RUNS: usize = 2000;

/// Somewhere that a run can get to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Ground {
    Branch(usize),
    Role(RoleId),
}

struct Base {
    scenario: Scenario,
    ground: Vec<Ground>,
    /// The roles that took part, each with its number of agents.
    roles: Vec<(RoleId, usize)>,
    /// The budgets that are spent just as some agent is to start.
    budgets: Vec<u64>,
    effort: usize,
}

/// What a search came to.
pub struct Outcome {
    pub stage: Stage,
    /// The scenario with no tweaks, and with the args that take the script furthest.
    pub plain: Scenario,
    /// The lightest scenario for each finding.
    pub found: IndexMap<Key, Scenario>,
    pub branches: FxHashSet<usize>,
    pub sites: FxHashSet<Site>,
    /// Whether it ended because nothing new turned up.
    pub is_settled: bool,
}

pub struct Search<'a> {
    outcome: Outcome,
    clues: &'a Clues,
    watch: &'a mut dyn FnMut(&Scenario, &Trial),
    random: Rng,
    bases: Vec<Base>,
    /// The ground that has been reached, and whether more than once in a run.
    reached: FxHashSet<(Ground, bool)>,
    swept: FxHashSet<Ground>,
    tried_tweaks: FxHashSet<Tweak>,
    tried: FxHashSet<u64>,
    /// Tries since the last that brought something new.
    quiet: usize,
    most_runs: usize,
    most_effort: usize,
}

impl<'a> Search<'a> {
    /// `watch` sees every run that counts.
    pub fn new(stage: Stage, clues: &'a Clues, options: &Options, watch: &'a mut dyn FnMut(&Scenario, &Trial)) -> Self {
        let plain = Scenario { budget: options.budget, ..Scenario::default() };
        let (found, branches, sites) = Default::default();
        Self {
            outcome: Outcome { stage, plain, found, branches, sites, is_settled: false },
            clues,
            watch,
            random: Rng::with_seed(options.seed),
            bases: Vec::new(),
            reached: FxHashSet::default(),
            swept: FxHashSet::default(),
            tried_tweaks: FxHashSet::default(),
            tried: FxHashSet::default(),
            quiet: 0,
            most_runs: usize::MAX,
            most_effort: usize::MAX,
        }
    }

    pub fn finish(self) -> Outcome {
        self.outcome
    }

    /// Settles on the args that take the script furthest. Others that work as well become bases too.
    pub fn choose_args(&mut self, args: &Args) {
        if let Args::Given(args) = args {
            return self.outcome.plain.args = args.clone().map(Arc::new);
        }
        for args in super::args::choose(&mut self.outcome.stage, self.clues, self.outcome.plain.budget) {
            let scenario = Scenario { args: args.map(Arc::<Value>::new), ..self.outcome.plain.clone() };
            if self.bases.is_empty() {
                self.outcome.plain = scenario.clone();
            }
            self.attempt(scenario);
        }
    }

    /// Searches for `runs`, or else until it is settled or has done the work of `usual_runs` ordinary runs.
    pub fn run(&mut self, runs: Option<usize>, usual_runs: usize) {
        self.attempt(self.outcome.plain.clone());
        self.most_runs = runs.unwrap_or(2 * usual_runs);
        let start = self.outcome.stage.effort;
        let effort_of = |usual_runs| runs.map_or(start + usual_runs * USUAL_EFFORT, |_| usize::MAX);
        self.most_effort = effort_of(OPENING_RUNS);
        self.failures_of(0, false).into_iter().for_each(|scenario| self.attempt(scenario));
        self.try_moods(&self.outcome.plain.clone());
        self.most_effort = effort_of(usual_runs);
        while !self.is_spent() {
            let before = self.outcome.stage.runs;
            let base = self.most_promising();
            base.into_iter().for_each(|base| self.sweep(base));
            for _ in 0..((self.outcome.stage.runs - before) / 3).max(16) {
                let scenario = self.random_scenario();
                self.attempt(scenario);
            }
            // Even with `runs` to use up, a script may offer nothing more to vary.
            let is_exhausted = self.outcome.stage.runs == before;
            self.outcome.is_settled = base.is_none() && self.quiet >= PATIENCE;
            if self.outcome.is_settled && (runs.is_none() || is_exhausted) {
                break;
            }
        }
    }

    fn is_spent(&self) -> bool {
        self.outcome.stage.runs >= self.most_runs || self.outcome.stage.effort >= self.most_effort
    }

    fn attempt(&mut self, scenario: Scenario) {
        self.quiet += 1;
        if self.is_spent() || !self.tried.insert(FxBuildHasher.hash_one(&scenario)) {
            return;
        }
        let before = self.outcome.stage.effort;
        let trial = self.outcome.stage.perform(&scenario);
        let effort = self.outcome.stage.effort - before;
        (self.watch)(&scenario, &trial);
        for symptom in &trial.symptoms {
            self.outcome.stage.runs_away |= symptom.kind == FindingKind::AgentCap;
            match self.outcome.found.entry(symptom.key()) {
                Entry::Occupied(known) if known.get().weight() <= scenario.weight() => {}
                Entry::Occupied(mut known) => drop(known.insert(scenario.clone())),
                Entry::Vacant(entry) => {
                    entry.insert(scenario.clone());
                    self.quiet = 0;
                }
            }
        }

        let ground = || {
            let branches = trial.branches().map(|(branch, count)| (Ground::Branch(branch), count > 1));
            branches.chain(trial.roles().map(|(role, count)| (Ground::Role(role), count > 1)))
        };
        let known = self.reached.len();
        self.reached.extend(ground());
        if self.reached.len() > known || self.bases.is_empty() {
            self.quiet = 0;
            self.outcome.branches.extend(trial.branches().map(|(branch, _)| branch));
            self.outcome.sites.extend(trial.report.calls.iter().filter_map(|call| call.site.clone()));
            let (ground, roles) = (ground().map(|(ground, _)| ground).collect(), trial.roles().collect());
            // A long list has shown its branch, and would make every further run on this base slow.
            let scenario = scenario.without(Change::is_stretch);
            self.bases.push(Base { scenario, ground, roles, budgets: budget_points(&trial), effort });
        }
    }

    /// A mood may bring new roles on, which then have to share it for the run to get further.
    fn try_moods(&mut self, base: &Scenario) {
        for mood in Mood::ALL {
            loop {
                let cast = &self.outcome.stage.cast;
                let known = cast.roles().len();
                self.attempt(base.with(cast.roles().enumerate().flat_map(|(id, role)| mood.tweaks(id, role))));
                if self.outcome.stage.cast.roles().len() == known {
                    break;
                }
            }
        }
    }

    fn most_promising(&self) -> Option<usize> {
        let promise = |base: &Base| -> usize {
            let unswept = base.ground.iter().filter(|ground| !self.swept.contains(ground));
            let worth: usize = unswept.map(|ground| if matches!(ground, Ground::Role(_)) { 2000 } else { 100 }).sum();
            // Of two bases that lead to the same ground, that with the shorter lists is swept sooner.
            worth.div_ceil(8 + base.effort / USUAL_EFFORT)
        };
        let scores = self.bases.iter().map(promise).enumerate().filter(|&(_, score)| score > 0);
        scores.rev().max_by_key(|&(_, score)| score).map(|(index, _)| index)
    }

    fn failures_of(&self, base: usize, is_thorough: bool) -> Vec<Scenario> {
        let (Base { scenario, roles, .. }, cast) = (&self.bases[base], &self.outcome.stage.cast);
        let failures = roles.iter().flat_map(|&(id, count)| tweaks::failures(id, &cast[id], count, is_thorough));
        failures.map(|tweak| scenario.with([tweak])).collect()
    }

    fn sweep(&mut self, index: usize) {
        let Base { scenario, ground, roles, budgets, .. } = &self.bases[index];
        let has_new_roles = roles.iter().any(|&(role, _)| !self.swept.contains(&Ground::Role(role)));
        self.swept.extend(ground);

        let cast = &self.outcome.stage.cast;
        let mut scenarios = self.failures_of(index, has_new_roles);
        if has_new_roles {
            for &(id, _) in roles {
                scenarios.extend(Mood::ALL.map(|mood| scenario.with(mood.tweaks(id, &cast[id]))));
            }
            scenarios.extend(
                roles.iter().map(|&(role, _)| scenario.with([Tweak { role, nth: Some(0), change: Change::Slow }])),
            );
            let budgets = budgets.iter().chain(&AMPLE_BUDGETS);
            scenarios.extend(budgets.map(|&budget| Scenario { budget: Some(budget), ..scenario.clone() }));
        }
        let mut answers: Vec<Tweak> = Vec::new();
        for &(role, _) in roles {
            let all = tweaks::answers(&cast[role], self.clues).into_iter().map(|change| {
                // One long list shows its branch. One in every round of a loop only makes the run enormous.
                Tweak { role, nth: change.is_stretch().then_some(0), change }
            });
            answers.extend(all.filter(|tweak| self.tried_tweaks.insert(tweak.clone())));
        }
        // Should the effort run out halfway, it is these that are most likely to have mattered.
        answers.sort_by_key(|tweak| !self.clues.bears_on(&tweak.change));
        scenarios.extend(answers.into_iter().map(|tweak| scenario.with([tweak])));
        scenarios.into_iter().for_each(|scenario| self.attempt(scenario));
    }

    fn random_scenario(&mut self) -> Scenario {
        let random = &mut self.random;
        // Later bases lie deeper, and have had fewer turns.
        let base = &self.bases[random.usize(..self.bases.len()).max(random.usize(..self.bases.len()))];
        let mut scenario = base.scenario.clone();
        for _ in 0..1 << random.u32(..4) {
            let Some(&(id, count)) = random.choice(&base.roles) else { break };
            let role = &self.outcome.stage.cast[id];
            let nth = (count > 1 && random.bool()).then(|| random.usize(..count));
            let change = match random.u32(..20) {
                0..4 => Some(Change::Null),
                4 => role.has_schema.then_some(Change::NoOutput),
                5..8 => Some(Change::Reseed(random.u64(1..1000))),
                8 => Some(Change::Slow),
                9..12 => {
                    let mood = Mood::ALL[random.usize(..Mood::ALL.len())];
                    scenario.tweaks.extend(mood.tweaks(id, role).map(|tweak| Tweak { nth, ..tweak }));
                    None
                }
                12 if random.u8(..3) == 0 => {
                    scenario.budget = random.choice(&base.budgets).copied().or(scenario.budget);
                    None
                }
                13 if !scenario.tweaks.is_empty() => {
                    scenario.tweaks.remove(random.usize(..scenario.tweaks.len()));
                    None
                }
                _ => tweaks::any_answer(role, self.clues, random),
            };
            scenario.tweaks.extend(change.map(|change| Tweak { role: id, nth, change }));
        }
        scenario
    }
}

/// What had been spent when each wave of agents started, for an even choice of waves.
fn budget_points(trial: &Trial) -> Vec<u64> {
    let calls = &trial.report.calls;
    let mut starts: Vec<u64> = calls.iter().filter_map(|call| call.started_ms).collect();
    starts.dedup();
    let spent_at = |&now: &u64| -> u64 {
        let ended = calls.iter().filter(|call| call.ended_ms.is_some_and(|end| end <= now));
        ended.map(|call| call.usage.output_tokens).sum()
    };
    starts
        .iter()
        .step_by(starts.len().div_ceil(BUDGET_POINTS).max(1))
        .map(spent_at)
        .filter(|&spent| spent > 0)
        .collect()
}
