//! The rules of a run, once for both languages, with no values, no I/O and no clock.
//!
//! The primitives tell the scheduler what the script asks for, and the host tells it what happened. [`Scheduler::next`]
//! then says, one thing at a time, what either of them must do.

mod attempts;
mod calls;
mod options;
mod output;
mod step;
mod timers;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;

use self::attempts::Attempt;
pub(crate) use self::calls::{AGENT_CAP, Written};
pub use self::options::{Limits, RunOptions};
use self::output::Output;
pub(crate) use self::step::STOPPED_BY_HOST;
pub use self::step::{ConversationId, Step};
use self::timers::Timers;
use crate::backend::{Admission, AgentId, AgentRequest, Rejection, RunId};
use crate::ledger::{Fork, Lane, Ledger, Ticket, Waiter};
use crate::meta::Meta;
use crate::report::{Call, ErrorKind, Report, ScriptError, Status};

/// Asks the host whether its back end takes a call.
pub(crate) type Admit<'a> = dyn FnMut(&AgentRequest) -> Result<Admission, Rejection> + 'a;

/// What [`Scheduler::next`] wants done.
pub(crate) enum Next {
    Host(Step),
    Script(Delivery),
    /// The script waits, and nothing can ever wake it (clause C5).
    Deadlock,
}

/// Something to hand the script. Its job queue must empty before the next.
pub(crate) enum Delivery {
    Agent(AgentId, Settlement),
    Timer(u64),
}

/// What the promise of a call comes to. `Ok(None)` is `null`.
pub(crate) type Settlement = Result<Option<Arc<Value>>, Fault>;

/// A primitive's rejection, and whose fault it is.
#[derive(Clone)]
pub(crate) struct Fault {
    pub(crate) reason: Rejection,
    pub(crate) kind: ErrorKind,
}

impl From<Rejection> for Fault {
    fn from(reason: Rejection) -> Self {
        Self { reason, kind: ErrorKind::Rejected }
    }
}

struct Agent {
    request: Arc<AgentRequest>,
    call: Call,
    state: State,
    /// Decides between answers and timers that are due at the same time.
    order: u64,
    ticket: Option<Ticket>,
}

enum State {
    /// Made, and not yet admitted, replayed or queued.
    Made,
    Queued,
    Running(Box<Attempt>),
    /// Over, but the script has not been told.
    Settled(Settlement),
    Done,
}

#[derive(Clone, Copy)]
enum Arrival {
    Agent(AgentId),
    Timer(u64),
}

struct Caps {
    slots: usize,
    budget: Option<u64>,
    agents: Option<usize>,
    total_tokens: Option<u64>,
    submissions: u32,
}

pub(crate) struct Scheduler {
    pub(crate) output: Output,
    caps: Caps,
    agents: Vec<Agent>,
    /// How many of `agents` the back end has been asked about, and how many the journal.
    admitted: usize,
    claimed: usize,
    queue: VecDeque<AgentId>,
    /// Slots in use. One is freed when its result reaches the script.
    occupied: usize,
    started: usize,
    spent: u64,
    /// Calls that the rules refused after they were made. The journal has no need of them.
    refused: VecDeque<AgentId>,
    /// Fresh results and timers, of which the first `recorded` are in the journal.
    arrived: VecDeque<Arrival>,
    recorded: usize,
    timers: Timers,
    serial: u64,
    ledger: Option<Box<Ledger>>,
    steps: VecDeque<Step>,
    paused: bool,
    suspended: Option<String>,
    ended: bool,
}

impl Scheduler {
    pub(crate) fn new(meta: &Meta, options: &mut RunOptions, with_events: bool) -> Self {
        let keeps_journal = options.journal.is_some() || options.resume.is_some();
        Self {
            output: Output::new(options.run_id.take().unwrap_or_else(RunId::generate), meta, with_events),
            caps: Caps {
                slots: options.slots(),
                budget: options.budget,
                agents: options.max_agents,
                total_tokens: options.max_total_tokens,
                submissions: options.submissions.unwrap_or(5),
            },
            // An entry is large, and a run that waits has often called only one.
            agents: Vec::with_capacity(1),
            admitted: 0,
            claimed: 0,
            queue: VecDeque::new(),
            occupied: 0,
            started: 0,
            spent: options.spent,
            refused: VecDeque::new(),
            arrived: VecDeque::new(),
            recorded: 0,
            timers: Timers::default(),
            serial: 0,
            ledger: keeps_journal.then(|| Box::new(Ledger::new(options.resume.take()))),
            steps: VecDeque::new(),
            paused: false,
            suspended: None,
            ended: false,
        }
    }

    /// The next thing to do. Agents start only when the script has nothing left to receive, so none starts for a
    /// script that is about to end, and none before all that can be replayed has been.
    pub(crate) fn next(&mut self, admit: &mut Admit) -> Next {
        loop {
            if let Some(step) = self.next_step() {
                return Next::Host(step);
            }
            if self.ended {
                return Next::Host(Step::Ended);
            }
            self.admit_new_calls(admit);
            if let Some(delivery) = self.next_refusal().or_else(|| self.next_replay()) {
                return Next::Script(delivery);
            }
            if self.recorded == 0 && !self.arrived.is_empty() {
                self.record_arrivals();
            } else if let Some(arrival) = self.arrived.pop_front() {
                self.recorded -= 1;
                if let Some(delivery) = self.deliver(arrival) {
                    return Next::Script(delivery);
                }
            } else if !self.fill_slots() {
                match self.suspended.take_if(|_| self.occupied == 0) {
                    Some(reason) => self.stop(reason),
                    None => return self.next_step().map_or_else(|| self.wait(), Next::Host),
                }
            }
        }
    }

    /// A step that is ready without the script having to run.
    pub(crate) fn next_step(&mut self) -> Option<Step> {
        let records = self.ledger.as_mut().and_then(|ledger| ledger.take_unwritten()).map(Step::Record);
        records.or_else(|| self.output.next_event().map(Step::Event)).or_else(|| self.steps.pop_front())
    }

    fn wait(&self) -> Next {
        match self.timers.next_due() {
            None if self.occupied == 0 && self.queue.is_empty() => Next::Deadlock,
            until => Next::Host(Step::Wait { until }),
        }
    }

    fn next_replay(&mut self) -> Option<Delivery> {
        self.replay_or_queue_new_calls();
        match self.ledger.as_mut()?.next_replay(|id| self.timers.is_set(id))? {
            (Waiter::Timer { id, .. }, _) => self.deliver(Arrival::Timer(id)),
            (Waiter::Agent(agent), replayed) => Some(self.deliver_replayed(agent, replayed?)),
        }
    }

    /// Journals all that has arrived, so that it shares one sync.
    fn record_arrivals(&mut self) {
        let Some(ledger) = &mut self.ledger else { return self.recorded = self.arrived.len() };
        for &arrival in self.arrived.iter().skip(self.recorded) {
            match arrival {
                Arrival::Agent(id) => {
                    let agent = &self.agents[id.0];
                    agent.ticket.into_iter().for_each(|ticket| ledger.record_end(ticket, id, &agent.call));
                }
                Arrival::Timer(id) => self.timers.ticket(id).into_iter().for_each(|ticket| ledger.record_timer(ticket)),
            }
            self.recorded += 1;
            // A timer may lead the script to more that can be replayed, which must come first.
            if ledger.is_replaying() && !self.ended {
                break;
            }
        }
    }

    fn deliver(&mut self, arrival: Arrival) -> Option<Delivery> {
        match arrival {
            Arrival::Agent(agent) => Some(self.deliver_fresh(agent)),
            Arrival::Timer(id) => {
                let ticket = self.timers.remove_script_timer(id)?.ticket;
                self.ledger.iter_mut().zip(ticket).for_each(|(ledger, ticket)| ledger.deliver_timer(ticket));
                Some(Delivery::Timer(id))
            }
        }
    }

    fn next_serial(&mut self) -> u64 {
        self.serial += 1;
        self.serial
    }

    /// Gives each slot of a fan-out, or a child workflow, a lane of its own.
    pub(crate) fn fork(&mut self, lane: Lane, slots: usize) -> Fork {
        self.ledger.as_mut().map_or_else(Fork::default, |ledger| ledger.fork(lane, slots))
    }

    pub(crate) fn join(&mut self, fork: &Fork) {
        self.ledger.iter_mut().for_each(|ledger| ledger.join(fork));
    }

    pub(crate) fn set_paused(&mut self, paused: bool) {
        if std::mem::replace(&mut self.paused, paused) != paused && !self.ended {
            self.output.pause_changed(paused);
        }
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.ended
    }

    pub(crate) fn complete(&mut self, result: Option<Value>) {
        self.end(Status::Completed, |report| report.result = result);
    }

    pub(crate) fn fail(&mut self, error: ScriptError) {
        self.end(Status::Failed, |report| report.error = Some(error));
    }

    pub(crate) fn stop(&mut self, reason: String) {
        self.end(Status::Stopped, |report| report.stop_reason = Some(reason));
    }

    fn end(&mut self, status: Status, explain: impl FnOnce(&mut Report)) {
        if std::mem::replace(&mut self.ended, true) {
            return;
        }
        self.output.report.status = status;
        self.output.report.duration_ms = self.output.now_ms();
        explain(&mut self.output.report);
        // What has been paid for is kept, although this launch will not see it.
        self.record_arrivals();
        (0..self.agents.len()).for_each(|index| self.abandon(AgentId(index)));
        self.steps.retain(|step| matches!(step, Step::Close { .. }));
        self.timers = Timers::default();
    }

    pub(crate) fn take_report(&mut self) -> Report {
        self.output.take_report(self.agents.drain(..).map(|agent| agent.call).collect())
    }

    pub(crate) fn set_time(&mut self, now: Duration) {
        self.output.now = self.output.now.max(now);
    }
}
