//! Runaway scripts end with an error that names the limit.

use serde_json::{Value, json};

use crate::project::Project;

fn error_of(body: &str, flags: &str) -> Value {
    let mut report = Project::new(body).rhaiflow(&format!("run w.js --json {flags}")).expect(1, "").json();
    report["error"].take()
}

#[test]
fn each_limit_has_a_flag_and_cannot_be_caught() {
    let forever = |body: &str| format!("for (;;) try {{ {body} }} catch {{}}");
    for (body, flags, limit) in [
        (format!("await agent('x'); {}", forever("for (;;) {}")), "--max-steps 50k", "step limit"),
        (forever("await null"), "--max-steps 50k", "step limit"),
        (forever("await agent('again')"), "--max-steps 100k", "step limit"),
        (forever("await workflow({ scriptPath: 'missing.js' })"), "--max-steps 100k", "step limit"),
        (forever(""), "--max-compute-ms 20", "compute time limit"),
        (forever("await new Promise(wake => setTimeout(wake, 1e9))"), "--max-timers 500", "timer limit"),
        (
            "const tick = () => setTimeout(tick); tick(); await new Promise(() => {})".into(),
            "--max-timers 500",
            "timer limit",
        ),
        (forever("log('a line')"), "--max-memory 1M", "memory limit"),
        (forever("console.log({ a: 1 })"), "--max-memory 1M", "memory limit"),
        (format!("let n = 0; {}", forever("phase('p' + n++)")), "--max-memory 1M", "memory limit"),
        (format!("const long = 'x'.repeat(1e5); {}", forever("agent(long)")), "--max-memory 4M", "memory limit"),
        (forever("parallel([() => new Promise(() => {})])"), "--max-waiting 100", "waiting limit"),
    ] {
        let error = error_of(&body, &format!("--mock {flags}"));
        assert_eq!((&error["name"], &error["kind"]), (&json!("WorkflowLimitError"), &json!("limit")), "{body}");
        assert!(error["message"].as_str().unwrap().contains(limit), "{body}: {error}");
    }
}

#[test]
fn the_depth_limit_is_a_range_error() {
    let body = "const down = n => n && down(n - 1); log(down(40)); down(60)";
    assert_eq!(error_of(body, "--mock --max-depth 50")["name"], "RangeError");
}

#[test]
fn sixteen_thousand_calls_may_wait_at_once() {
    let project = Project::new(
        "const gate = agent('open the gate')
         const many = size => Array(size).fill(0)
         const groups = await pipeline(many(4), () => pipeline(many(4096), () => gate))
         return groups.flat().filter(Boolean).length",
    );
    assert_eq!(project.rhaiflow("run w.js --mock").json(), 16_384);
}

#[test]
fn a_deadlock_names_the_line_that_waits() {
    let error = error_of("await agent('first')\nlog('fine')\nawait new Promise(() => {})", "--mock");
    assert_eq!((&error["kind"], &error["line"]), (&json!("deadlock"), &json!(4)));
}

#[test]
fn slots_that_fail_without_end_leave_a_bounded_report() {
    let project = Project::new("for (let n = 0; n < 3; n++) await pipeline(Array(1000).fill(0), () => { throw 'no' })");
    let report = project.rhaiflow("run w.js --mock --json").expect(3, "").json();
    assert_eq!(report["incidents"].as_array().unwrap().len(), 1000);
}

#[test]
fn a_schema_cannot_ask_for_endless_work() {
    let doubling = "
        const $defs = { d0: { not: {} } }, to = n => ({ $ref: '#/$defs/d' + n })
        for (let n = 1; n < 40; n++) $defs['d' + n] = { allOf: [to(n - 1), to(n - 1)] }
        const it = to(39)";
    let enormous = "const $defs = {}, it = { type: 'array', minItems: 1e9, items: { type: 'string', minLength: 1e9 } }";
    for setup in [doubling, enormous] {
        let body = format!(
            "{setup}; await agent('x', {{ schema: {{ type: 'object', required: ['it'], properties: {{ it }}, $defs }} }})"
        );
        assert_eq!(error_of(&body, "--mock --max-submissions 1")["kind"], "agent");
    }
}
