//! Counting over branches and repetitions.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use swc_atoms::Atom;

use super::Analysis;
use super::amount::Amount;
use super::heap::{Id, Place};
use super::value::Value;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Counter {
    Agents,
    /// The agents of the phase with this title, or of none.
    Phase(Option<Atom>),
    /// The agents whose phase is not certain.
    Unplaced,
    /// The items that are added to this list.
    Growth(Id),
}

#[derive(Clone, Default)]
pub struct Tally(IndexMap<Counter, Amount, FxBuildHasher>);

impl Tally {
    pub fn get(&self, counter: &Counter) -> Amount {
        self.0.get(counter).copied().unwrap_or(Amount::ZERO)
    }

    pub fn counters(&self) -> impl Iterator<Item = &Counter> {
        self.0.keys()
    }

    pub fn growth(&self) -> impl Iterator<Item = (Id, Amount)> {
        self.0
            .iter()
            .filter_map(|(counter, &amount)| if let Counter::Growth(id) = counter { Some((*id, amount)) } else { None })
    }

    fn or(&self, other: &Self) -> Self {
        let either = |counter: &Counter| (counter.clone(), self.get(counter).or(other.get(counter)));
        Self(self.counters().chain(other.counters()).map(either).collect())
    }
}

/// What `phase()` was last given.
#[derive(Clone, Default, PartialEq)]
pub enum Phase {
    #[default]
    None,
    Titled(Atom),
    Unsure,
}

impl Phase {
    pub fn or(self, other: &Self) -> Self {
        if self == *other { self } else { Self::Unsure }
    }
}

/// Whether a run that enters a region gets to the current point of it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    #[default]
    Always,
    Maybe,
    Never,
}

/// A stretch of code, as far as it has been walked.
#[derive(Default)]
pub struct Region {
    pub tally: Tally,
    pub reach: Reach,
    pub phase: Phase,
}

/// The ways out that have been seen and not yet landed.
#[derive(Clone, Copy, Default)]
pub struct Exits {
    pub breaks: bool,
    pub continues: bool,
    /// By `return`, or by a jump to a label.
    pub leaves: bool,
    pub throws: bool,
}

impl Analysis<'_> {
    pub(super) fn count(&mut self, counter: Counter, amount: Amount) {
        let amount = if self.region.reach == Reach::Always { amount } else { amount.at_least(0.0) };
        let sum = self.region.tally.0.entry(counter).or_insert(Amount::ZERO);
        *sum = sum.plus(amount);
    }

    fn count_all(&mut self, tally: Tally, times: Amount) {
        tally.0.into_iter().for_each(|(counter, amount)| self.count(counter, amount.times(times)));
    }

    pub(super) fn doubt_reach(&mut self) {
        self.region.reach = self.region.reach.max(Reach::Maybe);
    }

    /// Walks a region without counting it.
    pub(super) fn apart<T>(&mut self, walk: impl FnOnce(&mut Self) -> T) -> (T, Region) {
        let inner = Region { phase: self.region.phase.clone(), ..Region::default() };
        let outer = std::mem::replace(&mut self.region, inner);
        let result = walk(self);
        (result, std::mem::replace(&mut self.region, outer))
    }

    /// Exactly one of `ways` is taken.
    pub(super) fn one_of<W>(
        &mut self,
        ways: impl IntoIterator<Item = W>,
        mut walk: impl FnMut(&mut Self, W) -> Value,
    ) -> Value {
        let (values, regions): (Vec<Value>, Vec<Region>) =
            ways.into_iter().map(|way| self.apart(|this| walk(this, way))).unzip();
        let merged = regions.into_iter().reduce(|one, other| Region {
            tally: one.tally.or(&other.tally),
            reach: if one.reach == other.reach { one.reach } else { Reach::Maybe },
            phase: match (one.reach, other.reach) {
                (Reach::Never, _) => other.phase,
                (_, Reach::Never) => one.phase,
                _ => one.phase.or(&other.phase),
            },
        });
        if let Some(Region { tally, reach, phase }) = merged {
            self.count_all(tally, Amount::ONE);
            (self.region.reach, self.region.phase) = (self.region.reach.max(reach), phase);
        }
        values.into_iter().collect()
    }

    /// Walks the arms that `truth` leaves open.
    pub(super) fn branch(&mut self, truth: Option<bool>, walk: impl FnMut(&mut Self, bool) -> Value) -> Value {
        self.one_of([true, false].into_iter().filter(|&arm| truth != Some(!arm)), walk)
    }

    /// Walks a body that runs `times`, unless it jumps out.
    pub(super) fn repeat(&mut self, place: Place, times: Amount, walk: impl FnOnce(&mut Self) -> Value) -> Value {
        if times.high <= 0.0 {
            return Value::default();
        }
        let outer = std::mem::take(&mut self.exits);
        let (value, body) = self.apart(|this| this.in_any_order(place, walk));
        let Exits { breaks, leaves, throws, .. } = self.exits;
        self.count_all(body.tally, if breaks || leaves || throws { times.at_least(times.low.min(1.0)) } else { times });
        self.region.phase = body.phase;
        if leaves || throws {
            self.doubt_reach();
        }
        self.exits = Exits { leaves: outer.leaves || leaves, throws: outer.throws || throws, ..outer };
        value
    }

    /// Walks code whose parts may follow each other otherwise than as written. If it calls `phase()`, nothing is known
    /// of the phase when it begins or ends.
    pub(super) fn in_any_order<T>(&mut self, place: Place, walk: impl FnOnce(&mut Self) -> T) -> T {
        if self.rephasing.contains(&place) {
            self.region.phase = Phase::Unsure;
        }
        let calls = self.phase_calls;
        let result = walk(self);
        if self.phase_calls > calls {
            self.heap.has_changed |= self.rephasing.insert(place);
            self.region.phase = Phase::Unsure;
        }
        result
    }

    /// The same for tasks that run side by side, where the phase is also in doubt after each wait.
    pub(super) fn side_by_side<T>(&mut self, place: Place, walk: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.phases_race;
        self.phases_race |= self.rephasing.contains(&place);
        let result = self.in_any_order(place, walk);
        self.phases_race = outer;
        result
    }
}
