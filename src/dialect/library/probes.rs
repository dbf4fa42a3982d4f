//! What a compiled script tells the run as it goes, so that limits hold and locks are explained.
//!
//! A probe is custom syntax without operands, which costs Rhai a fraction of a call and shows the scope. No script can
//! spell one.

use rhai::{Array, CustomExpr, Dynamic, Engine, EvalContext, Expr, INT, NativeCallContext, Position};

use super::ARGS;
use crate::dialect::run::errors::{self, Frame};
use crate::dialect::run::memory::Depth;
use crate::dialect::run::{RhaiResult, Task};
use crate::dialect::weight::bytes_of;
use crate::js::{Cx, Result};

/// A function of a number of blocks and a value. It counts the value against the limit, and gives it back.
pub const HOLD: &str = "$hold";

/// Makes a chain of closures that hold closures be weighed before it is too deep to free.
const CAPTURE_BYTES: usize = 1 << 10;

#[derive(Clone, Copy)]
pub enum Probe {
    /// Stands at the start of a function.
    Enter,
    /// Stands before each statement, and is about the bytes of its literals.
    Statement,
    /// Stands before the variable that it is about is copied.
    Read,
    /// Stands before the variable is lent to a native function, which gets a copy if it is a captured one.
    Lend,
    /// Stands before a method that may call the script back is called on the variable.
    Lock,
    /// Stands before a closure captures the variable.
    Capture,
}

impl Probe {
    const ALL: [Self; 6] = [Self::Enter, Self::Statement, Self::Read, Self::Lend, Self::Lock, Self::Capture];

    fn key(self) -> &'static str {
        match self {
            Self::Enter => "$enter",
            Self::Statement => "$statement",
            Self::Read => "$read",
            Self::Lend => "$lend",
            Self::Lock => "$lock",
            Self::Capture => "$capture",
        }
    }

    /// This probe about `subject`, inside `blocks` blocks of its function.
    pub fn at(self, position: Position, blocks: usize, subject: Dynamic) -> Expr {
        let state: Array = vec![INT::from(Frame::mark(position)).into(), (blocks as INT).into(), subject];
        let probe = CustomExpr {
            inputs: Default::default(),
            tokens: [self.key().into()].into_iter().collect(),
            state: state.into(),
            scope_may_be_changed: false,
            self_terminated: true,
        };
        Expr::Custom(probe.into(), position)
    }

    fn run(self, context: &mut EvalContext, state: &Dynamic) -> RhaiResult {
        let state = state.as_array_ref()?;
        let [mark, blocks, subject] = &state[..] else { return Err("a probe is damaged".into()) };
        let position = Frame::position(mark.as_int()? as u32);
        let depth = Depth { calls: context.call_level(), blocks: blocks.as_int()? as usize };
        let outcome = Task::serve_at(position, |task, cx| {
            let name = || subject.clone().into_immutable_string().unwrap_or_default();
            match self {
                Self::Enter => task.check_depth(cx, depth.calls).and_then(|()| task.memory.enter(cx, context)),
                Self::Statement => statement(task, cx, context, depth.blocks, subject.as_int().unwrap_or(0) as usize),
                Self::Read | Self::Lend => read(task, cx, context, depth, &name(), matches!(self, Self::Lend)),
                Self::Lock => {
                    task.instance.locked.borrow_mut().insert(name());
                    Ok(())
                }
                Self::Capture => capture(task, cx, context, &name()),
            }
        });
        outcome.map(|()| Dynamic::UNIT).map_err(|mut error| {
            error.set_position(position);
            error
        })
    }
}

pub(super) fn register(engine: &mut Engine) {
    // The next probe fails in its place, and can say where the script was.
    engine.on_progress(|_| match Task::current() {
        Some((_, cx)) => cx.step().err().and(None),
        None => Some(Dynamic::UNIT),
    });
    for probe in Probe::ALL {
        engine.register_custom_syntax_with_state_raw(
            probe.key(),
            |_, _, _| Ok(None),
            false,
            move |context, _, state| probe.run(context, state),
        );
    }
    engine.register_fn(HOLD, |call: NativeCallContext, blocks: INT, value: Dynamic| {
        let depth = Depth { calls: call.call_level().saturating_sub(1), blocks: blocks as usize };
        Task::serve(&call, |task, cx| hold(task, cx, depth, &value)).map(|()| value)
    });
}

fn statement(task: &Task, cx: &Cx, context: &EvalContext, blocks: usize, literals: usize) -> Result<()> {
    // A variable that has just been captured must leave its frame's count before the limit is looked at.
    let made = task.memory.begin_statement(cx, context, blocks, literals)?;
    task.instance.captures.weigh_if_due(cx)?;
    task.note_made(made);
    // One step may copy a large value, so the count of steps is a poor guide to the time.
    cx.work(0).and_then(|()| cx.check_clock())
}

fn hold(task: &Task, cx: &Cx, depth: Depth, value: &Dynamic) -> Result<()> {
    let bytes = bytes_of(cx, value)?;
    task.memory.hold(depth, bytes);
    task.note_made(bytes);
    cx.work(0)
}

fn read(task: &Task, cx: &Cx, context: &EvalContext, depth: Depth, name: &str, is_lent: bool) -> Result<()> {
    let variable = context.scope().get(name).or_else(|| task.instance.args.get().filter(|_| name == ARGS));
    match variable {
        // Reading a locked variable gives a value that Rhai panics on.
        Some(shared) if shared.is_shared() => match shared.read_lock::<Dynamic>() {
            Some(value) => hold(task, cx, depth, &value),
            None => Err(errors::locked(cx, &format!("'{name}'"))),
        },
        Some(value) if !is_lent => hold(task, cx, depth, value),
        _ => Ok(()),
    }
}

fn capture(task: &Task, cx: &Cx, context: &mut EvalContext, name: &str) -> Result<()> {
    if let Some(value) = context.scope_mut().get_mut(name).filter(|value| !value.is_shared()) {
        task.note_made(CAPTURE_BYTES + bytes_of(cx, value)?);
        *value = task.instance.captures.share(value.take());
    }
    Ok(())
}
