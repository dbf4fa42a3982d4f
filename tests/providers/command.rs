//! The `command` back end, and what holds for every program.

use serde_json::{Value, json};

use crate::project::{Project, eventually, has, is_dead};

const ONE: &str = "return agent('a')";

fn project(script: &str) -> Project {
    Project::with_script("command", script, "")
}

#[test]
fn a_program_gets_one_request_and_streams_its_work() {
    let project = project(
        r#"cat > ~/request
        echo 'Welcome to the server'
        echo '{"type":"toolStarted","id":"1","name":"search"}'
        printf '%s\r\n' '{"type":"toolFinished","id":"1","output":"half of \ud83d"}' '{"type":"yet unknown"}'
        echo '{"type":"result","text":" ok "}'
        printf '{"type":"usage","inputTokens":5,"outputTokens":7,"costUsd":0.25}'"#,
    );
    let run = project.run("return agent('-$(touch x)', { model: 'opus', effort: 'low', label: 'first' })");
    assert_eq!(run.result(), " ok ");
    assert_eq!(run.call()["usage"], json!({ "inputTokens": 5, "outputTokens": 7, "toolUses": 1, "costUsd": 0.25 }));
    let request: Value = serde_json::from_str(&project.note("request")).unwrap();
    let fields =
        ["version", "prompt", "label", "model", "effort", "schema", "history", "cwd"].map(|name| &request[name]);
    assert_eq!(json!(fields), json!([1, "-$(touch x)", "first", "opus", "low", null, [], project.folder]));
}

#[test]
fn a_further_turn_carries_the_history() {
    let project = project(
        r#"cat > ~/request
        if grep -q feedback ~/request; then echo '{"type":"result","value":{"n":1}}'
        else echo '{"type":"result","value":{}}'; fi"#,
    );
    assert_eq!(project.run("return agent('a', { schema: COUNT })").result(), &json!({ "n": 1 }));
    let request: Value = serde_json::from_str(&project.note("request")).unwrap();
    assert_eq!(request["history"][0]["value"], json!({}));
    has(&request["history"][0]["feedback"], "required");
}

#[test]
fn errors_are_handled_by_their_kind() {
    let failing_once = |kind: &str| {
        let error = json!({ "type": "error", "kind": kind, "message": "trouble" });
        project(&format!(r#"if mkdir ~/once; then echo '{error}'; else echo '{{"type":"result","text":"ok"}}'; fi"#))
            .run(ONE)
    };
    assert_eq!(failing_once("rate-limit").result(), "ok");
    assert_eq!(failing_once("transient").result(), "ok");
    failing_once("fatal").failed_with("trouble");
    failing_once("auth").suspended_with("trouble");
    failing_once("quota").suspended_with("trouble");
}

#[test]
fn a_program_that_misbehaves_is_explained() {
    project("echo 'out of disk' >&2; exit 7").run(ONE).failed_with("(exit status: 7): out of disk");
    project(r#"echo '{"type":"result","text":5}'"#).run(ONE).failed_with("cannot be read");
    project(r#"echo '{"type":"result"}'"#).run(ONE).failed_with("no `text` and no `value`");
    Project::with("command", "command = ['./absent']").run(ONE).suspended_with("cannot start");
}

#[test]
fn full_pipes_do_not_block() {
    let project = project(
        r#"yes | head -c 300000 >&2; head -c 300000 /dev/zero; echo
        echo "{\"type\":\"result\",\"text\":\"$(wc -c)\"}""#,
    );
    assert_eq!(project.run("return Number(await agent('x'.repeat(300000))) > 300000").result(), true);
}

#[test]
fn options_that_a_program_does_not_promise_give_a_notice_or_reject() {
    let project = Project::with_script("command", r#"echo '{"type":"result","text":"ok"}'"#, "supports = []");
    let run = project
        .run("await agent('a', { model: 'opus' }); return agent('b', { isolation: 'worktree' }).catch(e => e.name)");
    assert_eq!(run.result(), "WorktreeIsolationError");
    has(&run.report["notices"], "model");
}

#[test]
fn what_a_program_leaves_running_is_ended() {
    let project = project(r#"sleep 600 & echo $! > ~/pid; echo '{"type":"result","text":"ok"}'"#);
    assert_eq!(project.run(ONE).result(), "ok");
    assert!(eventually(|| is_dead(project.note("pid").trim())));
}

#[test]
fn no_process_survives_a_stop() {
    let in_own_group = if cfg!(target_os = "linux") { "setsid" } else { "" };
    let project =
        project(&format!("trap '' TERM; sleep 600 & a=$!; {in_own_group} sleep 600 & echo $$ $a $! > ~/pids; wait"));
    let run = project.run_and_stop(ONE, || project.note("pids").ends_with('\n'));
    assert_eq!((&run.report["status"], run.code), (&json!("stopped"), Some(4)));
    assert!(eventually(|| project.note("pids").split_whitespace().all(is_dead)));
}

#[test]
#[cfg(target_os = "linux")]
fn nor_does_one_that_is_started_during_the_stop() {
    let project = project("trap 'setsid sleep 600 & echo $! > ~/late' TERM; echo > ~/up; while :; do sleep 1; done");
    project.run_and_stop(ONE, || project.note("up").ends_with('\n'));
    assert!(eventually(|| is_dead(project.note("late").trim())));
}

#[test]
fn an_agent_that_is_busy_in_a_tool_does_not_stall() {
    let project = project(
        r#"echo '{"type":"toolStarted","id":"1","name":"build"}'; sleep 2; echo '{"type":"result","text":"ok"}'"#,
    );
    assert_eq!(project.run("return agent('a', { stallMs: 1000 })").result(), "ok");
}
