//! A run that goes on between tool calls.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use rhaiflow::backend::Backend;
use rhaiflow::journal::store::ActiveRun;
use rhaiflow::runtime::{Event, EventKind, Report, RunId, RunOptions, Workflow};
use serde_json::Value;
use tokio::sync::watch;

use super::outcome;

#[derive(Clone)]
pub struct Task {
    pub id: String,
    pub run_id: RunId,
    stop: Arc<dyn Fn() + Send + Sync>,
    pub state: watch::Receiver<State>,
}

#[derive(Default)]
pub struct State {
    /// Goes up with each change, as the `progress` of a notification must.
    pub changes: u32,
    called: usize,
    ended: usize,
    phase: String,
    last_log: String,
    /// Set once the run has ended and is stored.
    pub outcome: Option<Value>,
}

impl State {
    pub fn describe(&self) -> String {
        let agents = format!("{} of {} agents ended", self.ended, self.called);
        let parts = [&self.phase, &agents, &self.last_log].into_iter().filter(|part| !part.is_empty());
        parts.map(String::as_str).collect::<Vec<_>>().join("; ")
    }

    /// Whether the event changed anything.
    fn follow(&mut self, event: EventKind) -> bool {
        match event {
            EventKind::AgentCalled { .. } => self.called += 1,
            EventKind::AgentEnded { .. } => self.ended += 1,
            EventKind::Phase { title } => self.phase = outcome::line(&title),
            EventKind::Log { message } => self.last_log = outcome::line(&message),
            _ => return false,
        }
        self.changes += 1;
        true
    }
}

/// Passes what a run does to its store and to those who wait for it.
struct Relay {
    name: String,
    run: ActiveRun,
    state: watch::Sender<State>,
}

impl Relay {
    fn pass(&mut self, event: Event) {
        self.run.observe(&event);
        self.state.send_if_modified(|state| state.follow(event.kind));
    }

    fn finish(self, report: &Report) {
        let outcome = outcome::of(&self.name, report, self.run.finish(report));
        self.state.send_modify(|state| state.outcome = Some(outcome));
    }
}

impl Task {
    /// Unless it `is_live`, the run has a virtual clock.
    pub fn spawn(
        id: String,
        workflow: Workflow,
        backend: Arc<dyn Backend>,
        mut options: RunOptions,
        run: ActiveRun,
        is_live: bool,
    ) -> Self {
        let ((sender, state), run_id) = (watch::channel(State::default()), run.stored().id().clone());
        let mut relay = Relay { name: workflow.meta().name.clone(), run, state: sender };
        let stop: Arc<dyn Fn() + Send + Sync> = if is_live {
            let mut handle = workflow.start(backend, options);
            let control = handle.control().clone();
            tokio::spawn(async move {
                while let Some(event) = handle.next_event().await {
                    relay.pass(event);
                }
                relay.finish(&handle.report().await);
            });
            Arc::new(move || control.stop())
        } else {
            let interrupt = options.interrupt.get_or_insert_default().clone();
            tokio::task::spawn_blocking(move || {
                let report = workflow.simulate_with(&*backend, options, |event| relay.pass(event));
                relay.finish(&report);
            });
            Arc::new(move || interrupt.store(true, Ordering::Relaxed))
        };
        Self { id, run_id, stop, state }
    }

    pub fn stop(&self) {
        (self.stop)();
    }

    pub async fn ended(mut self) -> Option<Value> {
        self.state.wait_for(|state| state.outcome.is_some()).await.ok()?.outcome.clone()
    }
}
