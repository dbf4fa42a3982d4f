//! Lines of sequential work, each with its own chain of keys.
//!
//! The script's body is one lane, and each slot of a fan-out and each child workflow gets another. A key follows from
//! the last result in its own lane, so it does not depend on how lanes interleave.

use std::ops::Range;

use super::Key;

/// A lane's number. The body's is 0.
pub(crate) type Lane = u32;

/// The lanes of one fan-out.
#[derive(Clone, Default)]
pub(crate) struct Fork {
    parent: Lane,
    previous: Option<Key>,
    slots: Range<Lane>,
}

impl Fork {
    /// The lane of a slot. A run without a journal has only one.
    pub(crate) fn lane(&self, slot: usize) -> Lane {
        self.slots.clone().nth(slot).unwrap_or(self.parent)
    }

    /// The memory that its lanes take for the rest of the run.
    pub(crate) fn bytes(&self) -> usize {
        self.slots.len() * size_of::<State>()
    }
}

#[derive(Clone, Default)]
struct State {
    parent: Option<Lane>,
    /// The key that the next call chains from.
    previous: Option<Key>,
    /// Its calls and fan-outs that are under way.
    open: u32,
    /// Whether several were under way at once since the last time that none was.
    overlapping: bool,
    /// Whether a resumed run could not replay a call of this lane or of one within it.
    missed: bool,
}

pub(super) struct Lanes(Vec<State>);

impl Default for Lanes {
    fn default() -> Self {
        Self(vec![State::default()])
    }
}

impl Lanes {
    pub(super) fn previous(&self, lane: Lane) -> Option<Key> {
        self.0[lane as usize].previous
    }

    pub(super) fn continue_from(&mut self, lane: Lane, previous: Option<Key>) {
        self.0[lane as usize].previous = previous;
    }

    pub(super) fn open(&mut self, lane: Lane) {
        let state = &mut self.0[lane as usize];
        state.open += 1;
        state.overlapping = state.open > 1;
    }

    pub(super) fn close(&mut self, lane: Lane) {
        self.0[lane as usize].open -= 1;
    }

    pub(super) fn fork(&mut self, parent: Lane, slots: usize) -> Fork {
        self.open(parent);
        let (first, previous) = (self.0.len(), self.previous(parent));
        self.0.resize(first + slots, State { parent: Some(parent), previous, ..State::default() });
        Fork { parent, previous, slots: first as Lane..self.0.len() as Lane }
    }

    pub(super) fn join(&mut self, fork: &Fork) {
        self.close(fork.parent);
        let ends = fork.slots.clone().map(|slot| self.previous(slot));
        let ends: Vec<Key> = ends.filter(|&end| end != fork.previous).flatten().collect();
        let next = match ends[..] {
            [] => fork.previous,
            [only] => Some(only),
            _ => Some(Key::of_join(fork.previous, &ends)),
        };
        self.continue_from(fork.parent, next);
    }

    pub(super) fn is_overlapping(&self, lane: Lane) -> bool {
        let outwards = std::iter::successors(Some(lane), |&lane| self.0[lane as usize].parent);
        outwards.into_iter().any(|lane| self.0[lane as usize].overlapping)
    }

    pub(super) fn mark_missed(&mut self, lane: Lane) {
        let mut next = Some(lane);
        while let Some(lane) = next {
            self.0[lane as usize].missed = true;
            next = self.0[lane as usize].parent;
        }
    }

    pub(super) fn has_missed(&self, lane: Lane) -> bool {
        self.0[lane as usize].missed
    }
}
