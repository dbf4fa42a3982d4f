//! Talking to a program on its stdin and stdout.

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::{ChildStdout, Command};
use tokio::sync::mpsc;
use tokio::time::timeout;

use crate::providers::fault::Fault;
use crate::providers::lines::Lines;
use crate::providers::process::{Child, GRACE};

/// A program that reads text and writes lines.
pub(super) struct Dialogue {
    child: Child,
    /// Written by a task of its own, as a program may fill its output before it reads its input.
    input: Option<mpsc::UnboundedSender<String>>,
    /// `None` after its end.
    stdout: Option<ChildStdout>,
    lines: Lines,
    chunk: Vec<u8>,
    status: Option<String>,
}

impl Dialogue {
    pub(super) fn start(command: Command) -> Result<Self, Fault> {
        let (child, stdout, mut stdin) = Child::spawn(command)?;
        let (input, mut texts) = mpsc::unbounded_channel::<String>();
        tokio::spawn(async move {
            while let Some(text) = texts.recv().await
                && stdin.write_all(text.as_bytes()).await.is_ok()
            {}
        });
        let (input, stdout) = (Some(input), Some(stdout));
        Ok(Self { child, input, stdout, lines: Lines::default(), chunk: vec![0; 16 << 10], status: None })
    }

    /// A program that no longer reads shows that by what it writes, or by ending.
    pub(super) fn send(&self, text: String) {
        drop(self.input.as_ref().map(|input| input.send(text)));
    }

    pub(super) fn end_input(&mut self) {
        self.input = None;
    }

    /// `None` once the program has ended. Dropping the future loses nothing.
    pub(super) async fn next_line(&mut self) -> Result<Option<String>, Fault> {
        loop {
            match self.lines.pop() {
                Some(line) if line.trim().is_empty() => continue,
                Some(line) => return Ok(Some(line)),
                None => {}
            }
            let Some(stdout) = &mut self.stdout else { return Ok(None) };
            let length = if self.status.is_some() {
                // Something that it left behind may hold the pipe open.
                timeout(GRACE, stdout.read(&mut self.chunk)).await.unwrap_or(Ok(0))
            } else {
                tokio::select! {
                    length = stdout.read(&mut self.chunk) => length,
                    status = self.child.exited() => {
                        self.status = Some(status.unwrap_or_default());
                        self.child.kill();
                        continue;
                    }
                }
            };
            match length.unwrap_or(0) {
                0 => {
                    self.stdout = None;
                    self.lines.push(b"\n")?;
                }
                length => self.lines.push(&self.chunk[..length])?,
            }
        }
    }

    /// Lets a program that has had its say end by itself, so that it can save its state.
    pub(super) async fn finish(&mut self) {
        self.end_input();
        if self.status.is_none() {
            self.status = timeout(GRACE, self.child.exited()).await.ok().flatten();
        }
        self.child.stop().await;
    }

    pub(super) async fn stop(mut self) {
        self.child.stop().await;
    }

    /// Explains an output that has ended without an answer.
    pub(super) async fn obituary(mut self) -> String {
        self.finish().await;
        let status = self.status.as_deref().unwrap_or("its output was closed");
        self.child.obituary(&format!("ended without an answer ({status})")).await
    }
}
