//! Any program: it reads one JSON request, and writes JSON lines. `docs/backends.md` has the protocol.

use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::timeout;

use super::dialogue::Dialogue;
use super::{ended, stop};
use crate::backend::{Answer, BoxFuture, Capabilities, Feedback, Progress, Usage};
use crate::providers::definitions::Restrictions;
use crate::providers::engine::{Agent, Engine};
use crate::providers::fault::{Fault, Severity};
use crate::providers::json::parse_json;
use crate::providers::link::Link;
use crate::providers::process::{GRACE, Program};
use crate::providers::task::{Task, submit_by_message};
use crate::providers::{Feature, Host, Settings, SettingsError};

pub(in crate::providers) struct Command {
    program: Program,
    supports: Vec<Feature>,
}

impl Command {
    pub(in crate::providers) fn new(settings: &Settings, host: &Host) -> Result<Self, SettingsError> {
        if settings.command.is_empty() {
            let advice = r#"a back end of the kind command needs a program, such as `command = ["./agent"]`"#;
            return Err(SettingsError(advice.to_owned()));
        }
        let supports = settings.supports.clone().unwrap_or_else(|| vec![Feature::Model, Feature::Effort]);
        Ok(Self { program: Program::new(&settings.command, &settings.env, host), supports })
    }
}

impl Engine for Command {
    fn capabilities(&self) -> Capabilities {
        Capabilities {
            model: self.supports.contains(&Feature::Model),
            effort: self.supports.contains(&Feature::Effort),
            isolation: self.supports.contains(&Feature::Isolation),
            web_search: self.supports.contains(&Feature::WebSearch),
            agent_types: true,
            simulated: false,
        }
    }

    fn cannot_enforce(&self, restrictions: &Restrictions) -> Option<&'static str> {
        let first = restrictions.beyond_read_only().or(restrictions.read_only.then_some("readOnly"));
        first.filter(|_| !self.supports.contains(&Feature::Restrictions))
    }

    fn agent(&self, task: Task) -> Box<dyn Agent + '_> {
        Box::new(Calls { program: &self.program, task, history: Vec::new(), dialogue: None })
    }
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Line {
    Text {
        text: String,
    },
    ToolStarted {
        id: String,
        name: String,
        #[serde(default)]
        input: Value,
    },
    ToolFinished {
        id: String,
        #[serde(default)]
        output: String,
        #[serde(default)]
        is_error: bool,
    },
    Usage(Usage),
    Notice {
        message: String,
    },
    Result {
        text: Option<String>,
        value: Option<Value>,
    },
    Error {
        message: String,
        kind: Option<ErrorKind>,
        retry_after_ms: Option<u64>,
    },
    #[serde(other)]
    Alive,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum ErrorKind {
    RateLimit,
    Transient,
    Fatal,
    Auth,
    Quota,
}

struct Calls<'a> {
    program: &'a Program,
    task: Task,
    /// Each earlier answer, with what was said of it.
    history: Vec<Value>,
    dialogue: Option<Dialogue>,
}

impl Calls<'_> {
    fn request(&self) -> Value {
        let Task { request, model, effort, definition, folder, .. } = &self.task;
        json!({
            "version": 1,
            "runId": request.run_id,
            "agent": request.agent,
            "label": request.label,
            "phase": request.phase,
            "prompt": request.prompt,
            "instructions": self.task.instructions(&self.task.schema().map(submit_by_message).unwrap_or_default()),
            "schema": self.task.schema().map(|schema| schema.json()),
            "model": model,
            "effort": effort,
            "agentType": request.agent_type,
            "restrictions": definition.restrictions,
            "cwd": folder.to_string_lossy(),
            "history": self.history,
        })
    }

    async fn run(&mut self, link: &Link) -> Result<Answer, Fault> {
        let request = self.request();
        let dialogue =
            self.dialogue.insert(Dialogue::start(self.program.command(&self.task.folder, self.task.isolated))?);
        dialogue.send(format!("{request}\n"));
        dialogue.end_input();
        while let Some(line) = dialogue.next_line().await? {
            if let Some(outcome) = take(&line, link).transpose() {
                // Its usage may come last.
                let rest = async {
                    while let Ok(Some(line)) = dialogue.next_line().await {
                        drop(take(&line, link));
                    }
                };
                drop(timeout(GRACE, rest).await);
                dialogue.finish().await;
                return outcome;
            }
        }
        Err(ended(&mut self.dialogue).await)
    }
}

/// Acts on one line, and gives the answer if it holds that.
fn take(line: &str, link: &Link) -> Result<Option<Answer>, Fault> {
    // A login banner or a stray print is no fault.
    if !line.trim_start().starts_with('{') {
        link.alive();
        return Ok(None);
    }
    let unreadable = |cause| Fault::fatal(format!("the program wrote a line that cannot be read ({cause}): {line}"));
    let progress = match parse_json(line).and_then(serde_json::from_value).map_err(unreadable)? {
        Line::Text { text } => Progress::Text { text },
        Line::ToolStarted { id, name, input } => Progress::ToolStarted { id, name, input },
        Line::ToolFinished { id, output, is_error } => Progress::ToolFinished { id, output, is_error },
        Line::Usage(usage) => Progress::Usage(usage),
        Line::Notice { message } => Progress::Notice { message },
        Line::Alive => Progress::Alive,
        Line::Result { text, value } => {
            link.responded();
            let answer = value.map(Answer::Submitted).or(text.map(Answer::Text));
            return answer.map(Some).ok_or_else(|| Fault::fatal("the program's result has no `text` and no `value`"));
        }
        Line::Error { message, kind, retry_after_ms } => {
            let severity = match kind {
                Some(ErrorKind::RateLimit) => Severity::Crowded,
                Some(ErrorKind::Transient) => Severity::Passing,
                Some(ErrorKind::Auth | ErrorKind::Quota) => Severity::Blocking,
                Some(ErrorKind::Fatal) | None => Severity::Final,
            };
            return Err(Fault { severity, message, retry_after: retry_after_ms.map(Duration::from_millis) });
        }
    };
    if matches!(progress, Progress::Text { .. } | Progress::ToolStarted { .. }) {
        link.responded();
    }
    link.reporter.report(progress);
    Ok(None)
}

impl Agent for Calls<'_> {
    fn exchange<'a>(&'a mut self, link: &'a Link) -> BoxFuture<'a, Result<Option<Answer>, Fault>> {
        Box::pin(async move {
            let answer = self.run(link).await?;
            match &answer {
                Answer::Submitted(value) => self.history.push(json!({ "value": value })),
                Answer::Text(text) => self.history.push(json!({ "text": text })),
                _ => {}
            }
            Ok(Some(answer))
        })
    }

    fn hear(&mut self, feedback: Feedback) {
        if let Some(last) = self.history.last_mut() {
            last["feedback"] = self.task.feedback_without_tool(&feedback).into();
        }
    }

    fn close(&mut self) -> BoxFuture<'_, ()> {
        stop(&mut self.dialogue)
    }
}
