//! Holds a task to the memory limit.
//!
//! Probes report each value that a statement copies or makes, and it counts until the statement ends. Whether it then
//! lives on in a variable is found out by weighing the variables, once enough has been made to matter.

use std::cell::{Cell, RefCell};

use rhai::{Dynamic, EvalContext};
use smallvec::SmallVec;

use crate::dialect::weight::bytes_of;
use crate::js::{self, Charge, Cx};

/// What a statement may add to the variables unreported, such as an entry of a map.
const STATEMENT_BYTES: usize = 128;

/// Whether to weigh again what came to `weight`, when `made` bytes may have been added. The work of weighing so stays
/// in proportion to that of the script.
pub fn is_due(made: usize, weight: usize) -> bool {
    made > weight / 4 + (8 << 10)
}

/// Where a probe stands: in which call, and inside how many blocks of it.
#[derive(Clone, Copy)]
pub struct Depth {
    pub calls: usize,
    pub blocks: usize,
}

/// What one call of a function holds.
#[derive(Default)]
struct Frame {
    calls: usize,
    /// Running totals of its variables, as they were last weighed. Those that have gone out of scope are cut off.
    variables: SmallVec<[usize; 8]>,
    this: usize,
    /// The part of that which the caller still counts, as the arguments of this call.
    arguments: usize,
    /// What each unfinished statement has made, from the outermost.
    temporaries: SmallVec<[usize; 8]>,
    /// [`Memory::made`] at the last weighing.
    weighed_at: usize,
    charge: Charge,
}

impl Frame {
    fn weight(&self) -> usize {
        self.variables.last().unwrap_or(&0) + self.this
    }

    fn weigh_variables(&mut self, cx: &Cx, context: &EvalContext, now: usize) -> js::Result<()> {
        (self.variables, self.weighed_at) = (SmallVec::new(), now);
        for (_, _, value) in context.scope().iter_raw() {
            self.variables.push(self.variables.last().unwrap_or(&0) + bytes_of(cx, value)?);
        }
        Ok(())
    }

    /// Sets what the statement inside `blocks` blocks has made. Those inside it have ended.
    fn update(&mut self, blocks: usize, bytes: impl FnOnce(usize) -> usize) {
        self.temporaries.resize(blocks + 1, 0);
        self.temporaries[blocks] = bytes(self.temporaries[blocks]);
        self.charge.set(self.weight().saturating_sub(self.arguments) + self.temporaries.iter().sum::<usize>());
    }
}

#[derive(Default)]
pub struct Memory {
    frames: RefCell<Vec<Frame>>,
    /// All bytes that the task has made. It wraps around.
    made: Cell<usize>,
}

impl Memory {
    /// Notes bytes that may have gone into a variable.
    pub fn note(&self, bytes: usize) {
        self.made.update(|made| made.wrapping_add(bytes));
    }

    /// Begins a call, whose variables are as yet its parameters.
    pub fn enter(&self, cx: &Cx, context: &EvalContext) -> js::Result<()> {
        let (mut frames, calls) = (self.frames.borrow_mut(), context.call_level());
        while frames.pop_if(|frame| frame.calls >= calls).is_some() {}
        let mut frame = Frame { calls, ..Frame::default() };
        frame.weigh_variables(cx, context, self.made.get())?;
        frame.arguments = frame.weight().min(frames.last().and_then(|it| it.temporaries.last().copied()).unwrap_or(0));
        frames.push(frame);
        Ok(())
    }

    /// Begins a statement whose literals take `literals` bytes. Gives what it counts as having made.
    pub fn begin_statement(&self, cx: &Cx, context: &EvalContext, blocks: usize, literals: usize) -> js::Result<usize> {
        self.in_frame(context.call_level(), |frame| {
            frame.variables.truncate(context.scope().len());
            if is_due(self.made.get().wrapping_sub(frame.weighed_at), frame.weight()) {
                frame.weigh_variables(cx, context, self.made.get())?;
                frame.this = context.this_ptr().map_or(Ok(0), |this: &Dynamic| bytes_of(cx, this))?;
            }
            frame.update(blocks, |_| literals);
            Ok(STATEMENT_BYTES + literals)
        })
    }

    /// Counts `bytes` until the statement at `depth` ends.
    pub fn hold(&self, depth: Depth, bytes: usize) {
        self.in_frame(depth.calls, |frame| frame.update(depth.blocks, |held| held + bytes));
    }

    /// The calls that this one made have returned.
    fn in_frame<T>(&self, calls: usize, work: impl FnOnce(&mut Frame) -> T) -> T {
        let mut frames = self.frames.borrow_mut();
        while frames.pop_if(|frame| frame.calls > calls).is_some() {}
        match frames.last_mut() {
            Some(frame) => work(frame),
            None => work(frames.push_mut(Frame { calls, ..Frame::default() })),
        }
    }
}
