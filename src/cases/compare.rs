//! Holding what was observed against what was expected.

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::{Case, Count, Expect, ExpectedCall, Observation, ObservedCall};
use crate::runtime::Status;

/// Stands for a value that is absent.
const NOTHING: &str = "nothing";

/// One way in which a run fell short of a case.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Difference {
    /// Where, such as `resume.calls[1].label`.
    pub field: String,
    /// What the case expects there. Values are written as JSON.
    pub expected: String,
    /// What was there.
    pub actual: String,
}

impl Case {
    /// Every way in which `observed` falls short of the case. It has passed if there is none.
    pub fn check(&self, observed: &Observation) -> Vec<Difference> {
        let mut comparison = Comparison::default();
        comparison.run(&self.expect, observed);
        match (&self.resume, &observed.resumed) {
            (Some(rerun), Some(resumed)) => {
                comparison.prefix = "resume.";
                comparison.run(&rerun.expect, resumed);
            }
            (Some(_), None) => comparison.differ("resume", "a second run".to_owned(), NOTHING.to_owned()),
            (None, _) => {}
        }
        comparison.differences
    }
}

#[derive(Default)]
struct Comparison {
    prefix: &'static str,
    differences: Vec<Difference>,
}

impl Comparison {
    fn run(&mut self, expect: &Expect, run: &Observation) {
        let any_ending = expect.no_findings && run.status != Status::Refused;
        let status = expect.status.unwrap_or(if any_ending { run.status } else { Status::Completed });
        let error = run.error.as_ref();
        let message = error.and_then(|error| error.message.as_ref());
        if run.status != status {
            // Everything else would differ too, and only hide this.
            let cause = message.map(|message| format!(" with {}", json!(message))).unwrap_or_default();
            return self.differ("status", status.to_string(), format!("{}{cause}", run.status));
        }

        self.equal("result", expect.result.as_ref(), run.result.as_ref());
        if expect.no_result && run.result.is_some() {
            self.differ("result", NOTHING.to_owned(), show(run.result.as_ref()));
        }
        self.equal("error.name", expect.error.name.as_ref(), error.and_then(|error| error.name.as_ref()));
        self.contain("error.message", &expect.error.contains, message);
        self.equal("error.line", expect.error.line, error.and_then(|error| error.line));
        self.equal("logs", expect.logs.as_ref(), run.logs.as_ref());
        for part in &expect.notices {
            if !run.notices.iter().flatten().any(|notice| notice.contains(part)) {
                self.differ("notices", format!("one that contains {}", json!(part)), show(run.notices.as_ref()));
            }
        }
        self.equal("phases", expect.phases.as_ref(), run.phases.as_ref());
        self.calls(expect, run);
        self.count("peakConcurrency", expect.peak_concurrency, run.peak_concurrency);
        self.count("durationMs", expect.duration_ms, run.duration_ms);
        if let Some(expected) = &expect.journal {
            self.journal(expected, run.journal.as_deref().unwrap_or_default());
        }
    }

    fn calls(&mut self, expect: &Expect, run: &Observation) {
        let calls = run.calls.as_ref();
        let ran: Option<Vec<&str>> =
            calls.map(|calls| calls.iter().filter(|call| call.attempts > 0).map(|call| &*call.prompt).collect());
        if run.status == Status::Refused {
            self.equal("ran", Some(json!([])), Some(ran.as_deref().unwrap_or_default()));
        } else {
            self.equal("ran", expect.ran.as_ref(), ran);
        }

        let Some(expected) = &expect.calls else { return };
        match calls {
            Some(calls) if calls.len() == expected.len() => {
                for (index, (expected, call)) in expected.iter().zip(calls).enumerate() {
                    self.call(index, expected, call);
                }
            }
            Some(calls) => {
                let prompts: Vec<&str> = calls.iter().map(|call| &*call.prompt).collect();
                self.differ("calls", expected.len().to_string(), format!("{}: {}", calls.len(), json!(prompts)));
            }
            None => self.differ("calls", expected.len().to_string(), NOTHING.to_owned()),
        }
    }

    fn call(&mut self, index: usize, expected: &ExpectedCall, call: &ObservedCall) {
        let field = |name: &str| format!("calls[{index}].{name}");
        self.equal(&field("prompt"), expected.prompt.as_ref(), Some(&call.prompt));
        self.contain(&field("prompt"), &expected.contains, Some(&call.prompt));
        self.equal(&field("label"), expected.label.as_ref(), call.label.as_ref());
        self.equal(&field("phase"), expected.phase.as_ref(), Some(&call.phase));
        self.equal(&field("model"), expected.model.as_ref(), Some(&call.model));
        self.equal(&field("effort"), expected.effort.as_ref(), call.effort.as_ref());
        self.equal(&field("schema"), expected.schema.as_ref(), Some(&call.schema));
        self.equal(&field("outcome"), expected.outcome, call.outcome);
        self.equal(&field("attempts"), expected.attempts, Some(call.attempts));
        self.equal(&field("cached"), expected.cached, Some(call.cached));
        self.contain(&field("feedback"), &expected.feedback, call.feedback.as_ref());
    }

    /// An engine may keep records and fields of its own beside those of clause R1.
    fn journal(&mut self, expected: &[Map<String, Value>], records: &[Map<String, Value>]) {
        let specified = records.iter().filter(|record| {
            matches!(record.get("type").and_then(Value::as_str), Some("started" | "result" | "failed"))
        });
        let trimmed = specified.enumerate().map(|(index, record)| {
            let matters = |name: &str| expected.get(index).is_none_or(|fields| fields.contains_key(name));
            let mut record = record.clone();
            record.retain(|name, _| matters(name));
            record
        });
        self.equal("journal", Some(expected), Some(trimmed.collect::<Vec<_>>()));
    }

    fn equal(&mut self, field: &str, expected: Option<impl Serialize>, actual: Option<impl Serialize>) {
        let Some(expected) = expected.map(|value| json!(value)) else { return };
        let actual = actual.map(|value| json!(value));
        if !actual.as_ref().is_some_and(|actual| same(&expected, actual)) {
            self.differ(field, expected.to_string(), show(actual));
        }
    }

    fn contain<'a>(&mut self, field: &str, parts: impl IntoIterator<Item = &'a String>, text: Option<&String>) {
        for part in parts {
            if !text.is_some_and(|text| text.contains(part)) {
                self.differ(field, format!("a text that contains {}", json!(part)), show(text));
            }
        }
    }

    fn count(&mut self, field: &str, expected: Option<Count>, actual: Option<u64>) {
        if let Some(expected) = expected.filter(|expected| !actual.is_some_and(|number| expected.admits(number))) {
            self.differ(field, json!(expected).to_string(), show(actual));
        }
    }

    fn differ(&mut self, field: &str, expected: String, actual: String) {
        self.differences.push(Difference { field: format!("{}{field}", self.prefix), expected, actual });
    }
}

fn show(value: Option<impl Serialize>) -> String {
    value.map_or_else(|| NOTHING.to_owned(), |value| json!(value).to_string())
}

/// Equality of JSON as a script sees it, where `1` and `1.0` are one number.
fn same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => a.as_f64() == b.as_f64(),
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b)),
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| same(a, b)))
        }
        _ => a == b,
    }
}
