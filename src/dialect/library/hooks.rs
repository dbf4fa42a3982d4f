//! The functions that the compiler's rewriting of a script calls. No script can spell these names.

use rhai::{Dynamic, Engine, INT, NativeCallContext};

use crate::dialect::run::{RhaiResult, Task, errors};
use crate::js::{Blemish, Value};

/// Gives a copy of a shared value.
pub const COPY: &str = "$copy";
/// Gives the value of a `catch` its final form.
pub const CAUGHT: &str = "$caught";
/// Sees each value that is interpolated into a prompt.
pub const PROMPT_PART: &str = "$part";
/// Counts a branch.
pub const REACHED: &str = "$reached";

pub fn is_hook(name: &str) -> bool {
    name.starts_with('$')
}

pub(super) fn register(engine: &mut Engine) {
    engine.register_fn(COPY, |value: Dynamic| value.flatten());
    engine.register_fn(CAUGHT, |call: NativeCallContext, caught: Dynamic| {
        Task::serve(&call, |task, cx| Ok(errors::complete(cx, task, caught)))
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
