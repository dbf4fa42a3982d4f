//! The `claude` command line, as one process for each agent, with JSON lines in both directions.
//!
//! It checks submissions and asks again by itself. Each value that it turns down still ends a turn here, so that the
//! scheduler sees, counts and judges all of them as it does for any back end.

use std::collections::HashMap;
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempPath;
use tokio::process::Command;

use super::dialogue::Dialogue;
use super::{ended, program, scratch_file, stop};
use crate::backend::{Answer, BoxFuture, Busy, Capabilities, Feedback, Progress, Rejection, Usage};
use crate::providers::api::anthropic_usage;
use crate::providers::definitions::Restrictions;
use crate::providers::engine::{Agent, Engine};
use crate::providers::fault::{Fault, LONGEST_RETRY_AFTER, Severity};
use crate::providers::json::{Fields, parse_json};
use crate::providers::link::Link;
use crate::providers::process::Program;
use crate::providers::task::{GO_ON, SUBMIT, SUBMIT_BY_TOOL, Task};
use crate::providers::{Cache, Host, Settings};

/// The tools that start or reach other agents (clause A8), or move the agent out of its folder.
const NOT_FOR_LEAVES: &str =
    "Agent,Task,Workflow,SendMessage,ListAgents,ScheduleWakeup,CronCreate,RemoteTrigger,EnterWorktree,ExitWorktree";

pub(in crate::providers) struct Claude {
    program: Program,
    permission_mode: String,
}

impl Claude {
    pub(in crate::providers) fn new(settings: &Settings, host: &Host) -> Self {
        let mut program = program("claude", settings, host);
        let cache = match settings.cache.unwrap_or_default() {
            Cache::Off => Some("DISABLE_PROMPT_CACHING"),
            Cache::FiveMinutes => None,
            Cache::OneHour => Some("ENABLE_PROMPT_CACHING_1H"),
        };
        // Its one retry shows how long the API wants it to wait. Further ones go through the shared cool-down.
        for name in ["CLAUDE_CODE_MAX_RETRIES", "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS"].into_iter().chain(cache) {
            program.env.entry(name.into()).or_insert_with(|| "1".into());
        }
        Self { program, permission_mode: settings.permissions.clone().unwrap_or_else(|| "acceptEdits".to_owned()) }
    }

    /// The command for `task`, and the files that it names.
    fn command(&self, task: &Task) -> Result<(Command, Option<TempPath>), Fault> {
        let Restrictions { tools, disallowed_tools, read_only, max_turns } = &task.definition.restrictions;
        let mut command = self.program.command(&task.folder, task.isolated);
        command.args(["-p", "--verbose", "--input-format", "stream-json", "--output-format", "stream-json"]);
        command.args(["--include-partial-messages", "--no-session-persistence", "--permission-prompts", "none"]);
        command.args(["--permission-mode", if *read_only { "dontAsk" } else { &self.permission_mode }]);
        let writing = if *read_only { ",Edit,Write,NotebookEdit" } else { "" };
        command.arg("--disallowedTools").arg(format!("{NOT_FOR_LEAVES}{writing}")).args(disallowed_tools);
        command.arg("--append-system-prompt").arg(task.briefing(SUBMIT_BY_TOOL));
        command.args(task.model.iter().map(|model| format!("--model={model}")));
        command.args(task.effort.iter().flat_map(|effort| ["--effort", effort.name()]));
        command.args(max_turns.iter().map(|turns| format!("--max-turns={turns}")));
        command
            .args(task.schema().into_iter().flat_map(|schema| ["--json-schema".to_owned(), schema.json().to_string()]));
        let has_content = !task.definition.prompt.is_empty() || tools.is_some();
        let Some(name) = task.request.agent_type.as_deref().filter(|_| has_content) else { return Ok((command, None)) };
        // It gets the definition as it was read here. The file may be missing from a worktree, or grant more.
        let mut agent = json!({ "description": name, "prompt": format!("{}\n", task.definition.prompt) });
        agent["disallowedTools"] = json!(disallowed_tools);
        if let Some(tools) = tools {
            agent["tools"] = tools.iter().map(String::as_str).chain([SUBMIT]).collect();
        }
        let file = scratch_file(&json!({ name: agent }).to_string())?;
        command.arg("--agents").arg(&file).arg(format!("--agent={name}"));
        Ok((command, Some(file)))
    }
}

impl Engine for Claude {
    fn capabilities(&self) -> Capabilities {
        Capabilities { isolation: true, agent_types: true, web_search: true, ..Capabilities::default() }
    }

    fn cannot_enforce(&self, _: &Restrictions) -> Option<&'static str> {
        None
    }

    fn agent(&self, task: Task) -> Box<dyn Agent + '_> {
        Box::new(Process { claude: self, task, dialogue: None, file: None, feedback: None, seen: Seen::default() })
    }
}

struct Process<'a> {
    claude: &'a Claude,
    task: Task,
    dialogue: Option<Dialogue>,
    file: Option<TempPath>,
    feedback: Option<Feedback>,
    seen: Seen,
}

/// What the events of one process have shown so far.
#[derive(Default)]
struct Seen {
    has_begun: bool,
    has_responded: bool,
    /// It has given a `result`, and waits for a message.
    is_idle: bool,
    /// The tokens of the response under way, of the responses before it, and all that has been reported.
    response_usage: Usage,
    earlier_usage: Usage,
    counted: Usage,
    /// Submissions that it has not judged yet, by the id of the tool call.
    submissions: HashMap<String, Value>,
    /// The text of the response under way, and of those that the token limit cut off just before it.
    text: String,
    cut_off_text: String,
    /// The `error` of its last message, and the pause before its last retry.
    error: String,
    retry_after: Option<Duration>,
    is_over_plan: bool,
    compacting: Option<Busy>,
}

impl Process<'_> {
    async fn run(&mut self, link: &Link) -> Result<Answer, Fault> {
        let mut next = std::mem::take(&mut self.seen.is_idle).then(|| self.next_message());
        if self.dialogue.is_none() {
            let (command, file) = self.claude.command(&self.task)?;
            (self.dialogue, self.file) = (Some(Dialogue::start(command)?), file);
            next = Some(self.task.request.prompt.to_string());
        }
        while let Some(dialogue) = &mut self.dialogue {
            if let Some(text) = next.take() {
                // `client_composed` keeps `/name` from running a command, and `@path` from attaching a file.
                let message = json!({ "role": "user", "content": text });
                dialogue.send(format!("{}\n", json!({ "type": "user", "client_composed": true, "message": message })));
            }
            let Some(line) = dialogue.next_line().await? else { break };
            let Ok(mut event) = parse_json(&line) else { continue };
            self.seen.has_begun = true;
            link.alive();
            match event["type"].text() {
                "stream_event" => self.seen.stream_event(&event["event"], link),
                "assistant" => self.seen.assistant(&event, link),
                "system" => self.seen.system(&event, link).await?,
                "rate_limit_event" => self.seen.is_over_plan = event["rate_limit_info"]["status"] == "rejected",
                "user" => {
                    if let Some(turned_down) = self.seen.tool_results(&event, link) {
                        return Ok(Answer::Submitted(turned_down));
                    }
                }
                "result" => {
                    self.seen.count(&event, link);
                    // The run allows more submissions than it does.
                    if event["subtype"] == "error_max_structured_output_retries" && self.feedback.is_some() {
                        next = Some(self.next_message());
                        continue;
                    }
                    (self.seen.is_idle, self.feedback) = (true, None);
                    return self.seen.outcome(&mut event);
                }
                _ => {}
            }
        }
        let fault = ended(&mut self.dialogue).await;
        // It refuses bad arguments on stderr alone.
        if self.seen.has_begun { Err(fault) } else { Ok(Answer::Rejected(Rejection::new(fault.message))) }
    }

    fn next_message(&mut self) -> String {
        self.feedback.take().map_or_else(|| GO_ON.to_owned(), |feedback| feedback.to_string())
    }
}

impl Seen {
    fn stream_event(&mut self, event: &Value, link: &Link) {
        match event["type"].text() {
            "message_start" => {
                link.responded();
                (self.has_responded, self.retry_after) = (true, None);
                self.text.clear();
                self.earlier_usage += std::mem::take(&mut self.response_usage);
                anthropic_usage(&event["message"]["usage"], &mut self.response_usage);
            }
            "message_delta" => {
                anthropic_usage(&event["usage"], &mut self.response_usage);
                // It has the model go on after the token limit, but its result holds only the last part.
                match event["delta"]["stop_reason"].text() {
                    "max_tokens" => self.cut_off_text.push_str(&self.text),
                    "end_turn" | "stop_sequence" => {}
                    _ => self.cut_off_text.clear(),
                }
            }
            _ => return,
        }
        link.used_in_all([self.earlier_usage, self.response_usage].into_iter().sum(), &mut self.counted);
    }

    fn assistant(&mut self, event: &Value, link: &Link) {
        self.error = event["error"].text().to_owned();
        for block in event["message"]["content"].items().iter().filter(|_| self.error.is_empty()) {
            let (id, name, input) = (block["id"].text().to_owned(), block["name"].text(), block["input"].clone());
            match block["type"].text() {
                "text" => {
                    self.text.push_str(block["text"].text());
                    link.said(block["text"].text());
                }
                "tool_use" if name == SUBMIT => drop(self.submissions.insert(id, input)),
                "tool_use" => link.reporter.report(Progress::ToolStarted { id, name: name.to_owned(), input }),
                _ => {}
            }
        }
    }

    /// Gives a submission that it has turned down.
    fn tool_results(&mut self, event: &Value, link: &Link) -> Option<Value> {
        let mut turned_down = None;
        for block in event["message"]["content"].items().iter().filter(|block| block["type"] == "tool_result") {
            let (id, is_error) = (block["tool_use_id"].text().to_owned(), block["is_error"] == true);
            if let Some(submission) = self.submissions.remove(&id) {
                turned_down = is_error.then_some(submission);
            } else {
                let parts = block["content"].items().iter().map(|part| part["text"].text());
                let output = parts.chain(block["content"].as_str()).collect::<Vec<_>>().join("\n");
                link.reporter.report(Progress::ToolFinished { id, output, is_error });
            }
        }
        turned_down
    }

    async fn system(&mut self, event: &Value, link: &Link) -> Result<(), Fault> {
        match event["subtype"].text() {
            "status" if event["status"] == "compacting" => self.compacting = Some(link.reporter.busy("compacting")),
            "status" | "compact_boundary" => self.compacting = None,
            "permission_denied" => {
                let tool = event["tool_name"].text();
                link.reporter.notice(format!("was denied {tool}, as no allow rule covers it and nobody can be asked"));
            }
            "model_fallback" => link.reporter.notice(event["content"].text()),
            "api_retry" => {
                let pause = Duration::from_millis(event["retry_delay_ms"].count());
                if pause > LONGEST_RETRY_AFTER {
                    return Err(Fault { retry_after: Some(pause), ..Fault::passing(event["error"].text()) });
                }
                if matches!(event["error_status"].count(), 429 | 503 | 529) {
                    link.turned_away(pause);
                    self.retry_after = Some(pause);
                }
                let _busy = link.reporter.busy(format!("retry: {}", event["error"].text()));
                tokio::time::sleep(pause).await;
            }
            _ => {}
        }
        Ok(())
    }

    /// The totals of a `result` cover the whole process, with the requests that it makes on the side.
    fn count(&mut self, result: &Value, link: &Link) {
        let of_model = |usage: &Value| Usage {
            input_tokens: usage["inputTokens"].count(),
            output_tokens: usage["outputTokens"].count(),
            cache_read_tokens: usage["cacheReadInputTokens"].count(),
            cache_write_tokens: usage["cacheCreationInputTokens"].count(),
            ..Usage::default()
        };
        let mut total: Usage =
            result["modelUsage"].as_object().into_iter().flatten().map(|(_, usage)| of_model(usage)).sum();
        if total == Usage::default() {
            anthropic_usage(&result["usage"], &mut total);
        }
        link.used_in_all(Usage { cost_usd: result["total_cost_usd"].as_f64(), ..total }, &mut self.counted);
        (self.earlier_usage, self.response_usage, self.compacting) = (self.counted, Usage::default(), None);
    }

    fn outcome(&mut self, result: &mut Value) -> Result<Answer, Fault> {
        let errors = result["errors"].items().iter().map(Fields::text);
        let message = errors.chain(result["result"].as_str()).collect::<Vec<_>>().join("; ");
        // An API error has the subtype `success`.
        match (result["subtype"].text(), result["is_error"] == true) {
            ("error_max_structured_output_retries", _) => Ok(Answer::Invalid(message)),
            ("success", false) if result["stop_reason"] == "max_tokens" => Err(Fault::cut_off()),
            ("success", false) => Ok(match result["structured_output"].take() {
                Value::Null => Answer::Text(std::mem::take(&mut self.cut_off_text) + message.as_str()),
                value => Answer::Submitted(value),
            }),
            (subtype, _) if message.is_empty() => Err(Fault::fatal(format!("claude ended with {subtype}"))),
            _ => Err(self.fault(result["api_error_status"].count(), message)),
        }
    }

    fn fault(&mut self, status: u64, message: String) -> Fault {
        let fault = match (self.error.as_str(), u16::try_from(status)) {
            ("authentication_failed" | "billing_error", _) => Fault::blocking(message),
            ("rate_limit", _) if self.is_over_plan => Fault::blocking(message),
            (_, Ok(status @ 400..)) => Fault::of_status(status, message),
            ("rate_limit" | "overloaded", _) => Fault::new(Severity::Crowded, message),
            ("server_error", _) => Fault::passing(message),
            _ => Fault::fatal(message),
        };
        Fault { retry_after: self.retry_after.take(), ..fault }
    }
}

impl Agent for Process<'_> {
    fn exchange<'a>(&'a mut self, link: &'a Link) -> BoxFuture<'a, Result<Option<Answer>, Fault>> {
        Box::pin(async move {
            let outcome = self.run(link).await;
            // With no work to lose, a retry begins afresh, and no process sits out the cool-down.
            if outcome.is_err() && !self.seen.has_responded {
                stop(&mut self.dialogue).await;
                self.seen = Seen::default();
            }
            outcome.map(Some)
        })
    }

    fn hear(&mut self, feedback: Feedback) {
        self.feedback = Some(feedback);
    }

    fn close(&mut self) -> BoxFuture<'_, ()> {
        stop(&mut self.dialogue)
    }
}
