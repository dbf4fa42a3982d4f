//! Bounds on a JavaScript script's agents, and how it uses its `args`, found without running it.
//!
//! This is an abstract interpreter. A variable or a field holds every value that it ever may, a function is stepped
//! into at each call, and the script is walked again until nothing changes. The linter's analysis leans towards saying
//! nothing where it cannot follow. This one must lean the other way: what it loses sight of has *escaped*, and is
//! taken to be changed in every way and called any number of times.

mod amount;
mod calls;
mod expressions;
mod heap;
mod inputs;
mod library;
mod lists;
mod loops;
mod members;
mod operators;
mod primitives;
mod replies;
mod statements;
mod tally;
mod value;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use serde_json::Value as Json;

use self::amount::Amount;
use self::calls::Frame;
use self::heap::{Heap, Id, Place};
use self::tally::{Counter, Exits, Phase, Region};
use self::value::Value;
use super::proof::{Bound, Proof};
use super::usage::Usage;
use crate::source::Span;
use crate::syntax::Script;
use crate::syntax::scopes::{BindingId, ScopeId};

/// From this pass on, a number that still grows is taken to have no bound.
const WIDENING_PASS: usize = 8;
const MAX_PASSES: usize = 24;
/// Steps over all passes. A script that needs more gets no proof.
const FUEL: usize = 600_000;

/// What is taken for granted about a run.
#[derive(Clone, Copy)]
struct Premises<'a> {
    /// `None` stands for any `args` at all.
    args: Option<Option<&'a Json>>,
    has_budget: bool,
    agents_may_fail: bool,
}

/// How the script uses its `args`.
pub fn usage_of_args(script: &Script) -> Usage {
    let mut analysis = Analysis::new(script, Premises { args: None, has_budget: true, agents_may_fail: true });
    analysis.settle();
    let args = analysis.args();
    args.objects.first().map(|&root| analysis.usage(root)).unwrap_or_default()
}

/// Bounds that hold for `args`, or for any if there are none. The most holds whatever agents answer and however they
/// fail. The least holds if every agent answers.
pub fn prove(script: &Script, args: Option<Option<&Json>>, has_budget: bool) -> Option<Proof> {
    let count = |agents_may_fail| {
        let mut analysis = Analysis::new(script, Premises { args, has_budget, agents_may_fail });
        analysis.settle().then_some((analysis.region.tally, analysis.may_end_early))
    };
    let ((smooth, may_end_early), (rough, _)) = (count(false)?, count(true)?);
    let unplaced = rough.get(&Counter::Unplaced);
    let bound = |counter: &Counter, more: Amount| Bound {
        least: if may_end_early || has_budget { 0 } else { smooth.get(counter).low as usize },
        most: rough.get(counter).plus(more).most(&script.source),
    };
    let phases = rough.counters().filter_map(|counter| match counter {
        Counter::Phase(title) => Some((title.as_deref().map(str::to_owned), bound(counter, unplaced))),
        _ => None,
    });
    Some(Proof {
        total: bound(&Counter::Agents, Amount::ZERO),
        phases: phases.collect(),
        other_phases: Bound { least: 0, most: unplaced.most(&script.source) },
    })
}

struct Analysis<'a> {
    script: &'a Script,
    premises: Premises<'a>,
    heap: Heap<'a>,
    /// By the frame of the function that declares them.
    variables: FxHashMap<(usize, BindingId), Value>,
    /// One for each chain of calls. The first is the script's body.
    frames: IndexMap<(Place, Id), Frame, FxBuildHasher>,
    frame: usize,
    /// The functions that are being stepped through.
    active: Vec<ScopeId>,

    region: Region,
    exits: Exits,
    /// What the current function has returned so far, and in which phase.
    returns: Vec<(Value, Phase)>,
    phase_calls: usize,
    /// The loops and fan-outs in which `phase()` is called.
    rephasing: FxHashSet<Place>,
    /// Whether another task may call `phase()` while this one waits.
    phases_race: bool,

    /// Whether the script may return before a task that it started has made all its calls.
    may_end_early: bool,
    /// Whether the script has something that is not modelled, such as a class.
    is_lost: bool,
    fuel: usize,
}

impl<'a> Analysis<'a> {
    fn new(script: &'a Script, premises: Premises<'a>) -> Self {
        let body = Frame { function: ScopeId::SCRIPT, parent: None };
        Self {
            script,
            premises,
            heap: Heap::default(),
            variables: FxHashMap::default(),
            frames: [((Place::default(), Id::MAX), body)].into_iter().collect(),
            frame: 0,
            active: Vec::new(),
            region: Region::default(),
            exits: Exits::default(),
            returns: Vec::new(),
            phase_calls: 0,
            rephasing: FxHashSet::default(),
            phases_race: false,
            may_end_early: false,
            is_lost: false,
            fuel: FUEL,
        }
    }

    /// Walks the script until nothing changes, and says whether what was found can be relied on.
    fn settle(&mut self) -> bool {
        for pass in 0..MAX_PASSES {
            (self.heap.has_changed, self.heap.widens) = (false, pass >= WIDENING_PASS);
            (self.region, self.exits) = Default::default();
            self.returns.clear();
            self.block(&self.script.body);
            self.follow_escapes();
            for (list, amount) in self.region.tally.growth() {
                self.heap.grow(list, amount);
            }
            if !self.heap.has_changed || self.fuel == 0 {
                return !self.is_lost && self.fuel > 0;
            }
        }
        false
    }

    /// Counts a step, and makes sure of the stack for it.
    fn step<T: Default>(&mut self, step: impl FnOnce(&mut Self) -> T) -> T {
        let Some(fuel) = self.fuel.checked_sub(1) else { return T::default() };
        self.fuel = fuel;
        stacker::maybe_grow(512 << 10, 4 << 20, || step(self))
    }

    fn place(&self, span: Span) -> Place {
        Place { frame: self.frame, span, part: 0 }
    }

    fn give_up(&mut self) -> Value {
        self.is_lost = true;
        Value::unknown()
    }
}
