//! What the compiler's additions to a script call. No script can spell these names.
//!
//! Some are variables, since reading one costs Rhai a fraction of a call, and shows the scope.

use rhai::{Dynamic, Engine, EvalContext, INT, NativeCallContext, Position};

use super::ARGS;
use super::primitives::Budget;
use crate::dialect::run::{RhaiResult, Task, errors};
use crate::js::{Blemish, Value};

/// A variable, read before each statement, that enforces the limits.
pub const CHECKPOINT: &str = "$check";
/// This and a name are a variable, read before a closure captures the variable of that name.
pub const SHARE: &str = "$share ";
/// This and a name are a variable, read before the variable of that name. It fails if that is locked.
pub const UNLOCKED: &str = "$unlocked ";
/// Gives a copy of a shared value.
pub const COPY: &str = "$copy";
/// Gives the value of a `catch` its final form.
pub const CAUGHT: &str = "$caught";
/// Sees each value that is interpolated into a prompt.
pub const PROMPT_PART: &str = "$part";
/// Counts a branch.
pub const REACHED: &str = "$reached";

pub(super) fn register(engine: &mut Engine) {
    // The next checkpoint fails in its place, and can say where the script was.
    engine.on_progress(|_| match Task::current() {
        Some((_, cx)) => cx.step().err().and(None),
        None => Some(Dynamic::UNIT),
    });
    engine.on_var(|name, _, context| variable(name, context));

    engine.register_fn(COPY, |value: Dynamic| value.flatten());
    engine.register_fn(CAUGHT, |call: NativeCallContext, caught: Dynamic| {
        Task::serve(&call, |_, cx| Ok(errors::complete(cx, caught)))
    });
    engine.register_fn(REACHED, |call: NativeCallContext, branch: INT| {
        Task::serve(&call, |_, cx| {
            cx.reach_branch(branch as usize);
            Ok(())
        })
    });
    engine.register_fn(PROMPT_PART, |call: NativeCallContext, part: Dynamic| -> RhaiResult {
        if part.is_unit() {
            Task::serve(&call, |task, cx| {
                task.blemish.set(Blemish::of(cx, &Value::Null, &"".into()));
                Ok(())
            })?;
        }
        Ok(part)
    });
}

/// It is asked only about names that are not local.
fn variable(name: &str, mut context: EvalContext) -> RhaiResult<Option<Dynamic>> {
    Task::serve_at(Position::NONE, |task, cx| {
        match name {
            CHECKPOINT => {
                task.check_depth(cx, context.call_level())?;
                task.instance.gauge.check(cx, task, context.call_level(), context.scope())?;
            }
            ARGS => return task.args(cx).map(Some),
            "budget" => return Ok(Some(Dynamic::from(Budget))),
            _ if let Some(captured) = name.strip_prefix(UNLOCKED) => {
                let is_locked = |value: &Dynamic| value.is_shared() && value.read_lock::<Dynamic>().is_none();
                if context.scope().get(captured).is_some_and(is_locked) {
                    return Err(errors::locked(cx, &format!("'{captured}'")));
                }
            }
            _ if let Some(captured) = name.strip_prefix(SHARE) => {
                if let Some(value) = context.scope_mut().get_mut(captured).filter(|value| !value.is_shared()) {
                    *value = task.instance.captures.share(value.take());
                }
            }
            _ => return Ok(None),
        }
        Ok(Some(Dynamic::UNIT))
    })
}
