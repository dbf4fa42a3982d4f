//! Schemas for OpenAI's strict mode, in which every property is required and no other is allowed.
//!
//! Only the shape is passed on. Bounds and patterns are checked afterwards, with the rest of the original schema.

use serde_json::{Map, Value, json};

use crate::providers::json::Fields;
use crate::schema::keywords::types;

const DEEPEST: usize = 10;

/// Keywords whose meaning the shape would lose.
const INEXPRESSIBLE: [&str; 8] =
    ["$ref", "anyOf", "oneOf", "allOf", "if", "patternProperties", "dependencies", "minProperties"];

/// The strict form of `schema`, with `null` standing for an absent property. `None` if it would rule out answers that
/// the schema asks for, such as the entries of a map.
pub(super) fn convert(schema: &Value) -> Option<Value> {
    shape(schema, 1)
}

fn shape(schema: &Value, depth: usize) -> Option<Value> {
    let keywords = schema.as_object().filter(|_| depth <= DEEPEST)?;
    if INEXPRESSIBLE.iter().any(|keyword| keywords.contains_key(*keyword)) {
        return None;
    }
    let choices = keywords.get("const").map_or(schema["enum"].items(), std::slice::from_ref);
    let mut names: Vec<&str> = types(schema).collect();
    if names.is_empty() && !choices.is_empty() && choices.iter().all(Value::is_string) {
        names.push("string");
    }
    if schema["nullable"] == true && !names.is_empty() && !names.contains(&"null") && depth > 1 {
        names.push("null");
    }
    let mut strict = json!({ "type": if let [name] = names[..] { json!(name) } else { json!(names) } });
    if let Some(description) = keywords.get("description") {
        strict["description"] = description.clone();
    }
    let is_plain = |choice: &Value| !choice.is_object() && !choice.is_array() && !choice.text().contains(['"', '\n']);
    if (1..=250).contains(&choices.len()) && choices.iter().all(is_plain) {
        strict["enum"] = choices.into();
    }
    if names.contains(&"array") {
        strict["items"] = shape(&schema["items"], depth + 1)?;
    }
    if names.contains(&"object") {
        let properties = properties(schema, depth)?;
        strict["required"] = properties.keys().cloned().collect();
        strict["properties"] = properties.into();
        strict["additionalProperties"] = false.into();
    }
    (!names.is_empty()).then_some(strict)
}

fn properties(schema: &Value, depth: usize) -> Option<Map<String, Value>> {
    let declared = schema["properties"].as_object().filter(|declared| !declared.is_empty())?;
    let wants_more = schema.get("additionalProperties").is_some_and(|others| others != false)
        || schema["required"].items().iter().any(|name| !declared.contains_key(name.text()));
    let convert = |(name, property): (&String, &Value)| {
        let strict = shape(property, depth + 1)?;
        let strict = if is_required(schema, name) { strict } else { json!({ "anyOf": [strict, { "type": "null" }] }) };
        Some((name.clone(), strict))
    };
    if wants_more { None } else { declared.iter().map(convert).collect() }
}

fn is_required(schema: &Value, name: &str) -> bool {
    schema["required"].items().iter().any(|required| required == name)
}

/// Takes the nulls that stand for absent properties out of an answer to the strict form of `schema`.
pub(super) fn restore(value: &mut Value, schema: &Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| restore(item, &schema["items"])),
        Value::Object(properties) => properties.retain(|name, property| {
            let declared = &schema["properties"][name];
            restore(property, declared);
            !property.is_null() || is_required(schema, name) || allows_null(declared)
        }),
        _ => {}
    }
}

fn allows_null(schema: &Value) -> bool {
    let by_type = schema["nullable"] == true || types(schema).any(|name| name == "null");
    by_type && schema["enum"].as_array().is_none_or(|choices| choices.contains(&Value::Null))
}
