//! The `codex` back end, against a script that plays back events in the shapes of version 0.177.4.

use serde_json::{Value, json};

use crate::project::{Project, Run, has, lacks};

/// The nth process writes the nth list of events.
fn project(turns: &[&[Value]]) -> Project {
    let script = r#"echo >> ~/count; n=$(($(wc -l < ~/count)))
        printf '%s\n' "$@" > ~/args$n; cat > ~/input$n
        while [ $# -gt 0 ]; do [ "$1" = --output-schema ] && cp "$2" ~/schema; shift; done
        echo '{"type":"thread.started","thread_id":"T1"}'; cat ~/turn$n"#;
    let project = Project::with_script("codex", script, "");
    for (number, events) in (1..).zip(turns) {
        let lines: String = events.iter().map(|event| format!("{event}\n")).collect();
        project.write(project.home().join(format!("turn{number}")), &lines);
    }
    project
}

fn message(text: &str) -> Value {
    json!({ "type": "item.completed", "item": { "id": "m", "type": "agent_message", "text": text } })
}

/// The totals of a thread after so many turns.
fn completed(turns: u64) -> Value {
    let usage = json!({ "input_tokens": 130 * turns, "cached_input_tokens": 30 * turns, "output_tokens": 10 * turns });
    json!({ "type": "turn.completed", "usage": usage })
}

fn failing_once(reason: &str) -> Run {
    let failed = json!({ "type": "turn.failed", "error": { "message": reason } });
    project(&[&[failed], &[message("ok"), completed(1)]]).run("return agent('a')")
}

#[test]
fn the_last_message_is_the_answer_and_an_error_event_is_no_failure() {
    let retry = json!({ "type": "error", "message": "Reconnecting... 1/5" });
    let project = project(&[&[message("I will look."), retry, message("ok"), completed(1)], &[completed(1)]]);
    let run =
        project.run("return [await agent('-h', { model: 'sonnet' }), await agent('b', { agentType: 'Explore' })]");
    assert_eq!(run.result(), &json!(["ok", ""]));
    assert_eq!(project.note("input1"), "-h");
    has(project.note("args1"), "--sandbox\nworkspace-write\n");
    has(project.note("args1"), "agents.enabled=false");
    lacks(project.note("args1"), "sonnet");
    has(project.note("args2"), "--sandbox\nread-only\n");
}

#[test]
fn optional_properties_pass_through_strict_mode() {
    let answer = r#"{"rows":[{"kind":null,"why":null}],"note":null}"#;
    let project = project(&[&[message(answer), completed(1)]]);
    let row = "{ type: 'object', properties: { kind: { enum: ['a'] }, why: { type: 'string', nullable: true } } }";
    let schema = format!(
        "{{ type: 'object', required: ['rows'],
            properties: {{ rows: {{ type: 'array', maxItems: 3, items: {row} }}, note: {{ type: 'string' }} }} }}"
    );
    let run = project.run(&format!("return agent('a', {{ schema: {schema} }})"));
    assert_eq!(run.result(), &json!({ "rows": [{ "why": null }] }));

    let or_null = |schema| json!({ "anyOf": [schema, { "type": "null" }] });
    let closed = |required: [&str; 2], properties: [Value; 2]| {
        let properties: Value = required.into_iter().zip(properties).collect();
        json!({ "type": "object", "required": required, "properties": properties, "additionalProperties": false })
    };
    let kind = or_null(json!({ "type": "string", "enum": ["a"] }));
    let row = closed(["kind", "why"], [kind, or_null(json!({ "type": ["string", "null"] }))]);
    let strict =
        closed(["rows", "note"], [json!({ "type": "array", "items": row }), or_null(json!({ "type": "string" }))]);
    assert_eq!(serde_json::from_str::<Value>(&project.note("schema")).unwrap(), strict);
}

#[test]
fn a_map_is_asked_for_in_words() {
    let project = project(&[&[message("```json\n{\"a\": 1}\n```"), completed(1)]]);
    let run =
        project.run("return agent('a', { schema: { type: 'object', additionalProperties: { type: 'number' } } })");
    assert_eq!(run.result(), &json!({ "a": 1 }));
    lacks(project.note("args1"), "--output-schema");
    has(project.note("args1"), "additionalProperties");
}

#[test]
fn an_invalid_answer_resumes_the_thread() {
    let project = project(&[&[message("{}"), completed(1)], &[message(r#"{"n":1}"#), completed(2)]]);
    let run = project.run("return agent('a', { schema: COUNT })");
    assert_eq!(run.result(), &json!({ "n": 1 }));
    assert_eq!(run.call()["usage"], json!({ "inputTokens": 200, "outputTokens": 20, "cacheReadTokens": 60 }));
    has(project.note("args2"), "resume\nT1\n-\n");
    has(project.note("input2"), "required");
}

#[test]
fn a_failure_is_sorted_by_its_sentence() {
    assert_eq!(failing_once("exceeded retry limit, last status: 429 Too Many Requests").result(), "ok");
    assert_eq!(failing_once("Selected model is at capacity. Please try a different model.").result(), "ok");
    assert_eq!(failing_once("We’re currently experiencing high demand").result(), "ok");
    failing_once("unexpected status 401 Unauthorized: no").suspended_with("401");
    failing_once("Quota exceeded. Check your plan and billing details.").suspended_with("Quota");
    failing_once("You’ve hit your usage limit. Try again later.").suspended_with("usage limit");
    failing_once("Incomplete response returned, reason: max_output_tokens").failed_with("cut off");
    failing_once(r#"{"error":{"message":"too long"}}"#).failed_with("too long");
}
