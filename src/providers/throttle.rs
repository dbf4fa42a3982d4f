//! One cool-down for all the agents of a provider, and a limit on how many it serves at once.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::sync::Notify;
use tokio::time::{Instant, sleep_until};

use crate::backend::Reporter;

pub(super) struct Throttle {
    state: Mutex<State>,
    /// Only the first in this fair queue watches the state.
    queue: tokio::sync::Mutex<()>,
    room: Notify,
}

struct State {
    in_flight: usize,
    limit: usize,
    /// The end of the cool-down.
    opens: Instant,
    /// When the limit may rise again.
    widens: Instant,
}

/// The right to have one request in flight.
pub(super) struct Permit<'a>(&'a Throttle);

impl Throttle {
    pub(super) fn new() -> Self {
        let now = Instant::now();
        let state = Mutex::new(State { in_flight: 0, limit: usize::MAX, opens: now, widens: now });
        Self { state, queue: tokio::sync::Mutex::new(()), room: Notify::new() }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) async fn admit(&self, reporter: &Reporter) -> Permit<'_> {
        if let Ok(_first) = self.queue.try_lock()
            && let Ok(permit) = self.try_admit()
        {
            return permit;
        }
        let _busy = reporter.busy("rate limit");
        let _first = self.queue.lock().await;
        loop {
            match self.try_admit() {
                Ok(permit) => return permit,
                Err(Some(opens)) => sleep_until(opens).await,
                Err(None) => self.room.notified().await,
            }
        }
    }

    /// Fails with the end of the cool-down, or with nothing if there is no room.
    fn try_admit(&self) -> Result<Permit<'_>, Option<Instant>> {
        let mut state = self.state();
        if state.opens > Instant::now() {
            return Err(Some(state.opens));
        }
        if state.in_flight >= state.limit {
            return Err(None);
        }
        state.in_flight += 1;
        Ok(Permit(self))
    }

    /// Holds every request back for `pause`, and then admits only as many as the provider is serving now.
    ///
    /// Says whether this began a cool-down.
    pub(super) fn cool_down(&self, pause: Duration) -> bool {
        let (mut state, now) = (self.state(), Instant::now());
        let begins = state.opens <= now;
        state.opens = state.opens.max(now + pause);
        state.widens = state.opens + pause.max(Duration::from_secs(1));
        state.limit = state.limit.min(state.in_flight).max(1);
        begins
    }

    /// Makes room for one more, if all has gone well for a while.
    pub(super) fn widen(&self) {
        let mut state = self.state();
        if state.widens <= Instant::now() {
            state.limit = state.limit.saturating_add(1);
            self.room.notify_one();
        }
    }
}

impl Drop for Permit<'_> {
    fn drop(&mut self) {
        self.0.state().in_flight -= 1;
        self.0.room.notify_one();
    }
}
