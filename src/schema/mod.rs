//! Schemas for structured output (clauses O1, O2 and O4).

mod check;
mod effort;
pub(crate) mod keywords;
pub(crate) mod plain;

use std::collections::VecDeque;
use std::fmt;
use std::sync::{Arc, OnceLock, PoisonError, RwLock};

use jsonschema::{Draft, Validator};
use serde_json::{Value, json};

/// A JSON Schema that an agent's submission must satisfy, checked and compiled. Clones share it.
#[derive(Clone)]
pub struct Schema {
    json: Arc<Value>,
    /// For a plain schema, it is built when the first value is judged.
    validator: Arc<OnceLock<Result<Validator, SchemaError>>>,
}

impl Schema {
    /// Checks a schema by clause O4, and compiles it.
    pub fn compile(json: Value) -> Result<Self, SchemaError> {
        let schema = Self { json: Arc::new(json), validator: Arc::default() };
        if !plain::is_plain(&*schema.json) {
            check::check(&schema.json)?;
            schema.validator().map_err(SchemaError::clone)?;
        }
        Ok(schema)
    }

    fn validator(&self) -> Result<&Validator, &SchemaError> {
        let build = || {
            let mut plain = Value::clone(&self.json);
            rewrite_as_draft_7(&mut plain);
            let options = jsonschema::options().with_draft(Draft::Draft7).should_validate_formats(false).offline();
            options
                .build(&plain)
                .map_err(|error| SchemaError { pointer: error.instance_path().to_string(), message: error.to_string() })
        };
        self.validator.get_or_init(build).as_ref()
    }

    /// The schema as the script wrote it.
    pub fn json(&self) -> &Arc<Value> {
        &self.json
    }

    /// Judges a submission by clause O2, and gives the value that the script would get or every violation.
    pub fn accept(&self, submitted: &Value) -> Result<Value, Vec<Violation>> {
        let mut value = submitted.clone();
        self.judge(&mut value).map(|()| value)
    }

    pub(crate) fn is_satisfied_by(&self, value: &Value) -> bool {
        self.validator().is_ok_and(|validator| validator.is_valid(value))
    }

    /// [`Self::accept`] in place.
    pub(crate) fn judge(&self, value: &mut Value) -> Result<(), Vec<Violation>> {
        for (name, property) in value.as_object_mut().into_iter().flatten() {
            if let Some(parsed) = property.as_str().and_then(|text| parse_as(text, &self.json["properties"][name])) {
                *property = parsed;
            }
        }
        if self.is_satisfied_by(value) {
            return Ok(());
        }
        let Some(validator) = self.validator().ok().filter(|_| effort::can_list_violations(&self.json, value)) else {
            return Err(vec![Violation {
                pointer: String::new(),
                message: "the value does not fit the schema".into(),
            }]);
        };
        let violation = |error: jsonschema::ValidationError| Violation {
            pointer: error.instance_path().to_string(),
            message: error.masked_with("the value").to_string(),
        };
        Err(validator.iter_errors(value).map(violation).collect())
    }
}

impl fmt::Debug for Schema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Schema({})", self.json)
    }
}

/// Models often quote a value that should be bare. This undoes that where `schema` has no use for a string.
fn parse_as(text: &str, schema: &Value) -> Option<Value> {
    if keywords::types(schema).next().is_none() || keywords::types(schema).any(|name| name == "string") {
        return None;
    }
    let parsed: Value = serde_json::from_str(text).ok()?;
    keywords::types(schema).any(|name| name != "null" && keywords::has_type(&parsed, name)).then_some(parsed)
}

/// Spells out what workflow schemas mean beyond draft 7: `nullable`, and keywords that count beside a `$ref`.
fn rewrite_as_draft_7(schema: &mut Value) {
    let Some(keywords) = schema.as_object_mut() else { return };
    for (keyword, value) in keywords.iter_mut() {
        keywords::subschemas_mut(keyword, value).into_iter().for_each(rewrite_as_draft_7);
    }
    // Annotations here, whereas the validator would switch drafts or decode content for them.
    for annotation in ["$schema", "contentMediaType", "contentEncoding"] {
        keywords.shift_remove(annotation);
    }
    if keywords.get("nullable") == Some(&Value::Bool(true)) {
        keywords::allow_null(keywords);
    }
    if keywords.len() > 1
        && let Some(target) = keywords.shift_remove("$ref")
        && let Value::Array(parts) = keywords.entry("allOf").or_insert_with(|| json!([]))
    {
        parts.push(json!({ "$ref": target }));
    }
}

/// Why a schema cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}{}{pointer}", if pointer.is_empty() { "" } else { " at " })]
pub struct SchemaError {
    /// A JSON pointer into the schema.
    pub pointer: String,
    /// What is wrong there.
    pub message: String,
}

/// One way in which a submission breaks its schema.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Violation {
    /// A JSON pointer into the submission.
    pub pointer: String,
    /// What is wrong there.
    pub message: String,
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", if self.pointer.is_empty() { "root" } else { &self.pointer }, self.message)
    }
}

/// The schemas that the runs of one workflow have compiled lately.
#[derive(Default)]
pub(crate) struct SchemaCache(RwLock<VecDeque<Schema>>);

impl SchemaCache {
    // A script may build schemas from its replies, and a compiled workflow lives as long as its host.
    const MOST_SCHEMAS: usize = 32;
    const MOST_TEXT_BYTES: usize = 32 * 1024;

    pub(crate) fn find(&self, is_wanted: impl Fn(&Value) -> bool) -> Option<Schema> {
        self.0.read().unwrap_or_else(PoisonError::into_inner).iter().find(|schema| is_wanted(&schema.json)).cloned()
    }

    pub(crate) fn add(&self, schema: &Schema, text_bytes: usize) {
        let mut schemas = self.0.write().unwrap_or_else(PoisonError::into_inner);
        if text_bytes <= Self::MOST_TEXT_BYTES && !schemas.iter().any(|known| known.json == schema.json) {
            schemas.truncate(Self::MOST_SCHEMAS - 1);
            schemas.push_front(schema.clone());
        }
    }
}
