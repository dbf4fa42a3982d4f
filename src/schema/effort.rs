//! Whether all the violations of a value can be listed.
//!
//! Judging a value takes the validator polynomial time. Listing violations does not: each is listed once for every
//! chain of `$ref`s that leads to it, and forty small definitions can make 2^40 chains.

use serde_json::Value;

use super::keywords::{self, Holds};

const MAX_VISITS: u32 = 200_000;
const MAX_DEPTH: u32 = 400;

pub(super) fn can_list_violations(schema: &Value, value: &Value) -> bool {
    let mut walk = Walk { root: schema, visits: 0, has_inner_id: false };
    walk.visit(schema, value, 0).is_some()
}

/// Visits every pair of a subschema and a part of the value that the validator might. `None` means too many.
struct Walk<'a> {
    root: &'a Value,
    /// Counted only below a `$ref`. Without one, the work is bounded by the sizes of the schema and the value.
    visits: u32,
    has_inner_id: bool,
}

impl Walk<'_> {
    fn visit(&mut self, schema: &Value, value: &Value, refs: u32) -> Option<()> {
        self.visits =
            Some(self.visits + u32::from(refs > 0)).filter(|&visits| visits < MAX_VISITS && refs < MAX_DEPTH)?;
        self.has_inner_id |= schema.get("$id").is_some() && !std::ptr::eq(schema, self.root);
        let deeper = refs + u32::from(refs > 0);
        for (keyword, held) in schema.as_object().into_iter().flatten() {
            if keyword == "$ref" {
                // An inner `$id` changes what a reference means, which only the validator can work out.
                let target = self.root.pointer(held.as_str()?.strip_prefix('#')?).filter(|_| !self.has_inner_id)?;
                self.visit(target, value, refs + 1)?;
            }
            for (inner, part) in applications(keyword, held, value) {
                self.visit(inner, part, deeper)?;
            }
        }
        Some(())
    }
}

/// The subschemas of one keyword, each with the parts of `value` that it may be applied to.
fn applications<'a>(keyword: &str, held: &'a Value, value: &'a Value) -> Vec<(&'a Value, &'a Value)> {
    let inner: Vec<&Value> = match (keyword, keywords::holds(keyword), held) {
        ("definitions" | "$defs", ..) => return Vec::new(),
        ("properties", _, Value::Object(named)) => {
            return named.iter().filter_map(|(name, inner)| Some((inner, value.get(name)?))).collect();
        }
        (_, Some(Holds::NamedSchemas), Value::Object(named)) => named.values().collect(),
        (_, Some(Holds::Schemas), Value::Array(list)) => list.iter().collect(),
        (_, Some(Holds::Schemas), one) => vec![one],
        _ => return Vec::new(),
    };
    let parts: Vec<&Value> = match keyword {
        "items" | "additionalItems" | "contains" => value.as_array().into_iter().flatten().collect(),
        "additionalProperties" | "patternProperties" | "propertyNames" => {
            value.as_object().into_iter().flat_map(|object| object.values()).collect()
        }
        _ => vec![value],
    };
    inner.into_iter().flat_map(|inner| parts.iter().map(move |&part| (inner, part))).collect()
}
