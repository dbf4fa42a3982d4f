//! `anthropic` and `openai` when all goes well.

use std::time::Duration;

use serde_json::json;

use crate::project::{KEY, Project, has, lacks};
use crate::server::{Reply, Server, call, error, say, stream, submit};

pub const APIS: [&str; 2] = ["anthropic", "openai"];

#[test]
fn text_comes_back_untrimmed_with_its_tokens() {
    for api in APIS {
        let server = Server::replying([say("  héllo →\n"), say("")]);
        let run = Project::with_api(api, &server, "").run("return [await agent('a'), await agent('')]");
        assert_eq!(run.result(), &json!(["  héllo →\n", ""]));
        assert_eq!(run.call()["usage"], json!({ "inputTokens": 100, "outputTokens": 10, "cacheReadTokens": 30 }));
        has(&server.requests()[0].body, "return value");
    }
}

#[test]
fn a_request_to_anthropic_has_the_key_model_effort_and_cache_marks() {
    let server = Server::replying([say("ok")]);
    Project::with_api("anthropic", &server, "cache = '1h'").run("await agent('a', { model: 'opus', effort: 'max' })");
    let request = &server.requests()[0];
    let mark = json!({ "type": "ephemeral", "ttl": "1h" });
    assert_eq!((&*request.path, &*request.headers["x-api-key"]), ("/v1/messages", KEY));
    assert_eq!(request.headers["anthropic-version"], "2023-06-01");
    assert_eq!(request.body["model"], "claude-opus-5-6");
    assert_eq!(request.body["output_config"], json!({ "effort": "max" }));
    assert_eq!(request.body["system"][0]["cache_control"], mark);
    assert_eq!(request.last_message()["content"], json!([{ "type": "text", "text": "a", "cache_control": mark }]));
}

#[test]
fn models_go_through_the_table_and_then_fall_back_to_the_default() {
    let server = Server::replying([say("ok")]);
    let project = Project::with_api("openai", &server, "model = 'other'\nmodels = { opus = 'large' }");
    let script = "for (const model of ['opus', 'haiku', 'haiku', 'exact', undefined]) await agent('a', { model })";
    let run = project.run_with(script, &["--model", "usual", "--effort", "low"]);
    let requests = server.requests();
    let models: Vec<_> = requests.iter().map(|request| request.body["model"].clone()).collect();
    assert_eq!(models, ["large", "usual", "usual", "exact", "usual"]);
    assert_eq!(requests[0].body["reasoning_effort"], "low");
    assert_eq!(requests[0].path, "/v1/chat/completions");
    assert_eq!(requests[0].headers["authorization"], format!("Bearer {KEY}"));
    assert_eq!(run.report["notices"].to_string().matches("'haiku' is not in").count(), 1);
}

#[test]
fn an_invalid_submission_goes_back_as_the_answer_to_its_call() {
    for api in APIS {
        let broken = Reply::Call("StructuredOutput", "{\"n\": ".to_owned());
        let server = Server::replying([submit(json!({ "n": "many" })), broken, submit(json!({ "note": "b", "n": 2 }))]);
        let run = Project::with_api(api, &server, "").run("return agent('a', { schema: COUNT })");
        assert_eq!(run.result().to_string(), r#"{"note":"b","n":2}"#);
        assert_eq!(run.call()["rejected"], json!([{ "n": "many" }, "{\"n\": "]));
        assert_eq!((&run.call()["attempts"], &run.call()["usage"]["outputTokens"]), (&json!(3), &json!(30)));
        let second = &server.requests()[1];
        has(second.last_message(), "/n: ");
        has(second.last_message(), "id_0");
    }
}

#[test]
fn json_in_text_is_no_submission() {
    for api in APIS {
        let server = Server::replying([say(r#"{"n":1}"#)]);
        let run = Project::with_api(api, &server, "").run("return agent('a', { schema: COUNT })");
        assert_eq!((&run.report["status"], &run.call()["outcome"]), (&json!("failed"), &json!("invalid")));
        let [_, reminder] = &server.requests()[..] else { panic!("one reminder is due") };
        has(reminder.last_message(), "StructuredOutput");
        if api == "openai" {
            assert_eq!(
                (reminder.tool_names(), &reminder.body["tool_choice"]),
                (vec!["StructuredOutput"], &json!("required"))
            );
        }
    }
}

#[test]
fn a_model_that_cannot_call_tools_submits_through_a_format() {
    let server = Server::replying([say("{}"), say(r#"{"n":1}"#)]);
    let run = Project::with_api("openai", &server, "tool-calls = false").run("return agent('a', { schema: COUNT })");
    assert_eq!((run.result(), &run.call()["attempts"]), (&json!({ "n": 1 }), &json!(2)));
    let request = &server.requests()[0];
    assert_eq!(request.body["response_format"]["json_schema"]["schema"], run.call()["schema"]);
    assert!(request.tool_names().is_empty());
}

#[test]
fn llama_cpp_is_reminded_with_a_format() {
    let text = |text| stream(&[json!({ "choices": [{ "delta": { "content": text }, "finish_reason": "stop" }] })]);
    let server = Server::replying([text("It is 1.").with_header("Server: llama.cpp"), text(r#"{"n":1}"#)]);
    let run = Project::with_api("openai", &server, "").run("return agent('a', { schema: COUNT })");
    assert_eq!(run.result(), &json!({ "n": 1 }));
    assert_eq!(server.requests()[1].body["response_format"]["type"], "json_schema");
}

#[test]
fn a_schema_is_sent_in_a_form_that_the_api_takes() {
    let server = Server::replying([submit(json!({ "a": null }))]);
    let schema = "{ type: 'object', anyOf: [{ required: ['a'] }],
        properties: { a: { type: 'string', nullable: true },
            nullable: { type: 'array', items: [{ type: 'string' }] } } }";
    let run = Project::with_api("anthropic", &server, "tools = []")
        .run(&format!("return agent('a', {{ schema: {schema} }})"));
    assert_eq!(run.result(), &json!({ "a": null }));
    let tool = &server.requests()[0].body["tools"][0];
    let tuple = json!({ "type": "array", "items": {}, "prefixItems": [{ "type": "string" }] });
    let properties = json!({ "a": { "type": ["string", "null"] }, "nullable": tuple });
    assert_eq!(tool["input_schema"], json!({ "type": "object", "properties": properties }));
    has(&tool["description"], "anyOf");
}

#[test]
fn thinking_goes_back_as_it_came() {
    let start = |index, block| json!({ "type": "content_block_start", "index": index, "content_block": block });
    let delta = |delta| json!({ "type": "content_block_delta", "index": 0, "delta": delta });
    let tool_use = json!({ "type": "tool_use", "id": "t", "name": "Glob", "input": {} });
    let first = stream(&[
        start(0, json!({ "type": "thinking", "thinking": "" })),
        delta(json!({ "type": "thinking_delta", "thinking": "hm" })),
        delta(json!({ "type": "signature_delta", "signature": "sig" })),
        start(1, json!({ "type": "text", "text": "\n" })),
        start(2, tool_use.clone()),
        json!({ "type": "message_delta", "delta": { "stop_reason": "tool_use" } }),
    ]);
    let server = Server::replying([first, say("done")]);
    assert_eq!(Project::with_api("anthropic", &server, "").run("return agent('a')").result(), "done");
    let thinking = json!({ "type": "thinking", "thinking": "hm", "signature": "sig" });
    assert_eq!(server.requests()[1].body["messages"][1]["content"], json!([thinking, tool_use]));
}

#[test]
fn an_effort_that_the_model_does_not_take_gives_a_notice() {
    let server = Server::replying([error(400, "invalid_request_error", "Unsupported: 'reasoning_effort'"), say("ok")]);
    let run = Project::with_api("openai", &server, "").run("return agent('a', { effort: 'high' })");
    assert_eq!(run.result(), "ok");
    has(&run.report["notices"], "`effort` is ignored");
    lacks(&server.requests()[1].body, "reasoning_effort");
}

#[test]
fn an_agent_that_never_ends_is_given_up() {
    let server = Server::replying([call("Glob", json!({ "pattern": "*" }))]);
    Project::with_api("openai", &server, "max-turns = 3").run("return agent('a')").failed_with("after 3 responses");
    assert_eq!(server.requests().len(), 3);
}

const FAN_OUT: &str = "return parallel([1, 2, 3].map(n => () => agent('job ' + n, OPTIONS)))";

#[test]
fn the_first_agent_of_a_prefix_goes_alone_until_its_response_begins() {
    let delay = Duration::from_millis(300);
    let server = Server::start(move |request| {
        std::thread::sleep(if request.index == 0 { delay } else { Duration::ZERO });
        say("ok")
    });
    let run = Project::with_api("anthropic", &server, "stagger-ms = 600000").run(&FAN_OUT.replace("OPTIONS", "{}"));
    assert_eq!(run.result(), &json!(["ok", "ok", "ok"]));
    let requests = server.requests();
    assert!(requests[1].at - requests[0].at >= delay);
}

#[test]
fn nobody_waits_for_another_prefix_or_past_the_limit() {
    for (settings, options) in
        [("stagger-ms = 600000", "{ model: 'm' + n }"), ("stagger-ms = 20", "{}"), ("cache = 'off'", "{}")]
    {
        let all_three = std::sync::Barrier::new(3);
        let server = Server::start(move |_| {
            all_three.wait();
            say("ok")
        });
        let run = Project::with_api("anthropic", &server, settings).run(&FAN_OUT.replace("OPTIONS", options));
        assert_eq!(run.result(), &json!(["ok", "ok", "ok"]));
    }
}

#[test]
fn a_first_agent_that_fails_holds_nobody_back() {
    let server = Server::replying([error(400, "invalid_request_error", "too long"), say("ok")]);
    let run = Project::with_api("anthropic", &server, "stagger-ms = 600000").run(&FAN_OUT.replace("OPTIONS", "{}"));
    assert_eq!(run.result(), &json!([null, "ok", "ok"]));
}
