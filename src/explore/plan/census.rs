//! What simulated runs show of a script's phases.

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::Most;
use crate::explore::scenario::{Change, RoleId, Scenario, Tweak};
use crate::explore::stage::{Stage, Trial};
use crate::explore::symptom::FindingKind;
use crate::runtime::{Call, ErrorKind, Outcome, Report, Status};
use crate::scheduler::AGENT_CAP;
use crate::simulation::ChoiceKind;

/// A count that differs between lists of these lengths is taken to follow the list.
const PROBE_LENGTHS: [usize; 2] = [60, 90];
const MAX_PROBED_LISTS: usize = 16;

#[derive(Default)]
pub struct Count {
    /// Over the runs in which nothing went wrong.
    pub least: Option<usize>,
    pub most: usize,
    /// What makes it grow without an end in sight.
    pub grows: Option<Most>,
    pub models: IndexSet<Option<String>>,
}

pub struct Census {
    pub phases: IndexMap<Option<String>, Count>,
    pub total: Count,
    pub flow: BTreeSet<(Option<usize>, Option<usize>)>,
    budget: Option<u64>,
    /// For each role, the busiest run in which it took part.
    busiest: IndexMap<RoleId, (usize, Scenario)>,
}

/// Clause W2.
pub fn is_child_group(title: &str) -> bool {
    title.starts_with("▸ ")
}

impl Census {
    pub fn new(titles: impl Iterator<Item = Option<String>>, budget: Option<u64>) -> Self {
        let mut phases: IndexMap<_, _> = titles.map(|title| (title, Count::default())).collect();
        phases.sort_by_cached_key(|title, _| title.is_some());
        Self { phases, total: Count::default(), flow: BTreeSet::new(), budget, busiest: IndexMap::new() }
    }

    /// Titles that a script numbers as it goes, and the runs of one child, count as one phase.
    fn phase_of(&mut self, call: &Call) -> usize {
        let title = call.phase.as_deref().map(str::to_owned);
        if let Some(known) = self.phases.get_index_of(&title) {
            return known;
        }
        let general = title.map(|title| match title.rsplit_once(" #").filter(|_| is_child_group(&title)) {
            Some((child, _)) => child.to_owned(),
            None if is_child_group(&title) => title,
            None => {
                let characters: Vec<char> = title.chars().collect();
                let runs = characters.chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
                runs.map(|run| if run[0].is_ascii_digit() { 'N' } else { run[0] }).collect()
            }
        });
        // The runs that came before had none of it.
        let (entry, least) = (self.phases.entry(general), self.total.least.map(|_| 0));
        let index = entry.index();
        entry.or_insert_with(|| Count { least, ..Count::default() });
        index
    }

    /// The phase of each call, and how many agents each phase has.
    fn sort(&mut self, report: &Report) -> (Vec<usize>, Vec<usize>) {
        let phases: Vec<usize> = report.calls.iter().map(|call| self.phase_of(call)).collect();
        let mut counts = vec![0; self.phases.len()];
        let started = report.calls.iter().zip(&phases).filter(|(call, _)| call.outcome != Outcome::Budget);
        started.for_each(|(_, &phase)| counts[phase] += 1);
        (phases, counts)
    }

    pub fn add(&mut self, scenario: &Scenario, trial: &Trial) {
        if scenario.budget != self.budget {
            return;
        }
        let report = &trial.report;
        let (phases, counts) = self.sort(report);
        let ends_as_meant =
            report.status == Status::Completed || report.error.iter().any(|it| it.kind == ErrorKind::Thrown);
        let is_smooth = ends_as_meant
            && !scenario.has(Change::is_failure)
            && trial.symptoms.iter().all(|it| it.kind == FindingKind::OddPrompt);
        let total = counts.iter().sum();
        let runaway = trial.symptoms.iter().find(|symptom| symptom.kind == FindingKind::AgentCap);
        let cause = "a loop around this call went on until the cap";
        let runaway =
            runaway.and_then(|it| Some(Most::Unbounded { line: it.site.as_ref()?.line, cause: cause.into() }));
        for (count, agents) in self.phases.values_mut().zip(counts).chain([(&mut self.total, total)]) {
            count.most = count.most.max(agents);
            count.least = count.least.into_iter().chain(is_smooth.then_some(agents)).min();
            count.grows = count.grows.take().or_else(|| runaway.clone().filter(|_| agents > AGENT_CAP / 20));
        }
        for (call, &phase) in report.calls.iter().zip(&phases) {
            if !self.phases[phase].models.contains(&call.model) {
                self.phases[phase].models.insert(call.model.clone());
            }
        }
        if is_smooth {
            self.trace_flow(report, &phases);
            for (role, _) in trial.roles().filter(|_| !scenario.has(Change::is_stretch)) {
                let busiest = self.busiest.entry(role).or_default();
                if total > busiest.0 {
                    *busiest = (total, scenario.clone());
                }
            }
        }
    }

    /// No agent waits for a slot here, so one that starts just as another ends has waited for it.
    fn trace_flow(&mut self, report: &Report, phases: &[usize]) {
        let calls = || report.calls.iter().zip(phases.iter().copied());
        let mut ends = FxHashMap::<u64, Option<usize>>::default();
        for (end, phase) in calls().filter_map(|(call, phase)| Some((call.ended_ms?, phase))) {
            // Agents of two phases may end at one moment by chance.
            ends.entry(end).or_insert(Some(phase)).take_if(|other| *other != phase);
        }
        let ended_at = |now: u64| ends.get(&now).copied().flatten();
        for (start, phase) in calls().filter_map(|(call, phase)| Some((call.started_ms?, phase))) {
            let before = if start == 0 { Some(None) } else { ended_at(start).map(Some) };
            self.flow.extend(before.filter(|&before| before != Some(phase)).map(|before| (before, Some(phase))));
        }
        let last = ended_at(report.duration_ms).filter(|_| report.status == Status::Completed);
        self.flow.extend(last.map(|last| (Some(last), None)));
    }

    /// Finds the phases that grow with a list whose schema sets no limit.
    pub fn probe_lists(&mut self, stage: &mut Stage) {
        let mut lists = Vec::new();
        for (&role, (_, scenario)) in &self.busiest {
            let endless = stage.cast[role].decisions().filter(|decision| decision.is_endless_list());
            lists.extend(endless.map(|list| (role, list.path.clone(), scenario.clone())));
        }
        stage.runs_away = false;
        for (role, path, scenario) in lists.into_iter().take(MAX_PROBED_LISTS) {
            let [shorter, longer] = PROBE_LENGTHS.map(|length| {
                let filled = Change::Choose { path: path.clone(), kind: ChoiceKind::Length, option: 2 };
                let changes = [filled, Change::Stretch { path: path.clone(), length }];
                let trial = stage.perform(&scenario.with(changes.map(|change| Tweak { role, nth: Some(0), change })));
                self.sort(&trial.report).1
            });
            let Some(site) = &stage.cast[role].site else { continue };
            let cause = format!("the schema of this call has no `maxItems` for `{path}`");
            // Invented answers differ with the prompt, so a count may change a little by chance.
            let margin = (PROBE_LENGTHS[1] - PROBE_LENGTHS[0]) / 3;
            for (phase, (shorter, longer)) in shorter.into_iter().zip(longer).enumerate() {
                if longer >= shorter + margin
                    || longer > 2 * self.phases[phase].most.max(margin) && longer > AGENT_CAP / 4
                {
                    for count in [&mut self.phases[phase], &mut self.total] {
                        count.grows.get_or_insert_with(|| Most::Unbounded { line: site.line, cause: cause.clone() });
                    }
                }
            }
        }
    }
}
