//! `rhaiflow check` as a user runs it.

use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

use crate::META;

const CLEAN: &str = "return agent('a')";
const WARNED: &str = "return (await agent('a')).length";
const FIXABLE: &str = "return parallel([agent('a')])";

pub struct Project(pub TempDir);

struct Ended {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Project {
    /// A repository with these files. A script gets its `meta`, unless its text begins with `//`.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        fs::create_dir(folder.path().join(".git")).unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            let meta = if name.ends_with(".js") && !text.starts_with("//") { META } else { "" };
            fs::write(path, format!("{meta}{text}")).unwrap();
        }
        Self(folder)
    }

    pub fn command(&self, name: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rhaiflow"));
        command.arg(name).current_dir(self.0.path()).env_clear().env("HOME", self.0.path().join("home"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn check(&self, arguments: &[&str]) -> Ended {
        self.check_input(arguments, "")
    }

    fn check_input(&self, arguments: &[&str], input: &str) -> Ended {
        let mut child = self.command("check").args(arguments).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ended { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    /// Each finding as `file rule`.
    fn findings(&self, arguments: &[&str]) -> Vec<String> {
        let found: Vec<Value> =
            serde_json::from_str(&self.check(&[arguments, &["--format", "json"]].concat()).stdout).unwrap();
        found
            .iter()
            .map(|one| {
                format!("{} {}", one["file"].as_str().unwrap().replace('\\', "/"), one["rule"].as_str().unwrap())
            })
            .collect()
    }
}

#[test]
fn the_exit_code_follows_the_worst_finding() {
    let project =
        Project::with(&[("clean.js", CLEAN), ("hinted.js", ""), ("warned.js", WARNED), ("wrong.js", FIXABLE)]);
    let codes = |flags: &[&str]| {
        ["clean.js", "hinted.js", "warned.js", "wrong.js", "absent.js"]
            .map(|file| project.check(&[flags, &[file]].concat()).code)
    };
    assert_eq!(codes(&[]), [0, 0, 0, 1, 2]);
    assert_eq!(codes(&["--deny-warnings"]), [0, 0, 1, 1, 2]);
    assert_eq!(project.check(&["."]).stderr, "Checked 3 scripts: 1 error, 1 warning. `--fix` mends 1.\n");
}

#[test]
fn a_folder_is_searched_for_workflows_only() {
    let project = Project::with(&[
        (".gitignore", "built/"),
        (".claude/workflows/broken.js", "// no meta"),
        (".claude/workflows/deep/library.js", "// no meta"),
        ("built/copy.js", WARNED),
        ("node_modules/x/a.js", WARNED),
        ("src/page.js", "export default 1"),
        ("src/my flöw.js", WARNED),
    ]);
    assert_eq!(
        project.findings(&[".", "src"]),
        [".claude/workflows/broken.js meta-first", "src/my flöw.js null-result"]
    );
    assert_eq!(project.findings(&[]), [".claude/workflows/broken.js meta-first"]);
    assert_eq!(project.findings(&["built/copy.js"]), ["built/copy.js null-result"]);
}

#[test]
fn bad_input_is_named() {
    let project = Project::with(&[("src/page.js", "// nothing"), ("a.js", WARNED)]);
    fs::write(project.0.path().join("latin.js"), b"\xe9").unwrap();
    assert_eq!(project.findings(&["latin.js", "absent.js", "a.js"]), ["latin.js source-text", "a.js null-result"]);
    let cases: [(&[&str], &str); 4] = [
        (&[], "no workflows in .claude/workflows"),
        (&["src"], "found no workflow in src"),
        (&["absent.js"], "absent.js: no such file"),
        (&["--explain", "nul-result"], "did you mean `null-result`"),
    ];
    for (arguments, cause) in cases {
        let ended = project.check(arguments);
        assert!(
            ended.code == 2 && ended.stderr.contains(cause) && ended.stderr.lines().count() == 1,
            "{}",
            ended.stderr
        );
    }
}

#[test]
fn levels_come_from_the_nearest_configuration() {
    let project = Project::with(&[
        ("a.js", WARNED),
        ("lax/a.js", WARNED),
        ("lax/rhaiflow.toml", "[lint]\nnull-result = 'off'"),
        ("typo/a.js", WARNED),
        ("typo/rhaiflow.toml", "[lint]\nnull = 'off'"),
    ]);
    assert_eq!(project.findings(&["a.js", "lax"]), ["a.js null-result"]);
    assert!(project.check(&["typo"]).stderr.contains("rhaiflow.toml: [lint]: there is no rule `null`"));
}

#[test]
fn fix_rewrites_a_file_or_passes_stdin_through() {
    let project = Project::with(&[("a.js", FIXABLE)]);
    let mended = format!("{META}return parallel([() => agent('a')])");
    assert_eq!(project.check(&["a.js", "--fix"]).code, 0);
    assert_eq!(fs::read_to_string(project.0.path().join("a.js")).unwrap(), mended);
    assert_eq!(project.check_input(&["-", "--fix"], &format!("{META}{FIXABLE}")).stdout, mended);
    let refused = project.check_input(&["-", "--fix"], "(");
    assert_eq!((refused.code, refused.stdout.as_str(), refused.stderr.contains("<stdin>:1")), (1, "(", true));
}

#[test]
fn each_format_has_the_same_findings() {
    let project = Project::with(&[("a, 100%.js", "const é = await agent('a')\nreturn parallel([agent(é.trim())])")]);
    let output = |format| project.check(&["a, 100%.js", "--format", format]).stdout;
    let sarif: Value = serde_json::from_str(&output("sarif")).unwrap();
    let results = &sarif["runs"][0]["results"];
    insta::assert_snapshot!(format!("{}{}\n{}\n{results:#}", output("text"), output("github"), output("json")));
}

#[test]
fn children_are_looked_up_from_the_script() {
    let calls = "await workflow('test')\nawait workflow('tset')\nawait workflow({ scriptPath: 'parent.js' })
        return workflow({ scriptPath: 'absent.js' })";
    let project = Project::with(&[("app/.claude/workflows/a.js", CLEAN), ("app/parent.js", calls)]);
    let expected =
        ["unknown-workflow", "nested-workflow", "unknown-workflow"].map(|rule| format!("app/parent.js {rule}"));
    assert_eq!(project.findings(&["app/parent.js"]), expected);
}
