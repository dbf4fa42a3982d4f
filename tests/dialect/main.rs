//! Workflows that are written in Rhai, compiled files, and the files of `grammar/`.

mod compiled;
mod concurrency;
mod ebnf;
mod errors;
mod examples;
mod grammar;
mod language;
mod limits;
mod refusals;

use rhaiflow::backend::AgentRequest;
use rhaiflow::runtime::{ScriptError, Status};
use rhaiflow::simulation::{Reply, Simulator};
use rhaiflow::{Report, RunOptions, Source, Workflow};
use serde_json::Value;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// `body` begins on line 2.
fn source(body: &str) -> Source {
    Source::new("test.rhai", format!("let meta = #{{ name: \"test\", description: \"A test\" }};\n{body}"))
}

fn compile(body: &str) -> Workflow {
    Workflow::compile(source(body)).unwrap_or_else(|refusal| panic!("{refusal}"))
}

/// Each agent answers with its prompt in upper case, and takes a millisecond a character.
fn simulate(workflow: &Workflow, options: RunOptions) -> Report {
    let shout = |request: &AgentRequest| {
        let reply =
            serde_json::json!({ "text": request.prompt.to_uppercase(), "delayMs": request.prompt.len(), "tokens": 10 });
        Some(serde_json::from_value::<Reply>(reply).unwrap())
    };
    workflow.simulate(&Simulator::new(shout), RunOptions { concurrency: Some(16), ..options })
}

fn run(body: &str) -> Report {
    simulate(&compile(body), RunOptions::default())
}

/// The result of a run in which nothing went wrong.
#[track_caller]
fn result_of(report: Report) -> Value {
    assert_eq!((report.status, &report.notices), (Status::Completed, &Vec::new()), "{:?}", report.error);
    report.result.unwrap()
}

#[track_caller]
fn result(body: &str) -> Value {
    result_of(run(body))
}

#[track_caller]
fn failure(body: &str) -> ScriptError {
    let report = run(body);
    report.error.unwrap_or_else(|| panic!("it gave {:?}", report.result))
}
