//! Whether a schema is so plainly usable that neither the [checks](super::check) nor the validator need be asked.
//!
//! Nearly all are. Asking the validator costs a process two million instructions, for the validator of schemas that it
//! builds first.

use serde_json::Value;
use smallvec::SmallVec;

const DEEPEST: usize = 32;
/// Names are compared in pairs.
const MOST_NAMES: usize = 64;

/// A part of a schema, so that the linter can ask about its own trees without making JSON of them.
pub trait Part: Sized {
    /// The name of its JSON type, with `integer` for a whole number. `None` if that is not certain.
    fn type_name(&self) -> Option<&'static str>;
    fn as_text(&self) -> Option<&str>;
    fn as_number(&self) -> Option<f64>;
    fn is_false(&self) -> bool;
    /// Empty unless it is an array.
    fn items(&self) -> &[Self];
    /// Empty unless it is an object.
    fn entries(&self) -> impl Iterator<Item = (&str, &Self)>;
}

/// `false` says nothing: the schema may just have a rarer keyword, such as `$ref` or `pattern`.
pub fn is_plain(schema: &impl Part) -> bool {
    schema.entries().any(|(keyword, value)| keyword == "type" && value.as_text() == Some("object"))
        && is_subschema(schema, DEEPEST)
}

fn is_subschema<P: Part>(schema: &P, depth: usize) -> bool {
    if schema.type_name() != Some("object") || depth == 0 {
        return schema.type_name() == Some("boolean");
    }
    let is_inner = |inner: &P| is_subschema(inner, depth - 1);
    let (mut types, mut choices, mut required, mut properties) = (&[][..], None, &[][..], None);
    let (mut least, mut most, mut is_closed) = (f64::MIN, f64::MAX, false);
    for (keyword, value) in schema.entries() {
        let fits = match (keyword, value.type_name().unwrap_or_default()) {
            ("description" | "title" | "format" | "$comment", "string")
            | ("nullable" | "uniqueItems", "boolean")
            | ("examples", "array")
            | ("default", _) => true,
            ("type", kind @ ("string" | "array")) => {
                types = if kind == "array" { value.items() } else { std::slice::from_ref(value) };
                !types.is_empty() && are_distinct_names(types, is_type)
            }
            ("enum", "array") => {
                choices = Some(value.items());
                true
            }
            ("required", "array") => {
                required = value.items();
                are_distinct_names(required, |_| true)
            }
            ("properties", "object") => {
                properties = Some(value);
                value.entries().all(|(_, inner)| is_inner(inner))
            }
            ("additionalProperties", _) => {
                is_closed = value.is_false();
                is_inner(value)
            }
            ("items", _) => is_inner(value),
            ("allOf" | "anyOf" | "oneOf", "array") => !value.items().is_empty() && value.items().iter().all(is_inner),
            ("minimum", "integer" | "number") | ("minItems" | "minLength", "integer") => {
                least = value.as_number().map_or(f64::MAX, |bound| bound.max(least));
                keyword == "minimum" || is_count(value)
            }
            ("maximum", "integer" | "number") | ("maxItems" | "maxLength", "integer") => {
                most = value.as_number().map_or(f64::MIN, |bound| bound.min(most));
                keyword == "maximum" || is_count(value)
            }
            _ => false,
        };
        if !fits {
            return false;
        }
    }
    let has_a_type = |choice: &P| types.iter().filter_map(P::as_text).any(|name| choice.type_name() == Some(name));
    let is_listed = |name: &P| properties.into_iter().flat_map(P::entries).any(|(key, _)| name.as_text() == Some(key));
    least <= most
        && choices.is_none_or(|choices| types.is_empty() || choices.iter().any(has_a_type))
        && (!is_closed || required.iter().all(is_listed))
}

fn is_type(name: &str) -> bool {
    matches!(name, "object" | "array" | "string" | "number" | "integer" | "boolean" | "null")
}

fn is_count(value: &impl Part) -> bool {
    value.as_number().is_some_and(|count| (0.0..=f64::from(u32::MAX)).contains(&count))
}

fn are_distinct_names(names: &[impl Part], is_allowed: impl Fn(&str) -> bool) -> bool {
    let mut seen = SmallVec::<[&str; 16]>::new();
    names.len() <= MOST_NAMES
        && names.iter().all(|name| {
            let new = name.as_text().filter(|name| is_allowed(name) && !seen.contains(name));
            seen.extend(new);
            new.is_some()
        })
}

impl Part for Value {
    fn type_name(&self) -> Option<&'static str> {
        Some(match self {
            Self::Null => "null",
            Self::Bool(_) => "boolean",
            Self::Number(number) if number.is_f64() => "number",
            Self::Number(_) => "integer",
            Self::String(_) => "string",
            Self::Array(_) => "array",
            Self::Object(_) => "object",
        })
    }

    fn as_text(&self) -> Option<&str> {
        self.as_str()
    }

    fn as_number(&self) -> Option<f64> {
        self.as_f64()
    }

    fn is_false(&self) -> bool {
        *self == false
    }

    fn items(&self) -> &[Self] {
        self.as_array().map_or(&[], Vec::as_slice)
    }

    fn entries(&self) -> impl Iterator<Item = (&str, &Self)> {
        self.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value))
    }
}
