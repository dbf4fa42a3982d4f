//! One launch's book-keeping: it names calls, replays what it may, and writes the rest down.

mod key;
mod lanes;
mod record;
mod replay;
mod resume;

use std::time::Duration;

use rustc_hash::FxHashMap;

pub use self::key::Key;
use self::lanes::Lanes;
pub(crate) use self::lanes::{Fork, Lane};
pub use self::record::{FORMAT, Journal, Origin, Record};
use self::replay::Replay;
pub(crate) use self::replay::{Replayed, Waiter};
pub use self::resume::{Resume, Rule};
use crate::backend::{AgentId, AgentRequest};
use crate::report::Call;

/// A call or a timer, as the ledger knows it.
#[derive(Clone, Copy)]
pub(crate) struct Ticket {
    key: Key,
    after: Option<Key>,
    lane: Lane,
    /// What its lane chains from once it has reached the script.
    then: Option<Key>,
}

pub(crate) struct Ledger {
    launch: usize,
    lanes: Lanes,
    /// How often each key has come up.
    made: FxHashMap<Key, u32>,
    /// The last thing that the script received, and what it has made since.
    cause: Option<Key>,
    made_since: Vec<Key>,
    reviewed: bool,
    /// Present until the first fresh result.
    replay: Option<Box<Replay>>,
    /// What the script has received while `replay` was present.
    kept: Vec<Origin>,
    unwritten: Vec<Record>,
}

impl Ledger {
    pub(crate) fn new(resume: Option<Resume>) -> Self {
        let earlier = resume.iter().flat_map(|resume| &resume.records);
        Self {
            launch: earlier.filter(|record| matches!(record, Record::Launched { .. })).count() + 1,
            lanes: Lanes::default(),
            made: FxHashMap::default(),
            cause: None,
            made_since: Vec::new(),
            reviewed: false,
            replay: resume.map(|resume| Box::new(Replay::new(resume))),
            kept: Vec::new(),
            unwritten: vec![Record::Launched { format: FORMAT }],
        }
    }

    pub(crate) fn fork(&mut self, lane: Lane, slots: usize) -> Fork {
        self.lanes.fork(lane, slots)
    }

    pub(crate) fn join(&mut self, fork: &Fork) {
        self.lanes.join(fork);
    }

    pub(crate) fn call(&mut self, request: &AgentRequest, lane: Lane) -> Ticket {
        self.lanes.open(lane);
        let key = self.unique(Key::of_call(self.lanes.previous(lane), request));
        Ticket { key, after: self.cause, lane, then: Some(key) }
    }

    pub(crate) fn timer(&mut self, id: u64, delay: Duration, lane: Lane) -> Ticket {
        let previous = self.lanes.previous(lane);
        let key = self.unique(Key::of_timer(previous, delay));
        if let Some(replay) = &mut self.replay {
            replay.claim_timer(key, id, lane);
        }
        Ticket { key, after: self.cause, lane, then: previous }
    }

    fn unique(&mut self, key: Key) -> Key {
        let times = *self.made.entry(key).and_modify(|times| *times += 1).or_insert(0);
        let key = if times == 0 { key } else { key.repeated(times) };
        self.made.entry(key).or_insert(0);
        self.made_since.push(key);
        key
    }

    pub(crate) fn is_replaying(&self) -> bool {
        self.replay.is_some()
    }

    /// Looks for edits, once the script has done all that it will with the last thing that it received.
    pub(crate) fn review(&mut self) {
        if let Some(replay) = self.replay.as_mut().filter(|_| !self.reviewed) {
            replay.review(self.cause, &self.made_since, |key| self.made.contains_key(key));
        }
        self.reviewed = true;
    }

    /// Reserves a call's recorded result. If there is none to have, a resumed run gets the reason.
    pub(crate) fn claim(&mut self, ticket: Ticket, agent: AgentId, call: &Call) -> Result<(), Option<String>> {
        let (Some(replay), Some(identity)) = (&mut self.replay, &call.identity) else {
            return Err((self.launch > 1).then(|| "it follows a fresh result".to_owned()));
        };
        replay.claim_call(ticket.key, agent, &call.label, identity).map_err(|reason| {
            self.lanes.mark_missed(ticket.lane);
            Some(reason)
        })
    }

    pub(crate) fn had_started(&self, ticket: Ticket) -> bool {
        self.replay.as_ref().is_some_and(|replay| replay.had_started(ticket.key))
    }

    pub(crate) fn next_replay(&mut self, is_set: impl Fn(u64) -> bool) -> Option<(Waiter, Option<Replayed>)> {
        self.replay.as_mut()?.next(is_set, |lane| self.lanes.has_missed(lane))
    }

    /// Notes that a call's result or failure now reaches the script.
    pub(crate) fn deliver_call(&mut self, ticket: Ticket) {
        self.deliver_timer(ticket);
        self.lanes.close(ticket.lane);
    }

    /// Notes that a call was refused by the rules, which a resumed run will do again by itself.
    pub(crate) fn withdraw_call(&mut self, ticket: Ticket) {
        self.lanes.close(ticket.lane);
        self.lanes.continue_from(ticket.lane, ticket.then);
    }

    pub(crate) fn deliver_timer(&mut self, ticket: Ticket) {
        if self.replay.is_some() {
            self.kept.push(self.origin(ticket));
        }
        self.lanes.continue_from(ticket.lane, ticket.then);
        self.cause = Some(ticket.key);
        self.made_since.clear();
        self.reviewed = false;
    }

    fn origin(&self, ticket: Ticket) -> Origin {
        let is_call = ticket.then == Some(ticket.key);
        Origin { key: ticket.key, after: ticket.after, overlapped: is_call && self.lanes.is_overlapping(ticket.lane) }
    }

    fn agent_id(&self, agent: AgentId) -> String {
        format!("{}-{}", self.launch, agent.0)
    }

    pub(crate) fn record_start(&mut self, ticket: Ticket, agent: AgentId) {
        self.unwritten.push(Record::Started { origin: self.origin(ticket), agent_id: self.agent_id(agent) });
    }

    pub(crate) fn record_timer(&mut self, ticket: Ticket) {
        if let Some(replay) = &mut self.replay {
            replay.fall_out_of_step();
        }
        self.unwritten.push(Record::Timer(self.origin(ticket)));
    }

    /// Writes down a fresh result or failure, which ends the replay.
    pub(crate) fn record_end(&mut self, ticket: Ticket, agent: AgentId, call: &Call) {
        if self.replay.take().is_some() {
            self.unwritten.push(Record::Kept { calls: std::mem::take(&mut self.kept) });
        }
        let (origin, agent_id) = (self.origin(ticket), self.agent_id(agent));
        self.unwritten.push(match call.result.clone() {
            Some(result) => {
                let (label, identity) = (call.label.clone(), call.identity.clone().unwrap_or_default());
                Record::Result { origin, agent_id, result, label, identity, usage: call.usage }
            }
            None => {
                let reason = call.reason.clone().unwrap_or_default();
                Record::Failed { origin, agent_id, outcome: call.outcome, reason }
            }
        });
    }

    pub(crate) fn take_unwritten(&mut self) -> Option<Vec<Record>> {
        (!self.unwritten.is_empty()).then(|| std::mem::take(&mut self.unwritten))
    }
}
