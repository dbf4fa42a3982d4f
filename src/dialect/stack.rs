//! Native stacks for fibers: large, pooled, and limited in number.

use std::cell::RefCell;
use std::sync::atomic::{AtomicUsize, Ordering};

use corosensei::stack::DefaultStack;

/// Address space, of which only the pages in use take memory. It is no multiple of a huge page, so that the system does
/// not back the top of each stack with one.
pub const STACK_BYTES: usize = 129 << 20;
/// A stack takes two of the 65,530 mappings that Linux allows a process, and the allocator aborts when none is left.
const MAX_STACKS: usize = 24_000;
const MAX_IDLE: usize = 512;

static MAPPED: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    static IDLE: RefCell<Vec<(DefaultStack, Permit)>> = const { RefCell::new(Vec::new()) };
}

/// One of [`MAX_STACKS`]. It goes wherever its stack goes.
pub struct Permit(());

impl Drop for Permit {
    fn drop(&mut self) {
        MAPPED.fetch_sub(1, Ordering::Relaxed);
    }
}

/// The error says which limit is in the way.
pub fn take() -> Result<(DefaultStack, Permit), String> {
    if let Ok(Some(idle)) = IDLE.try_with(|idle| idle.borrow_mut().pop()) {
        return Ok(idle);
    }
    let (mapped, permit) = (MAPPED.fetch_add(1, Ordering::Relaxed), Permit(()));
    if mapped >= MAX_STACKS {
        return Err(format!(
            "the process went past the limit of {MAX_STACKS} Rhai scripts and closures that wait at once"
        ));
    }
    let stack =
        DefaultStack::new(STACK_BYTES).map_err(|cause| format!("there is no room for a Rhai stack: {cause}"))?;
    Ok((stack, permit))
}

pub fn give_back(stack: DefaultStack, permit: Permit) {
    // A thread that is ending has no pool, and the stack is freed.
    let _ = IDLE.try_with(|idle| {
        if idle.borrow().len() < MAX_IDLE {
            idle.borrow_mut().push((stack, permit));
        }
    });
}

/// Runs work that recurses over Rhai's trees or values, whatever stack the caller has left.
pub fn on_spare_stack<T>(work: impl FnOnce() -> T) -> T {
    let Ok((mut stack, permit)) = take() else { return work() };
    let result = corosensei::on_stack(&mut stack, work);
    give_back(stack, permit);
    result
}
