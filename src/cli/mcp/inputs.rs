//! What the tools take. The doc comments are what the model reads.

use std::path::PathBuf;

use rhaiflow::runtime::{LoadError, LookupError};
use rhaiflow::{Source, Workflow};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::cli::exit::UsageError;
use crate::cli::run::script::catalog;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Script {
    /// The whole JavaScript source of a workflow.
    script: Option<String>,
    /// The name of a saved workflow. It wins over `script`.
    name: Option<String>,
    /// The path of a script's file. It wins over `name` and `script`.
    script_path: Option<PathBuf>,
}

impl Script {
    /// The workflow and its file, if any of the three was given.
    pub fn load(&self) -> Result<Option<(Workflow, Option<PathBuf>)>, UsageError> {
        let loaded = match (&self.script_path, &self.name, &self.script) {
            (Some(path), _, _) => Workflow::read(path).map(|workflow| (workflow, Some(path.clone()))),
            (_, Some(name), _) => match catalog().named(name) {
                Err(LookupError::Refused(refusal)) => Err(refusal.into()),
                found => Ok(found.map_err(|cause| UsageError::new(format!("{name}: {cause}")))?),
            },
            (_, _, Some(text)) => {
                Workflow::compile(Source::new("script.js", text)).map(|it| (it, None)).map_err(Into::into)
            }
            _ => return Ok(None),
        };
        loaded.map(Some).map_err(not_loaded)
    }

    pub fn required(&self) -> Result<(Workflow, Option<PathBuf>), UsageError> {
        self.load()?.ok_or_else(|| UsageError::new("give `script`, `name` or `scriptPath`"))
    }
}

/// A refusal comes with every diagnostic, so that the model can mend the script in one go.
pub fn not_loaded(error: LoadError) -> UsageError {
    match error {
        LoadError::Refused(refusal) => UsageError::new(format!("The script is refused.\n\n{}", refusal.render(false))),
        other => UsageError::new(other),
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct ScriptWithArgs {
    #[serde(flatten)]
    pub script: Script,
    /// The script's `args`: any JSON value.
    #[serde(default, deserialize_with = "script_args", skip_serializing_if = "Option::is_none")]
    #[schemars(schema_with = "any_value")]
    pub args: Option<Value>,
}

/// Models often send an array or an object as a string (J6). A `null` is a value.
fn script_args<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Value>, D::Error> {
    let given = Value::deserialize(deserializer)?;
    let parsed = given.as_str().and_then(|text| serde_json::from_str::<Value>(text).ok());
    Ok(Some(parsed.filter(|value| value.is_array() || value.is_object()).unwrap_or(given)))
}

fn any_value(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
    schemars::json_schema!({})
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Launch {
    #[serde(flatten)]
    pub given: ScriptWithArgs,
    /// The id of an ended run to go on from. Agents that finished are not run again. Without a script, its saved one
    /// runs, and without `args`, its own.
    pub resume_from_run_id: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Stop {
    /// The task id that `Workflow` gave, or the run id.
    pub task_id: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Wait {
    #[serde(flatten)]
    pub task: Stop,
    /// How long to wait before answering that the run is still going. The default is 50.
    pub timeout_seconds: Option<u32>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Nothing {}
