//! Follows the values of a JavaScript script through it, without running it, and notes the [`Facts`] that rules need.
//!
//! This is an abstract interpreter. It steps into a function at each call, takes both sides of a branch, and goes
//! round a loop at most twice. Each reason for a value to be absent has a number. A value carries the reasons that
//! apply to it, and a guard rules out reasons, not variables, so it holds for every alias and across helper functions.
//!
//! Wherever it approximates, it does so towards saying nothing.

mod arrays;
mod calls;
mod conditions;
mod expressions;
mod fields;
mod heap;
mod ids;
mod joining;
mod library;
mod members;
mod primitives;
mod reassigned;
mod schema;
mod sketching;
mod state;
mod statements;
mod texts;
mod value;
mod variables;

use rustc_hash::{FxHashMap, FxHashSet};
use swc_atoms::AtomStore;

use self::calls::{Closure, Frame};
use self::heap::Heap;
use self::ids::Ids;
use self::reassigned::Slot;
use self::sketching::Sketches;
use self::state::{Arm, State};
use self::statements::Jump;
use self::texts::PendingBlot;
use self::value::Value;
use crate::lint::facts::{Cause, Facts, PromiseUse};
use crate::lint::sketch::{Kind, Sketch};
use crate::source::Span;
use crate::syntax::Script;
use crate::syntax::scopes::ScopeId;

const STEPS_PER_STACK_CHECK: usize = 16;
/// The stack that so many nested steps may take, in a debug build too.
const RED_ZONE: usize = 1 << 20;

/// Adds what data flow shows to `facts`.
pub fn analyse(script: &Script, facts: &mut Facts) {
    let mut flow = Flow {
        script,
        facts,
        heap: Heap::with_capacity(script.scopes.bindings().len() * 2),
        sketches: Sketches::default(),
        atoms: AtomStore::default(),
        state: State::default(),
        constants: FxHashMap::with_capacity_and_hasher(script.scopes.bindings().len() * 2, Default::default()),
        frames: vec![Frame { function: ScopeId::SCRIPT, parent: None }],
        frame: 0,
        closures: Vec::new(),
        active: Vec::new(),
        entered: FxHashSet::default(),
        returns: Vec::new(),
        jumps: Vec::new(),
        causes: Vec::new(),
        causes_by_index: FxHashMap::default(),
        ever_ruled_out: Ids::default(),
        blots: Vec::new(),
        vindicated: Vec::with_capacity(256),
        counted_fan_outs: FxHashSet::default(),
        cuts: Vec::new(),
        measured: FxHashSet::default(),
        within: None,
        helpers: 0,
        seen: Seen::default(),
        depth: 0,
        fuel: 50_000 + 4 * script.source.text().len(),
    };
    let meta = flow.object(&script.meta_literal);
    flow.facts.meta_literal = flow.sketch(&Value { span: crate::syntax::span_of(&script.meta_literal), ..meta });
    flow.block(&script.body);
    for exit in std::mem::take(&mut flow.returns) {
        flow.copy_out(&exit.value.awaited());
    }
    flow.enter_uncalled_functions();

    let Flow { facts, vindicated, counted_fan_outs, cuts, measured, .. } = flow;
    let measured_cuts = cuts.iter().filter(|(_, names)| names.iter().any(|name| measured.contains(name)));
    facts.measured_cuts = measured_cuts.map(|&(slice, _)| slice).collect();
    if !facts.missing_fields.is_empty() || !facts.foreign_choices.is_empty() {
        let vindicated = FxHashSet::from_iter(vindicated);
        facts.missing_fields.retain(|field| !vindicated.contains(&field.span));
        facts.foreign_choices.retain(|choice| !vindicated.contains(&choice.span));
    }
    facts.tallies.retain(|tally| !counted_fan_outs.contains(&tally.fan_out));
}

struct Flow<'a> {
    script: &'a Script,
    facts: &'a mut Facts,
    heap: Heap<'a>,
    sketches: Sketches,
    /// The texts that are put together from constants. swc's global store would keep them for ever.
    atoms: AtomStore,
    state: State,
    /// The variables that are never reassigned, which branches need not keep apart.
    constants: FxHashMap<Slot, Value>,
    frames: Vec<Frame>,
    frame: u32,
    closures: Vec<Closure<'a>>,
    /// The functions that are being stepped through, and all that ever were.
    active: Vec<ScopeId>,
    entered: FxHashSet<ScopeId>,
    /// How the current function has returned so far, and the jumps that have not landed yet.
    returns: Vec<Arm>,
    jumps: Vec<Jump<'a>>,
    /// The reasons for absence, by number.
    causes: Vec<Cause>,
    /// The reason for one item of a list, by that for any item and the index.
    causes_by_index: FxHashMap<(u32, usize), u32>,
    ever_ruled_out: Ids,
    /// What has spoilt a text, by number.
    blots: Vec<PendingBlot>,
    /// The reads and comparisons that made sense in some call of their function, which may serve several schemas.
    vindicated: Vec<Span>,
    /// The fan-outs of which the script counts how many answered.
    counted_fan_outs: FxHashSet<Span>,
    /// Each `slice(0, n)` with the names of its list, and the names of the lists whose length or rest is taken.
    cuts: Vec<(Span, Vec<&'a str>)>,
    measured: FxHashSet<&'a str>,
    /// The fan-out whose callback is being stepped through.
    within: Option<Span>,
    /// How many of the functions that are being stepped through were called by name.
    helpers: usize,
    seen: Seen,
    /// How many steps enclose the current one.
    depth: usize,
    /// Steps left. Without any, calls are no longer stepped into, so the time stays linear in the script's size.
    fuel: usize,
}

/// Running counts, which tell what a callback did when they are compared before and after it.
#[derive(Clone, Copy, Default)]
struct Seen {
    agents: usize,
    throws: usize,
    field_reads: usize,
}

impl<'a> Flow<'a> {
    fn text(&self, span: Span) -> &'a str {
        self.script.source.slice(span)
    }

    /// Counts a step, and makes sure of the stack for it.
    #[inline]
    fn step<T>(&mut self, step: impl FnOnce(&mut Self) -> T) -> T {
        self.fuel = self.fuel.saturating_sub(1);
        self.depth += 1;
        let is_due = self.depth % STEPS_PER_STACK_CHECK == 1;
        let result = if is_due { self.with_stack(step) } else { step(self) };
        self.depth -= 1;
        result
    }

    #[inline(never)]
    fn with_stack<T>(&mut self, step: impl FnOnce(&mut Self) -> T) -> T {
        stacker::maybe_grow(RED_ZONE, 4 * RED_ZONE, || step(self))
    }

    fn new_cause(&mut self, cause: Cause) -> Ids {
        self.causes.push(cause);
        Ids::one(self.causes.len() as u32 - 1)
    }

    /// The most telling of these reasons for absence.
    fn main_cause(&self, absence: &Ids) -> Option<Cause> {
        absence.iter().map(|id| self.causes[id as usize]).min()
    }

    fn sketch(&mut self, value: &Value) -> Sketch {
        let (sketch, size) = self.sketches.of(&self.heap, value, if self.fuel > 0 { 20_000 } else { 32 });
        self.fuel = self.fuel.saturating_sub(size / 4);
        sketch
    }

    /// Notes a value that is copied out of the script (V2).
    fn copy_out(&mut self, value: &Value) {
        let sketch = self.sketch(value);
        let promises = sketch.parts().filter(|part| matches!(part.kind, Kind::Promise));
        self.facts.promise_uses.extend(promises.map(|promise| PromiseUse { span: promise.span, is_dropped: false }));
        self.facts.copied.push(sketch);
    }
}
