//! Programs that take everything that they have started with them when they are stopped.

use std::collections::{BTreeMap, VecDeque};
use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use process_wrap::tokio::{ChildWrapper, CommandWrap};
#[cfg(unix)]
use rustix::process::{Pid, Signal, getpgid, kill_process_group, test_kill_process_group};
use tokio::io::AsyncReadExt;
use tokio::process::{ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::task::JoinHandle;
use tokio::time::timeout;

use super::Host;
use super::fault::Fault;
use super::lines::Lines;
use super::worktree::GIT_LOCATION;

/// How long a program gets to end by itself.
pub(super) const GRACE: Duration = Duration::from_secs(2);

/// A program with its first arguments and its whole environment.
pub(super) struct Program {
    path: PathBuf,
    args: Vec<String>,
    pub(super) env: BTreeMap<OsString, OsString>,
}

impl Program {
    /// `command` is not empty.
    pub(super) fn new(command: &[String], added: &BTreeMap<String, String>, host: &Host) -> Self {
        let mut env = host.env.clone();
        // An agent is a leaf (clause A8), even if the user has given it a workflow tool.
        env.insert("CLAUDE_CODE_DISABLE_WORKFLOWS".into(), "1".into());
        env.extend(added.iter().map(|(name, value)| (name.into(), value.into())));
        let path = Path::new(&command[0]);
        // In a worktree a relative path would name another file, or none.
        let path = if path.components().count() > 1 { host.folder.join(path) } else { path.to_owned() };
        Self { path, args: command[1..].to_vec(), env }
    }

    pub(super) fn command(&self, folder: &Path, isolated: bool) -> Command {
        let mut command = Command::new(&self.path);
        command.args(&self.args).current_dir(folder).env_clear().envs(&self.env).env("PWD", folder);
        for name in GIT_LOCATION.iter().filter(|_| isolated) {
            command.env_remove(name);
        }
        command
    }
}

/// A running program. Dropping it kills the program and its descendants.
pub(super) struct Child {
    name: String,
    /// `None` once all has been killed.
    process: Option<Box<dyn ChildWrapper>>,
    stderr: JoinHandle<String>,
}

impl Child {
    pub(super) fn spawn(mut command: Command) -> Result<(Self, ChildStdout, ChildStdin), Fault> {
        let name = command.as_std().get_program().display().to_string();
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut command = CommandWrap::from(command);
        // Without a terminal it cannot wait for a person, or write over the progress view.
        #[cfg(unix)]
        command.wrap(process_wrap::tokio::ProcessSession);
        #[cfg(windows)]
        command.wrap(process_wrap::tokio::JobObject);
        let cannot_start = |cause: io::Error| match cause.kind() {
            ErrorKind::ArgumentListTooLong | ErrorKind::InvalidInput => {
                Fault::fatal(format!("cannot start {name}: {cause}"))
            }
            _ => Fault::blocking(format!("cannot start {name}: {cause}")),
        };
        let mut process = command.spawn().map_err(cannot_start)?;
        let pipes = (process.stdout().take(), process.stdin().take(), process.stderr().take());
        let (Some(stdout), Some(stdin), Some(stderr)) = pipes else { unreachable!("all three are piped") };
        Ok((Self { name, process: Some(process), stderr: tokio::spawn(last_lines(stderr)) }, stdout, stdin))
    }

    /// Waits for the program alone, and says how it ended.
    pub(super) async fn exited(&mut self) -> Option<String> {
        Some(self.process.as_mut()?.inner_mut().wait().await.ok()?.to_string())
    }

    /// Asks the program to end, and after a while kills what is left.
    pub(super) async fn stop(&mut self) {
        // Dropping these kills the program too, so they are kept until what it has started meanwhile has been found.
        #[cfg(unix)]
        let _strays = self.terminate().await;
        self.kill();
    }

    #[cfg(unix)]
    async fn terminate(&mut self) -> Option<Strays> {
        let process = self.process.as_ref()?;
        let strays = Strays::of(process.id());
        drop(process.signal(Signal::TERM.as_raw()));
        let all_ended = async {
            self.exited().await;
            strays.terminate().await;
        };
        drop(timeout(GRACE, all_ended).await);
        Some(strays)
    }

    pub(super) fn kill(&mut self) {
        if let Some(mut process) = self.process.take() {
            #[cfg(unix)]
            let _strays = Strays::of(process.id());
            // It fails if the whole group has already ended.
            drop(process.start_kill());
        }
    }

    /// Says that the program has `done` something, with its last words on stderr. It must have been stopped.
    pub(super) async fn obituary(mut self, done: &str) -> String {
        let last_words = timeout(GRACE, &mut self.stderr).await.ok().and_then(Result::ok).unwrap_or_default();
        format!("{} {done}{}{last_words}", self.name, if last_words.is_empty() { "" } else { ": " })
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.kill();
        self.stderr.abort();
    }
}

/// The process groups of a program's descendants, which are killed when this is dropped. Agents put each shell
/// command in a group of its own. Only Linux tells who they are.
#[cfg(unix)]
struct Strays(Vec<Pid>);

#[cfg(unix)]
impl Strays {
    fn of(program: Option<u32>) -> Self {
        let (mut groups, mut unvisited) = (Vec::new(), Vec::from_iter(program.map(u32::cast_signed)));
        while let Some(parent) = unvisited.pop() {
            for thread in std::fs::read_dir(format!("/proc/{parent}/task")).into_iter().flatten().flatten() {
                let children = std::fs::read_to_string(thread.path().join("children")).unwrap_or_default();
                for child in children.split_whitespace().filter_map(|child| child.parse().ok()) {
                    let pid = Pid::from_raw(child);
                    groups.extend(pid.and_then(|pid| getpgid(Some(pid)).ok()));
                    unvisited.push(child);
                }
            }
        }
        groups.sort_by_key(|group| group.as_raw_nonzero());
        groups.dedup();
        Self(groups)
    }

    fn signal(&self, signal: Signal) {
        for &group in &self.0 {
            // Most have ended by now.
            let _ = kill_process_group(group, signal);
        }
    }

    /// Gives them the chance to clean up, as a sandbox must.
    async fn terminate(&self) {
        self.signal(Signal::TERM);
        while self.0.iter().any(|&group| test_kill_process_group(group).is_ok()) {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    }
}

#[cfg(unix)]
impl Drop for Strays {
    fn drop(&mut self) {
        self.signal(Signal::KILL);
    }
}

async fn last_lines(mut stderr: ChildStderr) -> String {
    let (mut lines, mut last, mut chunk) = (Lines::default(), VecDeque::new(), vec![0; 4096]);
    loop {
        let length = stderr.read(&mut chunk).await.unwrap_or(0);
        if lines.push(if length == 0 { b"\n" } else { &chunk[..length] }).is_err() {
            lines = Lines::default();
        }
        last.extend(std::iter::from_fn(|| lines.pop()).filter(|line| !line.trim().is_empty()));
        last.drain(..last.len().saturating_sub(5));
        if length == 0 {
            return Vec::from(last).join("\n");
        }
    }
}
