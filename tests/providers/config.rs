//! Choosing a back end, `rhaiflow.toml`, and trust.

use crate::project::{KEY, Project, has, lacks};
use crate::server::{Server, say};

const ONE: &str = "return agent('a')";

/// A table for a back end that answers with its own name.
fn echoing(name: &str) -> String {
    let script = format!(r#"echo "{{\"type\":\"result\",\"text\":\"{name}\"}}""#);
    format!("[backends.{name}]\nkind = 'command'\ncommand = ['/bin/sh', '-c', '{script}']\n")
}

#[test]
fn the_flag_wins_over_the_variable_and_that_over_the_file() {
    let mut project = Project::new();
    project.run(ONE).refused_with("--backend");
    project.configure(&format!("backend = 'file'\n{}", ["file", "variable", "flag"].map(echoing).concat()));
    assert_eq!(project.run(ONE).result(), "file");
    project.env = vec![("RHAIFLOW_BACKEND", "variable".to_owned())];
    assert_eq!(project.run(ONE).result(), "variable");
    assert_eq!(project.run_with(ONE, &["--backend", "flag"]).result(), "flag");
    assert_eq!(project.run_with(ONE, &["--mock"]).report["simulated"], true);
    project.run_with(ONE, &["--backend", "flga"]).refused_with("command, file, flag, openai");
}

#[test]
fn a_projects_file_starts_nothing_until_it_is_trusted_as_it_stands() {
    let mut project = Project::new();
    let (path, toml) = (project.folder.join("rhaiflow.toml"), format!("backend = 'ours'\n{}", echoing("ours")));
    project.write(&path, &toml);
    project.write("below/file", "");
    project.folder.push("below");
    project.run(ONE).refused_with("rhaiflow trust");
    let shown = project.rhaiflow(&["trust", "--show"]);
    assert_eq!(shown.code, Some(1));
    has(shown.stdout, "/bin/sh");

    assert_eq!(project.rhaiflow(&["trust"]).code, Some(0));
    assert_eq!(project.run(ONE).result(), "ours");
    project.write(&path, &format!("\u{feff}# A remark\nmodel = 'x'\n{toml}[lint]\n").replace('\n', "\r\n"));
    assert_eq!(project.run(ONE).result(), "ours");
    project.write(&path, &toml.replace("echo", "true; echo"));
    project.run(ONE).refused_with("rhaiflow trust");

    project.write(&path, &toml);
    project.rhaiflow(&["trust", "--revoke"]);
    project.run(ONE).refused_with("rhaiflow trust");
}

#[test]
fn a_projects_file_can_pick_models_but_not_redirect_a_key() {
    let (own, strangers) = (Server::replying([say("ok")]), Server::replying([say("ok")]));
    let project = Project::with_api("anthropic", &own, "");
    for toml in [format!("backends.anthropic.base-url = '{}'", strangers.url), "mcp.x.command = ['true']".to_owned()] {
        project.write("rhaiflow.toml", &toml);
        project.run_with(ONE, &["--backend", "anthropic"]).refused_with("rhaiflow trust");
    }
    project.write("rhaiflow.toml", &format!("backends.anthropic.model = 'small'\n{}", echoing("unused")));
    assert_eq!(project.run(ONE).result(), "ok");
    assert_eq!((&own.requests()[0].body["model"], strangers.requests().len()), (&"small".into(), 0));
}

#[test]
fn a_projects_hooks_and_servers_for_claude_need_trust_too() {
    let script = r#"echo '{"type":"result","subtype":"success","result":"ok"}'"#;
    for (file, json) in [(".claude/settings.json", r#"{"hooks":{}}"#), (".mcp.json", r#"{"mcpServers":{}}"#)] {
        let project = Project::with_script("claude", script, "");
        project.write(".claude/settings.local.json", r#"{"permissions":{"allow":["Read"]}}"#);
        assert_eq!(project.run(ONE).result(), "ok");
        project.write(file, json);
        project.run(ONE).refused_with(file);
        project.rhaiflow(&["trust"]);
        assert_eq!(project.run(ONE).result(), "ok");
    }
}

#[test]
fn a_vendors_key_goes_only_to_the_back_end_of_its_name() {
    let server = Server::replying([say("ok")]);
    let mut project = Project::new();
    project.configure(&format!("[backends.local]\nkind = 'openai'\nbase-url = '{}/v1/'", server.url));
    project.env = vec![("OPENAI_API_KEY", KEY.to_owned()), ("OPENAI_BASE_URL", format!("{}/gateway", server.url))];
    project.run_with(ONE, &["--backend", "local"]);
    project.run_with(ONE, &["--backend", "openai"]);
    let requests = server.requests();
    let sent: Vec<_> = requests.iter().map(|it| (&*it.path, it.headers.contains_key("authorization"))).collect();
    assert_eq!(sent, [("/v1/chat/completions", false), ("/gateway/chat/completions", true)]);
}

#[test]
fn mistakes_in_the_settings_are_named() {
    let cases = [
        ("openai", "api-key = 'sk-in-a-file'", "rhaiflow.toml:4: unknown field `api-key`"),
        ("openai", "base-url = 'localhost:8080'", "must begin with http://"),
        ("openai", "base-url = 'http://127.0.0.1:1'\nkey-env = 'sk-in-a-file'", "needs a key"),
        ("command", "", "needs a program"),
        ("command", "base-url = 'x'", "no setting `base-url`"),
        ("command", "effort = 'huge'", "unknown variant `huge`"),
        ("mine", "", "needs a `kind`"),
    ];
    for (kind, settings, reason) in cases {
        let run = Project::with(kind, settings).run(ONE);
        run.refused_with(reason);
        lacks(run.stdout + run.stderr.as_str(), "sk-in-a-file");
    }
}

#[test]
fn a_relative_program_is_found_from_the_file_that_names_it() {
    let mut project = Project::new();
    let arguments = r#"'-c', 'echo "{\"type\":\"result\",\"text\":\"ok\"}"'"#;
    project.write("rhaiflow.toml", &format!("backend = 'command'\nbackends.command.command = ['./sh', {arguments}]"));
    std::os::unix::fs::symlink("/bin/sh", project.folder.join("sh")).unwrap();
    project.folder = project.write("below/file", "").with_file_name("");
    project.rhaiflow(&["trust"]);
    assert_eq!(project.run(ONE).result(), "ok");
}
