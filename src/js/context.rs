//! The state of one run: its objects, jobs, call stack and limits.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::{Rc, Weak};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::object::Registry;
use super::trace::Frame;
use super::{Charge, Code, Halt, Limits, Promise, Result, Site, Throw, Trace, Value, memory};

/// A step costs about as much as this many items in a built-in's loop.
const ITEMS_PER_STEP: u64 = 16;
/// The clock and the stop flag are read once in this many items.
const REFUEL: u64 = 1024 * ITEMS_PER_STEP;
/// More than the native stack of one level of calls, in a debug build too.
const STACK_RED_ZONE: usize = 256 << 10;
const STACK_SEGMENT: usize = 4 << 20;

thread_local! {
    static CURRENT: RefCell<Option<Rc<Cx>>> = const { RefCell::new(None) };
}

type Task = Box<dyn FnOnce(&Cx) -> Result<()>>;

struct Job {
    lane: u32,
    run: Task,
    _charge: Charge,
}

/// One run's context. Dropping it frees every object of the run, cycles included.
pub struct Cx {
    this: Weak<Self>,
    limits: Limits,
    stop: Arc<AtomicBool>,
    halted: RefCell<Option<(Halt, Trace)>>,

    fuel: Cell<i64>,
    items_granted: Cell<u64>,
    entered_at: Cell<Option<Instant>>,
    compute_time: Cell<Duration>,
    /// The thread's byte count at which this run is full while entered, and the room that is left otherwise.
    memory_ceiling: Cell<isize>,
    depth: Cell<u32>,

    /// Each frame holds the mark of its caller, whose own mark is the next frame's, or `mark` for the last.
    frames: RefCell<Vec<Frame>>,
    mark: Cell<u32>,
    /// Who started the async function that a job has resumed.
    async_callers: RefCell<Option<Trace>>,
    pub(super) thrown_at: RefCell<Option<(Value, Trace)>>,
    pub(super) waiting_at: RefCell<Option<Frame>>,
    branches: RefCell<Vec<u32>>,

    lane: Cell<u32>,
    jobs: RefCell<VecDeque<Job>>,
    pub(super) rejected: RefCell<Vec<Promise>>,
    pub(super) objects: Registry,
}

impl Cx {
    /// Setting `stop`, from any thread, halts the script.
    pub fn new(limits: Limits, stop: Arc<AtomicBool>) -> Rc<Self> {
        Rc::new_cyclic(|this| Self {
            this: this.clone(),
            limits,
            stop,
            halted: RefCell::default(),
            fuel: Cell::default(),
            items_granted: Cell::default(),
            entered_at: Cell::default(),
            compute_time: Cell::default(),
            memory_ceiling: Cell::new(limits.memory.min(isize::MAX as usize / 2) as isize),
            depth: Cell::default(),
            frames: RefCell::default(),
            mark: Cell::default(),
            async_callers: RefCell::default(),
            thrown_at: RefCell::default(),
            waiting_at: RefCell::default(),
            branches: RefCell::default(),
            lane: Cell::default(),
            jobs: RefCell::default(),
            rejected: RefCell::default(),
            objects: Registry::default(),
        })
    }

    /// Makes this the thread's current run. Values must be made, used and dropped inside, since memory and time are
    /// counted there. It must not be nested for one context.
    pub fn enter<T>(self: &Rc<Self>, work: impl FnOnce(&Self) -> T) -> T {
        struct Entered<'a>(&'a Cx, Option<Rc<Cx>>);
        impl Drop for Entered<'_> {
            fn drop(&mut self) {
                let Self(cx, outer) = self;
                cx.compute_time.set(cx.time_computed());
                cx.entered_at.set(None);
                cx.memory_ceiling.update(|ceiling| ceiling - memory::held());
                CURRENT.set(outer.take());
            }
        }
        self.entered_at.set(Some(Instant::now()));
        self.memory_ceiling.update(|room| room + memory::held());
        let _entered = Entered(self, CURRENT.replace(Some(self.clone())));
        work(self)
    }

    /// The entered run, for callbacks that cannot be handed one.
    pub fn current() -> Option<Rc<Self>> {
        CURRENT.with_borrow(Clone::clone)
    }

    #[inline]
    pub fn share(&self) -> Rc<Self> {
        self.this.upgrade().expect("a context that is in use is alive")
    }

    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    /// Ends the run. The first reason sticks, and every later step fails.
    pub fn halt(&self, reason: Halt) -> Throw {
        if self.halted.borrow().is_none() {
            self.halted.replace(Some((reason, self.trace())));
        }
        self.fuel.set(-1);
        Throw::Halt
    }

    /// Ends the run because it reached a feature that is left out.
    pub fn unsupported(&self, feature: impl Into<String>) -> Throw {
        self.halt(Halt::Unsupported(feature.into()))
    }

    pub fn halted(&self) -> Option<(Halt, Trace)> {
        self.halted.borrow().clone()
    }

    #[inline]
    pub fn step(&self) -> Result<()> {
        self.work(ITEMS_PER_STEP as usize)
    }

    /// Counts work that grows with its input. An item is about 10 ns: an element visited, or 32 bytes scanned.
    #[inline(always)]
    pub fn work(&self, items: usize) -> Result<()> {
        let fuel = self.fuel.get().saturating_sub_unsigned(items as u64);
        self.fuel.set(fuel);
        if fuel < 0 || memory::held() > self.memory_ceiling.get() { self.refuel() } else { Ok(()) }
    }

    #[cold]
    fn refuel(&self) -> Result<()> {
        if self.halted.borrow().is_some() {
            return Err(Throw::Halt);
        }
        self.reserve(0)?;
        let used = self.items_granted.get().saturating_add(self.fuel.get().unsigned_abs());
        let Some(left) = self.limits.steps.saturating_mul(ITEMS_PER_STEP).checked_sub(used) else {
            return Err(self.halt(Halt::Steps(self.limits.steps)));
        };
        self.check_clock()?;
        let grant = left.min(REFUEL);
        self.items_granted.set(used + grant);
        self.fuel.set(grant as i64);
        Ok(())
    }

    pub fn steps_taken(&self) -> u64 {
        self.items_granted.get().saturating_add_signed(-self.fuel.get()) / ITEMS_PER_STEP
    }

    /// Looks at the stop flag and the compute time now. Steps do so only now and then.
    pub fn check_clock(&self) -> Result<()> {
        if self.stop.load(Ordering::Relaxed) {
            return Err(self.halt(Halt::Stopped));
        }
        if self.time_computed() > self.limits.compute_time {
            return Err(self.halt(Halt::ComputeTime(self.limits.compute_time)));
        }
        Ok(())
    }

    fn time_computed(&self) -> Duration {
        self.compute_time.get() + self.entered_at.get().map_or(Duration::ZERO, |since| since.elapsed())
    }

    /// Checks that `bytes` more would fit. Call it before an allocation whose size the script chooses.
    pub fn reserve(&self, bytes: usize) -> Result<()> {
        if memory::held().saturating_add_unsigned(bytes) > self.memory_ceiling.get() {
            return Err(self.halt(Halt::Memory(self.limits.memory)));
        }
        Ok(())
    }

    /// Goes one level deeper. All recursion over a script's values or calls goes through here, so the depth that is
    /// allowed does not depend on the native stack.
    #[inline]
    pub fn descend<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let depth = self.depth.get();
        if depth >= self.limits.depth {
            return Err(self.range_error("Maximum call stack size exceeded"));
        }
        self.step()?;
        self.depth.set(depth + 1);
        let result = stacker::maybe_grow(STACK_RED_ZONE, STACK_SEGMENT, work);
        self.depth.set(depth);
        result
    }

    /// Runs `work` with `code` on top of the call stack.
    pub fn in_frame<T>(&self, code: Rc<dyn Code>, work: impl FnOnce() -> T) -> T {
        let mark = self.mark.replace(0);
        self.frames.borrow_mut().push(Frame { code, mark });
        let result = work();
        self.frames.borrow_mut().pop();
        self.mark.set(mark);
        result
    }

    /// Notes where the top frame is.
    #[inline]
    pub fn set_mark(&self, mark: u32) {
        self.mark.set(mark);
    }

    pub(super) fn top_frame(&self) -> Option<Frame> {
        self.frames.borrow().last().map(|frame| Frame { code: frame.code.clone(), mark: self.mark.get() })
    }

    /// Where the script is now.
    pub fn site(&self) -> Option<Site> {
        self.top_frame().map(|frame| frame.site())
    }

    pub fn trace(&self) -> Trace {
        let (frames, callers) = (self.frames.borrow(), self.async_callers.borrow());
        let mut mark = self.mark.get();
        let calls = frames
            .iter()
            .rev()
            .map(|frame| Frame { code: frame.code.clone(), mark: std::mem::replace(&mut mark, frame.mark) });
        Trace(calls.chain(callers.iter().flat_map(|trace| trace.0.iter().cloned())).take(Trace::LENGTH).collect())
    }

    /// Runs a job's `work` as if it had been called from `callers`, so that traces reach across an `await`.
    pub fn on_behalf_of<T>(&self, callers: &Trace, work: impl FnOnce() -> T) -> T {
        let outer = self.async_callers.replace(Some(callers.clone()));
        let result = work();
        self.async_callers.replace(outer);
        result
    }

    /// Notes that the script's body is about to wait at the current place.
    pub fn note_waiting(&self) {
        self.waiting_at.replace(self.top_frame());
    }

    /// Where the script's body last began to wait.
    pub fn waiting_at(&self) -> Option<Trace> {
        self.waiting_at.borrow().clone().map(|frame| Trace(Rc::new([frame])))
    }

    pub fn reach_branch(&self, branch: usize) {
        let mut branches = self.branches.borrow_mut();
        if branches.len() <= branch {
            branches.resize(branch + 1, 0);
        }
        branches[branch] = branches[branch].saturating_add(1);
    }

    /// How often each branch of a script that was lowered with coverage was taken. Trailing zeros are left out.
    pub fn take_branch_counts(&self) -> Vec<u32> {
        self.branches.take()
    }

    /// A number that the primitives set. A job runs in the lane that was current when its callback was registered.
    pub fn lane(&self) -> u32 {
        self.lane.get()
    }

    pub fn set_lane(&self, lane: u32) {
        self.lane.set(lane);
    }

    /// Adds a promise job.
    pub fn enqueue(&self, run: impl FnOnce(&Self) -> Result<()> + 'static) {
        self.enqueue_in(self.lane(), run);
    }

    pub(super) fn enqueue_in(&self, lane: u32, run: impl FnOnce(&Self) -> Result<()> + 'static) {
        let _charge = Charge::new(size_of::<Job>() + size_of_val(&run));
        self.jobs.borrow_mut().push_back(Job { lane, run: Box::new(run), _charge });
    }

    /// Runs jobs until none is left. It fails only when the run is halted: nobody could catch what a job throws.
    pub fn run_jobs(&self) -> Result<()> {
        let outer = self.lane();
        loop {
            self.step()?;
            let Some(job) = self.jobs.borrow_mut().pop_front() else { break };
            self.set_lane(job.lane);
            if let Err(Throw::Halt) = (job.run)(self) {
                return Err(Throw::Halt);
            }
        }
        self.set_lane(outer);
        Ok(())
    }
}
