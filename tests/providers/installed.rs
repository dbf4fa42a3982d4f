//! The real `claude` and `codex` against a model on loopback. The README beside this file says how to run these.

use std::path::PathBuf;

use serde_json::json;

use crate::project::{KEY, Project, eventually, has, is_dead, lacks};
use crate::server::{Reply, Server, call, error, say, submit};

const ONE: &str = "return agent('a')";

/// The first file of this name, among the packages of `scope`, that is a native program.
fn installed(scope: &str, name: &str) -> PathBuf {
    let interfaces = std::fs::read_to_string("/proc/net/route").expect("these tests need Linux");
    assert!(interfaces.lines().count() <= 1, "run these tests in a network namespace of their own");
    let prefix =
        std::env::var_os("RHAIFLOW_AGENT_CLIS").expect("RHAIFLOW_AGENT_CLIS names the folder of `npm install`");
    let files = ignore::WalkBuilder::new(PathBuf::from(prefix).join("node_modules").join(scope))
        .standard_filters(false)
        .build();
    let mut files = files.flatten().map(ignore::DirEntry::into_path);
    files.find(|path| path.ends_with(name) && path.is_file()).expect("the program is installed")
}

fn claude(server: &Server) -> Project {
    let mut project =
        Project::with("claude", &format!("command = ['{}']", installed("@anthropic-ai", "claude").display()));
    project.env = vec![
        ("ANTHROPIC_API_KEY", KEY.to_owned()),
        ("ANTHROPIC_BASE_URL", server.url.clone()),
        ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1".to_owned()),
    ];
    project
}

fn codex(server: &Server) -> Project {
    let settings = format!("command = ['{}']\nmodel = 'mock'", installed("@openai", "codex").display());
    let mut project = Project::with("codex", &settings);
    let provider = format!(
        "model_provider = 'mock'\n[model_providers.mock]\nname = 'mock'\nbase_url = '{}/v1'\nenv_key = 'OPENAI_API_KEY'
        request_max_retries = 0\nstream_max_retries = 0\n[sandbox_workspace_write]\nexclude_slash_tmp = true",
        server.url
    );
    project.write(project.home().join(".codex/config.toml"), &provider);
    project.env = vec![("OPENAI_API_KEY", KEY.to_owned())];
    project
}

const BOTH: [fn(&Server) -> Project; 2] = [claude, codex];

#[test]
#[ignore = "needs the installed command lines"]
fn a_prompt_stays_text_and_the_agent_is_a_leaf() {
    for open in BOTH {
        let server = Server::replying([say(" ok\n")]);
        let run = open(&server).run("return [await agent('/context', { effort: 'high' }), await agent('--help')]");
        assert_eq!(run.result(), &json!([" ok\n", " ok\n"]));
        let usage = &run.call()["usage"];
        assert_eq!(
            json!([usage["inputTokens"], usage["outputTokens"], usage["cacheReadTokens"]]),
            json!([100, 10, 30])
        );
        let requests = server.requests();
        for wanted in [r#""/context""#, r#""effort":"high""#, "one step of a workflow"] {
            has(&requests[0].body, wanted);
        }
        has(&requests[1].body, r#""--help""#);
        for tool in [r#""name":"Agent""#, r#""name":"Workflow""#, "spawn_agent"] {
            lacks(&requests[0].body, tool);
        }
    }
}

#[test]
#[ignore = "needs the installed command lines"]
fn a_schema_with_an_optional_property_is_met_at_the_second_try() {
    let replies = [[submit(json!({})), submit(json!({ "n": 2 }))], [say("{}"), say(r#"{"n":2,"note":null}"#)]];
    for (open, replies) in BOTH.into_iter().zip(replies) {
        let run = open(&Server::replying(replies)).run("return agent('a', { schema: COUNT })");
        assert_eq!(run.result(), &json!({ "n": 2 }));
        assert_eq!((&run.call()["attempts"], &run.call()["usage"]["outputTokens"]), (&json!(2), &json!(20)));
    }
}

#[test]
#[ignore = "needs the installed command lines"]
fn an_agent_that_never_submits_a_valid_value_rejects() {
    let cases =
        [(BOTH[0], submit(json!({})), 5), (BOTH[0], say("no"), 2), (BOTH[1], say("{}"), 5), (BOTH[1], say("no"), 2)];
    for (open, reply, attempts) in cases {
        let run = open(&Server::replying([reply])).run("return agent('a', { schema: COUNT })");
        assert_eq!((&run.call()["outcome"], &run.call()["attempts"]), (&json!("invalid"), &json!(attempts)));
    }
}

#[test]
#[ignore = "needs the installed command lines"]
fn errors_give_null_a_suspension_or_a_retry() {
    for open in BOTH {
        open(&Server::replying([error(400, "invalid_request_error", "malformed")])).run(ONE).failed_with("malformed");
        open(&Server::replying([error(401, "authentication_error", "bad key")])).run(ONE).suspended_with("401");
        let limit = error(429, "rate_limit_error", "slow down");
        assert_eq!(open(&Server::replying([limit.clone(), limit, say("ok")])).run(ONE).result(), "ok");
    }
}

#[test]
#[ignore = "needs the installed command lines"]
fn a_stop_ends_the_agents_shell_commands() {
    let command = "sh ./work.sh";
    let calls = [call("Bash", json!({ "command": command })), call("exec_command", json!({ "cmd": command }))];
    for (open, call) in BOTH.into_iter().zip(calls) {
        let project = open(&Server::replying([call, Reply::Hang]));
        project.write(project.home().join(".claude/settings.json"), r#"{"permissions":{"allow":["Bash(sh:*)"]}}"#);
        project.write("work.sh", "trap '' TERM; sleep 600 & touch started; wait");
        let run = project.run_and_stop(ONE, || project.folder.join("started").exists());
        assert_eq!(run.code, Some(4));
        // A sandbox has process ids of its own, so processes are known by their folder.
        let processes = || std::fs::read_dir("/proc").unwrap().flatten();
        let is_here =
            |process: &std::fs::DirEntry| process.path().join("cwd").read_link().is_ok_and(|cwd| cwd == project.folder);
        assert!(eventually(|| processes()
            .filter(is_here)
            .all(|process| is_dead(process.file_name().to_str().unwrap()))));
    }
}

#[test]
#[ignore = "needs the installed command lines"]
fn claude_may_edit_but_is_denied_what_no_rule_allows() {
    let write = call("Write", json!({ "file_path": "new.txt", "content": "written" }));
    let project = claude(&Server::replying([write, call("Bash", json!({ "command": "perl -e 1" })), say("ok")]));
    let run = project.run(ONE);
    assert_eq!(run.result(), "ok");
    assert_eq!(std::fs::read_to_string(project.folder.join("new.txt")).unwrap(), "written");
    has(&run.report["notices"], "was denied Bash");
    assert!(run.call()["usage"]["costUsd"].as_f64().unwrap() > 0.0);
}

#[test]
#[ignore = "needs the installed command lines"]
fn claude_holds_an_agent_type_to_its_tools() {
    let server =
        Server::replying([submit(json!({ "n": 1 })), call("Bash", json!({ "command": "touch new" })), say("ok")]);
    let project = claude(&server);
    project.write(
        ".claude/agents/reader.md",
        "---\ntools: Read, Grep, Agent\ndisallowedTools: Grep\n---\nRead with care.",
    );
    let script =
        "return [await agent('a', { agentType: 'reader', schema: COUNT }), await agent('b', { agentType: 'Explore' })]";
    assert_eq!(project.run(script).result(), &json!([{ "n": 1 }, "ok"]));
    let request = &server.requests()[0];
    let tools: Vec<_> = request.tool_names().into_iter().filter(|name| !name.contains("Placeholder")).collect();
    assert_eq!(tools, ["Read", "StructuredOutput"]);
    has(&request.body["system"], "Read with care.");
    has(&request.body["system"], "one step of a workflow");
    assert!(!project.folder.join("new").exists());
}

#[test]
#[ignore = "needs the installed command lines"]
fn claude_reads_the_projects_instructions_and_caches_as_asked() {
    let server = Server::replying([say("ok")]);
    let project = claude(&server);
    project
        .choose("claude", &format!("command = ['{}']\ncache = '1h'", installed("@anthropic-ai", "claude").display()));
    project.write("CLAUDE.md", "Indent with tabs.");
    assert_eq!(project.run(ONE).result(), "ok");
    has(&server.requests()[0].body, "Indent with tabs.");
    has(&server.requests()[0].body, r#""ttl":"1h""#);
}

#[test]
#[ignore = "needs the installed command lines"]
fn a_worktree_is_kept_only_if_the_agent_writes() {
    let shell = [("Bash", "command"), ("exec_command", "cmd")];
    for (open, (tool, key)) in BOTH.into_iter().zip(shell) {
        let run_in_shell = |command: &str| call(tool, json!({ key: command }));
        let project = open(&Server::replying([run_in_shell("ls"), say("ok"), run_in_shell("touch new"), say("ok")]));
        project.git(&["init", "--quiet"]);
        project.git(&[
            "-c",
            "user.name=Test",
            "-c",
            "user.email=test@example.com",
            "commit",
            "--allow-empty",
            "-mfirst",
        ]);
        let run = project.run("for (const task of ['look', 'write']) await agent(task, { isolation: 'worktree' })");
        assert_eq!(run.call()["worktrees"], json!(null));
        assert!(PathBuf::from(run.report["calls"][1]["worktrees"][0]["path"].as_str().unwrap()).join("new").exists());
        assert_eq!(project.git(&["status", "--porcelain"]), "");
    }
}
