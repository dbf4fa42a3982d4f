//! Putting cases to another engine through its adapter.

use std::io;
use std::path::Path;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use futures_util::{StreamExt, TryStreamExt, stream};
use process_wrap::tokio::{ChildWrapper, CommandWrap};
use rhaiflow::cases::{Case, Need, Observation, Request};
use serde::Deserialize;
use serde_json::Value;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};

use super::verdict::Verdict;
use crate::cli::run::signals;

/// How much of each of an adapter's two outputs is kept.
const MAX_OUTPUT_BYTES: u64 = 16 << 20;
const STDERR_LINES: usize = 8;

pub struct Adapter<'a> {
    pub command: &'a str,
    pub timeout: Duration,
}

impl Adapter<'_> {
    /// A verdict on each case in order, or `None` if the user interrupted.
    pub async fn judge_all<'c>(
        &self,
        work: impl Iterator<Item = (&'c Case, &'c Request)>,
        jobs: usize,
        mut on_each: impl FnMut(),
    ) -> io::Result<Option<Vec<Verdict>>> {
        let judging = stream::iter(work.enumerate())
            .map(|(index, (case, request))| async move { io::Result::Ok((index, self.judge(case, request).await?)) })
            .buffer_unordered(jobs)
            .inspect(|_| on_each())
            .try_collect::<Vec<_>>();
        // Adapters have process groups of their own, so a signal for this process does not reach them.
        let interruption = signals::interruption()?;
        let mut verdicts = tokio::select! {
            biased;
            () = interruption => return Ok(None),
            verdicts = judging => verdicts?,
        };
        verdicts.sort_by_key(|(index, _)| *index);
        Ok(Some(verdicts.into_iter().map(|(_, verdict)| verdict).collect()))
    }

    async fn judge(&self, case: &Case, request: &Request) -> io::Result<Verdict> {
        // An adapter that is killed cannot clean up after itself.
        let scratch = tempfile::tempdir()?;
        let mut process = self.spawn(scratch.path())?;
        let input = serde_json::to_vec(request)?;
        let Ok(exchange) = tokio::time::timeout(self.timeout, process.exchange(&input)).await else {
            return Ok(Verdict::TimedOut);
        };
        let (status, stdout, stderr) = exchange?;
        Ok(verdict_on(&stdout, case, request).unwrap_or_else(|problem| {
            let stderr = String::from_utf8_lossy(&stderr);
            let lines: Vec<&str> = stderr.lines().filter(|line| !line.trim().is_empty()).collect();
            let last = &lines[lines.len().saturating_sub(STDERR_LINES)..];
            Verdict::Crashed { reason: [&[&*format!("{problem} ({status})")], last].concat().join("\n") }
        }))
    }

    fn spawn(&self, scratch: &Path) -> io::Result<ProcessTree> {
        let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
        let mut command = CommandWrap::with_new(shell, |command| {
            command.args([flag, self.command]).env("TMPDIR", scratch);
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        });
        #[cfg(unix)]
        command.wrap(process_wrap::tokio::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::tokio::JobObject);
        command.spawn().map(ProcessTree)
    }
}

/// The verdict on what an adapter printed, or what is wrong with that.
fn verdict_on(stdout: &[u8], case: &Case, request: &Request) -> Result<Verdict, String> {
    if stdout.trim_ascii().is_empty() {
        return Err("the adapter printed nothing".to_owned());
    }
    let answer: Value = serde_json::from_slice(stdout).map_err(|error| format!("its output is not JSON: {error}"))?;
    if let Some(lacking) = answer.get("unsupported") {
        let need = Need::deserialize(lacking).ok().filter(|need| request.needs.contains(need));
        return need.map(|need| Verdict::Unsupported { need }).ok_or(format!("the case does not need {lacking}"));
    }
    let observed = Observation::deserialize(answer).map_err(|error| format!("its output is no report: {error}"))?;
    Ok(Verdict::on(case, &observed))
}

/// An adapter and all that it starts. They end when this is dropped.
struct ProcessTree(Box<dyn ChildWrapper>);

impl ProcessTree {
    async fn exchange(&mut self, input: &[u8]) -> io::Result<(ExitStatus, Vec<u8>, Vec<u8>)> {
        let (stdin, stdout, stderr) = (self.0.stdin().take(), self.0.stdout().take(), self.0.stderr().take());
        let write = async {
            // An adapter that does not read its case is judged by what it prints, like any other.
            if let Some(mut stdin) = stdin {
                drop(stdin.write_all(input).await);
            }
            Ok(())
        };
        let wait = async {
            let status = self.0.inner_mut().wait().await;
            // What it left running would hold the pipes open.
            self.kill();
            status
        };
        let ((), status, stdout, stderr) = tokio::try_join!(write, wait, read(stdout), read(stderr))?;
        Ok((status, stdout, stderr))
    }

    fn kill(&mut self) {
        // This fails only if they have all ended already.
        drop(self.0.start_kill());
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        self.kill();
    }
}

async fn read(pipe: Option<impl AsyncRead + Unpin>) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if let Some(mut pipe) = pipe {
        (&mut pipe).take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes).await?;
        tokio::io::copy(&mut pipe, &mut tokio::io::sink()).await?;
    }
    Ok(bytes)
}
