//! The driver for real runs. Agents and timers live on the host's tokio runtime, and the script on a worker thread.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use rustc_hash::FxHashMap;
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep_until, timeout};

use super::conversation::{admit, failed, guard, guard_async};
use super::machine::journal_failed;
use super::workers::Remote;
use super::{
    ConversationId, ErrorKind, Event, EventKind, Input, Machine, Report, RunId, RunOptions, ScriptError, Status, Step,
    Workflow,
};
use crate::backend::{AgentRequest, Backend, Feedback, Reporter};
use crate::ledger::{Journal, Record};

/// How long a run that has ended waits for its conversations to clean up.
const CLOSING_TIME: Duration = Duration::from_secs(30);

/// All that one run needs of its host.
pub(super) struct Launch {
    pub(super) workflow: Workflow,
    pub(super) backend: Arc<dyn Backend>,
    pub(super) options: RunOptions,
    pub(super) run_id: RunId,
    pub(super) interrupt: Arc<AtomicBool>,
    pub(super) inputs: UnboundedSender<Input>,
    pub(super) inbox: UnboundedReceiver<Input>,
    pub(super) events: Option<UnboundedSender<Event>>,
}

pub(super) async fn drive(launch: Box<Launch>) -> Report {
    let Launch { workflow, backend, options, run_id, interrupt, inputs, inbox, events } = *launch;
    let (with_events, journal) = (events.is_some(), options.journal.clone());
    let simulated = guard(|| backend.capabilities().simulated).unwrap_or(false);
    let mut driver = Driver {
        backend,
        journal,
        inputs,
        inbox,
        events,
        began: Instant::now(),
        tasks: JoinSet::new(),
        conversations: FxHashMap::default(),
    };
    let options = Box::new(RunOptions { run_id: Some(run_id.clone()), interrupt: Some(interrupt), ..options });
    let outcome = driver.run(move || Machine::new(&workflow, *options, with_events)).await;
    let report = outcome.unwrap_or_else(|reason| broken(run_id, reason));
    driver.emit(Event::run_ended(&report));
    Report { simulated, ..report }
}

/// The report of a run whose machine was lost.
pub(super) fn broken(run_id: RunId, reason: String) -> Report {
    Report { error: Some(ScriptError::new(ErrorKind::Host, "Error", reason)), ..Report::new(run_id, Status::Failed) }
}

struct Driver {
    backend: Arc<dyn Backend>,
    journal: Option<Arc<dyn Journal>>,
    inputs: UnboundedSender<Input>,
    inbox: UnboundedReceiver<Input>,
    events: Option<UnboundedSender<Event>>,
    began: Instant,
    tasks: JoinSet<()>,
    /// Sending asks a conversation for another turn, and dropping the sender closes it.
    conversations: FxHashMap<ConversationId, UnboundedSender<Feedback>>,
}

impl Driver {
    async fn run(&mut self, make: impl FnOnce() -> Machine + Send + 'static) -> Result<Report, String> {
        let machine = Remote::new(make).await?;
        let mut inputs = Vec::new();
        let mut has_ended = false;
        loop {
            inputs.extend(std::iter::from_fn(|| self.inbox.try_recv().ok()));
            let (backend, now, batch) = (self.backend.clone(), self.began.elapsed(), std::mem::take(&mut inputs));
            for step in machine.with(move |machine| advance(machine, &*backend, now, batch)).await? {
                match step {
                    Step::Open { conversation, request } => self.open(conversation, request),
                    Step::Continue { conversation, feedback } => {
                        // A conversation that is gone has reported why.
                        if let Some(sender) = self.conversations.get(&conversation) {
                            drop(sender.send(feedback));
                        }
                    }
                    Step::Close { conversation } => drop(self.conversations.remove(&conversation)),
                    Step::Record(records) => inputs.extend(self.record(records).await),
                    Step::Event(event) => self.emit(event),
                    Step::Wait { until } => inputs.extend(self.wait(until).await),
                    Step::Ended if has_ended => return machine.finish().await,
                    // One more round passes on what the conversations report as they close.
                    Step::Ended => {
                        has_ended = true;
                        drop(timeout(CLOSING_TIME, async { while self.tasks.join_next().await.is_some() {} }).await);
                    }
                }
            }
        }
    }

    fn emit(&self, event: Event) {
        // The host is free to stop listening.
        if let Some(events) = &self.events {
            drop(events.send(event));
        }
    }

    async fn wait(&mut self, until: Option<Duration>) -> Option<Input> {
        while self.tasks.try_join_next().is_some() {}
        let deadline = until.and_then(|until| self.began.checked_add(until));
        tokio::select! {
            input = self.inbox.recv() => input,
            () = sleep_until(deadline.unwrap_or(self.began)), if deadline.is_some() => None,
        }
    }

    async fn record(&self, records: Vec<Record>) -> Option<Input> {
        let journal = self.journal.clone()?;
        let written = tokio::task::spawn_blocking(move || journal.append(&records)).await;
        written.unwrap_or_else(|panic| Err(std::io::Error::other(panic))).err().as_ref().map(journal_failed)
    }

    fn open(&mut self, id: ConversationId, request: Arc<AgentRequest>) {
        let (sender, feedback) = mpsc::unbounded_channel();
        self.conversations.insert(id, sender);
        self.tasks.spawn(converse(self.backend.clone(), id, request, self.inputs.clone(), feedback));
    }
}

/// Feeds the machine, and takes steps up to one that the driver must finish before the next.
fn advance(machine: &mut Machine, backend: &dyn Backend, now: Duration, inputs: Vec<Input>) -> Vec<Step> {
    machine.set_time(now);
    // Answers that are in hand are kept, even if the user has meanwhile asked to stop.
    let (news, orders): (Vec<_>, Vec<_>) =
        inputs.into_iter().partition(|input| matches!(input, Input::Progress(..) | Input::Turn(..)));
    news.into_iter().chain([Input::Time(now)]).chain(orders).for_each(|input| machine.feed(input));
    let mut steps = Vec::new();
    let ends_batch = |step: &Step| match step {
        Step::Event(event) => matches!(event.kind, EventKind::RunStarted { .. }),
        other => matches!(other, Step::Record(_) | Step::Wait { .. } | Step::Ended),
    };
    while !steps.last().is_some_and(ends_batch) {
        steps.push(machine.step(|request| admit(backend, request)));
    }
    steps
}

async fn converse(
    backend: Arc<dyn Backend>,
    id: ConversationId,
    request: Arc<AgentRequest>,
    inputs: UnboundedSender<Input>,
    mut feedback: UnboundedReceiver<Feedback>,
) {
    // Once the run is over, nobody is left to tell.
    let tell = move |input| drop(inputs.send(input));
    let report = tell.clone();
    let reporter = Reporter::new(move |progress| report(Input::Progress(id, progress)));
    let mut conversation = match guard(|| backend.open(request, reporter)) {
        Ok(conversation) => conversation,
        Err(reason) => return tell(Input::Turn(id, failed(reason))),
    };
    let mut next = Some(None);
    while let Some(message) = next {
        tokio::select! {
            biased;
            _ = feedback.recv() => break,
            turn = guard_async(async { conversation.turn(message).await }) => {
                tell(Input::Turn(id, turn.unwrap_or_else(failed)));
            }
        }
        next = feedback.recv().await.map(Some);
    }
    conversation.close().await;
}
