//! The JavaScript examples, run as their readers would.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The report of a simulated run, in which whatever `replies` leaves open is invented.
fn run(example: &str, replies: Value, flags: &[&str]) -> Value {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, json!({ "replies": replies }).to_string()).unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_rhaiflow"))
        .current_dir(ROOT)
        .args(["run", &format!("examples/{example}.js"), "--mock", "--json", "--replies"])
        .arg(file.path())
        .args(flags)
        .output()
        .unwrap();
    serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)))
}

fn examples() -> Vec<String> {
    let files = fs::read_dir(format!("{ROOT}/examples")).unwrap().map(|entry| entry.unwrap().file_name());
    let names: Vec<String> = files.filter_map(|name| Some(name.to_str()?.strip_suffix(".js")?.to_owned())).collect();
    assert!(names.len() >= 12);
    names
}

fn calls(report: &Value) -> &[Value] {
    report["calls"].as_array().unwrap()
}

#[test]
fn every_example_completes_and_is_in_the_guide() {
    let guide = include_str!("../../docs/writing-workflows.md");
    for example in examples() {
        let report = run(&example, json!([]), &[]);
        assert_eq!(report["status"], "completed", "{example}: {}", report["error"]);
        assert_eq!(report["notices"], json!([]), "{example}");
        assert!(!calls(&report).is_empty() && !report["result"].is_null(), "{example}");
        assert!(guide.contains(&format!("(../examples/{example}.js)")), "{example}");
    }
}

#[test]
fn no_example_crashes_when_every_agent_fails() {
    for example in examples() {
        let report = run(&example, json!([{ "fail": "api" }]), &[]);
        assert!(report["status"] == "completed" || report["error"]["kind"] == "thrown", "{example}: {report}");
    }
}

#[test]
fn the_tournament_starts_21_agents() {
    let report = run("tournament", json!([]), &[]);
    let started_in =
        |phase| calls(&report).iter().filter(|call| call["phase"] == phase && call["attempts"] == 1).count();
    assert_eq!(calls(&report).len(), 21);
    assert_eq!(["Invent", "Judge", "Synthesise"].map(started_in), [5, 15, 1]);
}

#[test]
fn a_failed_judge_does_not_lower_a_score() {
    let replies = json!([
        { "label": "speed: correctness", "fail": "api" },
        { "contains": "the fast design", "value": { "score": 9 }, "times": 2 },
        { "label": "speed", "text": "the fast design" },
        { "contains": "Score this", "value": { "score": 7 } },
    ]);
    assert_eq!(run("tournament", replies, &[])["result"]["ranking"][0], json!({ "priority": "speed", "score": 9 }));
}

#[test]
fn the_audit_keeps_findings_with_their_files() {
    let replies = json!([
        { "label": "list files", "value": { "files": ["a.rs", "b.rs"] } },
        { "label": "a.rs", "fail": "api" },
        { "label": "b.rs", "value": { "findings": [{ "line": 1, "problem": "x" }, { "line": 2, "problem": "y" }] } },
        { "label": "b.rs:1", "fail": "api" },
        { "label": "b.rs:2", "value": { "real": true } },
    ]);
    let expected = json!({
        "confirmed": [{ "file": "b.rs", "line": 2, "problem": "y", "real": true }],
        "unchecked": [{ "file": "b.rs", "line": 1, "problem": "x", "real": null }],
        "unread": ["a.rs"],
    });
    assert_eq!(run("audit", replies, &[])["result"], expected);
}

#[test]
fn sceptics_that_failed_decide_nothing() {
    let replies = json!([{ "label": "sceptic 1", "value": { "refuted": false, "evidence": "" } }, { "fail": "api" }]);
    assert_eq!(run("adversarial-verify", replies, &[])["result"]["verdict"], "undecided");
}

#[test]
fn the_search_ends_after_two_dry_rounds() {
    let report = run("loop-until-dry", json!([{ "value": { "found": ["old_helper"] } }]), &[]);
    assert_eq!(report["result"], json!({ "found": ["old_helper"], "exhausted": true }));
    assert_eq!(calls(&report).len(), 3);
}

#[test]
fn the_budget_loop_logs_what_it_dropped() {
    let report = run("budget-loop", json!([{ "text": "fine", "tokens": 6000 }]), &["--budget", "20000"]);
    assert_eq!(report["logs"], json!(["Dropped for lack of budget: export, settings"]));
}
