//! Small programs in `semantics/*.js`. Each starts with `// # name`, and ends with `// =>` and what V8 returns.

use rhaiflow::Workflow;
use serde_json::Value;

use crate::{compile, outcome, transpiled};

fn check(file: &str, also_transpiled: bool) {
    let cases: Vec<_> = file.split("// # ").skip(1).collect();
    assert!(!cases.is_empty());
    let mut failures = Vec::new();
    for case in cases {
        let (name, rest) = case.split_once('\n').unwrap();
        let (body, expected) = rest.split_once("// => ").unwrap();
        let expected: Value = serde_json::from_str(expected).unwrap();
        let original = compile(body);
        let compiled = Workflow::from_bytes("test.rfc", &original.to_bytecode().unwrap()).unwrap();
        for workflow in also_transpiled.then(|| transpiled(&original)).into_iter().chain([compiled, original]) {
            // As text, so that the order of keys counts.
            let actual = outcome(&workflow).map_or_else(|error| error, |result| result.to_string());
            if actual != expected.to_string().as_str() {
                failures
                    .push(format!("{name} ({})\n  expected {expected}\n  actual   {actual}", workflow.source().name()));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn values() {
    check(include_str!("semantics/values.js"), true);
}

#[test]
fn order_of_evaluation() {
    check(include_str!("semantics/order.js"), true);
}

#[test]
fn scopes() {
    check(include_str!("semantics/scopes.js"), true);
}

#[test]
fn control_flow() {
    check(include_str!("semantics/control.js"), true);
}

/// A transpiled script has no JavaScript text to quote.
#[test]
fn messages() {
    check(include_str!("semantics/messages.js"), false);
}
