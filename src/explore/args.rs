//! Tries made-up `args`, and lets the script say which it likes.

use serde_json::Value;

use super::clues::Clues;
use super::effort::{self, USUAL_EFFORT};
use super::scenario::Scenario;
use super::stage::Stage;
use super::symptom::Key;
use super::usage::apply;

/// The choice takes at most the work of this many ordinary runs.
const USUAL_RUNS: usize = 300;

/// Some args, and how a plain run with them went.
struct Tried {
    args: Option<Value>,
    roles: usize,
    branches: usize,
    symptoms: Vec<Key>,
}

impl Tried {
    /// Args that break something new are more likely to be wrong than to have found a fault.
    fn is_as_sound_as(&self, other: &Self) -> bool {
        self.symptoms.iter().all(|symptom| other.symptoms.contains(symptom))
    }

    fn beats(&self, best: &Self) -> bool {
        let faults = |tried: &Self| std::cmp::Reverse(tried.symptoms.len());
        match (self.roles, best.roles) {
            (0, 0) => (faults(self), self.branches) > (faults(best), best.branches),
            (_, 0) => true,
            (0, _) => false,
            _ => self.is_as_sound_as(best) && (faults(self), self.roles) > (faults(best), best.roles),
        }
    }
}

struct Contest<'a> {
    stage: &'a mut Stage,
    budget: Option<u64>,
    most_effort: usize,
    tried: Vec<Tried>,
    best: usize,
}

impl Contest<'_> {
    fn is_spent(&self) -> bool {
        self.stage.effort >= self.most_effort
    }

    fn consider(&mut self, args: Option<Value>) {
        self.stage.effort += args.as_ref().map_or(0, effort::of_copy);
        if self.tried.iter().any(|known| known.args == args) {
            return;
        }
        let scenario = Scenario { args: args.clone().map(Into::into), budget: self.budget, tweaks: Vec::new() };
        let trial = self.stage.perform(&scenario);
        let symptoms = trial.symptoms.iter().map(|symptom| symptom.key()).collect();
        let tried = Tried { args, roles: trial.roles().count(), branches: trial.branches().count(), symptoms };
        if self.tried.get(self.best).is_some_and(|best| tried.beats(best)) {
            self.best = self.tried.len();
        }
        self.tried.push(tried);
    }
}

/// The args to explore with, the best first. Each part is varied in turn, and a change that gets further is kept.
pub fn choose(stage: &mut Stage, clues: &Clues, budget: Option<u64>) -> Vec<Option<Value>> {
    let Some(usage) = &clues.args else { return vec![None] };
    let most_effort = stage.effort + USUAL_RUNS * USUAL_EFFORT;
    let mut contest = Contest { stage, budget, most_effort, tried: Vec::new(), best: 0 };
    let roots: Vec<Value> = usage.alternatives("input").collect();
    contest.consider(None);
    for root in &roots {
        if !contest.is_spent() {
            contest.consider(Some(root.clone()));
        }
    }
    let mut edits = Vec::new();
    usage.edits(&[], &mut edits);
    // One check that is passed may bring on another, about a part that was varied before.
    for _ in 0..3 {
        let before = contest.best;
        for (path, value) in &edits {
            if contest.is_spent() {
                break;
            }
            let best = contest.tried[contest.best].args.as_ref();
            let mut args = best.filter(|args| args.is_object() || args.is_array()).unwrap_or(&roots[0]).clone();
            apply(&mut args, path, value.as_ref());
            contest.consider(Some(args));
        }
        if contest.best == before {
            break;
        }
    }
    let best = contest.tried.remove(contest.best);
    let others = contest.tried.into_iter().filter(|other| other.roles > 0 && other.is_as_sound_as(&best));
    [best.args.clone()].into_iter().chain(others.map(|other| other.args)).collect()
}
