//! What a run tells its host: logs, notices, phases, events and at last the report.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::backend::{AgentId, RunId, Site};
use crate::meta::Meta;
use crate::report::{Call, EVENTS_VERSION, Event, EventKind, Incident, IncidentKind, Outcome, Report, Status};

const MAX_NOTICES: usize = 10_000;
const MAX_INCIDENTS_OF_A_KIND: usize = 1000;

pub(crate) struct Output {
    pub(super) report: Report,
    pub(super) now: Duration,
    phases: IndexSet<Arc<str>, FxBuildHasher>,
    /// `None` if the host does not listen.
    events: Option<VecDeque<Event>>,
    said: FxHashSet<String>,
    incidents: FxHashMap<IncidentKind, usize>,
}

impl Output {
    pub(super) fn new(run_id: RunId, meta: &Meta, with_events: bool) -> Self {
        let mut output = Self {
            report: Report::new(run_id.clone(), Status::Stopped),
            now: Duration::ZERO,
            phases: meta.phases.iter().map(|phase| phase.title.as_str().into()).collect(),
            events: with_events.then(VecDeque::new),
            said: FxHashSet::default(),
            incidents: FxHashMap::default(),
        };
        output.emit(|| EventKind::RunStarted { version: EVENTS_VERSION, run_id, meta: Box::new(meta.clone()) });
        output
    }

    pub(crate) fn run_id(&self) -> RunId {
        self.report.run_id.clone()
    }

    pub(super) fn now_ms(&self) -> u64 {
        self.now.as_millis().try_into().unwrap_or(u64::MAX)
    }

    pub(super) fn emit(&mut self, kind: impl FnOnce() -> EventKind) {
        let at_ms = self.now_ms();
        if let Some(events) = &mut self.events {
            events.push_back(Event { at_ms, kind: kind() });
        }
    }

    pub(super) fn next_event(&mut self) -> Option<Event> {
        self.events.as_mut()?.pop_front()
    }

    pub(crate) fn log(&mut self, message: String) {
        self.emit(|| EventKind::Log { message: message.clone() });
        self.report.logs.push(message);
    }

    pub(crate) fn notice(&mut self, message: String) {
        let message = match self.report.notices.len() {
            ..MAX_NOTICES => message,
            MAX_NOTICES => "further notices are left out".to_owned(),
            _ => return,
        };
        self.emit(|| EventKind::Notice { message: message.clone() });
        self.report.notices.push(message);
    }

    /// A notice about a place in the script, however often the script comes by.
    pub(crate) fn notice_once(&mut self, problem: &str, site: Option<&Site>) {
        let message = site.map_or_else(|| problem.to_owned(), |site| format!("{problem} (at {site})"));
        if self.said.len() < MAX_NOTICES && self.said.insert(message.clone()) {
            self.notice(message);
        }
    }

    /// Keeps an incident, and says whether there was room for it.
    pub(crate) fn incident(&mut self, incident: Incident) -> bool {
        let count = self.incidents.entry(incident.kind).or_default();
        *count += 1;
        let has_room = *count <= MAX_INCIDENTS_OF_A_KIND;
        self.report.incidents.extend(has_room.then_some(incident));
        has_room
    }

    pub(crate) fn enter_phase(&mut self, title: &Arc<str>) {
        self.list_phase(title);
        self.emit(|| EventKind::Phase { title: title.clone() });
    }

    pub(super) fn list_phase(&mut self, title: &Arc<str>) {
        self.phases.insert(title.clone());
    }

    pub(super) fn pause_changed(&mut self, paused: bool) {
        self.emit(|| if paused { EventKind::Paused } else { EventKind::Continued });
    }

    pub(super) fn agent_ended(&mut self, agent: AgentId, call: &Call) {
        self.emit(|| EventKind::AgentEnded { agent, call: Box::new(call.clone()) });
        if let (Outcome::Failed, Some(reason)) = (call.outcome, &call.reason) {
            self.notice(format!("[{}] failed: {reason}", call.label));
        }
    }

    pub(super) fn take_report(&mut self, calls: Vec<Call>) -> Report {
        let blank = Report::new(self.run_id(), self.report.status);
        Report { calls, phases: self.phases.drain(..).collect(), ..std::mem::replace(&mut self.report, blank) }
    }
}
