//! Each example in JavaScript has a twin in Rhai that does the same.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rhaiflow::backend::AgentRequest;
use rhaiflow::runtime::ChildRef;
use rhaiflow::simulation::{Mock, Reply, Responder, Simulator};
use rhaiflow::{RunOptions, Workflow};
use serde_json::{Value, json};

use crate::ROOT;

pub fn examples(extension: &str) -> Vec<PathBuf> {
    let files = std::fs::read_dir(Path::new(ROOT).join("examples")).unwrap().map(|entry| entry.unwrap().path());
    let files: Vec<PathBuf> = files.filter(|path| path.extension().is_some_and(|it| it == extension)).collect();
    assert!(files.len() >= 12);
    files
}

/// With its keys in order, as Rhai has them, a schema gets the same invented value in both languages.
fn with_sorted_schema(request: &AgentRequest) -> AgentRequest {
    let mut request = request.clone();
    request.schema = request.schema.map(|schema| {
        let mut json = Value::clone(schema.json());
        json.sort_all_objects();
        rhaiflow::backend::Schema::compile(json).unwrap()
    });
    request
}

/// What a run does. With `failing`, one agent in that many dies.
pub fn behaviour(workflow: &Workflow, seed: u64, failing: Option<usize>) -> Value {
    let (mut mock, mut count) = (Mock::new(seed), seed as usize);
    let responder = move |request: &AgentRequest| {
        count += 1;
        match failing {
            Some(period) if count % period == 0 => serde_json::from_value::<Reply>(json!({ "fail": "api" })).ok(),
            _ => mock.reply(&with_sorted_schema(request)),
        }
    };
    let children = Arc::new(|child: &ChildRef| match child {
        ChildRef::Path(path) => Ok(Workflow::read(Path::new(ROOT).join(path))?),
        ChildRef::Name(name) => panic!("no example calls {name}"),
    });
    let budget = (seed == 0).then_some(1000);
    let options = RunOptions { children: Some(children), budget, ..RunOptions::default() };
    let report = workflow.simulate(&Simulator::new(responder), options);
    let calls = report.calls.iter().map(|call| json!([call.prompt, call.label, call.phase, call.effort, call.schema]));
    let error = report.error.map(|error| error.message);
    json!({ "calls": calls.collect::<Value>(), "logs": report.logs, "result": report.result, "error": error })
}

#[test]
fn twins_make_the_same_calls_and_give_the_same_result() {
    for path in examples("js") {
        let [javascript, rhai] = [path.clone(), path.with_extension("rhai")].map(|path| Workflow::read(path).unwrap());
        assert_eq!(javascript.meta(), rhai.meta());
        let compiled = Workflow::from_bytes("twin", &rhai.to_bytecode().unwrap()).unwrap();
        let transpiled = Workflow::from_bytes("out.rhai", javascript.to_rhai().unwrap().as_bytes()).unwrap();
        let scenarios =
            [(0, None, &compiled), (1, None, &transpiled), (1, None, &rhai), (3, Some(3), &rhai), (4, Some(2), &rhai)];
        for (seed, failing, other) in scenarios {
            let expected = behaviour(&javascript, seed, failing);
            assert_eq!(behaviour(other, seed, failing), expected, "{}, seed {seed}", path.display());
        }
    }
}

#[test]
fn the_scripts_in_the_manual_run() {
    let scripts: Vec<&str> = include_str!("../../docs/rhai.md").split("```rhai\n").skip(1).collect();
    assert_eq!(scripts.len(), 3);
    for script in scripts {
        let workflow = Workflow::from_bytes("manual.rhai", script.split_once("```").unwrap().0.as_bytes()).unwrap();
        assert!(!crate::result_of(crate::simulate(&workflow, RunOptions::default())).is_null());
    }
}
