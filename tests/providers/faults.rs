//! `anthropic` and `openai` when something goes wrong.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use serde_json::json;

use crate::apis::APIS;
use crate::project::{KEY, Project, has, lacks};
use crate::server::{Reply, Server, call, error, say, stream};

const ONE: &str = "return agent('a')";

#[test]
fn passing_faults_are_retried() {
    for api in APIS {
        let overloaded =
            stream(&[json!({ "type": "error", "error": { "type": "overloaded_error", "message": "busy" } })]);
        let garbage = Reply::Raw(200, String::new(), "\u{feff}data: {\"cut\n\n".to_owned());
        let gateway = Reply::Raw(502, String::new(), "<html>Bad gateway</html>".to_owned());
        let server = Server::replying([
            error(429, "", "a"),
            error(529, "", "b"),
            gateway,
            Reply::Broken,
            overloaded,
            garbage,
            say("ok"),
        ]);
        let run = Project::with_api(api, &server, "").run(ONE);
        assert_eq!((run.result(), run.code), (&json!("ok"), Some(0)));
        assert_eq!(server.requests()[6].body, server.requests()[0].body);
    }
}

#[test]
fn the_tokens_of_a_broken_response_count() {
    let server = Server::replying([Reply::Broken, say("ok")]);
    let run = Project::with_api("anthropic", &server, "").run(ONE);
    assert_eq!(run.call()["usage"], json!({ "inputTokens": 200, "outputTokens": 11, "cacheReadTokens": 60 }));
}

#[test]
fn a_fault_that_lasts_gives_null() {
    for api in APIS {
        let server = Server::replying([error(500, "api_error", "on fire")]);
        Project::with_api(api, &server, "retries = 2").run(ONE).failed_with("HTTP 500: on fire (api_error)");
        assert_eq!(server.requests().len(), 3);
    }
}

#[test]
fn what_a_retry_cannot_mend_gives_null_at_once() {
    let cases = [
        (error(400, "invalid_request_error", "prompt is too long"), "prompt is too long"),
        (error(404, "not_found_error", "no such model"), "no such model"),
        (error(200, "", "not streamed"), "no stream of events"),
        (Reply::End("max_tokens", "length"), "cut off by the token limit"),
        (Reply::End("model_context_window_exceeded", "length"), "cut off by the token limit"),
        (Reply::End("refusal", "content_filter"), ""),
    ];
    for (api, (reply, reason)) in APIS.into_iter().flat_map(|api| cases.clone().map(|case| (api, case))) {
        let server = Server::replying([reply]);
        Project::with_api(api, &server, "").run(ONE).failed_with(reason);
        assert_eq!(server.requests().len(), 1);
    }
}

#[test]
fn twelve_agents_get_through_a_limit_of_three() {
    let in_flight = AtomicUsize::new(0);
    let server = Server::start(move |_| {
        let has_room = in_flight.fetch_update(SeqCst, SeqCst, |count| (count < 3).then_some(count + 1)).is_ok();
        if !has_room {
            return error(429, "rate_limit_error", "slow down").with_header("retry-after-ms: 50");
        }
        std::thread::sleep(Duration::from_millis(150));
        in_flight.fetch_sub(1, SeqCst);
        say("ok")
    });
    // Without narrowing, the last three would be turned away far more often than this allows.
    let project = Project::with_api("anthropic", &server, "stagger-ms = 0\nretries = 3");
    let run = project.run("return parallel(Array.from({ length: 12 }, (_, n) => () => agent('job ' + n)))");
    assert_eq!(run.result(), &json!(vec!["ok"; 12]));
}

#[test]
fn retry_after_holds_back_an_agent_that_was_not_turned_away() {
    let server =
        Server::replying([error(429, "rate_limit_error", "slow down").with_header("retry-after: 1"), say("ok")]);
    let run = Project::with_api("openai", &server, "retries = 0").run("return [await agent('a'), await agent('b')]");
    assert_eq!(run.result(), &json!([null, "ok"]));
    let requests = server.requests();
    assert!(requests[1].at - requests[0].at >= Duration::from_secs(1));
}

#[test]
fn what_only_a_person_can_mend_suspends_the_run() {
    let spend_cap = r#"{"error":{"type":"rate_limit_error","message":"cap",
        "details":{"error_code":"enforced_spend_limit_reached"}}}"#;
    let cases = [
        (error(401, "authentication_error", "bad key"), "check ANTHROPIC_API_KEY"),
        (error(402, "billing_error", "pay"), "pay"),
        (error(403, "permission_error", "not yours"), "not yours"),
        (error(400, "invalid_request_error", "Your credit balance is too low"), "credit balance"),
        (error(400, "invalid_request_error", "You have reached your specified API usage limits"), "usage limits"),
        (error(429, "insufficient_quota", "no more"), "no more"),
        (Reply::Raw(429, String::new(), spend_cap.to_owned()), "enforced_spend_limit_reached"),
        (error(429, "", "later").with_header("retry-after: Fri, 01 Jan 2100 00:00:00 GMT"), "asked to wait"),
    ];
    for (reply, reason) in cases {
        let server = Server::replying([reply]);
        Project::with_api("anthropic", &server, "").run(ONE).suspended_with(reason);
        assert_eq!(server.requests().len(), 1);
    }
}

#[test]
fn a_suspended_run_resumes_on_its_back_end_and_model() {
    let is_paid = Arc::new(AtomicBool::new(false));
    let till = is_paid.clone();
    let server = Server::start(move |request| match request.index < 2 || till.load(SeqCst) {
        true => say("ok"),
        false => error(429, "insufficient_quota", "no more"),
    });
    let project = Project::with_api("openai", &server, "");
    let script = "const all = []; for (const n of [1, 2, 3, 4]) all.push(await agent('job ' + n)); return all";
    project.run_with(script, &["--model", "chosen"]).suspended_with("no more");
    is_paid.store(true, SeqCst);
    assert_eq!(project.rhaiflow(&["resume", "last", "--json"]).result(), &json!(vec!["ok"; 4]));
    assert_eq!(server.requests().len(), 5);
    assert_eq!(server.requests()[4].body["model"], "chosen");
}

#[test]
fn a_stream_that_falls_silent_is_started_again() {
    let server = Server::replying([Reply::Hang, say("ok")]);
    let run = Project::with_api("anthropic", &server, "").run("return agent('a', { stallMs: 1000 })");
    assert_eq!(run.result(), "ok");
    assert_ne!(run.call()["attempts"], 1);
}

#[test]
fn a_redirect_does_not_take_the_key_along() {
    let elsewhere = Server::replying([say("ok")]);
    let server =
        Server::replying([error(307, "", "").with_header(&format!("location: {}/v1/messages", elsewhere.url))]);
    Project::with_api("anthropic", &server, "").run(ONE).suspended_with("redirects");
    assert!(elsewhere.requests().is_empty());
}

#[test]
fn a_key_reaches_no_output_and_no_file() {
    let echo = format!("{} {KEY} is wrong", "x".repeat(975));
    let replies = [
        call("Grep", json!({ "pattern": KEY })),
        error(429, "", &echo),
        say(&format!("it is {KEY}")),
        error(401, "", &echo),
    ];
    let project = Project::with_api("anthropic", &Server::replying(replies), "");
    let run = project.run_with("log(await agent('a')); await agent('b')", &["--events", "events.jsonl"]);
    run.suspended_with("HTTP 401");
    has(&run.report["logs"], "it is [redacted]");
    lacks(format!("{}{}{}", run.stdout, run.stderr, project.all_text()), &KEY[..8]);
}

#[test]
fn a_placeholder_for_a_key_does_not_spoil_answers() {
    let mut project = Project::with_api("openai", &Server::replying([say("ollama is a server")]), "");
    project.env = vec![("OPENAI_API_KEY", "ollama".to_owned())];
    assert_eq!(project.run(ONE).result(), "ollama is a server");
}
