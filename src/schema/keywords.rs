//! The keywords that a schema may use, and what each holds.

use serde_json::{Map, Value, json};

/// What the value of a keyword is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Holds {
    /// A schema, or a list of them.
    Schemas,
    /// An object whose values are schemas.
    NamedSchemas,
    /// Anything else.
    Data,
}

/// `None` for an unknown keyword.
pub(super) fn holds(keyword: &str) -> Option<Holds> {
    Some(match keyword {
        "items"
        | "additionalItems"
        | "contains"
        | "additionalProperties"
        | "propertyNames"
        | "not"
        | "if"
        | "then"
        | "else"
        | "allOf"
        | "anyOf"
        | "oneOf" => Holds::Schemas,
        "properties" | "patternProperties" | "dependencies" | "definitions" | "$defs" => Holds::NamedSchemas,
        "type" | "nullable" | "enum" | "const" | "required" | "minProperties" | "maxProperties" | "minItems"
        | "maxItems" | "uniqueItems" | "minLength" | "maxLength" | "pattern" | "format" | "minimum" | "maximum"
        | "exclusiveMinimum" | "exclusiveMaximum" | "multipleOf" | "$ref" | "$id" | "$schema" | "$comment"
        | "title" | "description" | "default" | "examples" | "readOnly" | "writeOnly" | "deprecated"
        | "contentMediaType" | "contentEncoding" => Holds::Data,
        _ => return None,
    })
}

pub(crate) fn subschemas_mut<'a>(keyword: &str, value: &'a mut Value) -> Vec<&'a mut Value> {
    match (holds(keyword), value) {
        (Some(Holds::Schemas), Value::Array(list)) => list.iter_mut().collect(),
        (Some(Holds::Schemas), one) => vec![one],
        (Some(Holds::NamedSchemas), Value::Object(named)) => named.values_mut().collect(),
        _ => Vec::new(),
    }
}

/// The names in a schema's `type`.
pub(crate) fn types(schema: &Value) -> impl Iterator<Item = &str> {
    let declared = &schema["type"];
    declared.as_array().map_or(std::slice::from_ref(declared), Vec::as_slice).iter().filter_map(Value::as_str)
}

/// Adds null to a schema's `type`.
pub(crate) fn allow_null(keywords: &mut Map<String, Value>) {
    match keywords.get_mut("type") {
        Some(Value::Array(names)) if !names.iter().any(|name| name == "null") => names.push("null".into()),
        Some(name @ Value::String(_)) if name != "null" => *name = json!([name, "null"]),
        _ => {}
    }
}

pub(crate) fn has_type(value: &Value, name: &str) -> bool {
    match value {
        Value::Null => name == "null",
        Value::Bool(_) => name == "boolean",
        Value::Number(number) => name == "number" || name == "integer" && number.as_f64().is_some_and(is_whole),
        Value::String(_) => name == "string",
        Value::Array(_) => name == "array",
        Value::Object(_) => name == "object",
    }
}

fn is_whole(number: f64) -> bool {
    number.fract() == 0.0
}
