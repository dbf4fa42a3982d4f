//! The primitives that take and give plain data.

use rhai::{Dynamic, Engine, NativeCallContext, Position};

use super::{ARGS, register_any};
use crate::dialect::run::values::{to_js, to_rhai};
use crate::dialect::run::{RhaiResult, Task};
use crate::js::{Cx, Result, Value};

/// The value of `budget`.
#[derive(Clone)]
struct Budget;

pub(super) fn register(engine: &mut Engine) {
    register_any(engine, "agent", 1..=2, agent);
    register_any(engine, "workflow", 1..=2, |call, args| forward(call.call_position(), "workflow", &args));
    register_any(engine, "phase", 1..=1, |call, args| forward(call.call_position(), "phase", &args));
    register_any(engine, "log", 1..=1, |call, args| forward(call.call_position(), "log", &args));
    // Rhai's logarithm of that name takes a float, and would win.
    engine.register_fn("log", |call: NativeCallContext, number: f64| {
        forward(call.call_position(), "log", &[number.into()])
    });
    engine.on_print(|line| print(line, Position::NONE)).on_debug(|line, _, position| print(line, position));

    // It is asked only about names that are not local.
    engine.on_var(|name, _, _| match name {
        ARGS => Task::serve_at(Position::NONE, |task, cx| task.args(cx).map(Some)),
        "budget" => Ok(Some(Dynamic::from(Budget))),
        _ => Ok(None),
    });
    engine.register_type_with_name::<Budget>("budget").register_get(
        "total",
        |call: NativeCallContext, _: &mut Budget| {
            Task::serve(&call, |task, cx| to_rhai(cx, &task.global(cx, "budget.total")?))
        },
    );
    for (name, path) in [("spent", "budget.spent"), ("remaining", "budget.remaining")] {
        engine.register_fn(name, move |call: NativeCallContext, _: Budget| forward(call.call_position(), path, &[]));
    }
}

fn all_to_js(cx: &Cx, args: &[Dynamic]) -> Result<Vec<Value>> {
    args.iter().map(|arg| to_js(cx, arg)).collect()
}

/// Calls the global function at `path` with copies of `args`.
pub(super) fn forward(position: Position, path: &str, args: &[Dynamic]) -> RhaiResult {
    Task::call_for_data(position, |task, cx| task.request(cx, path, all_to_js(cx, args)?))
}

fn agent(call: &NativeCallContext, args: Vec<Dynamic>) -> RhaiResult {
    Task::call_for_data(call.call_position(), move |task, cx| {
        let mut args = all_to_js(cx, &args)?;
        if let (Some(blemish), Value::String(prompt)) = (task.blemish.take(), &args[0]) {
            args[0] = prompt.clone().with_blemish(Some(blemish)).into();
        }
        task.request(cx, "agent", args)
    })
}

fn print(line: &str, position: Position) {
    // It fails only if the run is halted, which the next probe will see.
    let _ = forward(position, "log", &[line.into()]);
}
