//! Case files.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Expect;
use crate::journal::Rule;
use crate::journal::store::StoreError;
use crate::report::present;
use crate::runtime::RunId;
use crate::simulation::Reply;
use crate::source::{MAX_SOURCE_BYTES, SourceError};
use crate::text;

/// A file of cases, in YAML or JSON.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a mapping with a list of `cases`")]
pub struct CaseFile {
    /// The cases, each with a name of its own.
    pub cases: Vec<Case>,
}

impl CaseFile {
    /// Reads the text of a case file. The paths in it are left as they are.
    pub fn parse(text: &str) -> Result<Self, CaseError> {
        if text.trim().is_empty() {
            return Err(CaseError::Syntax("it is empty, and needs a list of `cases`".to_owned()));
        }
        // An agent's `yes` or `no` is text, not a boolean.
        let options = serde_saphyr::options! { strict_booleans: true, with_snippet: false };
        let file: Self =
            serde_saphyr::from_str_with_options(text, options).map_err(|error| CaseError::Syntax(error.to_string()))?;
        let mut names = BTreeSet::new();
        for case in &file.cases {
            let taken = (!names.insert(&case.name)).then(|| "another case has this name".to_owned());
            if let Some(problem) = taken.or_else(|| case.problem()) {
                return Err(CaseError::Invalid { case: case.name.clone(), problem });
            }
        }
        Ok(file)
    }

    /// Reads a case file. Each `workflow` and `snapshot` in it is taken to start at the file's folder.
    pub fn read(path: &Path) -> Result<Self, CaseError> {
        let mut file = Self::parse(&File::open(path).and_then(text::read)?)?;
        let folder = path.parent().unwrap_or(Path::new(""));
        for case in &mut file.cases {
            let resumed = case.resume.as_mut().and_then(|rerun| rerun.workflow.as_mut());
            for path in [case.workflow.as_mut(), case.snapshot.as_mut(), resumed].into_iter().flatten() {
                *path = folder.join(&*path);
            }
        }
        Ok(file)
    }

    /// The file as YAML that [`parse`](Self::parse) reads back.
    pub fn to_yaml(&self) -> Result<String, CaseError> {
        serde_saphyr::to_string(self).map_err(|error| CaseError::Syntax(error.to_string()))
    }
}

/// Why a case cannot be read or run.
#[derive(Debug, thiserror::Error)]
pub enum CaseError {
    /// The text is not YAML of the right shape.
    #[error("{0}")]
    Syntax(String),
    /// A case contradicts itself.
    #[error("case {case:?}: {problem}")]
    Invalid {
        /// The case's name.
        case: String,
        /// What is wrong with it.
        problem: String,
    },
    /// The case's `workflow` cannot be read.
    #[error(transparent)]
    Workflow(#[from] SourceError),
    /// The temporary store of a case that resumes cannot be used.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// A file cannot be read or written.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// A script, what its agents answer, and what should come of it. It has one of `body`, `script` and `workflow`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Case {
    /// What the case shows, as a sentence.
    pub name: String,
    /// The clauses of the specification that it tests, the main one first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub clauses: Vec<String>,
    /// What its expectation rests on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub basis: Option<Basis>,
    /// Whether the reference has since moved away from this documented behaviour.
    #[serde(default, skip_serializing_if = "is_default")]
    pub superseded: bool,
    /// A JavaScript script without its `meta`. One line with a `meta` is put before it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub body: Option<String>,
    /// A whole JavaScript script.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub script: Option<String>,
    /// The path of a script in either language.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub workflow: Option<PathBuf>,
    /// The body's twin in the Rhai dialect, which must meet the same expectation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rhai: Option<String>,
    /// Fills the script up to this many bytes with spaces.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pad_to: Option<usize>,
    /// Saved workflows of the project: the JavaScript body of each, by name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub children: BTreeMap<String, String>,
    /// Whole files by their path in the project, or in the user's home if it begins with `~/`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, String>,
    /// The script's `args`.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub args: Option<Value>,
    /// What the host decides.
    #[serde(default, skip_serializing_if = "is_default")]
    pub options: Options,
    /// What the agents answer, as in a replies file.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub replies: Vec<Reply>,
    /// What should come of the run. By default, that it completes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub expect: Expect,
    /// A second run that resumes the first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resume: Option<Rerun>,
    /// The path of a file that holds the trace that the runs should leave.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub snapshot: Option<PathBuf>,
}

impl Case {
    fn problem(&self) -> Option<String> {
        let scripts = |given: [bool; 3]| given.into_iter().filter(|&given| given).count();
        if scripts([self.body.is_some(), self.script.is_some(), self.workflow.is_some()]) != 1 {
            return Some("it needs exactly one of `body`, `script` and `workflow`".to_owned());
        }
        if self.pad_to.is_some_and(|bytes| bytes > 2 * MAX_SOURCE_BYTES) {
            return Some(format!("`padTo` is above {}", 2 * MAX_SOURCE_BYTES));
        }
        if self.options.concurrency == Some(0) {
            return Some("`concurrency` must be at least 1".to_owned());
        }
        if let Err(error) = Reply::check_all(&self.replies) {
            return Some(error.to_string());
        }
        let rerun = self.resume.as_ref()?;
        if scripts([rerun.body.is_some(), rerun.script.is_some(), rerun.workflow.is_some()]) > 1 {
            return Some("`resume` takes at most one of `body`, `script` and `workflow`".to_owned());
        }
        Reply::check_all(rerun.replies.as_ref()?).err().map(|error| format!("in `resume`, {error}"))
    }
}

/// What a case's expectation rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Basis {
    /// The public descriptions of the reference.
    Doc,
    /// What the reference was seen to do.
    Ref,
    /// A decision of rhaiflow's own.
    Ours,
}

/// What the host decides about a case's runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct Options {
    /// `budget.total`, in output tokens.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub budget: Option<u64>,
    /// The most agents that run at once. The default is 16 on every machine, and `null` leaves it to the engine.
    pub concurrency: Option<usize>,
    /// The custom agent types that exist. By default every one does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent_types: Option<Vec<String>>,
    /// Whether the project is a git repository. By default a call may ask for a worktree, as if it were.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repository: Option<bool>,
    /// The working directory, as a path in the project.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub directory: Option<String>,
    /// rhaiflow's limit on steps of computation, to end an endless loop sooner. Other engines ignore it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_steps: Option<u64>,
    /// Whether to invent the replies that the case leaves open, as `--mock` does.
    #[serde(skip_serializing_if = "is_default")]
    pub mock: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            budget: None,
            concurrency: Some(16),
            agent_types: None,
            repository: None,
            directory: None,
            max_steps: None,
            mock: false,
        }
    }
}

/// A second run that resumes a case's first. What it leaves out is as in the first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct Rerun {
    /// The edited body.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub body: Option<String>,
    /// The edited script.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub script: Option<String>,
    /// The path of the edited script.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub workflow: Option<PathBuf>,
    /// Saved workflows that are edited or new.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub children: BTreeMap<String, String>,
    /// Other `args`.
    #[serde(deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub args: Option<Value>,
    /// Another budget.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub budget: Option<u64>,
    /// Other replies. Either way, their uses are counted afresh.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replies: Option<Vec<Reply>>,
    /// The rule for replaying, for an engine that offers a choice.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<Rule>,
    /// The id to resume in place of that of the first run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run_id: Option<RunId>,
    /// What should come of the run. By default, that it completes.
    #[serde(skip_serializing_if = "is_default")]
    pub expect: Expect,
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
