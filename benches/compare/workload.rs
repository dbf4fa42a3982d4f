//! A script with its replies, in the forms that rhaiflow and the peers take.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::RHAIFLOW;
use crate::measure::{command, output};

/// A script with more calls than this gets one reply for all, so that reading replies is not what is timed.
const MAX_DISTINCT_REPLIES: usize = 100;

pub struct Workload {
    pub name: &'static str,
    pub script: PathBuf,
    pub replies: PathBuf,
    /// The host, the script and the replies as one JavaScript file.
    pub program: PathBuf,
    result: Value,
}

impl Workload {
    pub fn prepare(benches: &Path, name: &'static str, scratch: &Path) -> Self {
        let script = benches.join(format!("scripts/{name}.js"));
        let (replies, program) = (scratch.join(format!("{name}.json")), scratch.join(format!("{name}.program.js")));
        let report = |flags: &[&Path]| -> Value {
            serde_json::from_str(&output(command([RHAIFLOW, "run", "--json"]).arg(&script).args(flags))).unwrap()
        };

        let invented = report(&["--mock".as_ref()]);
        let entries: Value = match invented["calls"].as_array().unwrap() {
            calls if calls.len() > MAX_DISTINCT_REPLIES => {
                json!([{ "value": { "ok": true, "score": 1, "notes": ["good"] } }])
            }
            calls => calls.iter().map(reply_to).collect(),
        };
        fs::write(&replies, json!({ "replies": entries }).to_string()).unwrap();

        let [host, body] = [&benches.join("peers/host.js"), &script].map(|path| fs::read_to_string(path).unwrap());
        let body = body.replacen("export const meta", "const meta", 1);
        fs::write(&program, format!("{host}\nhost(async function () {{ 'use strict'; {body} }}, {entries})")).unwrap();

        let result = report(&["--replies".as_ref(), &replies])["result"].take();
        Self { name, script, replies, program, result }
    }

    /// Every engine must have done the same work.
    pub fn check_result(&self, printed: &str) {
        assert_eq!(serde_json::from_str::<Value>(printed).unwrap(), self.result, "{}", self.name);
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
