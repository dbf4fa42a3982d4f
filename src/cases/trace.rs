//! A case's runs as text, for snapshots.

use serde_json::json;

use super::{Run, Runs};
use crate::runtime::{Call, ErrorKind, Event, EventKind, Report};

impl Runs {
    /// What happened, an event a line, each after its virtual time in milliseconds.
    ///
    /// The same case always gives the same trace. It holds no id, path or wording of rhaiflow's own.
    pub fn trace(&self) -> String {
        let resumed = self.resumed.iter().map(|run| format!("resumed\n{}", run.trace()));
        self.first.trace() + resumed.collect::<String>().as_str()
    }
}

impl Run {
    fn trace(&self) -> String {
        let timed = |event: &Event| Some(format!("{} {}", event.at_ms, self.describe(event)?));
        let mut lines: Vec<String> = self.events.iter().filter_map(timed).collect();
        lines.push(format!("{} {}", self.report.duration_ms, ending(&self.report)));
        let merge = |alike: &[String]| match alike {
            [line] => format!("{line}\n"),
            _ => format!("{} ×{}\n", alike[0], alike.len()),
        };
        lines.chunk_by(PartialEq::eq).map(merge).collect()
    }

    fn describe(&self, event: &Event) -> Option<String> {
        Some(match &event.kind {
            EventKind::Phase { title } => format!("phase {}", json!(title)),
            EventKind::Log { message } => format!("log {}", json!(message)),
            EventKind::AgentCalled { call, .. } => format!("call {}{}", json!(call.prompt), options(call)),
            EventKind::AgentStarted { agent, attempt, .. } => {
                let label = json!(self.report.calls.get(agent.0)?.label);
                format!("{} {label}", if *attempt == 1 { "start" } else { "retry" })
            }
            EventKind::AgentEnded { call, .. } if call.cached => format!("replayed {}", json!(call.label)),
            EventKind::AgentEnded { call, .. } => format!("{} {}", call.outcome, json!(call.label)),
            _ => return None,
        })
    }
}

fn options(call: &Call) -> String {
    let given = [
        ("phase", json!(call.phase)),
        ("model", json!(call.model)),
        ("effort", json!(call.effort)),
        ("agentType", json!(call.agent_type)),
        ("isolation", json!(call.isolated.then_some("worktree"))),
    ];
    given.iter().filter(|(_, value)| !value.is_null()).map(|(name, value)| format!(" {name}={value}")).collect()
}

fn ending(report: &Report) -> String {
    let result = report.result.as_ref().map(|result| format!(" {result}"));
    let error = report.error.as_ref().map(|error| {
        let message = (error.kind == ErrorKind::Thrown).then(|| format!(" {}", json!(error.message)));
        let line = error.line.map(|line| format!(" at line {line}"));
        format!(" {}{}{}", error.name.escape_debug(), message.unwrap_or_default(), line.unwrap_or_default())
    });
    format!("{}{}", report.status, result.or(error).unwrap_or_default())
}
