//! `.claude/agents/*.md`.

use serde_json::json;

use crate::project::{Project, has, lacks};
use crate::server::{Server, say, submit};

const REVIEWER: &str = "\
---
name: reviewer
description: Use it when: the user asks. Example: \"a: b\"
user: another line of the description
tools: Read, Grep, Bash(git diff, git log)
model: haiku
effort: low
skills: [style]
---
Review with care.
";

fn use_type(name: &str) -> String {
    format!("return agent('a', {{ agentType: '{name}' }}).catch(error => error.message)")
}

#[test]
fn a_definition_gives_the_prompt_model_and_tools() {
    for text in [REVIEWER.to_owned(), format!("\u{feff}{}", REVIEWER.replace('\n', "\r\n"))] {
        let server = Server::replying([submit(json!({ "n": 1 }))]);
        let project = Project::with_api("anthropic", &server, "");
        project.write(".claude/agents/team/any name.md", &text);
        project.write(project.home().join(".claude/agents/reviewer.md"), "---\nname: reviewer\n---\nShadowed.");
        let run = project.run("return agent('a', { agentType: 'reviewer', schema: COUNT, effort: 'high' })");
        assert_eq!(run.result(), &json!({ "n": 1 }));
        let request = &server.requests()[0];
        assert_eq!(request.tool_names(), ["Read", "Grep", "StructuredOutput"]);
        assert_eq!(request.body["model"], "claude-haiku-5-5");
        assert_eq!(request.body["output_config"]["effort"], "high");
        assert!(request.body["system"][0]["text"].as_str().unwrap().starts_with("Review with care.\n\n"));
        has(&run.report["notices"], "`skills`");
        has(&run.report["notices"], "works without Bash(git diff, git log)");
    }
}

#[test]
fn tools_may_be_listed_in_any_usual_way() {
    let cases: [(&str, &[&str]); 7] = [
        ("tools: [Read, \"Glob\"]", &["Read", "Glob"]),
        ("tools:\n  - Read\n  # a remark\n  - Glob", &["Read", "Glob"]),
        ("tools:\n- Grep", &["Grep"]),
        ("  name: x\n  tools: Read Glob", &["Read", "Glob"]),
        ("tools: []", &[]),
        ("tools: *", &["Read", "Glob", "Grep"]),
        ("disallowedTools: Read(./secrets/**), Grep", &["Glob"]),
    ];
    for (front_matter, expected) in cases {
        let server = Server::replying([say("ok")]);
        let project = Project::with_api("openai", &server, "");
        project.write(".claude/agents/x.md", &format!("---\n{front_matter}\n---\nWork."));
        assert_eq!(project.run(&use_type("x")).result(), "ok");
        assert_eq!(server.requests()[0].tool_names(), expected, "{front_matter}");
    }
}

#[test]
fn a_type_that_cannot_be_honoured_rejects_before_anything_starts() {
    let cases = [
        ("codex", "tools: Read", "x", "cannot enforce `tools`"),
        ("codex", "maxTurns: 3", "x", "cannot enforce `maxTurns`"),
        ("command", "", "Explore", "cannot enforce `readOnly`"),
        ("claude", "hooks:\n  PreToolUse: []", "x", "`hooks`"),
        ("claude", "tools: {a: 1}", "x", "`tools` cannot be read"),
        ("claude", "", "y", "Known types: Explore, Plan, general-purpose, x"),
    ];
    for (kind, front_matter, name, reason) in cases {
        let project = Project::with_script(kind, "echo yes > ~/started", "");
        project.write(".claude/agents/x.md", &format!("---\n{front_matter}\n---\nWork."));
        let run = project.run(&use_type(name));
        has(run.result(), reason);
        assert_eq!((&run.call()["attempts"], project.note("started")), (&json!(0), String::new()));
    }
}

#[test]
fn an_edited_definition_runs_again_on_resume() {
    let server = Server::replying([say("ok")]);
    let project = Project::with_api("openai", &server, "");
    project.write(".claude/agents/x.md", "---\n---\nFirst.");
    project.run(&use_type("x"));
    assert_eq!(project.rhaiflow(&["resume", "last", "--json"]).call()["cached"], true);
    project.write(".claude/agents/x.md", "---\n---\nSecond.");
    assert_eq!(project.rhaiflow(&["resume", "last", "--json"]).call()["cached"], false);
    lacks(&server.requests()[1].body, "First.");
}
