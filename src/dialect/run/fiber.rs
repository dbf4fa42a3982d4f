//! Code that blocks, on a stack of its own. This file holds the dialect's only `unsafe`.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::NonNull;

use corosensei::{Coroutine, CoroutineResult, Yielder};

use crate::dialect::stack::{self, Permit};
use crate::js::{self, Object, Throw, Value};

/// A call that a fiber wants made. `Cx` measures the thread's own stack, so no function is called on a fiber's.
pub struct Request {
    pub function: Object,
    pub args: Vec<Value>,
}

pub type Reply = js::Result<Value>;

/// What the body gave, or its panic.
type Outcome = std::thread::Result<Reply>;

pub enum Pause {
    Asked(Request),
    Ended(Outcome),
}

thread_local! {
    /// Set exactly while a fiber's code is running.
    static YIELDER: Cell<Option<NonNull<Yielder<Reply, Request>>>> = const { Cell::new(None) };
}

/// Resume it until it has ended. Dropping it sooner unwinds its stack, which a build without unwinding cannot do.
pub struct Fiber(Option<(Coroutine<Reply, Request, Outcome>, Permit)>);

impl Fiber {
    pub fn new(body: impl FnOnce() -> Reply + 'static) -> Result<Self, String> {
        let (stack, permit) = stack::take()?;
        let coroutine = Coroutine::with_stack(stack, |yielder: &Yielder<Reply, Request>, _| {
            YIELDER.set(Some(yielder.into()));
            catch_unwind(AssertUnwindSafe(body))
        });
        Ok(Self(Some((coroutine, permit))))
    }

    /// Runs it until it asks or ends. The first `reply` is ignored. Gives `None` once it has ended.
    pub fn resume(&mut self, reply: Reply) -> Option<Pause> {
        let (coroutine, _) = self.0.as_mut().filter(|(coroutine, _)| !coroutine.done())?;
        let outer = YIELDER.take();
        let paused = coroutine.resume(reply);
        YIELDER.set(outer);
        Some(match paused {
            CoroutineResult::Yield(request) => Pause::Asked(request),
            CoroutineResult::Return(outcome) => Pause::Ended(outcome),
        })
    }

    /// Lets another fiber have the stack of one that has ended.
    pub fn recycle(&mut self) {
        if let Some((coroutine, permit)) = self.0.take_if(|(coroutine, _)| coroutine.done()) {
            stack::give_back(coroutine.into_stack(), permit);
        }
    }
}

/// Blocks the running fiber until its request has been answered.
pub fn ask(request: Request) -> Reply {
    let yielder = YIELDER.take().ok_or(Throw::Halt)?;
    // SAFETY: `Fiber::resume` swaps the pointer out and back around every switch, and a fiber sets only its own. So it
    // is that of the running fiber, whose `Yielder` lives in the outermost frame of the stack that this call is on.
    let reply = unsafe { yielder.as_ref() }.suspend(request);
    YIELDER.set(Some(yielder));
    reply
}
