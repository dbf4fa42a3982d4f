//! The `codex` command line, as one `codex exec` for each turn. Later turns resume the thread of the first.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value, json};
use tempfile::TempPath;
use tokio::process::Command;

use super::dialogue::Dialogue;
use super::{ended, program, scratch_file, stop, strict};
use crate::backend::{Answer, BoxFuture, Capabilities, Feedback, Progress, Rejection, Usage};
use crate::providers::definitions::Restrictions;
use crate::providers::engine::{Agent, Engine};
use crate::providers::fault::{Fault, Severity};
use crate::providers::json::{Fields, parse_json};
use crate::providers::link::Link;
use crate::providers::process::Program;
use crate::providers::task::{GO_ON, Task, submit_by_message};
use crate::providers::{Host, Settings};

pub(in crate::providers) struct Codex {
    program: Program,
    sandbox: String,
}

impl Codex {
    pub(in crate::providers) fn new(settings: &Settings, host: &Host) -> Self {
        let sandbox = settings.permissions.clone().unwrap_or_else(|| "workspace-write".to_owned());
        Self { program: program("codex", settings, host), sandbox }
    }

    fn command(&self, task: &Task) -> Command {
        let mut command = self.program.command(&task.folder, task.isolated);
        let sandbox = if task.definition.restrictions.read_only { "read-only" } else { &self.sandbox };
        command.args(["exec", "--json", "--skip-git-repo-check", "--sandbox", sandbox]);
        // What the sandbox forbids fails, instead of waiting for a person.
        command.args(["-c", "approval_policy=\"never\"", "-c", "agents.enabled=false"]);
        let instructions = task.instructions(&task.schema().map(submit_by_message).unwrap_or_default());
        // A JSON string is a TOML string, but for this one character.
        command.arg("-c").arg(format!("developer_instructions={}", json!(instructions)).replace('\x7f', "\\u007f"));
        command.args(task.model.iter().map(|model| format!("--model={model}")));
        if let Some(effort) = task.effort {
            command.arg("-c").arg(format!("model_reasoning_effort=\"{effort}\""));
        }
        command
    }
}

impl Engine for Codex {
    fn capabilities(&self) -> Capabilities {
        Capabilities { isolation: true, agent_types: true, web_search: true, ..Capabilities::default() }
    }

    fn cannot_enforce(&self, restrictions: &Restrictions) -> Option<&'static str> {
        restrictions.beyond_read_only()
    }

    fn agent(&self, task: Task) -> Box<dyn Agent + '_> {
        let (message, counted) = (task.request.prompt.to_string(), Usage::default());
        Box::new(Thread { codex: self, task, id: None, message, counted, dialogue: None, schema_file: None })
    }
}

struct Thread<'a> {
    codex: &'a Codex,
    task: Task,
    /// Known once there is work in the thread to come back to.
    id: Option<String>,
    /// What it is sent next.
    message: String,
    counted: Usage,
    dialogue: Option<Dialogue>,
    schema_file: Option<TempPath>,
}

/// What the events of one process have shown so far.
#[derive(Default)]
struct Seen {
    thread: Option<String>,
    has_responded: bool,
    last_message: String,
    open_tools: HashSet<String>,
}

impl Thread<'_> {
    fn start(&mut self) -> Result<Dialogue, Fault> {
        let mut command = self.codex.command(&self.task);
        if let Some(schema) = self.task.schema().and_then(|schema| strict::convert(schema.json())) {
            command.arg("--output-schema").arg(self.schema_file.insert(scratch_file(&schema.to_string())?));
        }
        command.args(self.id.iter().flat_map(|id| ["resume", id])).arg("-");
        let mut dialogue = Dialogue::start(command)?;
        dialogue.send(self.message.clone());
        dialogue.end_input();
        Ok(dialogue)
    }

    async fn run(&mut self, seen: &mut Seen, link: &Link) -> Result<Answer, Fault> {
        let dialogue = self.start()?;
        let dialogue = self.dialogue.insert(dialogue);
        while let Some(line) = dialogue.next_line().await? {
            let Ok(event) = parse_json(&line) else { continue };
            link.alive();
            match event["type"].text() {
                "thread.started" => seen.thread = event["thread_id"].as_str().map(str::to_owned),
                "item.started" => seen.item(&event["item"], false, link),
                "item.completed" => seen.item(&event["item"], true, link),
                // An `error` event may be only a retry. One that ends the turn is repeated here.
                "turn.failed" => {
                    dialogue.finish().await;
                    return Err(fault(event["error"]["message"].text()));
                }
                "turn.completed" => {
                    link.used_in_all(usage(&event["usage"]), &mut self.counted);
                    dialogue.finish().await;
                    return Ok(self.answer(std::mem::take(&mut seen.last_message)));
                }
                _ => {}
            }
        }
        let fault = ended(&mut self.dialogue).await;
        // It refuses bad arguments on stderr alone.
        if seen.thread.is_some() { Err(fault) } else { Ok(Answer::Rejected(Rejection::new(fault.message))) }
    }

    fn answer(&self, text: String) -> Answer {
        let Some(schema) = self.task.schema() else { return Answer::Text(text) };
        let bare = text.trim().trim_start_matches("```json").trim_matches('`');
        let Ok(mut value) = parse_json(bare) else { return Answer::Text(text) };
        if self.schema_file.is_some() {
            strict::restore(&mut value, schema.json());
        }
        Answer::Submitted(value)
    }
}

impl Seen {
    fn item(&mut self, item: &Value, is_complete: bool, link: &Link) {
        if item["type"] != "error" {
            self.has_responded = true;
            link.responded();
        }
        let (name, input, output) = match item["type"].text() {
            "agent_message" if is_complete => {
                self.last_message = item["text"].text().to_owned();
                return link.said(&self.last_message);
            }
            "command_execution" => {
                ("shell".to_owned(), json!({ "command": item["command"] }), item["aggregated_output"].text().to_owned())
            }
            "file_change" => ("apply_patch".to_owned(), json!({ "changes": item["changes"] }), String::new()),
            "web_search" => ("web_search".to_owned(), json!({ "query": item["query"] }), String::new()),
            "mcp_tool_call" => {
                let parts = item["result"]["content"].items().iter().map(|part| part["text"].text());
                let output = parts.chain(item["error"]["message"].as_str()).collect::<Vec<_>>().join("\n");
                (format!("mcp__{}__{}", item["server"].text(), item["tool"].text()), item["arguments"].clone(), output)
            }
            _ => return,
        };
        // Some items are announced only when they are complete.
        let id = item["id"].text().to_owned();
        if item["status"] == "declined" {
            link.reporter.notice(format!("was denied {name}, as nobody can be asked"));
        }
        if self.open_tools.insert(id.clone()) {
            link.reporter.report(Progress::ToolStarted { id: id.clone(), name, input });
        }
        if is_complete {
            self.open_tools.remove(&id);
            let is_error = matches!(item["status"].text(), "failed" | "declined");
            link.reporter.report(Progress::ToolFinished { id, output, is_error });
        }
    }
}

/// The totals of the whole thread. Its input tokens include the cached ones.
fn usage(usage: &Value) -> Usage {
    let (read, written) = (usage["cached_input_tokens"].count(), usage["cache_write_input_tokens"].count());
    Usage {
        input_tokens: usage["input_tokens"].count().saturating_sub(read).saturating_sub(written),
        cache_read_tokens: read,
        cache_write_tokens: written,
        ..Usage::output(usage["output_tokens"].count())
    }
}

/// It gives no code for a failure, only a sentence.
fn fault(message: &str) -> Fault {
    static STATUS: LazyLock<Regex> = LazyLock::new(|| Regex::new("status:? ([0-9]{3})").expect("the pattern is valid"));
    let lower = message.to_lowercase();
    let says = |signs: &[&str]| signs.iter().any(|sign| lower.contains(sign));
    let severity = match STATUS.captures(&lower).and_then(|found| found[1].parse().ok()) {
        Some(status) => return Fault::of_status(status, message.to_owned()),
        None if says(&["max_output_tokens"]) => return Fault::cut_off(),
        None if says(&["sign in again", "missing environment variable", "out of credits"]) => Severity::Blocking,
        None if says(&["at capacity", "rate limit"]) => Severity::Crowded,
        None if says(&["high demand", "disconnected", "connection failed", "timed out"]) => Severity::Passing,
        None => return Fault::of_status(400, message.to_owned()),
    };
    Fault::new(severity, message)
}

impl Agent for Thread<'_> {
    fn exchange<'a>(&'a mut self, link: &'a Link) -> BoxFuture<'a, Result<Option<Answer>, Fault>> {
        Box::pin(async move {
            let mut seen = Seen::default();
            let outcome = self.run(&mut seen, link).await;
            for id in seen.open_tools {
                link.reporter.report(Progress::ToolFinished { id, output: String::new(), is_error: true });
            }
            if seen.has_responded || outcome.is_ok() {
                (self.id, self.message) = (seen.thread, GO_ON.to_owned());
            }
            outcome.map(Some)
        })
    }

    fn hear(&mut self, feedback: Feedback) {
        self.message = self.task.feedback_without_tool(&feedback);
    }

    fn close(&mut self) -> BoxFuture<'_, ()> {
        stop(&mut self.dialogue)
    }
}
