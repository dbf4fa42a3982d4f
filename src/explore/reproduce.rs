//! From the scenario that showed a finding to the smallest replies that do.

use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::Value;

use super::effort::USUAL_EFFORT;
use super::scenario::{Change, RoleId, Scenario};
use super::stage::{CONCURRENCY, Stage, Trial};
use super::symptom::{self, FindingKind, Key, Symptom};
use crate::backend::{AgentRequest, Schema};
use crate::simulation::{Mock, Reply, Responder};

/// What `run` allows on the smallest and on the largest machine (clause C1).
const USUAL_CONCURRENCIES: [usize; 2] = [2, 16];
/// A common start of prompts is cut to this many bytes, and is of no use below the other number.
const PREFIX_BYTES: std::ops::RangeInclusive<usize> = 8..=60;

/// What may be spent on making a finding's scenario and replies smaller.
#[derive(Clone, Copy)]
pub struct Allowance {
    /// The work of this many ordinary runs.
    pub runs: usize,
    /// Long runs get a few tries beyond that, but none once the stage's effort has come to this.
    pub last_effort: usize,
}

pub struct Reproduction {
    pub scenario: Scenario,
    pub trial: Trial,
    pub symptom: Symptom,
    pub replies: Vec<Reply>,
    /// Set if the replies do not show the finding at every concurrency that `run` may choose.
    pub concurrency: Option<usize>,
}

pub fn reproduce(
    stage: &mut Stage,
    key: &Key,
    found: Scenario,
    plain: &Scenario,
    allowance: Allowance,
) -> Option<Reproduction> {
    let mut shrinker = Shrinker { stage, key, until_effort: 0, until_runs: 0, last_effort: allowance.last_effort };
    // The sentence comes from the scenario, so that gets more of the effort than the replies do.
    shrinker.allow(3 * allowance.runs, 14);
    let scenario = shrinker.scenario(found, plain);
    let (trial, entries) = transcribe(shrinker.stage, &scenario);
    let symptom = trial.symptoms.iter().find(|symptom| symptom.key() == *key)?.clone();
    shrinker.allow(allowance.runs, 3);
    let exact: Vec<Reply> = entries.iter().map(|entry| entry.reply.clone()).collect();
    let small = shrinker.replies(&scenario, entries);

    let mut holds_anywhere = |replies| USUAL_CONCURRENCIES.iter().all(|&at| shrinker.shows(&scenario, replies, at));
    let (replies, concurrency) = if holds_anywhere(&small) {
        (small, None)
    } else if exact != small && holds_anywhere(&exact) {
        (exact, None)
    } else {
        (small, Some(CONCURRENCY))
    };
    Some(Reproduction { scenario, trial, symptom, replies, concurrency })
}

#[derive(Clone)]
struct Entry {
    reply: Reply,
    role: RoleId,
    label: Arc<str>,
    schema: Option<Schema>,
}

/// The replies of a scenario's run, without those that `--mock` would give anyway.
fn transcribe(stage: &mut Stage, scenario: &Scenario) -> (Trial, Vec<Entry>) {
    let mut by_prompt = IndexMap::<Arc<str>, Vec<(Entry, bool)>>::new();
    let trial = stage.perform_aloud(scenario, |request: &AgentRequest, role, reply| {
        let is_usual = Mock::new(0).reply(request).as_ref() == Some(reply);
        let reply = Reply { prompt: Some(request.prompt.to_string()), ..reply.clone() };
        let entry = Entry { reply, role, label: request.label.clone(), schema: request.schema.clone() };
        by_prompt.entry(request.prompt.clone()).or_default().push((entry, is_usual));
    });
    let mut entries = Vec::new();
    for turns in by_prompt.values() {
        let needed = turns.iter().rposition(|(_, is_usual)| !is_usual).map_or(0, |last| last + 1);
        let mut left = turns.len();
        for alike in turns[..needed].chunk_by(|(one, _), (other, _)| one.reply == other.reply) {
            left -= alike.len();
            let mut entry = alike[0].0.clone();
            entry.reply.times = (left > 0).then_some(alike.len() as u64);
            entries.push(entry);
        }
    }
    (trial, entries)
}

struct Shrinker<'a> {
    stage: &'a mut Stage,
    key: &'a Key,
    /// The stage's effort and its count of runs at which to make do with what there is. Both must be reached.
    until_effort: usize,
    until_runs: usize,
    last_effort: usize,
}

impl Shrinker<'_> {
    /// Allows the work of `runs` ordinary runs, and `tries` however long they are.
    fn allow(&mut self, runs: usize, tries: usize) {
        // Runs up to the agent cap are long, and their replies are the ones that need it most.
        let factor = if self.key.0 == FindingKind::AgentCap { 8 } else { 1 };
        (self.until_effort, self.until_runs) =
            (self.stage.effort + factor * runs * USUAL_EFFORT, self.stage.runs + tries);
    }

    fn has_time(&self) -> bool {
        let Stage { effort, runs, .. } = *self.stage;
        effort < self.until_effort || runs < self.until_runs && effort < self.last_effort
    }

    fn adopt(&mut self, best: &mut Scenario, candidate: Scenario) -> bool {
        let holds = candidate != *best
            && self.has_time()
            && self.stage.perform(&candidate).symptoms.iter().any(|symptom| symptom.key() == *self.key);
        if holds {
            *best = candidate;
        }
        holds
    }

    fn scenario(&mut self, mut best: Scenario, plain: &Scenario) -> Scenario {
        let candidate = Scenario { args: plain.args.clone(), ..best.clone() };
        self.adopt(&mut best, candidate);
        let candidate = Scenario { budget: plain.budget, ..best.clone() };
        self.adopt(&mut best, candidate);
        // The last tweak is the one that the search had just added.
        if let [_, .., last] = &best.tweaks[..] {
            let candidate = Scenario { tweaks: vec![last.clone()], ..best.clone() };
            self.adopt(&mut best, candidate);
        }
        let (args, budget) = (best.args.clone(), best.budget);
        let with_tweaks = |tweaks: &[_]| Scenario { args: args.clone(), budget, tweaks: tweaks.to_vec() };
        let tweaks = self.fewest(best.tweaks.clone(), |this, rest| this.adopt(&mut best, with_tweaks(rest)));

        // One agent that fails says more than all of them failing, and `null` is the plainest way to fail.
        for index in 0..tweaks.len() {
            let mut candidate = best.clone();
            if candidate.tweaks[index].change == Change::NoOutput {
                candidate.tweaks[index].change = Change::Null;
                self.adopt(&mut best, candidate);
            }
            let mut candidate = best.clone();
            candidate.tweaks[index].nth = Some(0);
            self.adopt(&mut best, candidate);
        }
        // A tweak may have been needed only to put another on the right call.
        if tweaks.len() > 1 && best.tweaks != tweaks {
            self.fewest(best.tweaks.clone(), |this, rest| this.adopt(&mut best, with_tweaks(rest)));
        }
        best
    }

    fn shows(&mut self, scenario: &Scenario, replies: &[Reply], concurrency: usize) -> bool {
        let mut run = |replies| self.stage.replay(scenario, replies, concurrency);
        let report = run(replies.to_vec());
        if self.key.0 != FindingKind::Order {
            return symptom::of(&report).iter().any(|symptom| symptom.key() == *self.key);
        }
        let at_once = replies.iter().map(|reply| Reply { delay_ms: None, ..reply.clone() });
        symptom::of_order(&run(at_once.collect()), &report, None).is_some()
    }

    fn adopt_entries(&mut self, scenario: &Scenario, best: &mut Vec<Entry>, candidate: Vec<Entry>) -> bool {
        let replies = || candidate.iter().map(|entry| &entry.reply);
        let holds = self.has_time()
            && !replies().eq(best.iter().map(|entry| &entry.reply))
            && self.shows(scenario, &replies().cloned().collect::<Vec<_>>(), CONCURRENCY);
        if holds {
            *best = candidate;
        }
        holds
    }

    fn replies(&mut self, scenario: &Scenario, mut best: Vec<Entry>) -> Vec<Reply> {
        let mut roles: Vec<RoleId> = best.iter().map(|entry| entry.role).collect();
        roles.sort_unstable();
        roles.dedup();
        // Later calls first: a change to an early reply changes the prompts by which later ones are matched.
        for &role in roles.iter().rev() {
            if !self.has_time() {
                break;
            }
            let candidate = merged(&best, role);
            self.adopt_entries(scenario, &mut best, candidate);
        }
        let simplifications: [fn(&mut Entry); 3] = [
            |entry| entry.reply.label = entry.reply.prompt.take().map(|_| entry.label.to_string()),
            |entry| entry.reply.tokens = None,
            |entry| entry.reply.delay_ms = None,
        ];
        for simplify in simplifications {
            let mut candidate = best.clone();
            candidate.iter_mut().for_each(simplify);
            self.adopt_entries(scenario, &mut best, candidate);
        }
        self.fewest(best.clone(), |this, rest| this.adopt_entries(scenario, &mut best, rest.to_vec()));

        for index in 0..best.len() {
            let mut step = 0;
            while let Some(smaller) = best[index].smaller_value(step).filter(|_| self.has_time()) {
                let is_adopted = best[index].schema.iter().all(|schema| schema.is_satisfied_by(&smaller)) && {
                    let mut candidate = best.clone();
                    candidate[index].reply.value = Some(smaller);
                    self.adopt_entries(scenario, &mut best, candidate)
                };
                step += usize::from(!is_adopted);
            }
        }
        best.into_iter().map(|entry| entry.reply).collect()
    }

    /// Takes away ever smaller stretches of `items`, for as long as `holds` is true of the rest.
    fn fewest<T: Clone>(&mut self, mut items: Vec<T>, mut holds: impl FnMut(&mut Self, &[T]) -> bool) -> Vec<T> {
        let mut stretch = items.len().div_ceil(2);
        while stretch > 0 {
            let mut start = 0;
            while start < items.len() && self.has_time() {
                let rest = [&items[..start], &items[items.len().min(start + stretch)..]].concat();
                if holds(self, &rest) {
                    items = rest;
                } else {
                    start += stretch;
                }
            }
            stretch = if stretch == 1 { 0 } else { stretch.min(items.len()).div_ceil(2) };
        }
        items
    }
}

impl Entry {
    /// The value with the `step`th of its lists cut down to one item. Taking more away might change the cause.
    fn smaller_value(&self, mut step: usize) -> Option<Value> {
        let mut value = self.reply.value.clone()?;
        let mut pending = vec![&mut value];
        while let Some(part) = pending.pop() {
            match part {
                Value::Array(items) if items.len() > 1 && step == 0 => {
                    items.truncate(1);
                    return Some(value);
                }
                Value::Array(items) => {
                    step -= usize::from(items.len() > 1);
                    pending.extend(items);
                }
                Value::Object(fields) => pending.extend(fields.values_mut()),
                _ => {}
            }
        }
        None
    }
}

/// `entries` with all of one role's replaced by a single one, which matches by how their prompts begin.
fn merged(entries: &[Entry], role: RoleId) -> Vec<Entry> {
    let (ours, mut others): (Vec<Entry>, Vec<Entry>) = entries.iter().cloned().partition(|entry| entry.role == role);
    let mut prompts = ours.iter().filter_map(|entry| entry.reply.prompt.as_deref());
    let first = prompts.next().unwrap_or_default();
    let shared = prompts.map(|other| first.bytes().zip(other.bytes()).take_while(|(a, b)| a == b).count()).min();
    let Some(shared) = shared.filter(|shared| shared >= PREFIX_BYTES.start()) else { return entries.to_vec() };
    let contains = Some(first[..first.floor_char_boundary(shared.min(*PREFIX_BYTES.end()))].to_owned());
    others.push(Entry {
        reply: Reply { prompt: None, contains, times: None, ..ours[0].reply.clone() },
        ..ours[0].clone()
    });
    others
}
