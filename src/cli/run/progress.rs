//! A live run's progress, in the panel or as plain lines.

use std::io::{self, IsTerminal};
use std::sync::Arc;

use rhaiflow::backend::AgentId;
use rhaiflow::diagnostic::printable;
use rhaiflow::runtime::{Event, EventKind};

use super::panel::Panel;
use super::summary;
use crate::cli::common::output::{printable_lines, say};
use crate::cli::common::units;

/// Whether someone can see stderr and type. A job in the background would be frozen if it read a key.
pub fn is_attended() -> bool {
    #[cfg(unix)]
    if rustix::termios::tcgetpgrp(io::stdin()) != Ok(rustix::process::getpgrp()) {
        return false;
    }
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// Shows the events of `next`, which must be cancel safe, in the panel if there is one.
pub async fn follow(panel: Option<Panel>, mut next: impl AsyncFnMut() -> Option<Event>) {
    if let Some(panel) = panel {
        return panel.follow(next).await;
    }
    let mut progress = PlainProgress::default();
    while let Some(event) = next().await {
        progress.line(&event).into_iter().for_each(say);
    }
}

/// Tells events one line each.
#[derive(Default)]
pub struct PlainProgress {
    labels: Vec<Arc<str>>,
}

impl PlainProgress {
    /// `None` for an event that is not worth a line.
    pub fn line(&mut self, event: &Event) -> Option<String> {
        let text = match &event.kind {
            EventKind::RunStarted { run_id, meta, .. } => format!("{} is running as {run_id}", printable(&meta.name)),
            EventKind::Phase { title } => format!("phase: {}", printable(title)),
            EventKind::Log { message } => printable_lines(message, "          "),
            EventKind::Notice { message } => format!("notice: {}", printable(message)),
            EventKind::AgentCalled { call, .. } => {
                self.labels.push(call.label.clone());
                return None;
            }
            EventKind::AgentStarted { agent, reason: None, .. } => format!("> {}", self.label(*agent)),
            EventKind::AgentStarted { agent, attempt, reason: Some(reason) } => {
                format!("> {}  attempt {attempt}: {}", self.label(*agent), printable(reason))
            }
            EventKind::AgentEnded { call, .. } => summary::call_line(call, false),
            EventKind::Paused => "paused".to_owned(),
            EventKind::Continued => "continued".to_owned(),
            EventKind::AgentProgress { .. } | EventKind::RunEnded { .. } => return None,
        };
        Some(format!("[{:>7}] {text}", units::duration(event.at_ms)))
    }

    fn label(&self, agent: AgentId) -> String {
        printable(self.labels.get(agent.0).map_or("", |label| label)).into_owned()
    }
}
