//! All that is due at some time: the script's timers, answers that are held back, and looks for a stall.

use std::collections::BTreeMap;
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::{Arrival, Scheduler};
use crate::backend::AgentId;
use crate::ledger::{Lane, Ticket};

pub(super) enum Due {
    Agent(AgentId),
    Script(u64),
}

pub(super) struct ScriptTimer {
    due: Duration,
    serial: u64,
    pub(super) ticket: Option<Ticket>,
}

#[derive(Default)]
pub(super) struct Timers {
    /// By time, and then by order of start.
    agenda: BTreeMap<(Duration, u64), Due>,
    /// The script's timers that have neither been cleared nor reached it.
    of_script: FxHashMap<u64, ScriptTimer>,
    last_id: u64,
}

impl Timers {
    pub(super) fn set(&mut self, due: Duration, serial: u64, what: Due) {
        self.agenda.insert((due, serial), what);
    }

    pub(super) fn cancel(&mut self, due: Duration, serial: u64) {
        self.agenda.remove(&(due, serial));
    }

    pub(super) fn next_due(&self) -> Option<Duration> {
        self.agenda.first_key_value().map(|(&(due, _), _)| due)
    }

    pub(super) fn is_set(&self, id: u64) -> bool {
        self.of_script.contains_key(&id)
    }

    pub(super) fn ticket(&self, id: u64) -> Option<Ticket> {
        self.of_script.get(&id)?.ticket
    }

    pub(super) fn remove_script_timer(&mut self, id: u64) -> Option<ScriptTimer> {
        self.of_script.remove(&id).inspect(|timer| self.cancel(timer.due, timer.serial))
    }
}

impl Scheduler {
    /// Sets a timer for the script, and gives its id. Ids count up from 1.
    pub(crate) fn set_timer(&mut self, delay: Duration, lane: Lane) -> u64 {
        self.timers.last_id += 1;
        let (id, due, serial) = (self.timers.last_id, self.output.now.saturating_add(delay), self.next_serial());
        let ticket = self.ledger.as_mut().map(|ledger| ledger.timer(id, delay, lane));
        self.timers.of_script.insert(id, ScriptTimer { due, serial, ticket });
        self.timers.set(due, serial, Due::Script(id));
        id
    }

    pub(crate) fn clear_timer(&mut self, id: u64) {
        self.timers.remove_script_timer(id);
    }

    /// Deals with the first thing on the agenda if it is due by `latest`, and moves the clock up to it.
    pub(crate) fn fire_one(&mut self, latest: Duration) -> bool {
        let Some(first) = self.timers.agenda.first_entry().filter(|first| first.key().0 <= latest) else {
            return false;
        };
        let ((due, _), what) = first.remove_entry();
        self.set_time(due);
        match what {
            Due::Agent(agent) => self.agent_is_due(agent),
            Due::Script(id) => self.arrived.push_back(Arrival::Timer(id)),
        }
        true
    }
}
