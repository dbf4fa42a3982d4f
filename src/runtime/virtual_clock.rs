//! The driver for simulated runs: no thread, no executor and no waiting.

use std::sync::{Arc, Mutex, PoisonError};
use std::task::{Context, Poll, Waker};

use rustc_hash::FxHashMap;

use super::conversation::{admit, failed, guard};
use super::machine::journal_failed;
use super::{ConversationId, Event, Input, Machine, Report, RunOptions, Step, Workflow};
use crate::backend::{Backend, BoxFuture, Conversation, Feedback, Reporter};
use crate::ledger::Journal;

impl Workflow {
    /// Runs the workflow on a virtual clock, on this thread. Timers and [`Turn::delay`](crate::backend::Turn::delay)
    /// take no real time, and the same inputs give the same run.
    ///
    /// `backend` must answer without waiting, as a [`Simulator`](crate::simulation::Simulator) does. A turn that is
    /// not ready at once counts as an agent that has fallen silent.
    pub fn simulate(&self, backend: &dyn Backend, options: RunOptions) -> Report {
        let journal = options.journal.clone();
        drive(Machine::new(self, options, false), backend, journal.as_deref(), &mut drop)
    }

    /// Like [`Workflow::simulate`], and hands each event to `observe`.
    pub fn simulate_with(&self, backend: &dyn Backend, options: RunOptions, mut observe: impl FnMut(Event)) -> Report {
        let journal = options.journal.clone();
        let report = drive(Machine::new(self, options, true), backend, journal.as_deref(), &mut observe);
        observe(Event::run_ended(&report));
        report
    }

    /// Shows what `options.resume` would reuse, without starting an agent or writing to the journal.
    ///
    /// The report has the calls that were replayed, and as abandoned those that would start first, each with its
    /// [`rerun`](super::Call::rerun) reason. What the script would do after those is not known.
    pub fn preview(&self, backend: &dyn Backend, options: RunOptions) -> Report {
        let mut machine = Machine::new(self, options, false);
        machine.feed(Input::Pause);
        drive(machine, backend, None, &mut drop)
    }
}

fn drive(
    mut machine: Machine,
    backend: &dyn Backend,
    journal: Option<&dyn Journal>,
    observe: &mut dyn FnMut(Event),
) -> Report {
    let mut agents = Agents { backend, open: FxHashMap::default(), inputs: Arc::default() };
    loop {
        match machine.step(|request| admit(backend, request)) {
            Step::Open { conversation, request } => {
                match guard(|| backend.open(request, agents.reporter(conversation))) {
                    Ok(opened) => drop(agents.open.insert(conversation, opened)),
                    Err(reason) => machine.feed(Input::Turn(conversation, failed(reason))),
                }
                agents.take_turn(conversation, None, &mut machine);
            }
            Step::Continue { conversation, feedback } => agents.take_turn(conversation, Some(feedback), &mut machine),
            Step::Close { conversation } => agents.close(conversation, &mut machine),
            Step::Record(records) => {
                if let Some(Err(cause)) = journal.map(|journal| journal.append(&records)) {
                    machine.feed(journal_failed(&cause));
                }
            }
            Step::Event(event) => observe(event),
            Step::Wait { until: Some(_) } => machine.feed(Input::NextDue),
            Step::Wait { until: None } | Step::Ended => {
                return Report { simulated: agents.backend.capabilities().simulated, ..machine.finish() };
            }
        }
    }
}

struct Agents<'a> {
    backend: &'a dyn Backend,
    open: FxHashMap<ConversationId, Box<dyn Conversation + 'a>>,
    /// Progress that has been reported and not yet passed on.
    inputs: Arc<Mutex<Vec<Input>>>,
}

impl Agents<'_> {
    fn reporter(&self, id: ConversationId) -> Reporter {
        let inputs = self.inputs.clone();
        Reporter::new(move |progress| {
            inputs.lock().unwrap_or_else(PoisonError::into_inner).push(Input::Progress(id, progress));
        })
    }

    fn pass_on_progress(&self, machine: &mut Machine) {
        self.inputs.lock().unwrap_or_else(PoisonError::into_inner).drain(..).for_each(|input| machine.feed(input));
    }

    fn take_turn(&mut self, id: ConversationId, feedback: Option<Feedback>, machine: &mut Machine) {
        let Some(conversation) = self.open.get_mut(&id) else { return };
        let turn =
            guard(|| poll_once(conversation.turn(feedback))).unwrap_or_else(|reason| Poll::Ready(failed(reason)));
        self.pass_on_progress(machine);
        if let Poll::Ready(turn) = turn {
            machine.feed(Input::Turn(id, turn));
        }
    }

    fn close(&mut self, id: ConversationId, machine: &mut Machine) {
        if let Some(mut conversation) = self.open.remove(&id) {
            // The call has its outcome already, whatever becomes of the cleaning up.
            drop(guard(move || poll_once(conversation.close())));
            self.pass_on_progress(machine);
        }
    }
}

fn poll_once<T>(mut work: BoxFuture<'_, T>) -> Poll<T> {
    work.as_mut().poll(&mut Context::from_waker(Waker::noop()))
}
