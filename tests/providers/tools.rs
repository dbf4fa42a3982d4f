//! The tools of agents on an API.

use serde_json::{Value, json};

use crate::project::{Project, eventually, has, is_dead, lacks};
use crate::server::{Server, call, say, submit};

/// What the model is told for each of these calls.
fn outputs(prepare: impl Fn(&Project), calls: &[(&'static str, Value)]) -> Vec<String> {
    let replies = calls.iter().map(|(tool, input)| call(tool, input.clone()));
    let server = Server::replying(replies.chain([say("done")]).collect::<Vec<_>>());
    let project = Project::with_api("openai", &server, "");
    prepare(&project);
    let run = project.run("return agent('a')");
    assert_eq!((run.result(), &run.call()["usage"]["toolUses"]), (&json!("done"), &json!(calls.len())));
    server.requests()[1..]
        .iter()
        .map(|request| request.last_message()["content"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn read_glob_and_grep_see_the_folder() {
    let prepare = |project: &Project| {
        project.write("src/ä b.rs", "\u{feff}one\r\nTwo\r\nthree\r\n");
        project.write("notes.md", "two\n");
        project.write("built/c.rs", "two\n");
        project.write(".gitignore", "built\n");
        project.git(&["init", "--quiet"]);
    };
    let calls = [
        ("Read", json!({ "file_path": "src/ä b.rs" })),
        ("Read", json!({ "file_path": "./src/../src/ä b.rs", "offset": 2, "limit": 1 })),
        ("Glob", json!({ "pattern": "**/*.rs" })),
        ("Glob", json!({ "pattern": "*.rs", "path": "src" })),
        ("Grep", json!({ "pattern": "(?i)^two$" })),
        ("Grep", json!({ "pattern": "wo", "glob": "*.md" })),
        ("Grep", json!({ "pattern": "four" })),
    ];
    let expected = [
        "1\tone\n2\tTwo\n3\tthree\n",
        "2\tTwo\n",
        "src/ä b.rs\n",
        "src/ä b.rs\n",
        "notes.md:1:two\nsrc/ä b.rs:2:Two\n",
        "notes.md:1:two\n",
        "[Nothing.]",
    ];
    assert_eq!(outputs(prepare, &calls), expected);
}

#[test]
fn nothing_outside_the_folder_can_be_seen() {
    let prepare = |project: &Project| {
        let outside = project.write("../outside/private.txt", "hidden words");
        std::os::unix::fs::symlink(&outside, project.folder.join("link.txt")).unwrap();
        std::os::unix::fs::symlink(outside.parent().unwrap(), project.folder.join("door")).unwrap();
    };
    let calls = [
        ("Read", json!({ "file_path": "../outside/private.txt" })),
        ("Read", json!({ "file_path": "link.txt" })),
        ("Read", json!({ "file_path": "door/private.txt" })),
        ("Grep", json!({ "pattern": "hidden", "path": ".." })),
        ("Glob", json!({ "pattern": "*", "path": "door" })),
        ("Grep", json!({ "pattern": "hidden" })),
        ("Glob", json!({ "pattern": "../**" })),
    ];
    let outputs = outputs(prepare, &calls);
    outputs[..5].iter().for_each(|output| has(output, "within the working folder"));
    assert_eq!(outputs[5..], ["[Nothing.]"; 2]);
}

#[test]
fn bad_calls_and_large_files_are_explained_to_the_model() {
    let prepare = |project: &Project| drop(project.write("large.txt", &"a line of text\n".repeat(50_000)));
    let calls = [
        ("Bash", json!({})),
        ("Read", json!({})),
        ("Read", json!([])),
        ("Grep", json!({ "pattern": "(" })),
        ("Read", json!({ "file_path": "large.txt" })),
    ];
    let outputs = outputs(prepare, &calls);
    let expected = ["no tool called Bash", "file_path", "JSON object", "unclosed group", "Read on with `offset`"];
    outputs.iter().zip(expected).for_each(|(output, expected)| has(output, expected));
    assert!(outputs[4].len() < 60_000);
}

const MCP_SERVER: &str = r#"
echo $$ >> "$HOME/started"
while read -r line; do
  id=$(echo "$line" | sed -n 's/.*"id":\([0-9]*\).*/\1/p')
  case $line in
    *'"initialize"'*) result='{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},
      "serverInfo":{"name":"s","version":"1"}}' ;;
    *tools/list*) result='{"tools":[{"name":"look.up","inputSchema":{"type":"object"},
      "annotations":{"readOnlyHint":true}},
      {"name":"erase","inputSchema":{"type":"object"}}]}' ;;
    *tools/call*look.up*) result='{"content":[{"type":"text",
      "text":"found for '$WHO' with key '${ANTHROPIC_API_KEY:-none}'"}]}' ;;
    *) continue ;;
  esac
  echo '{"jsonrpc":"2.0","id":'$id',"result":'$result'}'
done
sleep 600
"#;

fn with_mcp(server: &Server, script: &str) -> Project {
    let mcp = "[mcp.docs]\ncommand = ['/bin/sh', 'server.sh']\nenv = { WHO = 'you' }";
    let project = Project::with_api("anthropic", server, mcp);
    project.write("server.sh", script);
    project
}

#[test]
fn the_tools_of_an_mcp_server_work_together_with_a_schema() {
    let server = Server::replying([call("mcp__docs__look_up", json!({})), submit(json!({ "n": 1 })), say("ok")]);
    let project = with_mcp(&server, MCP_SERVER);
    let run = project.run("return [await agent('a', { schema: COUNT }), await agent('b', { agentType: 'Explore' })]");
    assert_eq!(run.result(), &json!([{ "n": 1 }, "ok"]));
    let requests = server.requests();
    assert_eq!(requests[0].tool_names()[3..], ["mcp__docs__look_up", "mcp__docs__erase", "StructuredOutput"]);
    has(requests[1].last_message(), "found for you with key none");
    lacks(&requests[2].body, "erase");
    let started = project.note("started");
    assert_eq!(started.lines().count(), 1);
    assert!(eventually(|| is_dead(started.trim())));
}

#[test]
fn an_mcp_server_that_does_not_start_suspends_the_run() {
    let server = Server::replying([say("ok")]);
    with_mcp(&server, "echo 'no licence' >&2").run("return agent('a')").suspended_with("no licence");
    assert!(server.requests().is_empty());
}
