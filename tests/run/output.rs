//! What a run prints, and its exit code.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::project::{Project, finish};

const AUDIT: &str = "
phase('Read')
log('two\\nlines')
const notes = await parallel(['a', 'b', 'c'].map(file => () => agent('read ' + file, { label: file, model: 'haiku' })))
phase('Write')
await parallel([() => agnet('typo')])
return { notes: notes.filter(Boolean) }";

fn audit() -> Project {
    let replies = json!([{ "label": "a", "text": "fine", "tokens": 1200, "delayMs": 2500 }, { "fail": "api" }]);
    Project::new(AUDIT).replies(replies)
}

#[test]
fn the_summary_names_every_failure_and_the_result_goes_to_stdout() {
    let ran = audit().rhaiflow("run w.js --replies replies.json").expect(3, "");
    assert_eq!(ran.json(), json!({ "notes": ["fine"] }));
    insta::assert_snapshot!(ran.stderr);
}

#[test]
fn failures_can_be_allowed() {
    audit().rhaiflow("run w.js --replies replies.json --allow-failures").expect(0, "2 failed");
}

#[test]
fn a_swallowed_error_is_reported_with_its_line() {
    let report = audit().rhaiflow("run w.js --replies replies.json --json").json();
    let incident = &report["incidents"][0];
    assert_eq!((&incident["error"]["name"], &incident["error"]["kind"]), (&json!("ReferenceError"), &json!("runtime")));
    assert_eq!(incident["site"]["line"], 7);
}

#[test]
fn every_outcome_has_a_report_and_an_exit_code() {
    for (body, code, status) in [
        ("return 1", 0, "completed"),
        ("throw new Error('no')", 1, "failed"),
        ("return Date.now()", 2, "refused"),
        ("await agent('stop')", 4, "stopped"),
    ] {
        let project = Project::new(body).replies(json!([{ "fail": "stop" }]));
        let report = project.rhaiflow("run w.js --replies replies.json --json").expect(code, "").json();
        assert_eq!(report["status"], status);
    }
}

#[test]
fn an_unanswered_call_shows_its_prompt_unless_mock_fills_in() {
    let project = Project::new("return [await agent('known'), await agent('never heard of')]");
    let project = project.replies(json!([{ "prompt": "known", "text": "yes" }]));
    project.rhaiflow("run w.js --replies replies.json").expect(1, "never heard of");
    let result = project.rhaiflow("run w.js --replies replies.json --mock").expect(0, "simulated").json();
    assert_eq!(result[0], "yes");
    assert!(result[1].is_string());
}

#[test]
fn odd_text_in_a_prompt_and_ignored_options_get_a_notice_with_the_line() {
    let project = Project::new(
        "const prompt = `Review ${args?.file}`
         await agent(prompt)
         await agent('Sum up ' + agent('x'))
         await agent('Is null or undefined used?', { modle: 'small', effort: 7 })",
    );
    let report = project.rhaiflow("run w.js --mock --json").json();
    let notices: Vec<&str> = report["notices"].as_array().unwrap().iter().filter_map(Value::as_str).collect();
    let expected = [("`undefined`", ":2:"), ("[object Promise]", ":4:"), ("`modle`", ":5:"), ("`effort: 7`", ":5:")];
    assert_eq!(notices.len(), expected.len(), "{notices:?}");
    for (notice, (what, line)) in notices.iter().zip(expected) {
        assert!(notice.contains(what) && notice.contains(line), "{notice}");
    }
}

#[test]
fn a_long_result_arrives_whole_and_a_closed_pipe_is_no_error() {
    let project = Project::new("return 'x'.repeat(300000)");
    assert_eq!(project.rhaiflow("run w.js --mock").stdout, "x".repeat(300_000) + "\n");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let closed = || Stdio::from(writer.try_clone().unwrap());
    assert_eq!(project.command("run w.js --mock").stdout(closed()).stderr(closed()).status().unwrap().code(), Some(0));
}

#[test]
fn text_cannot_command_the_terminal() {
    let project = Project::new("phase('\\x1b[1m'); log('\\x1b[2J'); await agent('\\x1b]0;x\\x07'); throw '\\x1b[H'");
    for flags in ["--mock", "--replies replies.json --real-time"] {
        project.write("replies.json", r#"{ "replies": [{ "text": "" }] }"#);
        let ran = project.rhaiflow(&format!("run w.js {flags}")).expect(1, "[2J");
        assert!(!ran.stderr.contains(['\x1b', '\x07']), "{:?}", ran.stderr);
    }
}

#[test]
fn events_are_versioned_json_lines() {
    let project = Project::new("log('hello'); return agent('a')");
    project.rhaiflow("run w.js --mock --events events.jsonl").expect(0, "");
    let text = std::fs::read_to_string(project.path("events.jsonl")).unwrap();
    let events: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let kinds: Vec<&Value> = events.iter().map(|event| &event["type"]).collect();
    assert_eq!(kinds, ["runStarted", "log", "agentCalled", "agentStarted", "agentEnded", "runEnded"]);
    assert_eq!(events[0]["version"], 1);
}

#[test]
fn the_environment_sets_the_concurrency_unless_a_flag_does() {
    let project = Project::new("await parallel([1, 2, 3, 4, 5, 6].map(n => () => agent('job ' + n)))");
    for (flag, peak) in [("", 3), (" --concurrency 5", 5)] {
        let mut command = project.command(&format!("run w.js --mock --json{flag}"));
        let report = finish(command.env("CLAUDE_CODE_WORKFLOW_MAX_CONCURRENT_AGENTS", "3")).json();
        assert_eq!(report["peakConcurrency"], peak);
    }
}

#[test]
fn caps_suspend_the_run_and_give_the_script_no_null() {
    let project = Project::new("for (let n = 0; n < 9; n++) log(await agent('job ' + n))");
    let project = project.replies(json!([{ "text": "done", "tokens": 400 }]));
    for (cap, started) in [("--max-agents 2", 2), ("--max-total-tokens 1k", 3)] {
        let report =
            project.rhaiflow(&format!("run w.js --replies replies.json --json {cap}")).expect(4, "cap of").json();
        assert_eq!(report["logs"], json!(vec!["done"; started]));
        assert_eq!(report["calls"][started]["attempts"], 0);
    }
}
