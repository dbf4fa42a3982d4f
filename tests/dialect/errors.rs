//! What `catch` gets, and what the host is told.

use rhaiflow::RunOptions;
use rhaiflow::runtime::{ErrorKind, IncidentKind};
use serde_json::json;

use crate::{compile, failure, result, run, simulate};

#[test]
fn a_caught_error_has_a_name_and_a_message() {
    for (statement, name, message) in [
        ("agnet(1)", "ReferenceError", "Function not found: agnet (i64)"),
        ("nothing", "ReferenceError", "Variable not found: nothing"),
        ("[1].filter(|x| x / 0)", "RangeError", "Division by zero: 1 / 0"),
        ("[][0]", "RangeError", "Array index 0 out of bounds: array is empty"),
        ("if 1 {}", "TypeError", "Data type incorrect: i64 (expecting bool)"),
        ("parallel(1)", "TypeError", "parallel() expects an array of functions"),
        (r#"throw #{ name: "Mine", message: "mine" }"#, "Mine", "mine"),
    ] {
        let statement = statement.replace("if 1", "let one = 1; if one");
        let caught = result(&format!("try {{ {statement}; }} catch (error) {{ return [error.name, error.message]; }}"));
        assert_eq!(caught, json!([name, message]));
        let uncaught = failure(&statement);
        assert_eq!((&*uncaught.name, &*uncaught.message, uncaught.line), (name, message, Some(2)));
    }
    assert_eq!(result("try { throw 5; } catch (thrown) { return thrown; }"), 5);
}

#[test]
fn the_stack_is_in_the_scripts_own_lines() {
    let error = failure("fn inner(x) {\n  x.a.b\n}\nfn outer() { [#{}].map(|x| inner(x)) }\nouter()");
    assert_eq!((error.kind, error.line, error.column), (ErrorKind::Runtime, Some(3), Some(7)));
    let frames: Vec<&str> = error.stack.lines().skip(1).map(str::trim).collect();
    assert_eq!(
        frames,
        ["at inner (test.rhai:3:7)", "at test.rhai:5:28", "at outer (test.rhai:5:20)", "at test.rhai:6:1"]
    );
}

#[test]
fn calls_and_failed_slots_have_their_places() {
    let report = run("parallel([\n  || agent(\"a\"),\n  || { throw \"no\" },\n])");
    let (call, slot) = (report.calls[0].site.as_ref().unwrap(), report.incidents[0].site.as_ref().unwrap());
    assert_eq!([(call.line, call.column), (slot.line, slot.column)], [(3, 6), (4, 8)]);
    assert_eq!(report.incidents[0].error.as_ref().unwrap().kind, ErrorKind::Thrown);
}

#[test]
fn a_rejection_that_is_thrown_again_is_still_that_rejection() {
    let workflow = compile(r#"agent("a"); parallel([|| { try { agent("b") } catch (error) { throw error } }])"#);
    let report = simulate(&workflow, RunOptions { budget: Some(1), ..RunOptions::default() });
    assert_eq!(report.incidents[0].kind, IncidentKind::SlotDropped);
    assert!(report.incidents[0].agent.is_some());
}
