//! What clause O4 asks of a schema beyond being valid.

use serde_json::Value;

use super::SchemaError;
use super::keywords::{self, Holds};

pub(super) fn check(schema: &Value) -> Result<(), SchemaError> {
    if !schema.is_object() {
        return Err(problem("the schema is not an object"));
    }
    only_known_keywords(schema)?;
    let is_draft_7 = |uri: &str| uri.trim_end_matches('#').ends_with("://json-schema.org/draft-07/schema");
    if schema["$schema"].as_str().is_some_and(|uri| !is_draft_7(uri)) {
        return Err(under("$schema")(problem("only draft-07 is supported, so leave `$schema` out")));
    }
    if schema["type"] != "object" {
        return Err(problem("the root of the schema needs `type: 'object'`, so put the value in a property"));
    }
    satisfiable(schema)
}

fn problem(message: impl Into<String>) -> SchemaError {
    SchemaError { pointer: String::new(), message: message.into() }
}

/// Makes an error's pointer start one step further out.
fn under(step: impl ToString) -> impl FnOnce(SchemaError) -> SchemaError {
    move |error| {
        let step = step.to_string().replace('~', "~0").replace('/', "~1");
        SchemaError { pointer: format!("/{step}{}", error.pointer), ..error }
    }
}

fn only_known_keywords(schema: &Value) -> Result<(), SchemaError> {
    for (keyword, value) in schema.as_object().into_iter().flatten() {
        match (keywords::holds(keyword), value) {
            (None, _) => Err(problem(format!("unknown keyword `{keyword}`"))),
            (Some(Holds::Schemas), Value::Array(list)) => {
                list.iter().enumerate().try_for_each(|(index, one)| only_known_keywords(one).map_err(under(index)))
            }
            (Some(Holds::Schemas), one) => only_known_keywords(one),
            (Some(Holds::NamedSchemas), Value::Object(named)) => {
                named.iter().try_for_each(|(name, one)| only_known_keywords(one).map_err(under(name)))
            }
            _ => Ok(()),
        }
        .map_err(under(keyword))?;
    }
    Ok(())
}

/// Looks for a plain contradiction in a schema, its properties and its items.
fn satisfiable(schema: &Value) -> Result<(), SchemaError> {
    let only = |name: &str| {
        schema["nullable"] != true
            && keywords::types(schema).next().is_some()
            && keywords::types(schema).all(|declared| declared == name || declared == "integer" && name == "number")
    };
    for (kind, least, most) in [
        ("number", "minimum", "maximum"),
        ("string", "minLength", "maxLength"),
        ("array", "minItems", "maxItems"),
        ("object", "minProperties", "maxProperties"),
    ] {
        if let (Some(low), Some(high)) = (schema[least].as_f64(), schema[most].as_f64())
            && low > high
            && only(kind)
        {
            return Err(under(least)(problem(format!("`{least}` ({low}) is above `{most}` ({high})"))));
        }
    }
    let fits = |value: &Value| {
        value.is_null() && schema["nullable"] == true
            || keywords::types(schema).any(|name| keywords::has_type(value, name))
    };
    if schema.get("type").is_some() && schema["enum"].as_array().is_some_and(|values| !values.iter().any(fits)) {
        return Err(under("enum")(problem(format!("no value of `enum` has the type {}", schema["type"]))));
    }
    if schema.get("type").is_some() && schema.get("const").is_some_and(|value| !fits(value)) {
        return Err(under("const")(problem(format!("`const` does not have the type {}", schema["type"]))));
    }
    let closed = only("object") && schema["additionalProperties"] == false && schema.get("patternProperties").is_none();
    let mut required = schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
    if let Some(name) = required.find(|name| closed && schema["properties"].get(name).is_none()) {
        let message = format!("`{name}` is required, but `additionalProperties: false` rules it out");
        return Err(under("required")(problem(message)));
    }
    for (name, property) in schema["properties"].as_object().into_iter().flatten() {
        satisfiable(property).map_err(under(name)).map_err(under("properties"))?;
    }
    schema.get("items").map_or(Ok(()), satisfiable).map_err(under("items"))
}
