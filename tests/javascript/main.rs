//! JavaScript keeps its meaning through the lowering, and no script gets past its limits.
#![cfg(feature = "javascript")]

mod limits;
mod lowering;
mod positions;
mod properties;
mod scale;
mod semantics;

use rhaiflow::simulation::{Mock, Simulator};
use rhaiflow::{Report, RunOptions, Source, Workflow};
use serde_json::Value;

/// On one line, so that line 1 of a body is line 1 of the script.
const META: &str = "export const meta = { name: 'test', description: 'test' }; ";

fn source(body: &str) -> Source {
    Source::new("test.js", format!("{META}{body}"))
}

fn compile(body: &str) -> Workflow {
    Workflow::compile(source(body)).unwrap_or_else(|refusal| panic!("{refusal}"))
}

fn transpiled(workflow: &Workflow) -> Workflow {
    Workflow::compile(Source::new("test.rhai", workflow.to_rhai().unwrap()))
        .unwrap_or_else(|refusal| panic!("{refusal}"))
}

fn run_with(workflow: &Workflow, options: RunOptions) -> Report {
    workflow.simulate(&Simulator::new(Mock::new(0)), options)
}

/// The result, or the error as text.
fn outcome(workflow: &Workflow) -> Result<Value, String> {
    let report = run_with(workflow, RunOptions::default());
    report.result.ok_or_else(|| report.error.map(|error| error.stack).unwrap_or_default())
}
