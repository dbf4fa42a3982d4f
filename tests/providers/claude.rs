//! The `claude` back end, against a script that plays back events in the shapes of version 2.1.358.

use serde_json::{Value, json};

use crate::project::{Project, has, lacks};

/// Answers the nth message on stdin, counted across processes, with the nth list of events.
fn project(turns: &[&[Value]]) -> Project {
    let script = r#"printf '%s\n' "$@" > ~/args
        while read -r line; do printf '%s\n' "$line" >> ~/input; cat ~/turn$(($(wc -l < ~/input))); done"#;
    let project = Project::with_script("claude", script, "");
    for (number, events) in (1..).zip(turns) {
        let lines: String = events.iter().map(|event| format!("{event}\n")).collect();
        project.write(project.home().join(format!("turn{number}")), &lines);
    }
    project
}

fn stream(event: Value) -> Value {
    json!({ "type": "stream_event", "event": event })
}

fn begin() -> Value {
    stream(json!({ "type": "message_start", "message": { "usage": { "input_tokens": 100, "output_tokens": 1 } } }))
}

fn block(role: &str, block: Value) -> Value {
    json!({ "type": role, "message": { "content": [block] } })
}

fn success(text: &str) -> Value {
    json!({ "type": "result", "subtype": "success", "is_error": false, "result": text })
}

fn api_error(kind: &str, status: Option<u16>) -> [Value; 2] {
    let result =
        json!({ "type": "result", "subtype": "success", "is_error": true, "api_error_status": status, "result": kind });
    [json!({ "type": "assistant", "error": kind, "message": { "content": [] } }), result]
}

const ONE: &str = "return agent('a')";

#[test]
fn the_prompt_goes_on_stdin_and_permissions_stay_on() {
    let mut result = success(" ok\n");
    result["total_cost_usd"] = json!(0.5);
    result["modelUsage"] = json!({ "main": { "inputTokens": 100, "outputTokens": 10 }, "side": { "inputTokens": 7 } });
    let denial = json!({ "type": "system", "subtype": "permission_denied", "tool_name": "Bash" });
    let project = project(&[&[begin(), denial, result]]);
    let run = project.run("return agent('/context --help', { model: 'opus', effort: 'high' })");
    assert_eq!(run.result(), " ok\n");
    assert_eq!(run.call()["usage"], json!({ "inputTokens": 107, "outputTokens": 10, "costUsd": 0.5 }));
    has(&run.report["notices"], "was denied Bash");
    has(project.note("input"), r#""client_composed":true,"message":{"role":"user","content":"/context --help"}"#);
    let args = project.note("args");
    for wanted in
        ["--permission-mode\nacceptEdits\n", "--disallowedTools\nAgent,", "--model=opus\n", "--effort\nhigh\n"]
    {
        has(&args, wanted);
    }
    lacks(&args, "/context");
}

#[test]
fn each_submission_that_it_turns_down_is_an_attempt() {
    let submission =
        block("assistant", json!({ "type": "tool_use", "id": "1", "name": "StructuredOutput", "input": {} }));
    let verdict = block("user", json!({ "type": "tool_result", "tool_use_id": "1", "is_error": true }));
    let gave_up = json!({ "type": "result", "subtype": "error_max_structured_output_retries", "is_error": true });
    let mut accepted = success("");
    accepted["structured_output"] = json!({ "n": 1 });
    let project = project(&[&[submission.clone(), verdict.clone(), submission, verdict, gave_up], &[accepted]]);
    let run = project.run("return agent('a', { schema: COUNT })");
    assert_eq!(run.result(), &json!({ "n": 1 }));
    assert_eq!((&run.call()["attempts"], &run.call()["rejected"]), (&json!(3), &json!([{}, {}])));
}

#[test]
fn an_api_error_is_no_answer_although_it_is_called_a_success() {
    project(&[&api_error("invalid_request", Some(400))]).run(ONE).failed_with("invalid_request");
    project(&[&api_error("authentication_failed", None)]).run(ONE).suspended_with("authentication_failed");
    project(&[&api_error("billing_error", Some(400))]).run(ONE).suspended_with("billing_error");
    let [message, result] = api_error("rate_limit", Some(429));
    let over_plan = json!({ "type": "rate_limit_event", "rate_limit_info": { "status": "rejected" } });
    project(&[&[over_plan, message, result]]).run(ONE).suspended_with("rate_limit");
    let long_pause = json!({ "type": "system", "subtype": "api_retry", "retry_delay_ms": 3_600_000 });
    project(&[&[long_pause]]).run(ONE).suspended_with("asked to wait 60 minutes");
}

#[test]
fn a_retry_keeps_the_work_that_is_done() {
    let [message, result] = api_error("server_error", None);
    let project = project(&[&api_error("rate_limit", Some(429)), &[begin(), message, result], &[success("ok")]]);
    assert_eq!(project.run("return agent('the task')").result(), "ok");
    let is_task: Vec<bool> = project.note("input").lines().map(|line| line.contains(r#""the task""#)).collect();
    assert_eq!(is_task, [true, true, false]);
}

#[test]
fn an_answer_that_it_continued_past_the_token_limit_is_whole() {
    let first = block("assistant", json!({ "type": "text", "text": "first, " }));
    let limit = stream(json!({ "type": "message_delta", "delta": { "stop_reason": "max_tokens" } }));
    assert_eq!(project(&[&[begin(), first, limit, begin(), success("second")]]).run(ONE).result(), "first, second");
}

#[test]
fn a_complaint_on_stderr_alone_rejects_the_call() {
    let run = Project::with_script("claude", "echo 'unknown option' >&2; exit 1", "").run(ONE);
    has(&run.report["error"]["message"], "unknown option");
}
