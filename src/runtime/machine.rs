//! A run as a state machine without I/O.

use std::time::Duration;

use super::{ConversationId, Report, RunOptions, Step, Workflow};
use crate::backend::{Admission, AgentId, AgentRequest, Progress, Rejection, Turn};
use crate::primitives::Script;
use crate::scheduler::{Next, STOPPED_BY_HOST, Scheduler};

/// One run, for a host with its own executor or none. It reads no clock, starts no thread and touches no file, so
/// what it does follows from the script, the options and the order of its inputs.
///
/// Call [`Machine::step`] and do what it says. On [`Step::Wait`], [`feed`](Machine::feed) it what has happened, and
/// move its clock with [`Input::Time`]. A machine stays on the thread that made it.
pub struct Machine {
    script: Script,
}

/// What a host tells a [`Machine`]. One that comes too late to matter is ignored.
#[derive(Debug)]
pub enum Input {
    /// It is now this long since the start of the run. All that is due by then happens.
    Time(Duration),
    /// The clock jumps to the next thing that is due, and only that happens. This is how a virtual clock moves.
    NextDue,
    /// An agent made progress.
    Progress(ConversationId, Progress),
    /// A turn ended. It takes effect when the clock next moves, even by nothing.
    Turn(ConversationId, Turn),
    /// No further agent is to start. Those in flight go on.
    Pause,
    /// Ends a pause.
    Continue,
    /// The user gives up on an agent, whose call gives `null`.
    Skip(AgentId),
    /// The user starts a running agent afresh.
    Restart(AgentId),
    /// Stops the run, for this reason.
    Stop(String),
}

impl Machine {
    /// A run that has not begun. Without `with_events` there is no [`Step::Event`], which saves some work.
    ///
    /// The machine never writes to `options.journal`. It gives the host [`Step::Record`] instead.
    pub fn new(workflow: &Workflow, mut options: RunOptions, with_events: bool) -> Self {
        let scheduler = Scheduler::new(workflow.meta(), &mut options, with_events);
        Self { script: Script::new(workflow, scheduler, options) }
    }

    /// Lets the script run until the host is needed. `admit` is asked about each new call, and is usually
    /// [`backend::admit`](crate::backend::admit).
    pub fn step(&mut self, mut admit: impl FnMut(&AgentRequest) -> Result<Admission, Rejection>) -> Step {
        // The host hears of the launch before a script that may compute for long.
        if let Some(step) = self.script.scheduler().next_step() {
            return step;
        }
        self.script.begin();
        loop {
            let next = self.script.scheduler().next(&mut admit);
            match next {
                Next::Host(step) => return step,
                Next::Script(delivery) => self.script.deliver(delivery),
                Next::Deadlock => self.script.fail_as_deadlocked(),
            }
        }
    }

    /// Takes one input. The script runs only in [`Machine::step`].
    pub fn feed(&mut self, input: Input) {
        let mut scheduler = self.script.scheduler();
        match input {
            Input::Time(now) => {
                scheduler.set_time(now);
                while scheduler.fire_one(now) {}
            }
            Input::NextDue => drop(scheduler.fire_one(Duration::MAX)),
            Input::Progress(conversation, progress) => scheduler.progress(conversation, progress),
            Input::Turn(conversation, turn) => scheduler.turn_ended(conversation, turn),
            Input::Pause => scheduler.set_paused(true),
            Input::Continue => scheduler.set_paused(false),
            Input::Skip(agent) => scheduler.skip(agent),
            Input::Restart(agent) => scheduler.restart(agent),
            Input::Stop(reason) => scheduler.stop(reason),
        }
    }

    /// Moves the clock without letting anything fall due, so that inputs which waited in a queue count first.
    pub(super) fn set_time(&mut self, now: Duration) {
        self.script.scheduler().set_time(now);
    }

    /// The report. A run that has not ended counts as stopped. [`Event::run_ended`](super::Event::run_ended) makes
    /// the last event from it.
    pub fn finish(self) -> Report {
        let mut scheduler = self.script.scheduler();
        scheduler.stop(STOPPED_BY_HOST.to_owned());
        Report {
            steps: self.script.steps_taken(),
            branch_counts: self.script.take_branch_counts(),
            ..scheduler.take_report()
        }
    }
}

/// The input for a journal that cannot be written.
pub(super) fn journal_failed(cause: &std::io::Error) -> Input {
    Input::Stop(format!("cannot write the journal: {cause}"))
}
