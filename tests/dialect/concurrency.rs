//! Closures that wait at the same time, and the variables that they share.

use std::sync::Arc;

use rhaiflow::RunOptions;
use rhaiflow::runtime::{ChildRef, LookupError, Machine, Status, Step};
use serde_json::json;

use crate::{compile, failure, result, result_of, run, simulate};

#[test]
fn closures_share_a_variable_across_waits() {
    let body = r#"let seen = []; let count = 0;
                  parallel([|| seen.push(agent("slow")), || seen.push(agent("a")), || { count += agent("bb").len(); }]);
                  [seen, count]"#;
    assert_eq!(result(body), json!([["A", "SLOW"], 2]));
}

#[test]
fn a_method_that_waits_does_not_lock_its_receiver() {
    let body = r#"let items = ["a", "b"]; let state = #{ items: items }; let ask = |x| agent(x);
                  let each = || { let all = []; for item in items { all.push(agent(item)); } all };
                  let mapped = || items.map(|x| agent(x));
                  let nested = || state.items.filter(|x| agent(x) == "B");
                  parallel([mapped, mapped, each, nested, nested, || ask.call("c"), || ask.call("d")])"#;
    assert_eq!(result(body), json!([["A", "B"], ["A", "B"], ["A", "B"], ["b"], ["b"], "C", "D"]));

    let workflow = compile("let all = || args.map(|x| agent(x)); parallel([all, all])");
    assert_eq!(result_of(simulate(&workflow, RunOptions::with_args(["a"]).unwrap())), json!([["A"], ["A"]]));
}

#[test]
fn copying_a_receiver_loses_no_change() {
    let body = "let queue = [1, 2, 3]; let next = || queue.drain(0..2).map(|x| x * 2); [next.call(), queue]";
    assert_eq!(result(body), json!([[2, 4], [3]]));
    let body = "let all = [1]; let n = 1; let peek = || [all, n];
                all.map(|| { this += 1; }); n.call(|| { this = 5; }); peek.call()";
    assert_eq!(result(body), json!([[2], 5]));
    assert_eq!(result("let none = (); let f = || none?.items.map(|x| x).len(); f.call()"), json!(null));
}

#[test]
fn a_lock_that_cannot_be_avoided_is_explained() {
    let report = run(r#"let items = ["a"];
           parallel([|| items.retain(|x| agent(x) == ""), || { for item in items {} }, || items.len(), || [items]])"#);
    assert_eq!(report.result, Some(json!([["a"], null, null, null])));
    assert_eq!(report.incidents.len(), 3);
    for error in report.incidents.into_iter().map(|incident| incident.error.unwrap()) {
        assert!(error.message.starts_with("'items' is locked") && error.message.contains("on a copy"), "{error}");
        assert_eq!(error.line, Some(3));
    }
}

#[test]
fn a_lock_error_names_its_variable_however_that_is_used() {
    for variable in ["items", "args"] {
        for usage in [
            "len(X)",
            r#"contains(X, agent("a"))"#,
            "1 in X",
            "[1].filter(|n| X.len() > n)",
            "[1].map(|n| X)",
            "X[0]",
            "`${X}`",
            "if X == [] {}",
        ] {
            let usage = usage.replace('X', variable);
            // The first waits before the lock is taken, and the last meets it at once.
            let body = format!(
                r#"let items = [1];
                   let user = || {{ try {{ {usage}; }} catch (error) {{ return error.message; }} }};
                   parallel([user, || {variable}.for_each(|| agent("the holder")), user])"#
            );
            let messages = result_of(simulate(&compile(&body), RunOptions::with_args([1]).unwrap()));
            let names_it =
                |at: usize| messages[at].as_str().is_some_and(|it| it.starts_with(&format!("'{variable}' is locked")));
            let is_read_after_a_wait = usage.starts_with("contains(items");
            assert!(names_it(2) && names_it(0) == is_read_after_a_wait, "{usage}: {messages}");
        }
    }
    let own_lock = "let seen = []; let items = [1]; let is_low = |n| n < items.len() + seen.len();
                    seen.push(1); items.retain(is_low)";
    assert!(failure(own_lock).message.starts_with("'items' is locked"));
}

#[test]
fn each_turn_of_a_loop_has_its_own_variables() {
    let body = r#"let thunks = [];
                  for (word, index) in ["a", "b"] { thunks.push(|| agent(`${word}${index}`)); }
                  parallel(thunks)"#;
    assert_eq!(result(body), json!(["A0", "B1"]));
}

#[test]
fn a_closure_can_call_itself() {
    assert_eq!(
        result("let down; down = |n| if n == 0 { agent(\"end\") } else { down.call(n - 1) }; down.call(3)"),
        "END"
    );
}

#[test]
fn a_run_that_ends_while_it_waits_is_freed_and_runs_no_more_code() {
    let workflow =
        compile(r#"let stubborn = || loop { try { agent("a"); } catch {} }; parallel([stubborn, stubborn])"#);
    // The run holds this for as long as any of it is left.
    let children = Arc::new(|_: &ChildRef| Err(LookupError::Unreadable(String::new())));
    let options = RunOptions { children: Some(children.clone()), ..RunOptions::default() };
    let mut machine = Machine::new(&workflow, options, false);
    assert!(matches!(machine.step(|_| Ok(Default::default())), Step::Open { .. }));
    assert_eq!(Arc::strong_count(&children), 2);
    let report = machine.finish();
    assert_eq!((report.status, report.calls.len(), Arc::strong_count(&children)), (Status::Stopped, 2, 1));
}

#[test]
fn a_workflow_runs_on_other_threads() {
    let workflow = compile(r#"pipeline(["a"], |x| switch x { "a" => agent(x), _ => () })"#);
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| assert_eq!(result_of(simulate(&workflow, RunOptions::default())), json!(["A"])));
        }
    });
}
