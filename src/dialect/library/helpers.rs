//! What most workflows need and Rhai lacks.

use rhai::{Array, Dynamic, Engine, ImmutableString, Map, NativeCallContext};

use super::primitives::forward;
use super::register_any;
use crate::dialect::run::{RhaiResult, Task};

pub(super) fn register(engine: &mut Engine) {
    register_any(engine, "to_json", 1..=2, to_json);
    // Rhai has a `to_json` for maps and a `parse_json`, but they write and read Rhai's syntax.
    engine.register_fn("to_json", |call: NativeCallContext, map: Map| to_json(&call, vec![map.into()]));
    engine.register_fn("parse_json", |call: NativeCallContext, text: ImmutableString| {
        forward(call.call_position(), "JSON.parse", &[text.into()])
    });
    engine.register_fn("compact", |items: Array| items.into_iter().filter(|item| !item.is_unit()).collect::<Array>());
    engine.register_fn("flatten", flatten);
    engine.register_fn("join", join);
}

/// It takes a value, and perhaps an indent.
fn to_json(call: &NativeCallContext, mut args: Vec<Dynamic>) -> RhaiResult {
    let no_replacer = Dynamic::UNIT;
    args.insert(1, no_replacer);
    forward(call.call_position(), "JSON.stringify", &args)
}

fn flatten(items: Array) -> Array {
    items.into_iter().flat_map(|item| item.try_cast_result::<Array>().unwrap_or_else(|item| vec![item])).collect()
}

fn join(call: NativeCallContext, items: Array, separator: &str) -> RhaiResult<String> {
    let mut joined = String::new();
    for (index, mut item) in items.into_iter().enumerate() {
        if !item.is_string() {
            item = call.call_native_fn_raw(rhai::FUNC_TO_STRING, false, &mut [&mut item])?;
        }
        let (gap, text) = (if index == 0 { "" } else { separator }, item.cast::<ImmutableString>());
        Task::serve(&call, |_, cx| cx.reserve(joined.len() + gap.len() + text.len()))?;
        joined.extend([gap, text.as_str()]);
    }
    Ok(joined)
}
