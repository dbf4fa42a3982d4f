//! A folder in which to try the binary.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub const META: &str = "export const meta = { name: 'trial', description: 'A test' }\n";

pub struct Project(TempDir);

pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("no JSON: {}{}", self.stdout, self.stderr))
    }

    #[track_caller]
    pub fn expect(self, code: i32, in_stderr: &str) -> Self {
        assert!(self.code == code && self.stderr.contains(in_stderr), "exit {}: {}", self.code, self.stderr);
        self
    }
}

impl Project {
    /// A folder with `body` as the script `w.js`, from its second line on.
    pub fn new(body: &str) -> Self {
        let project = Self(tempfile::Builder::new().prefix("café runs ").tempdir().unwrap());
        project.write("w.js", format!("{META}{body}"));
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    /// Writes `replies.json`.
    pub fn replies(self, entries: Value) -> Self {
        self.write("replies.json", serde_json::json!({ "replies": entries }).to_string());
        self
    }

    /// `line` is split at its spaces.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rhaiflow"));
        command.args(line.split(' ')).current_dir(self.0.path()).env_clear().env("HOME", self.0.path());
        command.stdin(Stdio::null());
        command
    }

    pub fn rhaiflow(&self, line: &str) -> Ran {
        finish(&mut self.command(line))
    }
}

pub fn finish(command: &mut Command) -> Ran {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { code: output.status.code().expect("an exit code"), stdout: text(output.stdout), stderr: text(output.stderr) }
}
