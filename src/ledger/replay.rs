//! Which recorded results a resumed run may have, and in what order (clauses R3 to R6).

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::{Key, Lane, Origin, Record, Resume, Rule};
use crate::backend::{AgentId, Identity, Usage};
use crate::report::Outcome;

/// What waits for an entry of the journal.
#[derive(Clone, Copy)]
pub(crate) enum Waiter {
    Agent(AgentId),
    Timer { id: u64, lane: Lane },
}

/// A result as it was first given.
#[derive(Clone)]
pub(crate) struct Replayed {
    pub(crate) result: Arc<Value>,
    pub(crate) identity: Identity,
    pub(crate) usage: Usage,
}

#[derive(Clone)]
enum Ending {
    Result(Replayed),
    Failed(Outcome),
    Timer,
}

/// What the earlier launches came to.
#[derive(Default)]
struct History {
    /// What reached the script, in order.
    entries: Vec<(Origin, Ending)>,
    positions: FxHashMap<Key, usize>,
    /// Every call that ever got a slot, with its rank in the order of starts.
    started: FxHashMap<Key, usize>,
    /// The calls and timers that the script made on receiving each entry, and at the start.
    followers: FxHashMap<Option<Key>, Vec<Key>>,
}

impl History {
    fn read(records: Vec<Record>) -> Self {
        let mut history = Self::default();
        let mut unfinished = FxHashMap::default();
        for (rank, record) in records.into_iter().enumerate() {
            match record {
                Record::Launched { .. } => {}
                Record::Started { origin, .. } => {
                    history.started.entry(origin.key).or_insert(rank);
                    unfinished.insert(origin.key, origin);
                }
                Record::Result { origin, result, identity, usage, .. } => {
                    history.push(origin, Ending::Result(Replayed { result, identity, usage }));
                }
                Record::Failed { origin, outcome, .. } => history.push(origin, Ending::Failed(outcome)),
                Record::Timer(origin) => history.push(origin, Ending::Timer),
                Record::Kept { calls } => {
                    history.keep(calls);
                    unfinished.clear();
                }
            }
        }
        // A timer that had to fire again stands twice, and the later one counts.
        let latest =
            history.entries.iter().enumerate().filter(|(at, (origin, _))| history.positions[&origin.key] == *at);
        history.keep(latest.map(|(_, (origin, _))| *origin).collect());
        unfinished.retain(|key, _| !history.positions.contains_key(key));
        for origin in history.entries.iter().map(|(origin, _)| origin).chain(unfinished.values()) {
            history.followers.entry(origin.after).or_default().push(origin.key);
        }
        history
    }

    fn push(&mut self, origin: Origin, ending: Ending) {
        self.positions.insert(origin.key, self.entries.len());
        self.entries.push((origin, ending));
    }

    fn keep(&mut self, calls: Vec<Origin>) {
        let (entries, positions) = (std::mem::take(&mut self.entries), std::mem::take(&mut self.positions));
        for origin in calls {
            if let Some(&position) = positions.get(&origin.key) {
                self.push(origin, entries[position].1.clone());
            }
        }
    }

    fn knows(&self, key: &Key) -> bool {
        self.positions.contains_key(key) || self.started.contains_key(key)
    }
}

pub(super) struct Replay {
    history: History,
    rule: Rule,
    discard: Vec<String>,
    keep_across_models: bool,
    /// The entries that the script is waiting for, by position.
    ready: BTreeMap<usize, Waiter>,
    replayed: usize,
    /// Whether the script has so far received just what it did before, so that any other behaviour is an edit.
    in_step: bool,
    edited: bool,
    /// The position of the first call that was removed without that showing in later keys.
    removed_at: Option<usize>,
    /// Under the prefix rule, the rank of the start from which nothing is kept.
    prefix_end: usize,
}

impl Replay {
    pub(super) fn new(resume: Resume) -> Self {
        Self {
            history: History::read(resume.records),
            rule: resume.rule,
            discard: resume.discard,
            keep_across_models: resume.keep_across_models,
            ready: BTreeMap::new(),
            replayed: 0,
            in_step: true,
            edited: false,
            removed_at: None,
            prefix_end: usize::MAX,
        }
    }

    pub(super) fn had_started(&self, key: Key) -> bool {
        self.history.started.contains_key(&key)
    }

    /// Compares what the script has `made` on receiving `cause` with what it made then.
    pub(super) fn review(&mut self, cause: Option<Key>, made: &[Key], was_made: impl Fn(&Key) -> bool) {
        let history = &self.history;
        let Some(expected) = history.followers.get(&cause).filter(|_| self.in_step) else { return };
        let missing: Vec<&Key> = expected.iter().filter(|key| !was_made(key)).collect();
        self.edited |= !missing.is_empty();
        self.prefix_end =
            missing.iter().filter_map(|key| history.started.get(key)).fold(self.prefix_end, |a, &b| a.min(b));
        // A call that was merely changed has a new one in its place, which holds back whatever depends on it.
        if missing.len() > made.iter().filter(|key| !history.knows(key)).count() {
            let positions = missing.iter().filter_map(|key| history.positions.get(key).copied());
            let unseen_in_keys = positions.filter(|&position| history.entries[position].0.overlapped);
            self.removed_at = unseen_in_keys.chain(self.removed_at).min();
        }
    }

    /// Reserves a call's recorded result, or says why it must run.
    pub(super) fn claim_call(&mut self, key: Key, agent: AgentId, label: &str, now: &Identity) -> Result<(), String> {
        let found = self.reusable(key, label, now);
        match found {
            Ok(position) => drop(self.ready.insert(position, Waiter::Agent(agent))),
            Err(_) => self.prefix_end = 0,
        }
        found.map(drop)
    }

    fn reusable(&self, key: Key, label: &str, now: &Identity) -> Result<usize, String> {
        let Some(&position) = self.history.positions.get(&key) else {
            return Err(match (self.had_started(key), self.edited) {
                (true, _) => "it was still running when the run ended",
                (false, true) => "it, or a call before it, has changed",
                (false, false) => "it had not started before",
            }
            .to_owned());
        };
        let (origin, ending) = &self.history.entries[position];
        let then = match ending {
            Ending::Result(replayed) => &replayed.identity,
            Ending::Failed(Outcome::Skipped) => return Err("it was skipped".to_owned()),
            Ending::Failed(_) | Ending::Timer => return Err("it had failed".to_owned()),
        };
        let made_at = origin.after.and_then(|after| self.history.positions.get(&after).copied());
        Err(if self.discard.iter().any(|discarded| discarded == label) {
            "its result was thrown away on request".to_owned()
        } else if then.simulated != now.simulated {
            "one of its launches is simulated and the other real".to_owned()
        } else if then.definition != now.definition && !self.keep_across_models {
            "the definition of its agent type has changed".to_owned()
        } else if then != now && !self.keep_across_models {
            format!("it was answered by {then}, and now goes to {now}")
        } else if self.removed_at.is_some() && made_at >= self.removed_at {
            "a call before it was removed".to_owned()
        } else if self.rule == Rule::Prefix
            && self.history.started.get(&key).is_none_or(|&rank| rank >= self.prefix_end)
        {
            "by the prefix rule, it follows a call that runs again".to_owned()
        } else {
            return Ok(position);
        })
    }

    pub(super) fn claim_timer(&mut self, key: Key, id: u64, lane: Lane) {
        if let Some(&position) = self.history.positions.get(&key) {
            self.ready.insert(position, Waiter::Timer { id, lane });
        }
    }

    /// The next thing to hand the script. `is_set` tells whether a timer still is, and `has_missed` whether a call
    /// in a lane must run again.
    pub(super) fn next(
        &mut self,
        is_set: impl Fn(u64) -> bool,
        has_missed: impl Fn(Lane) -> bool,
    ) -> Option<(Waiter, Option<Replayed>)> {
        loop {
            let (position, waiter) = self.ready.pop_first()?;
            let (origin, ending) = &self.history.entries[position];
            if let Waiter::Timer { id, lane } = waiter {
                // Replayed at once, a timeout would beat the very call that is getting its second chance.
                let led_nowhere = !self.history.followers.contains_key(&Some(origin.key));
                let overtakes = self.edited || led_nowhere && position > self.replayed;
                if !is_set(id) || overtakes && has_missed(lane) {
                    continue;
                }
            }
            self.in_step &= position == self.replayed;
            self.replayed += 1;
            return Some((waiter, if let Ending::Result(replayed) = ending { Some(replayed.clone()) } else { None }));
        }
    }

    /// Notes that a timer has fired which was not replayed.
    pub(super) fn fall_out_of_step(&mut self) {
        self.in_step = false;
    }
}
