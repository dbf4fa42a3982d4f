//! Any JSON value survives each way into and out of a script.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use rhaiflow::RunOptions;
use serde_json::{Value, json};

use crate::{compile, run};

fn any_json() -> impl Strategy<Value = Value> {
    let text = || prop::collection::vec(any::<char>(), 0..40).prop_map(String::from_iter);
    // Whole numbers and keys that are indices have forms and an order of their own, which `values.txt` covers.
    let fraction = prop::num::f64::NORMAL.prop_filter("a fraction", |number| number.fract() != 0.0);
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i32>().prop_map(Value::from),
        fraction.prop_map(Value::from),
        text().prop_map(Value::from),
    ];
    leaf.prop_recursive(4, 40, 10, move |inner| {
        let entry = (text().prop_map(|key| format!("k{key}")), inner.clone());
        prop_oneof![
            prop::collection::vec(inner, 0..10).prop_map(Value::from),
            prop::collection::vec(entry, 0..10).prop_map(Value::from_iter),
        ]
    })
}

#[test]
fn values_survive_round_trips() {
    let workflow = compile(
        "return { same: args.value, parsed: JSON.parse(args.text), compact: JSON.stringify(args.value),
                  indented: JSON.stringify(args.value, null, 2) }",
    );
    let config = Config { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let outcome = TestRunner::new(config).run(&any_json(), |value| {
        let args = json!({ "value": value, "text": format!("{value:#}") });
        let result: Value = run(&workflow, RunOptions::with_args(args)?).output()?;
        let read = |field: &str| serde_json::from_str::<Value>(result[field].as_str().unwrap_or_default());
        for copy in [&result["same"], &result["parsed"], &read("compact")?, &read("indented")?] {
            // As text, so that the order of keys counts.
            prop_assert_eq!(copy.to_string(), value.to_string());
        }
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn a_result_that_could_not_be_read_back_fails() {
    let nested = compile("return Array(args).fill().reduce(inner => [inner], 0)");
    let report = run(&nested, RunOptions::with_args(120).unwrap());
    let stored: rhaiflow::Report = serde_json::from_str(&serde_json::to_string(&report).unwrap()).unwrap();
    assert_eq!(stored.result.unwrap().to_string().len(), 241);

    let error = run(&nested, RunOptions::with_args(121).unwrap()).error.unwrap();
    assert!(error.message.contains("at most 120 levels"), "{}", error.message);
}
