//! An agent in its slot: turns, validation, stalls, and what the user does to it (clauses A3, A5, O2 and O3).

use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;

use super::timers::Due;
use super::{Agent, Arrival, ConversationId, Fault, Scheduler, Settlement, State, Step};
use crate::backend::{AgentId, Answer, Feedback, Progress, Rejection, Turn, Usage};
use crate::report::{ErrorKind, EventKind, Outcome, ScriptError};

const MAX_STALLS: u32 = 6;

/// The conversation that an agent is in.
pub(super) struct Attempt {
    id: ConversationId,
    /// When its one timer is due: that of `held` if there is one, and otherwise the next look for a stall.
    due: Option<Duration>,
    /// A turn that has ended, and waits for its moment on the clock.
    held: Option<Turn>,
    last_sign: Duration,
    last_heartbeat: Duration,
    /// Tool calls and waits that are under way.
    busy: u32,
    invalid: u32,
    reminded: bool,
    /// How many conversations before this one stalled.
    stalls: u32,
}

impl Scheduler {
    pub(super) fn start(&mut self, agent: AgentId) {
        self.open(agent, self.agents[agent.0].order, 0, None);
    }

    fn open(&mut self, agent: AgentId, serial: u64, stalls: u32, reason: Option<String>) {
        let (id, now) = (ConversationId { agent, serial }, self.output.now);
        let Agent { request, state, .. } = &mut self.agents[agent.0];
        *state = State::Running(Box::new(Attempt {
            id,
            due: None,
            held: None,
            last_sign: now,
            last_heartbeat: now,
            busy: 0,
            invalid: 0,
            reminded: false,
            stalls,
        }));
        self.steps.push_back(Step::Open { conversation: id, request: request.clone() });
        self.begin_turn(agent, reason);
    }

    fn begin_turn(&mut self, agent: AgentId, reason: Option<String>) {
        let Agent { request, call, state: State::Running(attempt), .. } = &mut self.agents[agent.0] else { return };
        call.attempts += 1;
        self.output.emit(|| EventKind::AgentStarted { agent, attempt: call.attempts, reason });
        (attempt.last_sign, attempt.busy) = (self.output.now, 0);
        let stalls_at = self.output.now.saturating_add(request.stall);
        self.look_again_at(agent, stalls_at);
    }

    fn look_again_at(&mut self, agent: AgentId, due: Duration) {
        let State::Running(attempt) = &mut self.agents[agent.0].state else { return };
        attempt.due.replace(due).into_iter().for_each(|earlier| self.timers.cancel(earlier, attempt.id.serial));
        self.timers.set(due, attempt.id.serial, Due::Agent(agent));
    }

    /// Ends an agent's conversation, if it has one.
    fn close(&mut self, agent: AgentId) -> Option<Box<Attempt>> {
        let state = &mut self.agents.get_mut(agent.0)?.state;
        match std::mem::replace(state, State::Made) {
            State::Running(attempt) => {
                attempt.due.into_iter().for_each(|due| self.timers.cancel(due, attempt.id.serial));
                self.steps.push_back(Step::Close { conversation: attempt.id });
                Some(attempt)
            }
            other => {
                *state = other;
                None
            }
        }
    }

    /// `None` if the conversation has been closed.
    fn attempt(&mut self, conversation: ConversationId) -> Option<&mut Attempt> {
        match &mut self.agents.get_mut(conversation.agent.0)?.state {
            State::Running(attempt) if attempt.id == conversation => Some(attempt),
            _ => None,
        }
    }

    pub(crate) fn progress(&mut self, conversation: ConversationId, progress: Progress) {
        let (agent, now) = (conversation.agent, self.output.now);
        let mut worth_telling = progress != Progress::Alive;
        if let Some(attempt) = self.attempt(conversation) {
            attempt.last_sign = now;
            match progress {
                Progress::ToolStarted { .. } | Progress::Busy { .. } => attempt.busy += 1,
                Progress::ToolFinished { .. } | Progress::Idle => attempt.busy = attempt.busy.saturating_sub(1),
                Progress::Alive if now - attempt.last_heartbeat >= Duration::from_secs(1) => {
                    (attempt.last_heartbeat, worth_telling) = (now, true);
                }
                _ => {}
            }
        }
        // Even a conversation that has been closed costs what it costs, and leaves what it leaves.
        let Some(Agent { call, .. }) = self.agents.get_mut(agent.0) else { return };
        match &progress {
            Progress::Notice { message } => return self.output.notice(format!("{}: {message}", call.label)),
            Progress::Worktree(worktree) => {
                let (path, branch) = (worktree.path.display(), &worktree.branch);
                self.output.notice(format!("{}: its changes are in {path}, on the branch {branch}", call.label));
                call.worktrees.push(worktree.clone());
            }
            Progress::ToolStarted { .. } => self.count(agent, Usage { tool_uses: 1, ..Usage::default() }),
            Progress::Usage(usage) => self.count(agent, *usage),
            _ => {}
        }
        // An agent that is about to answer may do so, but one that goes on working would overrun the cap without end.
        let overruns = matches!(progress, Progress::ToolStarted { .. });
        if worth_telling {
            self.output.emit(|| EventKind::AgentProgress { agent, progress });
        }
        if let Some(reason) = self.token_cap_reached().filter(|_| overruns && self.attempt(conversation).is_some()) {
            self.suspend(agent, reason);
        }
    }

    fn count(&mut self, agent: AgentId, usage: Usage) {
        self.agents[agent.0].call.usage += usage;
        self.output.report.usage += usage;
    }

    /// Takes the end of a turn. It has its effect when the clock next moves, in order with the timers.
    pub(crate) fn turn_ended(&mut self, conversation: ConversationId, turn: Turn) {
        let due = self.output.now.saturating_add(turn.delay);
        if let Some(attempt) = self.attempt(conversation) {
            attempt.held = Some(turn);
            self.look_again_at(conversation.agent, due);
        }
    }

    pub(super) fn agent_is_due(&mut self, agent: AgentId) {
        let Agent { request, state: State::Running(attempt), .. } = &mut self.agents[agent.0] else { return };
        attempt.due = None;
        if let Some(turn) = attempt.held.take() {
            self.count(agent, turn.usage);
            return self.answered(agent, turn.answer);
        }
        let silent_since = if attempt.busy > 0 { self.output.now } else { attempt.last_sign };
        let stalls_at = silent_since.saturating_add(request.stall);
        if stalls_at > self.output.now {
            return self.look_again_at(agent, stalls_at);
        }
        let (stalls, silence) = (attempt.stalls + 1, format!("no progress for {} ms", request.stall.as_millis()));
        if stalls < MAX_STALLS {
            self.reopen(agent, stalls, silence);
        } else {
            self.reject(
                agent,
                Outcome::Stalled,
                format!("stalled in all {MAX_STALLS} attempts, with {silence} in each"),
            );
        }
    }

    fn reopen(&mut self, agent: AgentId, stalls: u32, reason: String) {
        self.close(agent);
        let serial = self.next_serial();
        self.open(agent, serial, stalls, Some(reason));
    }

    fn answered(&mut self, agent: AgentId, answer: Answer) {
        let Agent { request, .. } = &self.agents[agent.0];
        match (answer, request.schema.clone()) {
            (Answer::Text(text) | Answer::Submitted(Value::String(text)), None) => self.succeed(agent, text.into()),
            (Answer::Submitted(value), None) => self.succeed(agent, value.to_string().into()),
            (Answer::Text(_), Some(_)) => self.ask_again(agent, Feedback::Missing),
            (Answer::Submitted(mut value), Some(schema)) => match schema.judge(&mut value) {
                Ok(()) => self.succeed(agent, value),
                Err(violations) => {
                    self.agents[agent.0].call.rejected.push(value);
                    self.ask_again(agent, Feedback::Invalid(violations));
                }
            },
            (Answer::Failed(reason), _) => self.finish(agent, Outcome::Failed, Some(reason), Ok(None)),
            (Answer::Skipped, _) => self.skip(agent),
            (Answer::Invalid(reason), _) => self.reject(agent, Outcome::Invalid, reason),
            (Answer::Rejected(reason), _) => {
                self.finish(agent, Outcome::Failed, Some(reason.message.clone()), Err(reason.into()));
            }
            (Answer::Suspend(reason), _) => self.suspend(agent, reason),
            (Answer::Stop, _) => self.stop("the back end stopped the run".to_owned()),
            (Answer::FailRun(message), _) => {
                self.fail(ScriptError::new(ErrorKind::Host, "Error", message).at(request.site.clone()));
            }
        }
    }

    fn ask_again(&mut self, agent: AgentId, feedback: Feedback) {
        let State::Running(attempt) = &mut self.agents[agent.0].state else { return };
        let (reason, was_last) = match &feedback {
            Feedback::Missing => {
                ("ended without submitting a value".to_owned(), std::mem::replace(&mut attempt.reminded, true))
            }
            Feedback::Invalid(violations) => {
                attempt.invalid += 1;
                let first: Vec<String> = violations.iter().take(5).map(ToString::to_string).collect();
                (format!("submitted an invalid value ({})", first.join("; ")), attempt.invalid >= self.caps.submissions)
            }
        };
        if was_last {
            let attempts = self.agents[agent.0].call.attempts;
            return self.reject(agent, Outcome::Invalid, format!("in the last of {attempts} attempts it {reason}"));
        }
        self.steps.push_back(Step::Continue { conversation: attempt.id, feedback });
        self.begin_turn(agent, Some(reason));
    }

    fn succeed(&mut self, agent: AgentId, result: Value) {
        self.finish(agent, Outcome::Ok, None, Ok(Some(Arc::new(result))));
    }

    fn reject(&mut self, agent: AgentId, outcome: Outcome, reason: String) {
        let message = format!("agent '{}' gave no result: {reason}", self.agents[agent.0].call.label);
        let fault = Fault { reason: Rejection::new(message), kind: ErrorKind::Agent };
        self.finish(agent, outcome, Some(reason), Err(fault));
    }

    fn finish(&mut self, agent: AgentId, outcome: Outcome, reason: Option<String>, settlement: Settlement) {
        self.close(agent);
        self.settle(agent, outcome, reason, settlement);
        self.arrived.push_back(Arrival::Agent(agent));
    }

    /// Gives up an agent's slot without a word to the script, and lets the run wind down.
    fn suspend(&mut self, agent: AgentId, reason: String) {
        self.close(agent);
        self.occupied -= 1;
        self.agents[agent.0].call.reason = Some(reason.clone());
        self.suspended.get_or_insert(reason);
    }

    pub(crate) fn skip(&mut self, agent: AgentId) {
        if matches!(self.agents.get(agent.0), Some(Agent { state: State::Queued | State::Running(_), .. })) {
            self.queue.retain(|&queued| queued != agent);
            self.finish(agent, Outcome::Skipped, Some("skipped by the user".to_owned()), Ok(None));
        }
    }

    pub(crate) fn restart(&mut self, agent: AgentId) {
        if let Some(Agent { state: State::Running(attempt), .. }) = self.agents.get(agent.0) {
            self.reopen(agent, attempt.stalls, "restarted by the user".to_owned());
        }
    }

    /// Winds up a call at the end of the run.
    pub(super) fn abandon(&mut self, agent: AgentId) {
        if self.close(agent).is_some() {
            self.agents[agent.0].call.ended_ms = Some(self.output.now_ms());
        }
        if !matches!(self.agents[agent.0].state, State::Done) {
            // The script is past hearing of it.
            drop(self.announce_end(agent));
        }
    }
}
