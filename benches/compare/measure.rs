//! The time and memory of whole processes.

use std::ffi::OsStr;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

const MIN_ROUNDS: usize = 3;
const MAX_ROUNDS: usize = 101;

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

pub fn median(figures: impl Iterator<Item = f64>) -> f64 {
    let mut figures: Vec<f64> = figures.collect();
    figures.sort_by(f64::total_cmp);
    figures.get(figures.len() / 2).copied().unwrap_or(f64::NAN)
}

/// Each command's median time. They take turns, so that a busy moment does not fall on one alone. After a few rounds,
/// none starts once `patience` has run out.
pub fn measure(commands: &mut [Command], patience: Duration) -> Vec<Cost> {
    let began = Instant::now();
    let rounds = (0..MAX_ROUNDS).take_while(|&round| round < MIN_ROUNDS || began.elapsed() < patience);
    let rounds: Vec<Vec<f64>> = rounds.map(|_| commands.iter_mut().map(milliseconds).collect()).collect();
    let cost = |(index, command): (usize, &Command)| Cost {
        milliseconds: median(rounds.iter().map(|round| round[index])),
        kilobytes: peak_kilobytes(command),
    };
    commands.iter().enumerate().map(cost).collect()
}

fn milliseconds(command: &mut Command) -> f64 {
    let began = Instant::now();
    let status = command.stdout(Stdio::null()).stderr(Stdio::null()).status();
    let elapsed = began.elapsed();
    // A linter exits with 1 when it has findings.
    assert!(matches!(status.as_ref().map(ExitStatus::code), Ok(Some(0 | 1))), "{command:?}: {status:?}");
    elapsed.as_secs_f64() * 1000.0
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
