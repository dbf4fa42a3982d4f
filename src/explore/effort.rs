//! The work that a search has done. A unit is about a microsecond, but it is counted and never timed.

use serde_json::Value;

use crate::runtime::{Call, Report};

/// That of an ordinary run.
pub const USUAL_EFFORT: usize = 450;
const STEPS_PER_UNIT: u64 = 4;

/// The figure for an agent covers what a script usually computes around it.
pub fn of_run(report: &Report) -> usize {
    let of_call = |call: &Call| 35 + call.prompt.len() / 60 + call.result.as_deref().map_or(0, |it| 3 * parts_of(it));
    let of_agents: usize = report.calls.iter().map(of_call).sum();
    80 + of_agents.max((report.steps / STEPS_PER_UNIT) as usize)
}

/// That of copying `value`, or of comparing it.
pub fn of_copy(value: &Value) -> usize {
    parts_of(value) / 4
}

/// That of copying `replies` entries, and of looking each call of `report` up among them.
pub fn of_matching(replies: usize, report: &Report) -> usize {
    replies * (2 + report.calls.len() / 200)
}

fn parts_of(value: &Value) -> usize {
    1 + match value {
        Value::Array(items) => items.iter().map(parts_of).sum(),
        Value::Object(fields) => fields.values().map(parts_of).sum(),
        _ => 0,
    }
}
