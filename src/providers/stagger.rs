//! Lets one agent fill the prompt cache before others with the same prefix start (clause A9).

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use tokio::sync::watch;
use tokio::time::{Instant, timeout_at};

use super::task::Task;
use crate::backend::{Effort, Reporter};

pub(super) struct Stagger {
    longest_wait: Duration,
    cache_lifetime: Duration,
    prefixes: Mutex<HashMap<Prefix, watch::Sender<Warmth>>>,
}

#[derive(PartialEq, Eq, Hash)]
struct Prefix {
    model: Option<String>,
    effort: Option<Effort>,
    definition: Option<String>,
    schema: Option<String>,
    folder: PathBuf,
}

#[derive(Clone, Copy)]
enum Warmth {
    Cold,
    /// The first agent is on its way, and the others wait until then.
    Warming(Instant),
    /// A response began at that time.
    Warm(Instant),
}

/// An agent's place among those with its prefix.
pub(super) struct Ticket {
    warmth: watch::Sender<Warmth>,
    is_first: bool,
}

impl Stagger {
    pub(super) fn new(longest_wait: Duration, cache_lifetime: Duration) -> Self {
        Self { longest_wait: longest_wait.min(cache_lifetime), cache_lifetime, prefixes: Mutex::default() }
    }

    /// Waits until `task` may start.
    pub(super) async fn enter(&self, task: &Task, reporter: &Reporter) -> Option<Ticket> {
        if self.longest_wait.is_zero() {
            return None;
        }
        let ticket = self.ticket(task);
        let mut watcher = ticket.warmth.subscribe();
        let warmth = *watcher.borrow_and_update();
        if let (Warmth::Warming(until), false) = (warmth, ticket.is_first) {
            let _busy = reporter.busy("prompt cache");
            drop(timeout_at(until, watcher.changed()).await);
        }
        Some(ticket)
    }

    fn ticket(&self, task: &Task) -> Ticket {
        let prefix = Prefix {
            model: task.model.clone(),
            effort: task.effort,
            definition: task.definition.digest.clone(),
            schema: task.schema().map(|schema| schema.json().to_string()),
            folder: task.folder.clone(),
        };
        let mut prefixes = self.prefixes.lock().unwrap_or_else(PoisonError::into_inner);
        prefixes.retain(|_, warmth| match *warmth.borrow() {
            Warmth::Cold => false,
            Warmth::Warming(_) => true,
            Warmth::Warm(since) => since.elapsed() < self.cache_lifetime,
        });
        let is_first = !prefixes.contains_key(&prefix);
        let warming = || watch::Sender::new(Warmth::Warming(Instant::now() + self.longest_wait));
        Ticket { warmth: prefixes.entry(prefix).or_insert_with(warming).clone(), is_first }
    }
}

impl Ticket {
    pub(super) fn warm(&self) {
        self.warmth.send_replace(Warmth::Warm(Instant::now()));
    }
}

impl Drop for Ticket {
    /// Nobody should go on waiting for a first agent that has ended without a response.
    fn drop(&mut self) {
        if self.is_first && matches!(*self.warmth.borrow(), Warmth::Warming(_)) {
            self.warmth.send_replace(Warmth::Cold);
        }
    }
}
