//! The time and memory of whole processes.

use std::ffi::OsStr;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use crate::timing::in_turns;

pub struct Cost {
    pub milliseconds: f64,
    pub kilobytes: f64,
}

pub fn command(words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
    let mut words = words.into_iter();
    let mut command = Command::new(words.next().expect("a command has a program"));
    command.args(words);
    command
}

/// The stdout of a command that must succeed.
pub fn output(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into()
}

pub fn measure(commands: &mut [Command], patience: Duration) -> Vec<Cost> {
    let times = in_turns(commands, patience, run_quietly);
    let cost = |(command, milliseconds)| Cost { milliseconds, kilobytes: peak_kilobytes(command) };
    commands.iter().zip(times).map(cost).collect()
}

fn run_quietly(command: &mut Command) {
    let status = command.stdout(Stdio::null()).stderr(Stdio::null()).status();
    // A linter exits with 1 when it has findings.
    assert!(matches!(status.as_ref().map(ExitStatus::code), Ok(Some(0 | 1))), "{command:?}: {status:?}");
}

/// By GNU time, since a direct child would start with this process's own peak.
fn peak_kilobytes(measured: &Command) -> f64 {
    let mut time = command(["time", "--format=%M"]);
    let output = time.arg(measured.get_program()).args(measured.get_args()).output().expect("GNU time is installed");
    String::from_utf8_lossy(&output.stderr)
        .lines()
        .last()
        .and_then(|line| line.parse().ok())
        .expect("it prints a number")
}
