//! What the events so far say about a run.

use std::collections::VecDeque;
use std::sync::Arc;

use indexmap::IndexMap;
use rhaiflow::backend::{AgentId, Progress, Usage};
use rhaiflow::runtime::{Call, Event, EventKind};
use rhaiflow::text::shortened;

const KEPT_LOG_LINES: usize = 1000;
const KEPT_TOOL_CALLS: usize = 10;

/// How much is kept of a log line, of a tool's input or output, and of an agent's last message.
const KEPT_BYTES: usize = 2000;

#[derive(Default)]
pub struct Board {
    pub name: String,
    pub description: String,
    pub run_id: String,
    /// The agents of each phase. Phases are only ever added at the end.
    pub phases: IndexMap<Option<Arc<str>>, Vec<AgentId>>,
    pub agents: Vec<Agent>,
    pub log: VecDeque<LogLine>,
    /// Goes up with each line of the log.
    pub log_revision: u64,
    pub is_paused: bool,
    /// The time on the run's clock.
    pub now_ms: u64,
}

pub struct LogLine {
    pub text: String,
    pub is_notice: bool,
}

#[derive(Default)]
pub struct Agent {
    pub call: Call,
    /// An index into [`Board::phases`].
    pub phase: usize,
    pub has_ended: bool,
    pub last_sign_ms: u64,
    /// Why its latest attempt was needed.
    pub retry_reason: Option<String>,
    pub last_message: Option<String>,
    pub tools: VecDeque<ToolCall>,
    /// What it waits for, such as a rate limit.
    pub waits: Vec<String>,
    /// Goes up whenever its page would change.
    pub revision: u64,
}

pub struct ToolCall {
    id: String,
    pub name: String,
    pub input: String,
    /// `None` while the tool works.
    pub output: Option<Result<String, String>>,
}

/// Sums over some agents.
#[derive(Default)]
pub struct Totals {
    pub all: usize,
    pub running: usize,
    pub ended: usize,
    pub failed: usize,
    pub usage: Usage,
}

impl Board {
    pub fn apply(&mut self, Event { at_ms, kind }: Event) {
        self.now_ms = self.now_ms.max(at_ms);
        match kind {
            EventKind::RunStarted { run_id, meta, .. } => {
                self.phases.extend(meta.phases.iter().map(|phase| (Some(phase.title.as_str().into()), Vec::new())));
                (self.name, self.description, self.run_id) = (meta.name, meta.description, run_id.to_string());
            }
            EventKind::Log { message } => self.log(&message, false),
            EventKind::Notice { message } => self.log(&message, true),
            EventKind::AgentCalled { call, .. } => {
                let entry = self.phases.entry(call.phase.clone());
                let phase = entry.index();
                entry.or_default().push(AgentId(self.agents.len()));
                self.agents.push(Agent { call: *call, phase, ..Agent::default() });
            }
            EventKind::AgentStarted { agent, attempt, reason } => self.amend(agent, at_ms, |agent| {
                (agent.call.attempts, agent.retry_reason) = (attempt, reason);
                agent.call.started_ms.get_or_insert(at_ms);
                agent.cut_off();
            }),
            EventKind::AgentProgress { agent, progress } => self.amend(agent, at_ms, |agent| agent.note(progress)),
            EventKind::AgentEnded { agent, call } => self.amend(agent, at_ms, |agent| {
                (agent.call, agent.has_ended) = (*call, true);
                agent.cut_off();
            }),
            EventKind::Paused => self.is_paused = true,
            EventKind::Continued => self.is_paused = false,
            EventKind::Phase { .. } | EventKind::RunEnded { .. } => {}
        }
    }

    fn amend(&mut self, agent: AgentId, at_ms: u64, change: impl FnOnce(&mut Agent)) {
        if let Some(agent) = self.agents.get_mut(agent.0) {
            agent.last_sign_ms = at_ms;
            agent.revision += 1;
            change(agent);
        }
    }

    fn log(&mut self, message: &str, is_notice: bool) {
        for line in message.lines() {
            keep_last(&mut self.log, KEPT_LOG_LINES, LogLine { text: excerpt(line), is_notice });
        }
        self.log_revision += 1;
    }

    pub fn phase_title(&self, phase: usize) -> &str {
        self.phases.get_index(phase).and_then(|(title, _)| title.as_deref()).unwrap_or("Agents")
    }

    pub fn agents_of(&self, phase: usize) -> impl Iterator<Item = &Agent> {
        self.phases[phase].iter().map(|agent| &self.agents[agent.0])
    }
}

impl Agent {
    pub fn is_running(&self) -> bool {
        !self.has_ended && self.call.attempts > 0
    }

    pub fn model(&self) -> Option<&str> {
        self.call.identity.as_ref().and_then(|identity| identity.model.as_deref()).or(self.call.model.as_deref())
    }

    fn note(&mut self, progress: Progress) {
        match progress {
            Progress::Text { text } => self.last_message = Some(excerpt(&text)),
            Progress::ToolStarted { id, name, input } => {
                let call = ToolCall { id, name, input: excerpt(&input.to_string()), output: None };
                keep_last(&mut self.tools, KEPT_TOOL_CALLS, call);
            }
            Progress::ToolFinished { id, output, is_error } => {
                if let Some(call) = self.tools.iter_mut().rfind(|call| call.id == id) {
                    call.output = Some(if is_error { Err(excerpt(&output)) } else { Ok(excerpt(&output)) });
                }
            }
            Progress::Busy { reason } => self.waits.push(reason),
            Progress::Idle => drop(self.waits.pop()),
            Progress::Usage(usage) => self.call.usage += usage,
            Progress::Worktree(worktree) => self.call.worktrees.push(worktree),
            Progress::Alive | Progress::Notice { .. } => {}
        }
    }

    /// Ends what the last turn left under way.
    fn cut_off(&mut self) {
        self.waits.clear();
        for call in &mut self.tools {
            call.output.get_or_insert_with(|| Err("no answer came".to_owned()));
        }
    }
}

impl Totals {
    pub fn of<'a>(agents: impl IntoIterator<Item = &'a Agent>) -> Self {
        let mut totals = Self::default();
        for agent in agents {
            totals.all += 1;
            totals.running += usize::from(agent.is_running());
            totals.ended += usize::from(agent.has_ended);
            totals.failed += usize::from(agent.call.outcome.is_failure());
            if !agent.call.cached {
                totals.usage += agent.call.usage;
            }
        }
        totals
    }
}

fn keep_last<T>(items: &mut VecDeque<T>, most: usize, item: T) {
    if items.len() == most {
        items.pop_front();
    }
    items.push_back(item);
}

fn excerpt(whole: &str) -> String {
    shortened(whole, KEPT_BYTES).into_owned()
}
