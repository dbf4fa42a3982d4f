//! Written tests: checking one, and making one from a finding or from a stored run.

use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::Value;

use super::finding::Finding;
use super::{symptom, wording};
use crate::cases::{self, Case, CaseError, Difference, Expect, ExpectedError, Options};
use crate::journal::store::{StoreError, StoredRun};
use crate::runtime::{Call, Lookup, Outcome, Report, Status};
use crate::simulation::{Fail, Reply};

/// What came of a written test.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Checked {
    /// Every way in which its runs fell short of what it expects. Its snapshot is left to the caller.
    pub differences: Vec<Difference>,
    /// What its snapshot should hold.
    pub trace: String,
}

/// Runs a case and checks it, [`Expect::no_findings`] included.
pub fn check_case(case: &Case, children: Option<Arc<dyn Lookup>>) -> Result<Checked, CaseError> {
    let request = case.request()?;
    let runs = cases::run(&request, children)?;
    let mut differences = case.check(&runs.observation());
    let resumed = case.resume.as_ref().zip(runs.resumed.as_ref()).map(|(rerun, run)| ("resume.", &rerun.expect, run));
    for (prefix, _, run) in [("", &case.expect, &runs.first)].into_iter().chain(resumed).filter(|it| it.1.no_findings) {
        differences.extend(symptom::of(&run.report).iter().map(|symptom| Difference {
            field: format!("{prefix}findings"),
            expected: "none".to_owned(),
            actual: wording::effect(symptom, &request.first.script_name),
        }));
    }
    Ok(Checked { differences, trace: runs.trace() })
}

impl Finding {
    /// A test of the script at `workflow`, which fails for as long as this finding stands.
    pub fn to_case(&self, workflow: &Path) -> Case {
        let usual = Options::default();
        Case {
            name: format!("fixed: {}", self.message),
            workflow: Some(workflow.to_owned()),
            args: self.args.clone(),
            options: Options {
                budget: self.budget,
                concurrency: self.concurrency.or(usual.concurrency),
                mock: true,
                ..usual
            },
            replies: self.replies.clone(),
            expect: Expect { no_findings: true, ..Expect::default() },
            ..Case::default()
        }
    }
}

/// Why a stored run gives no test.
#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    /// The run cannot be read.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// The run was stopped or is still going.
    #[error("the run has not come to its end, so there is no outcome to expect")]
    Unfinished,
}

/// A test that gives the script at `workflow` the answers of a stored run, and expects the same outcome.
pub fn case_of_run(run: &StoredRun, workflow: &Path) -> Result<Case, ExportError> {
    let (report, settings) = (run.report()?, run.settings()?);
    if !matches!(report.status, Status::Completed | Status::Failed) {
        return Err(ExportError::Unfinished);
    }
    let is_completed = report.status == Status::Completed;
    // The limit itself is not stored when it came from the machine. One that was never reached made no difference.
    let concurrency = settings.concurrency.or_else(|| {
        let was_resumed = report.calls.iter().any(|call| call.cached);
        if was_resumed { Options::default().concurrency } else { Some(report.peak_concurrency.max(1)) }
    });
    Ok(Case {
        name: format!("ends as the run {} did", run.id()),
        workflow: Some(workflow.to_owned()),
        args: settings.args,
        options: Options { budget: settings.budget, concurrency, ..Options::default() },
        replies: replies_of(&report),
        expect: Expect {
            status: (!is_completed).then_some(report.status),
            no_result: is_completed && report.result.is_none(),
            error: ExpectedError { name: report.error.map(|error| error.name), ..ExpectedError::default() },
            result: report.result,
            logs: Some(report.logs),
            ..Expect::default()
        },
        ..Case::default()
    })
}

/// A call is matched by its label where that is enough, so that the test outlives a change of wording.
fn replies_of(report: &Report) -> Vec<Reply> {
    let mut by_label = IndexMap::<&str, Vec<(&Call, Reply, u64)>>::new();
    for call in &report.calls {
        if let Some((reply, turns)) = answer_of(call, report.duration_ms) {
            by_label.entry(&call.label).or_default().push((call, reply, turns));
        }
    }
    let entries = by_label.into_iter().flat_map(|(label, calls)| {
        let is_shared = calls.len() > 1;
        calls.into_iter().map(move |(call, reply, turns)| Reply {
            label: Some(label.to_owned()),
            prompt: is_shared.then(|| call.prompt.to_string()),
            times: is_shared.then_some(turns),
            ..reply
        })
    });
    entries.collect()
}

/// The reply that ends a call as it ended, and how many turns that takes.
fn answer_of(call: &Call, run_ms: u64) -> Option<(Reply, u64)> {
    let failing = |fail| Reply { fail: Some(fail), ..Reply::default() };
    let (reply, turns) = match (call.outcome, call.result.as_deref()) {
        (Outcome::Ok, Some(Value::String(text))) => (Reply { text: Some(text.clone()), ..Reply::default() }, 1),
        (Outcome::Ok, value) => (Reply { value: value.cloned(), ..Reply::default() }, 1),
        (Outcome::Budget, _) => return None,
        (Outcome::Failed, _) => (failing(Fail::Api), 1),
        (Outcome::Skipped, _) => (failing(Fail::Skip), 1),
        // Clauses O3 and A5.
        (Outcome::Invalid, _) => (failing(Fail::NoOutput), 2),
        (Outcome::Stalled, _) => return Some((failing(Fail::Hang), 6)),
        (Outcome::Abandoned, _) => return Some((Reply { delay_ms: Some(run_ms + 1), ..failing(Fail::Api) }, 1)),
    };
    let took = call.ended_ms.zip(call.started_ms).map_or(0, |(end, start)| end.saturating_sub(start));
    let share = |amount: u64| Some(amount.div_ceil(turns)).filter(|&share| share > 0);
    Some((Reply { tokens: share(call.usage.output_tokens), delay_ms: share(took), ..reply }, turns))
}
