//! What the model is told when a run ends (clause H2). It is bounded, since it goes into the model's context.

use std::path::PathBuf;

use rhaiflow::Report;
use rhaiflow::journal::store::StoreError;
use rhaiflow::runtime::{Call, Outcome};
use rhaiflow::text::shortened;
use serde_json::{Value, json};

use crate::cli::run::summary;

const MAX_RESULT_BYTES: usize = 50_000;
const MAX_LINE_BYTES: usize = 500;
const MAX_FAILURES: usize = 50;

/// As much of `text` as the model gets of one line.
pub fn line(text: &str) -> String {
    shortened(text, MAX_LINE_BYTES).into_owned()
}

pub fn of(name: &str, report: &Report, saved: Result<PathBuf, StoreError>) -> Value {
    let count = |counts: fn(&Call) -> bool| report.calls.iter().filter(|call| counts(call)).count();
    let agents = report.calls.iter().filter(|call| call.outcome.is_failure());
    let agents = agents.map(|call| format!("{}: {}", call.label, call.reason.as_deref().unwrap_or("failed")));
    let slots = report.incidents.iter().filter(|incident| incident.kind.is_lost_slot() && incident.agent.is_none());
    let failures = agents.chain(slots.map(|incident| incident.message.clone()));
    let view = summary::View { with_lines: false, with_tree: false, is_resumed: false, resume: None };
    let mut outcome = json!({
        "runId": report.run_id,
        "status": report.status,
        "summary": summary::render(name, report, &view).lines().next(),
        "failures": failures.take(MAX_FAILURES).map(|failure| line(&failure)).collect::<Vec<_>>(),
        "usage": {
            "agentsStarted": count(|call| call.attempts > 0 && !call.cached),
            "agentsReused": count(|call| call.cached),
            "agentsDone": count(|call| call.outcome == Outcome::Ok),
            "agentsFailed": count(|call| call.outcome.is_failure() && call.outcome != Outcome::Skipped),
            "agentsSkipped": count(|call| call.outcome == Outcome::Skipped),
            "tokens": report.usage,
            "durationMs": report.duration_ms,
        },
    });
    match saved {
        Ok(path) => outcome["outputPath"] = json!(path.to_string_lossy()),
        Err(error) => outcome["outputNotSaved"] = json!(error.to_string()),
    }
    if let Some(result) = &report.result {
        match result.to_string() {
            text if text.len() > MAX_RESULT_BYTES => outcome["resultStart"] = json!(shortened(&text, MAX_RESULT_BYTES)),
            _ => outcome["result"] = result.clone(),
        }
    }
    if let Some(error) = &report.error {
        outcome["error"] = json!(shortened(&error.stack, MAX_RESULT_BYTES));
    }
    outcome
}
