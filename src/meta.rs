//! What a workflow says about itself.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::diagnostic::{Diagnostic, rule};
use crate::source::Span;

/// The `meta` literal at the top of a script (clause S4).
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Meta {
    /// The name by which a saved workflow is run.
    pub name: String,
    /// What the workflow does.
    pub description: String,
    /// When a model should choose it.
    #[serde(default)]
    pub when_to_use: Option<String>,
    /// The groups that its agents are shown in, in order.
    #[serde(default)]
    pub phases: Vec<Phase>,
}

/// An entry of `meta.phases`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Phase {
    /// What `phase()` calls it.
    pub title: String,
    /// What happens in it.
    #[serde(default)]
    pub detail: Option<String>,
    /// The model to display beside it. It selects none.
    #[serde(default)]
    pub model: Option<String>,
}

impl Meta {
    /// Reads the value of a `meta` literal by clause S4, or gives every reason to refuse it.
    ///
    /// `locate` says where in the script the value of a key is, or the whole literal if it lacks that key.
    pub fn from_json(value: &Value, locate: impl Fn(&str) -> Span) -> Result<Self, Vec<Diagnostic>> {
        let required = |key: &str, example: &str| {
            let message = match value.get(key) {
                Some(Value::String(text)) if !text.is_empty() => return Ok(text.clone()),
                Some(Value::String(_)) => format!("`meta.{key}` is empty"),
                Some(_) => format!("`meta.{key}` is not a string"),
                None => format!("`meta` has no `{key}`"),
            };
            let hint = format!("give it a non-empty string, such as `{key}: \"{example}\"`");
            Err(Box::new(Diagnostic::error(rule::META_FIELDS, locate(key), message).with_hint(hint)))
        };
        match (required("name", "review-changes"), required("description", "Review each changed file")) {
            (Ok(name), Ok(description)) => {
                let phases = value["phases"].as_array().into_iter().flatten().filter_map(Phase::from_json).collect();
                Ok(Self { name, description, when_to_use: text(value, "whenToUse"), phases })
            }
            (name, description) => {
                Err([name, description].into_iter().filter_map(|field| Some(*field.err()?)).collect())
            }
        }
    }
}

impl Phase {
    fn from_json(value: &Value) -> Option<Self> {
        Some(Self { title: text(value, "title")?, detail: text(value, "detail"), model: text(value, "model") })
    }
}

fn text(object: &Value, key: &str) -> Option<String> {
    object[key].as_str().map(str::to_owned)
}
