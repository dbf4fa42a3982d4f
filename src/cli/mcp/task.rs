//! A run that goes on between tool calls.

use rhaiflow::journal::store::ActiveRun;
use rhaiflow::runtime::{Control, EventKind, RunHandle};
use serde_json::Value;
use tokio::sync::watch;

use super::outcome;

#[derive(Clone)]
pub struct Task {
    pub id: String,
    pub control: Control,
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

impl Task {
    pub fn spawn(id: String, name: String, mut handle: RunHandle, mut run: ActiveRun) -> Self {
        let ((sender, state), control) = (watch::channel(State::default()), handle.control().clone());
        tokio::spawn(async move {
            while let Some(event) = handle.next_event().await {
                run.observe(&event);
                sender.send_if_modified(|state| state.follow(event.kind));
            }
            let report = handle.report().await;
            let outcome = outcome::of(&name, &report, run.finish(&report));
            sender.send_modify(|state| state.outcome = Some(outcome));
        });
        Self { id, control, state }
    }

    pub async fn ended(mut self) -> Option<Value> {
        self.state.wait_for(|state| state.outcome.is_some()).await.ok()?.outcome.clone()
    }
}
