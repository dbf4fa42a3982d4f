//! What clause O4 asks of a schema beyond being valid.

use serde_json::Value;

use super::SchemaError;
use super::keywords::{self, Holds};

pub(super) fn check(schema: &Value) -> Result<(), SchemaError> {
    if !schema.is_object() {
        return Err(problem("the schema is not an object"));
    }
    only_known_keywords(schema)?;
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

/// Looks for a plain contradiction in the parts that every submission must have.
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
    if only("array") && schema["minItems"].as_f64().is_some_and(|least| least > 0.0) {
        satisfiable(&schema["items"]).map_err(under("items"))?;
    }
    if only("object") { required_are_satisfiable(schema) } else { Ok(()) }
}

fn required_are_satisfiable(schema: &Value) -> Result<(), SchemaError> {
    let closed = schema["additionalProperties"] == false && schema.get("patternProperties").is_none();
    for name in schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str) {
        match schema["properties"].get(name) {
            Some(property) => satisfiable(property).map_err(under(name)).map_err(under("properties"))?,
            None if closed => {
                let message = format!("`{name}` is required, but `additionalProperties: false` rules it out");
                return Err(under("required")(problem(message)));
            }
            None => {}
        }
    }
    Ok(())
}
