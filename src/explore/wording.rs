//! A finding as a sentence.

use serde_json::{Value, json};

use super::cast::{Cast, Decision};
use super::reproduce::Reproduction;
use super::scenario::{Change, Path, Tweak};
use super::symptom::{Detail, FindingKind, Symptom};
use crate::runtime::{IncidentKind, Site};
use crate::scheduler::AGENT_CAP;
use crate::simulation::ChoiceKind;
use crate::text::shortened;

/// A sentence with more conditions than this would not be read.
const MAX_CONDITIONS: usize = 3;
const MAX_QUOTE_BYTES: usize = 60;

/// `file` is the main script, whose name goes without saying.
pub fn sentence(found: &Reproduction, cast: &Cast, file: &str, usual_budget: Option<u64>) -> String {
    let mut conditions: Vec<String> = Vec::new();
    let mut last_subject = String::new();
    for tweak in &found.scenario.tweaks {
        let (subject, deed) = (subject(tweak, found, cast, file), deed(tweak, cast));
        conditions.push(if subject == last_subject { deed } else { format!("{subject} {deed}") });
        last_subject = subject;
    }
    if conditions.len() > MAX_CONDITIONS {
        conditions.splice(..=conditions.len() - MAX_CONDITIONS, ["other agents answer as in the replies".to_owned()]);
        conditions.rotate_left(1);
        let shown = &found.scenario.tweaks[found.scenario.tweaks.len() + 1 - MAX_CONDITIONS];
        conditions[0] = format!("{} {}", subject(shown, found, cast, file), deed(shown, cast));
    }
    let budget = found.scenario.budget.filter(|&budget| Some(budget) != usual_budget);
    conditions.extend(budget.map(|budget| format!("the budget is {budget} tokens")));

    let effect = effect(&found.symptom, file);
    match (conditions.is_empty(), found.trial.report.calls.is_empty()) {
        (true, true) => format!("before any agent starts, {effect}"),
        (true, false) => format!("even if every agent answers, {effect}"),
        (false, _) => format!("if {}, {effect}", conditions.join(" and ")),
    }
}

pub fn place(site: Option<&Site>, file: &str) -> String {
    match site {
        Some(site) if *site.file == *file => format!("line {}", site.line),
        Some(site) => format!("line {} of {}", site.line, site.file),
        None => "the script".to_owned(),
    }
}

fn quoted(value: &Value) -> String {
    shortened(&value.to_string(), MAX_QUOTE_BYTES).into_owned()
}

fn subject(tweak: &Tweak, found: &Reproduction, cast: &Cast, file: &str) -> String {
    let (site, trial) = (cast[tweak.role].site.as_ref(), &found.trial);
    let is_meant = |index: &usize| {
        trial.parts[*index].is_some_and(|part| part.role == tweak.role && tweak.nth.is_none_or(|nth| nth == part.nth))
    };
    let label = (0..trial.parts.len()).find(is_meant).map(|index| quoted(&json!(trial.report.calls[index].label)));
    let is_shared = cast.roles().filter(|role| role.site.as_ref() == site).count() > 1;
    let (place, is_one) = (place(site, file), tweak.nth.is_some() || trial.count_of(tweak.role) == 1);
    match (label.filter(|_| is_shared), is_one) {
        (Some(label), true) => format!("the agent {label} at {place}"),
        (Some(label), false) => format!("every agent like {label} at {place}"),
        (None, true) if trial.count_of(tweak.role) > 1 => format!("one of the agents at {place}"),
        (None, true) => format!("the agent at {place}"),
        (None, false) => format!("every agent at {place}"),
    }
}

fn deed(tweak: &Tweak, cast: &Cast) -> String {
    match &tweak.change {
        Change::Null => "fails".to_owned(),
        Change::NoOutput => "gives no valid output".to_owned(),
        Change::Say(text) if text.is_empty() => "answers with empty text".to_owned(),
        Change::Say(text) => format!("answers {}", quoted(&json!(text))),
        Change::Put { path, value } => format!("gives `{path}` as {}", quoted(value)),
        Change::Stretch { path, length } => format!("gives {length} items in `{path}`"),
        Change::Reseed(_) => "answers as in the replies".to_owned(),
        Change::Slow => "finishes late".to_owned(),
        Change::Choose { path, kind, option } => {
            let is_ours = |it: &&Decision| {
                it.kind == *kind && it.path.in_first_item().iter().chain([&it.path]).any(|it| it == path)
            };
            let schema = cast[tweak.role].decisions().find(is_ours).map_or(&Value::Null, |decision| &decision.schema);
            choice(path, *kind, *option, schema)
        }
    }
}

fn choice(path: &Path, kind: ChoiceKind, option: usize, schema: &Value) -> String {
    let has_minimum = |keyword: &str| schema[keyword].as_f64().is_some_and(|least| least > 0.0);
    match (kind, option) {
        (ChoiceKind::Length, 0) if !has_minimum("minItems") => format!("gives an empty `{path}`"),
        (ChoiceKind::Length, 0 | 1) => format!("gives a short `{path}`"),
        (ChoiceKind::Length, _) => format!("gives a long `{path}`"),
        (ChoiceKind::Optional, 0) => format!("leaves out `{path}`"),
        (ChoiceKind::Nullable, 0) => format!("gives `{path}` as null"),
        (ChoiceKind::Enum, _) => format!("gives `{path}` as {}", quoted(&schema["enum"][option])),
        (ChoiceKind::Boolean, _) => format!("gives `{path}` as {}", option == 1),
        (ChoiceKind::Number, 0) => format!("gives a low `{path}`"),
        (ChoiceKind::Number, _) => format!("gives a high `{path}`"),
        (ChoiceKind::Text, 0) if !has_minimum("minLength") => format!("gives an empty `{path}`"),
        (ChoiceKind::Variant, _) => format!("gives `{path}` in form {} of its schema", option + 1),
        (ChoiceKind::Optional | ChoiceKind::Nullable | ChoiceKind::Text, _) => format!("gives a `{path}`"),
    }
}

pub fn effect(symptom: &Symptom, file: &str) -> String {
    let place = place(symptom.site.as_ref(), file);
    match (&symptom.detail, symptom.kind) {
        (Detail::Error(_), FindingKind::Deadlock) => format!("{place} waits for something that never comes"),
        (Detail::Error(error), FindingKind::Limit) => format!("the run is cut off at {place}: {}", error.message),
        (Detail::Error(error), _) => format!("{place} throws {error}"),
        (Detail::Swallowed(error, IncidentKind::SlotFailed), _) => {
            format!("{place} throws, and its slot becomes null: {error}")
        }
        (Detail::Swallowed(error, _), _) => format!("{place} throws, and nothing notices: {error}"),
        (Detail::Notice(notice), _) => format!("{} at {place}", notice.replace(" was ", " is ")),
        (Detail::None, FindingKind::Order) => "the same answers give another result".to_owned(),
        (Detail::None, _) => format!("{place} keeps starting agents until the cap of {AGENT_CAP}"),
    }
}
