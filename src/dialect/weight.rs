//! How much memory a Rhai value takes. Rhai reports no allocations, and its own size limits walk a whole value at
//! every change of it.

use rhai::{Dynamic, FnPtr};
use rustc_hash::FxHashSet;

use crate::js::{self, Cx, Halt};

/// Rhai copies, prints and frees a value by recursion.
pub const MAX_NESTING: usize = 1000;

/// A box, and the header of what is in it.
const CONTAINER_BYTES: usize = 48;
/// A map is a tree of such nodes. One has room for eleven entries, and in a large map it is seldom full.
const NODE_BYTES: usize = 512;
const ENTRIES_PER_NODE: usize = 8;

/// The bytes of `value`, without the variables that closures have captured.
pub fn bytes_of(cx: &Cx, value: &Dynamic) -> js::Result<usize> {
    Scale::default().weigh(cx, value)
}

/// The bytes of a text of this length.
pub fn bytes_of_text(length: usize) -> usize {
    size_of::<Dynamic>() + CONTAINER_BYTES + length
}

/// Weighs values, and notes what it meets on the way.
#[derive(Default)]
pub struct Scale {
    pub longest_array: usize,
    /// Whether it met a captured variable that a method call has locked, and so could not weigh.
    pub has_met_lock: bool,
    /// The captured variables that have been counted. `None` leaves all of them out.
    seen: Option<FxHashSet<*const Dynamic>>,
}

impl Scale {
    /// Counts each captured variable once.
    pub fn with_captures() -> Self {
        Self { seen: Some(FxHashSet::default()), ..Self::default() }
    }

    pub fn weigh(&mut self, cx: &Cx, value: &Dynamic) -> js::Result<usize> {
        self.bytes(value, 0).ok_or_else(|| {
            let message = format!("the script went past the nesting limit for a value ({MAX_NESTING} levels)");
            cx.halt(Halt::Other { name: "WorkflowLimitError", message })
        })
    }

    /// `None` if the value is nested too deeply.
    pub fn bytes(&mut self, value: &Dynamic, depth: usize) -> Option<usize> {
        let held = if value.is_shared() {
            self.bytes_of_capture(value, depth)?
        } else if value.is_string() {
            // Copies share a text until one of them is changed, and no probe would see that happen. So each counts.
            CONTAINER_BYTES + value.as_immutable_string_ref().map_or(0, |text| text.len())
        } else if value.is_int() || value.is_bool() || value.is_unit() {
            0
        } else if let Ok(map) = value.as_map_ref() {
            let keys: usize = map.keys().map(|key| key.len()).sum();
            map.len().div_ceil(ENTRIES_PER_NODE) * NODE_BYTES + keys + self.bytes_of_parts(map.values(), depth)?
        } else if let Ok(items) = value.as_array_ref() {
            self.longest_array = self.longest_array.max(items.len());
            self.bytes_of_parts(items.iter(), depth)?
        } else if let Some(function) = value.read_lock::<FnPtr>() {
            function.fn_name().len() + self.bytes_of_parts(function.iter_curry(), depth)?
        } else {
            value.as_blob_ref().map_or(0, |bytes| bytes.len())
        };
        Some(size_of::<Dynamic>() + held)
    }

    fn bytes_of_capture(&mut self, shared: &Dynamic, depth: usize) -> Option<usize> {
        let Some(seen) = &mut self.seen else { return Some(0) };
        let Some(inner) = shared.read_lock::<Dynamic>() else {
            self.has_met_lock = true;
            return Some(0);
        };
        if seen.insert(&raw const *inner) { self.bytes_of_parts([&*inner].into_iter(), depth) } else { Some(0) }
    }

    fn bytes_of_parts<'a>(&mut self, mut parts: impl Iterator<Item = &'a Dynamic>, depth: usize) -> Option<usize> {
        parts.try_fold(CONTAINER_BYTES, |bytes, part| {
            (depth < MAX_NESTING).then_some(())?;
            Some(bytes + self.bytes(part, depth + 1)?)
        })
    }
}
