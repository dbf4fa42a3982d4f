//! The binary on a pseudo-terminal, which `script` of util-linux provides.

use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::json;

use crate::project::{META, Project};

const QUESTION: &str = "Run it?";
const PANEL_OPENS: &str = "\u{1b}[?1049h";
const PANEL_CLOSES: &str = "\u{1b}[?1049l";

struct Terminal {
    script: Child,
    output: Receiver<u8>,
}

impl Terminal {
    /// Runs a line of shell in `project`.
    fn new(project: &Project, line: &str) -> Self {
        let line = format!("stty rows 24 cols 80; rhaiflow() {{ \"$BINARY\" \"$@\"; }}; {line}; echo \"exit $?\"");
        let mut command = Command::new("script");
        command.args(["-qfc", &line, "/dev/null"]).current_dir(project.path("")).env_clear();
        command.env("HOME", project.path("")).env("BINARY", env!("CARGO_BIN_EXE_rhaiflow"));
        command.env("PATH", std::env::var_os("PATH").unwrap());
        let mut script = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (stdout, (sender, output)) = (std::io::BufReader::new(script.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || stdout.bytes().map_while(Result::ok).try_for_each(|byte| sender.send(byte)));
        Self { script, output }
    }

    /// What is written from now until `text`.
    #[track_caller]
    fn until(&mut self, text: &str) -> String {
        let mut seen = Vec::new();
        while !seen.ends_with(text.as_bytes()) {
            let Ok(byte) = self.output.recv_timeout(Duration::from_secs(60)) else {
                panic!("no {text:?} in {:?}", String::from_utf8_lossy(&seen))
            };
            seen.push(byte);
        }
        String::from_utf8(seen).unwrap()
    }

    /// Waits for `text`, and then types `keys`.
    #[track_caller]
    fn answer(&mut self, text: &str, keys: &str) -> String {
        let seen = self.until(text);
        self.script.stdin.as_ref().unwrap().write_all(keys.as_bytes()).unwrap();
        seen
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        drop((self.script.kill(), self.script.wait()));
    }
}

/// Its back end is real as far as rhaiflow can tell, and leaves a file when it is asked.
fn project_with_backend() -> Project {
    let project = Project::new("return await agent('ping', { phase: 'Greet' })");
    let agent = r#"read request; : > asked; echo '{"type": "result", "text": "pong"}'"#;
    let command = json!(["/bin/sh", "-c", agent]);
    std::fs::create_dir_all(project.path(".config/rhaiflow")).unwrap();
    let config = format!("backend = 'shell'\n[backends.shell]\nkind = 'command'\ncommand = {command}");
    project.write(".config/rhaiflow/rhaiflow.toml", config);
    project
}

#[test]
fn nothing_starts_without_a_yes() {
    let project = project_with_backend();
    let mut terminal = Terminal::new(&project, "rhaiflow run w.js");
    let forecast = terminal.answer(QUESTION, "\n");
    assert!(forecast.contains("trial: A test") && forecast.contains("Greet  1"), "{forecast}");
    terminal.answer(QUESTION, "v\n");
    assert!(terminal.answer(QUESTION, "n\n").contains("2  return await agent('ping'"));
    terminal.until("exit 2");
    assert!(!project.path("asked").exists());
    assert_eq!(project.rhaiflow("runs list --json").stdout.trim(), "[]");
}

#[test]
fn always_holds_for_one_script_in_one_project() {
    let project = project_with_backend();
    for answer in ["y\n", "a\n"] {
        let mut terminal = Terminal::new(&project, "rhaiflow run w.js");
        terminal.answer(QUESTION, answer);
        assert!(terminal.until("exit 0").contains("pong"));
    }
    assert!(!Terminal::new(&project, "rhaiflow run w.js").until("exit 0").contains(QUESTION));
    Terminal::new(&project, "mkdir -p other/.git; cd other; rhaiflow run ../w.js").until(QUESTION);
    project.write("w.js", format!("{META}return await agent('something else')"));
    Terminal::new(&project, "rhaiflow run w.js").until(QUESTION);
}

#[test]
fn nothing_is_asked_with_yes_or_with_nobody_there() {
    let project = project_with_backend();
    for line in
        ["rhaiflow run w.js --yes --plain", "rhaiflow run w.js < /dev/null", "set -m; rhaiflow run w.js & wait $!"]
    {
        let seen = Terminal::new(&project, line).until("exit 0");
        assert!(seen.contains("> ping") && !seen.contains(QUESTION) && !seen.contains(PANEL_OPENS), "{seen}");
    }
}

#[test]
fn a_resume_asks_only_about_another_script() {
    let project = project_with_backend();
    project.rhaiflow("run w.js").expect(0, "completed");
    project.write("other.js", format!("{META}return 'replaced'"));
    let mut terminal = Terminal::new(&project, "rhaiflow resume last --script other.js");
    terminal.answer(QUESTION, "n\n");
    terminal.until("exit 2");
    let seen = Terminal::new(&project, "rhaiflow resume last").until("exit 0");
    assert!(seen.contains("pong") && !seen.contains(QUESTION), "{seen}");
}

#[test]
fn deep_research_says_first_that_it_cannot_search() {
    let project = project_with_backend();
    let seen = project.rhaiflow("run deep-research --args-text why").stderr;
    assert!(seen.starts_with("warning: this back end cannot search the web"), "{seen}");
}

#[test]
fn keys_steer_the_run_and_the_terminal_is_restored() {
    let project = Project::new("log('begun'); return [await agent('slow')]");
    let project = project.replies(json!([{ "text": "late", "delayMs": 600_000 }]));
    let run = "before=$(stty -g); rhaiflow run w.js --replies replies.json --real-time --store runs > result";
    let line = format!("{run}; echo \"code $?\"; test $before = $(stty -g)");

    let mut terminal = Terminal::new(&project, &line);
    terminal.answer("slow", "sp");
    terminal.answer("trial.js", "jjx");
    terminal.until(PANEL_CLOSES);
    let summary = terminal.until("exit 0");
    assert!(["begun", "slow: skipped by the user", "code 3"].iter().all(|text| summary.contains(text)), "{summary}");
    assert_eq!(std::fs::read_to_string(project.path("result")).unwrap(), "[\n  null\n]\n");
    assert!(project.path(".claude/workflows/trial.js").is_file());

    let mut terminal = Terminal::new(&project, &line);
    terminal.answer("slow", "\u{3}");
    terminal.until(PANEL_CLOSES);
    let summary = terminal.until("exit 0");
    assert!(summary.contains("To go on: rhaiflow resume wf_") && summary.contains("code 4"), "{summary}");
}
