//! A project and a home of their own, in which the binary runs with an empty environment.

use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::server::Server;

pub const KEY: &str = "sk-dummy-0123456789abcdef";

/// A schema with an optional property, as JavaScript.
pub const COUNT: &str =
    "{ type: 'object', properties: { n: { type: 'integer' }, note: { type: 'string' } }, required: ['n'] }";

pub struct Project {
    root: tempfile::TempDir,
    pub folder: PathBuf,
    pub env: Vec<(&'static str, String)>,
}

pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    /// Null unless stdout is JSON.
    pub report: Value,
}

impl Project {
    pub fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        let folder = root.path().canonicalize().unwrap().join("mon projé");
        std::fs::create_dir(&folder).unwrap();
        Self { root, folder, env: Vec::new() }
    }

    /// The user has chosen a back end of this `kind`, with further `settings`.
    pub fn with(kind: &str, settings: &str) -> Self {
        let project = Self::new();
        project.choose(kind, settings);
        project
    }

    pub fn choose(&self, kind: &str, settings: &str) {
        self.configure(&format!("backend = '{kind}'\n[backends.{kind}]\nretry-delay-ms = 2\n{settings}"));
    }

    pub fn with_api(kind: &str, server: &Server, settings: &str) -> Self {
        let mut project = Self::with(kind, &format!("base-url = '{}'\n{settings}", server.url));
        project.env = vec![("ANTHROPIC_API_KEY", KEY.to_owned()), ("OPENAI_API_KEY", KEY.to_owned())];
        project
    }

    /// The back end's program is the shell `script`, which finds a folder for its notes in `$HOME`.
    pub fn with_script(kind: &str, script: &str, settings: &str) -> Self {
        let project = Self::new();
        let path = project.write(project.home().join("agent.sh"), script);
        project.choose(kind, &format!("command = ['/bin/sh', '{}']\n{settings}", path.display()));
        project
    }

    pub fn home(&self) -> PathBuf {
        self.root.path().join("home")
    }

    /// Writes the user's own configuration.
    pub fn configure(&self, toml: &str) {
        let folder = if cfg!(target_os = "macos") { "Library/Application Support" } else { ".config" };
        self.write(self.home().join(folder).join("rhaiflow/rhaiflow.toml"), toml);
    }

    pub fn write(&self, path: impl AsRef<Path>, text: &str) -> PathBuf {
        let path = self.folder.join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, text).unwrap();
        path
    }

    /// A file that a script has left in `$HOME`, or nothing.
    pub fn note(&self, name: &str) -> String {
        std::fs::read_to_string(self.home().join(name)).unwrap_or_default()
    }

    fn command(&self, program: &str, args: &[&str]) -> Command {
        std::fs::create_dir_all(self.home()).unwrap();
        let mut command = Command::new(program);
        command.args(args).current_dir(&self.folder).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command.env_clear().env("HOME", self.home()).env("TMPDIR", self.home()).env("PATH", "/usr/bin:/bin");
        command.envs(self.env.clone());
        command
    }

    pub fn git(&self, args: &[&str]) -> String {
        let output = self.command("git", args).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }

    pub fn rhaiflow(&self, args: &[&str]) -> Run {
        self.command(env!("CARGO_BIN_EXE_rhaiflow"), args).output().unwrap().into()
    }

    fn start(&self, body: &str, flags: &[&str]) -> Child {
        let script = format!("export const meta = {{ name: 'test', description: 'A test' }}\n{body}");
        let script = self.write(self.home().join("test.js"), &script.replace("COUNT", COUNT));
        let mut command = self.command(env!("CARGO_BIN_EXE_rhaiflow"), &["run", "--json", "--concurrency", "16"]);
        command.arg(script).args(flags).spawn().unwrap()
    }

    /// Runs a workflow with this body, in which `COUNT` stands for that schema.
    pub fn run(&self, body: &str) -> Run {
        self.run_with(body, &[])
    }

    pub fn run_with(&self, body: &str, flags: &[&str]) -> Run {
        self.start(body, flags).wait_with_output().unwrap().into()
    }

    /// Sends the run SIGTERM as soon as `is_time`.
    pub fn run_and_stop(&self, body: &str, is_time: impl Fn() -> bool) -> Run {
        let child = self.start(body, &[]);
        let came = eventually(is_time);
        kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
        let run = Run::from(child.wait_with_output().unwrap());
        assert!(came, "the moment to stop never came: {}", run.stderr);
        run
    }

    /// Everything in the files under the home and the project, the stored runs included.
    pub fn all_text(&self) -> String {
        let files = ignore::WalkBuilder::new(self.root.path()).standard_filters(false).build().flatten();
        files.filter_map(|file| std::fs::read_to_string(file.path()).ok()).collect()
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let (stdout, stderr) = (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap());
        Self { code: output.status.code(), report: serde_json::from_str(&stdout).unwrap_or_default(), stdout, stderr }
    }
}

impl Run {
    /// The result of a run that must have completed.
    #[track_caller]
    pub fn result(&self) -> &Value {
        assert_eq!(self.report["status"], "completed", "{}{}", self.stdout, self.stderr);
        &self.report["result"]
    }

    pub fn call(&self) -> &Value {
        &self.report["calls"][0]
    }

    /// Asserts that the only agent gave null, for this reason.
    #[track_caller]
    pub fn failed_with(&self, reason: &str) {
        assert_eq!((self.result(), self.code), (&Value::Null, Some(3)), "{}", self.stdout);
        has(&self.call()["reason"], reason);
    }

    #[track_caller]
    pub fn suspended_with(&self, reason: &str) {
        assert_eq!((&self.report["status"], self.code), (&"stopped".into(), Some(4)), "{}{}", self.stdout, self.stderr);
        has(&self.report["stopReason"], reason);
    }

    #[track_caller]
    pub fn refused_with(&self, reason: &str) {
        assert_eq!(self.code, Some(2), "{}{}", self.stdout, self.stderr);
        has(format!("{}{}", self.stdout, self.stderr), reason);
    }
}

#[track_caller]
pub fn has(whole: impl ToString, part: &str) {
    let whole = whole.to_string();
    assert!(whole.contains(part), "{part:?} is not in {whole}");
}

#[track_caller]
pub fn lacks(whole: impl ToString, part: &str) {
    let whole = whole.to_string();
    assert!(!whole.contains(part), "{part:?} is in {whole}");
}

pub fn eventually(holds: impl Fn() -> bool) -> bool {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !holds() && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(10));
    }
    holds()
}

/// Whether the process has ended, though nobody may have collected its status.
pub fn is_dead(pid: &str) -> bool {
    let is_zombie = std::fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| stat.contains(") Z "));
    is_zombie || rustix::process::test_kill_process(Pid::from_raw(pid.parse().unwrap()).unwrap()).is_err()
}
