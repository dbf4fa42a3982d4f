//! A script with its replies, in the forms that rhaiflow and the peers take.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use crate::RHAIFLOW;
use crate::measure::{command, output};

/// A script with more calls than this gets one reply for all, so that reading replies is not what is timed.
const MAX_DISTINCT_REPLIES: usize = 100;

pub struct Workload {
    pub script: PathBuf,
    pub replies: PathBuf,
    /// The host, the script and the replies as one JavaScript file.
    pub program: PathBuf,
}

pub fn replies_beside(script: &Path) -> Option<PathBuf> {
    Some(script.with_extension("replies.json")).filter(|file| file.exists())
}

pub fn args_beside(script: &Path) -> Option<PathBuf> {
    Some(script.with_extension("args.json")).filter(|file| file.exists())
}

impl Workload {
    /// Without a replies file beside the script, the replies are invented.
    pub fn prepare(script: &Path, host: &Path, scratch: &Path) -> Self {
        let in_scratch = |extension| scratch.join(script.with_extension(extension).file_name().unwrap());
        let replies = replies_beside(script).unwrap_or_else(|| {
            let file = in_scratch("json");
            fs::write(&file, json!({ "replies": invent_replies(script) }).to_string()).unwrap();
            file
        });
        let read = |path: &Path| fs::read_to_string(path).unwrap();
        let entries = serde_json::from_str::<Value>(&read(&replies)).unwrap()["replies"].take();
        let args = args_beside(script).map_or("undefined".into(), |file| read(&file));
        let (host, body) = (read(host), read(script).replacen("export const meta", "const meta", 1));
        let program = in_scratch("program.js");
        let call = format!("host(async function () {{ 'use strict'; {body}\n}}, {entries}, {args})");
        fs::write(&program, format!("{host}\n{call}")).unwrap();
        Self { script: script.to_owned(), replies, program }
    }

    /// The `rhaiflow` command that runs it.
    pub fn command(&self) -> Command {
        let mut run = command([RHAIFLOW, "run", "--allow-failures", "--concurrency", "1000"]);
        run.arg(&self.script).arg("--replies").arg(&self.replies);
        args_beside(&self.script).into_iter().for_each(|file| _ = run.arg("--args-file").arg(file));
        run
    }

    /// Whether all of them print rhaiflow's result, and so have done the same work.
    pub fn is_agreed_by(&self, peers: &mut [Command]) -> bool {
        let printed = |command: &mut Command| {
            let output = command.output().ok().filter(|output| output.status.success())?;
            serde_json::from_slice::<Value>(&output.stdout).ok()
        };
        let result = printed(self.command().arg("--json")).map(|mut report| report["result"].take());
        result.is_some() && peers.iter_mut().all(|peer| printed(peer) == result)
    }
}

fn invent_replies(script: &Path) -> Value {
    let report = output(command([RHAIFLOW, "run", "--json", "--mock"]).arg(script));
    match serde_json::from_str::<Value>(&report).unwrap()["calls"].as_array().unwrap() {
        calls if calls.len() > MAX_DISTINCT_REPLIES => {
            json!([{ "value": { "ok": true, "score": 1, "notes": ["good"] } }])
        }
        calls => calls.iter().map(reply_to).collect(),
    }
}

fn reply_to(call: &Value) -> Value {
    const LONGEST_PROMPT: usize = 20_000;
    let mut reply = json!({ if call["schema"].is_null() { "text" } else { "value" }: call["result"] });
    // A huge prompt is answered by default, for the same reason.
    if call["prompt"].as_str().is_some_and(|prompt| prompt.len() < LONGEST_PROMPT) {
        reply["prompt"] = call["prompt"].clone();
    }
    reply
}
