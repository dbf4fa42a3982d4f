//! What is wrong with one run.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::runtime::{ErrorKind, Incident, IncidentKind, Report, ScriptError, Site, Status};

/// The sorts of [`Finding`](super::Finding).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(into = "&str")]
pub enum FindingKind {
    /// The run ends in an error that the script did not throw on purpose.
    Crash,
    /// Such an error turns a slot into `null`, or is lost in a promise or a timer.
    SwallowedError,
    /// `null`, `undefined`, `NaN`, an object or a promise gets into a prompt.
    OddPrompt,
    /// A loop goes on until the cap on agents.
    AgentCap,
    /// The script computes, or takes memory, until a limit stops it.
    Limit,
    /// The script waits, and nothing is pending.
    Deadlock,
    /// The result depends on the order in which agents finish. This is only a hint.
    Order,
}

impl From<FindingKind> for &'static str {
    fn from(kind: FindingKind) -> Self {
        match kind {
            FindingKind::Crash => "crash",
            FindingKind::SwallowedError => "swallowed-error",
            FindingKind::OddPrompt => "odd-prompt",
            FindingKind::AgentCap => "agent-cap",
            FindingKind::Limit => "limit",
            FindingKind::Deadlock => "deadlock",
            FindingKind::Order => "order",
        }
    }
}

#[derive(Clone)]
pub struct Symptom {
    pub kind: FindingKind,
    pub site: Option<Site>,
    pub detail: Detail,
}

#[derive(Clone)]
pub enum Detail {
    Error(ScriptError),
    /// An error, and what kept it from ending the run.
    Swallowed(ScriptError, IncidentKind),
    Notice(String),
    None,
}

/// What makes two symptoms one finding.
pub type Key = (FindingKind, Option<Site>);

impl Symptom {
    pub fn key(&self) -> Key {
        // Where a run meets a cap or a limit, and which agent's delay shows in its result, differ from run to run.
        let is_placed = !matches!(self.kind, FindingKind::AgentCap | FindingKind::Limit | FindingKind::Order);
        (self.kind, self.site.clone().filter(|_| is_placed))
    }

    pub fn may_come_of_args(&self) -> bool {
        !matches!(&self.detail, Detail::Error(error) if error.name == "ReferenceError")
    }
}

pub fn of(report: &Report) -> Vec<Symptom> {
    if report.has_met_cap {
        // Whatever else went wrong may have come of this.
        return vec![Symptom { kind: FindingKind::AgentCap, site: busiest_site(report), detail: Detail::None }];
    }
    let mut symptoms: Vec<Symptom> = report.error.iter().filter_map(of_error).collect();
    for symptom in report.incidents.iter().filter_map(of_incident) {
        if !symptoms.iter().any(|known| known.kind == symptom.kind && known.site == symptom.site) {
            symptoms.push(symptom);
        }
    }
    symptoms
}

/// Compares two runs whose agents gave the same answers at other times.
pub fn of_order(usual: &Report, other: &Report, site: Option<Site>) -> Option<Symptom> {
    let differ = [usual, other].iter().all(|run| run.status == Status::Completed) && usual.result != other.result;
    differ.then_some(Symptom { kind: FindingKind::Order, site, detail: Detail::None })
}

fn of_error(error: &ScriptError) -> Option<Symptom> {
    let kind = match error.kind {
        ErrorKind::Runtime | ErrorKind::Rejected | ErrorKind::Unsupported => FindingKind::Crash,
        ErrorKind::Limit => FindingKind::Limit,
        ErrorKind::Deadlock => FindingKind::Deadlock,
        ErrorKind::Thrown | ErrorKind::Agent | ErrorKind::Refused | ErrorKind::Host => return None,
    };
    Some(Symptom { kind, site: error.site(), detail: Detail::Error(error.clone()) })
}

fn of_incident(incident: &Incident) -> Option<Symptom> {
    let (kind, detail) = match (&incident.error, incident.kind) {
        (_, IncidentKind::OddPrompt) => (FindingKind::OddPrompt, Detail::Notice(incident.message.clone())),
        (Some(error), how) if matches!(error.kind, ErrorKind::Runtime | ErrorKind::Rejected) => {
            (FindingKind::SwallowedError, Detail::Swallowed(error.clone(), how))
        }
        _ => return None,
    };
    Some(Symptom { kind, site: incident.site.clone(), detail })
}

fn busiest_site(report: &Report) -> Option<Site> {
    let mut counts = BTreeMap::<&Site, usize>::new();
    report.calls.iter().filter_map(|call| call.site.as_ref()).for_each(|site| *counts.entry(site).or_default() += 1);
    counts.into_iter().rev().max_by_key(|&(_, count)| count).map(|(site, _)| site.clone())
}
