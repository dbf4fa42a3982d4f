//! Counts the memory of Rhai's values.
//!
//! Rhai reports no allocations, and its own size limits walk a whole value at every change of it. So the variables are
//! weighed now and then instead. Memory grows no faster than time passes, which makes the clock the right trigger.

use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

use rhai::{Dynamic, FnPtr, Scope};
use rustc_hash::FxHashSet;

use super::Task;
use crate::js::{self, Charge, Cx, Halt};

/// Rhai copies, prints and frees a value by recursion.
pub const MAX_NESTING: usize = 1000;

const MIN_INTERVAL: Duration = Duration::from_micros(250);
/// Unless weighing takes longer: it never gets more than half of the time.
const MAX_INTERVAL: Duration = Duration::from_millis(20);
/// The script runs this many times as long as it took to weigh.
const INTERVAL_FACTOR: u32 = 6;

/// A box, and the header of what is in it.
const CONTAINER_BYTES: usize = 48;
/// A key and a value, in a node that is partly full.
const ENTRY_BYTES: usize = 64;

/// What some values hold.
#[derive(Default)]
pub struct Weight {
    pub own_bytes: usize,
    /// Those in captured variables, which other frames may hold too.
    shared_bytes: usize,
    pub longest_array: usize,
    /// `None` if captured variables are left out.
    seen: Option<FxHashSet<*const Dynamic>>,
}

impl Weight {
    /// Leaves out the variables that closures have captured.
    pub fn of(cx: &Cx, value: &Dynamic) -> js::Result<Self> {
        let mut weight = Self::default();
        weight.own_bytes = weight.add(cx, value, 0)?;
        Ok(weight)
    }

    /// Gives the bytes that are the value's own.
    fn add(&mut self, cx: &Cx, value: &Dynamic, depth: usize) -> js::Result<usize> {
        if depth > MAX_NESTING {
            let message = format!("the script went past the nesting limit for a value ({MAX_NESTING} levels)");
            return Err(cx.halt(Halt::Other { name: "WorkflowLimitError", message }));
        }
        let held = if value.is_shared() {
            if let (Some(seen), Some(inner)) = (&mut self.seen, value.read_lock::<Dynamic>())
                && seen.insert(&raw const *inner)
            {
                let bytes = self.add(cx, &inner, depth + 1)?;
                self.shared_bytes += CONTAINER_BYTES + bytes;
            }
            0
        } else if let Ok(text) = value.as_immutable_string_ref() {
            (CONTAINER_BYTES + text.len()) / text.strong_count()
        } else if let Ok(items) = value.as_array_ref() {
            self.longest_array = self.longest_array.max(items.len());
            self.add_all(cx, items.iter(), depth)?
        } else if let Ok(map) = value.as_map_ref() {
            let keys: usize = map.keys().map(|key| ENTRY_BYTES + key.len()).sum();
            keys + self.add_all(cx, map.values(), depth)?
        } else if let Some(function) = value.read_lock::<FnPtr>() {
            self.add_all(cx, function.iter_curry(), depth)?
        } else {
            value.as_blob_ref().map_or(0, |bytes| bytes.len())
        };
        Ok(size_of::<Dynamic>() + held)
    }

    fn add_all<'a>(
        &mut self,
        cx: &Cx,
        mut parts: impl Iterator<Item = &'a Dynamic>,
        depth: usize,
    ) -> js::Result<usize> {
        parts.try_fold(CONTAINER_BYTES, |bytes, part| Ok(bytes + self.add(cx, part, depth + 1)?))
    }
}

/// What the frames of a task held when each was last weighed, by call level.
#[derive(Default)]
pub struct Frames(RefCell<Vec<(usize, Charge)>>);

/// Decides when to weigh, for all tasks of a script.
pub struct Gauge {
    due: Cell<Instant>,
    shared: Charge,
}

impl Default for Gauge {
    fn default() -> Self {
        Self { due: Cell::new(Instant::now() + MIN_INTERVAL), shared: Charge::default() }
    }
}

impl Gauge {
    /// Weighs `scope`, which is the innermost frame of `task`, and all captured variables, if that is due.
    pub fn check(&self, cx: &Cx, task: &Task, level: usize, scope: &Scope) -> js::Result<()> {
        let began = Instant::now();
        if began < self.due.get() {
            return Ok(());
        }
        let mut weight = Weight { seen: Some(FxHashSet::default()), ..Weight::default() };
        let own_bytes = weight.add_all(cx, scope.iter_raw().map(|(_, _, value)| value), 0)?;
        weight.add_all(cx, task.instance.captures.live().iter(), 0)?;
        let mut frames = task.frames.0.borrow_mut();
        let callers = frames.partition_point(|(other, _)| *other < level);
        frames.truncate(callers);
        frames.push((level, Charge::new(own_bytes)));
        self.shared.set(weight.shared_bytes);
        let ended = Instant::now();
        let took = ended - began;
        self.due.set(ended + (took * INTERVAL_FACTOR).clamp(MIN_INTERVAL, MAX_INTERVAL).max(took));
        // One step may copy a large value, so the count of steps is a poor guide to the time.
        cx.work(0).and_then(|()| cx.check_clock())
    }
}
