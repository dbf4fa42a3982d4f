//! What an engine is asked to run.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Case, CaseError, Options, Rerun};
use crate::journal::Rule;
use crate::report::present;
use crate::runtime::RunId;
use crate::simulation::{Fail, Reply};
use crate::source::Source;

/// A case with every shorthand spelled out and without its expectations: what an adapter reads.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Request {
    /// The case's name.
    pub name: String,
    /// What the host must be able to do.
    pub needs: Vec<Need>,
    /// The first run.
    #[serde(flatten)]
    pub first: Launch,
    /// A second run, which resumes the first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resume: Option<Launch>,
}

/// One run of a [`Request`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Launch {
    /// The whole script.
    pub script: String,
    /// What to call it in messages. One that ends in `.rhai` is in the Rhai dialect.
    pub script_name: String,
    /// The script's `args`. Absent for `undefined`.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub args: Option<Value>,
    /// Files by their path in the project, or in the user's home if it begins with `~/`.
    pub files: BTreeMap<String, String>,
    /// What the host decides.
    pub options: Options,
    /// What the agents answer.
    pub replies: Vec<Reply>,
    /// In a second run, the rule for replaying, for an engine that offers a choice.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<Rule>,
    /// In a second run, the id to resume in place of that of the first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run_id: Option<RunId>,
}

/// Something that a case needs of the host, and that an adapter may be unable to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Need {
    /// Setting `budget.total`.
    Budget,
    /// Skipping one agent.
    Skip,
    /// Stopping a run.
    Stop,
    /// Resuming a run.
    Resume,
    /// Showing the records of the journal.
    Journal,
}

impl fmt::Display for Need {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl Case {
    /// What to ask of an engine. This reads the case's `workflow`, if it has one.
    pub fn request(&self) -> Result<Request, CaseError> {
        let source = script_of(self.body.as_deref(), self.script.as_deref(), self.workflow.as_deref())?;
        let source = source
            .ok_or_else(|| CaseError::Invalid { case: self.name.clone(), problem: "it has no script".to_owned() })?;
        self.request_for(&source)
    }

    /// The same for the case's twin in the Rhai dialect, if it has one.
    pub fn rhai_request(&self) -> Result<Option<Request>, CaseError> {
        let meta = r#"let meta = #{ name: "case", description: "A test case" };"#;
        let source = self.rhai.as_ref().map(|body| Source::new("case.rhai", format!("{meta}\n{body}")));
        source.map(|source| self.request_for(&source)).transpose()
    }

    fn request_for(&self, source: &Source) -> Result<Request, CaseError> {
        let text = source.original();
        let first = Launch {
            script: text.to_owned() + " ".repeat(self.pad_to.unwrap_or(0).saturating_sub(text.len())).as_str(),
            script_name: source.name().to_owned(),
            args: self.args.clone(),
            files: self.files.clone().into_iter().chain(saved(&self.children)).collect(),
            options: self.options.clone(),
            replies: self.replies.clone(),
            rule: None,
            run_id: None,
        };
        let resume = self.resume.as_ref().map(|rerun| rerun.after(&first)).transpose()?;

        let launches = || std::iter::once(&first).chain(&resume);
        let fails = |way| launches().flat_map(|launch| &launch.replies).any(|reply| reply.fail == Some(way));
        let mut expects = std::iter::once(&self.expect).chain(self.resume.iter().map(|rerun| &rerun.expect));
        let needs = [
            (Need::Budget, launches().any(|launch| launch.options.budget.is_some())),
            (Need::Skip, fails(Fail::Skip)),
            (Need::Stop, fails(Fail::Stop)),
            (Need::Resume, resume.is_some()),
            (Need::Journal, expects.any(|expect| expect.journal.is_some())),
        ];
        let needs = needs.into_iter().filter_map(|(need, needed)| needed.then_some(need)).collect();
        Ok(Request { name: self.name.clone(), needs, first, resume })
    }
}

impl Rerun {
    fn after(&self, first: &Launch) -> Result<Launch, CaseError> {
        let mut launch = Launch { rule: self.rule, run_id: self.run_id.clone(), ..first.clone() };
        if let Some(edited) = script_of(self.body.as_deref(), self.script.as_deref(), self.workflow.as_deref())? {
            (launch.script, launch.script_name) = (edited.original().to_owned(), edited.name().to_owned());
        }
        launch.files.extend(saved(&self.children));
        launch.args = self.args.clone().or(launch.args);
        launch.options.budget = self.budget.or(launch.options.budget);
        launch.replies = self.replies.clone().unwrap_or(launch.replies);
        Ok(launch)
    }
}

fn script_of(body: Option<&str>, script: Option<&str>, workflow: Option<&Path>) -> Result<Option<Source>, CaseError> {
    let inline = body.map(|body| with_meta("case", body)).or_else(|| script.map(str::to_owned));
    match inline {
        Some(text) => Ok(Some(Source::new("case.js", text))),
        None => Ok(workflow.map(Source::read).transpose()?),
    }
}

fn saved(children: &BTreeMap<String, String>) -> impl Iterator<Item = (String, String)> {
    children.iter().map(|(name, body)| (format!(".claude/workflows/{name}.js"), with_meta(name, body)))
}

fn with_meta(name: &str, body: &str) -> String {
    format!("export const meta = {{ name: {}, description: \"A test case\" }};\n{body}", json!(name))
}
