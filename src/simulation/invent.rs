//! A value for a schema.

use std::borrow::Cow;
use std::fmt::{Display, Write};

use fastrand::Rng;
use serde_json::{Map, Value, json};
use smallvec::SmallVec;

use super::{Choice, ChoiceKind, Steer, pattern};
use crate::schema::keywords;

/// From this depth on a value has only what it must, so that a recursive schema ends.
const LEAN_DEPTH: usize = 8;
const MAX_DEPTH: usize = 48;
/// Bounds the work for a schema that asks for something enormous. Text counts too, by the room of a value.
pub(super) const MAX_VALUES: usize = 20_000;
const MAX_TEXT: usize = MAX_VALUES * size_of::<Value>();

pub(super) struct Inventor<'a> {
    root: &'a Value,
    random: &'a mut Rng,
    steer: &'a mut dyn Steer,
    /// Whether to leave every decision to chance, instead of preferring a full and ordinary value.
    wild: bool,
    pointer: String,
    depth: usize,
    values: usize,
    /// How many different words and numbers to draw from. Few, so that loops which stop at nothing new do stop.
    variety: u32,
}

impl<'a> Inventor<'a> {
    pub(super) fn new(root: &'a Value, random: &'a mut Rng, steer: &'a mut dyn Steer, wild: bool) -> Self {
        Self { root, random, steer, wild, pointer: String::new(), depth: 0, values: 0, variety: 9 }
    }

    /// The value, and the work that it took, to be held against [`MAX_VALUES`].
    pub(super) fn invent(mut self) -> (Value, usize) {
        (self.value(self.root), self.values)
    }

    fn is_lean(&self) -> bool {
        self.depth > LEAN_DEPTH || self.values > MAX_VALUES / 2
    }

    fn choose(&mut self, kind: ChoiceKind, schema: &Value, options: usize, usual: usize) -> usize {
        let steered = self.steer.choose(&Choice { kind, pointer: &self.pointer, schema, options });
        steered.unwrap_or_else(|| if self.wild { self.random.usize(..options) } else { usual }).min(options - 1)
    }

    fn choose_any(&mut self, kind: ChoiceKind, schema: &Value, options: usize) -> usize {
        let usual = self.random.usize(..options);
        self.choose(kind, schema, options, usual)
    }

    fn within<T>(&mut self, step: impl Display, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.pointer.len();
        write!(self.pointer, "/{step}").expect("a string takes any text");
        let made = work(self);
        self.pointer.truncate(outer);
        made
    }

    fn value(&mut self, schema: &Value) -> Value {
        self.values += 1;
        if self.depth > MAX_DEPTH || self.values > MAX_VALUES {
            return Value::Null;
        }
        self.depth += 1;
        let value = match self.unfold(schema) {
            Some(simpler) => self.value(&simpler),
            None => self.steer.value(&self.pointer, schema).unwrap_or_else(|| self.plain_value(schema)),
        };
        self.depth -= 1;
        value
    }

    /// Replaces one `$ref`, `allOf`, `anyOf` or `oneOf` by the keywords that it stands for.
    fn unfold(&mut self, schema: &Value) -> Option<Value> {
        let mut found = schema.as_object()?.iter();
        let (keyword, held) = found.find(|(name, _)| matches!(name.as_str(), "$ref" | "allOf" | "anyOf" | "oneOf"))?;
        let mut merged = schema.clone();
        merged.as_object_mut()?.shift_remove(keyword);
        match held {
            Value::String(target) => merge(&mut merged, self.root.pointer(target.strip_prefix('#')?)?),
            Value::Array(parts) if keyword == "allOf" => parts.iter().for_each(|part| merge(&mut merged, part)),
            Value::Array(branches) if !branches.is_empty() => {
                // As with `nullable`, the usual value is not null, unless that is the way out of a recursion.
                let is_null = |branch: &Value| branch["type"] == "null";
                let start = self.random.usize(..branches.len());
                let mut order = (start..branches.len()).chain(0..start);
                let usual = order.find(|&index| is_null(&branches[index]) == self.is_lean()).unwrap_or(start);
                merge(&mut merged, &branches[self.choose(ChoiceKind::Variant, schema, branches.len(), usual)]);
            }
            _ => {}
        }
        Some(merged)
    }

    fn plain_value(&mut self, schema: &Value) -> Value {
        if let Some(constant) = schema.get("const") {
            return constant.clone();
        }
        if let Some(values) = schema["enum"].as_array().filter(|values| !values.is_empty()) {
            return values[self.choose_any(ChoiceKind::Enum, schema, values.len())].clone();
        }
        let types: SmallVec<[&str; 4]> = keywords::types(schema).filter(|&name| name != "null").collect();
        let nullable = schema["nullable"] == true || keywords::types(schema).any(|name| name == "null");
        if nullable && (types.is_empty() || self.choose(ChoiceKind::Nullable, schema, 2, (!self.is_lean()).into()) == 0)
        {
            return Value::Null;
        }
        let name = match types[..] {
            [] => implied_type(schema),
            [only] => only,
            _ => types[self.choose_any(ChoiceKind::Variant, schema, types.len())],
        };
        match name {
            "object" => self.object(schema).into(),
            "array" => self.array(schema).into(),
            "integer" | "number" => self.number(schema, name == "integer"),
            "boolean" => {
                let usual = self.random.u8(..4) > 0;
                (self.choose(ChoiceKind::Boolean, schema, 2, usual.into()) == 1).into()
            }
            _ => self.text(schema).into(),
        }
    }

    fn object(&mut self, schema: &Value) -> Map<String, Value> {
        let required = || schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
        let (extra, most) = (&schema["additionalProperties"], count(schema, "maxProperties").unwrap_or(usize::MAX));
        let mut spare = most.saturating_sub(required().count());
        let mut object = Map::new();
        for (name, property) in schema["properties"].as_object().into_iter().flatten() {
            let value = self.within(escaped(name), |this| {
                if !required().any(|needed| needed == name) {
                    let usual = (!this.is_lean()).into();
                    if property == false || spare == 0 || this.choose(ChoiceKind::Optional, property, 2, usual) == 0 {
                        return None;
                    }
                    spare -= 1;
                }
                Some(this.value(property))
            });
            object.extend(value.map(|value| (name.clone(), value)));
        }
        for name in required().filter(|name| schema["properties"].get(name).is_none()) {
            object.insert(name.to_owned(), self.within(escaped(name), |this| this.value(extra)));
        }
        let patterned = schema["patternProperties"].as_object().and_then(|patterns| patterns.iter().next());
        let is_dictionary = object.is_empty() && (extra.is_object() || patterned.is_some());
        let wanted = if is_dictionary { self.length(schema, "minProperties", "maxProperties") } else { 0 };
        for index in object.len()..wanted.max(count(schema, "minProperties").unwrap_or(0)).min(MAX_VALUES / 20) {
            let pattern =
                patterned.map(|(pattern, _)| pattern.as_str()).or(schema["propertyNames"]["pattern"].as_str());
            let listed = schema["propertyNames"]["enum"][index].as_str().map(str::to_owned);
            let name =
                listed.or_else(|| pattern::example(pattern?, 0, self.random)).unwrap_or(format!("key{}", index + 1));
            let value = self.within(escaped(&name), |this| this.value(patterned.map_or(extra, |(_, schema)| schema)));
            object.insert(name, value);
        }
        object
    }

    fn length(&mut self, schema: &Value, least: &str, most: &str) -> usize {
        let (least, most) = (count(schema, least).unwrap_or(0), count(schema, most));
        let lengths = [0, 1, self.random.usize(2..=3), most.filter(|&most| most <= 64).unwrap_or(6)];
        let length = lengths[self.choose(ChoiceKind::Length, schema, 4, if self.is_lean() { 0 } else { 2 })];
        length.min(most.unwrap_or(usize::MAX)).max(least).min(MAX_VALUES)
    }

    fn array(&mut self, schema: &Value) -> Vec<Value> {
        let (tuple, rest) = match &schema["items"] {
            Value::Array(tuple) => (&tuple[..], &schema["additionalItems"]),
            each => (&[][..], each),
        };
        let length = match tuple.len() {
            0 => self.length(schema, "minItems", "maxItems").max(schema.get("contains").is_some().into()),
            fixed => fixed.max(count(schema, "minItems").unwrap_or(0)).min(MAX_VALUES),
        };
        let tries = if schema["uniqueItems"] == true { 16 } else { 0 };
        self.variety = self.variety.max(if tries > 0 { 4 * length as u32 } else { 0 });
        let mut items = Vec::new();
        for index in 0..length.min(MAX_VALUES.saturating_sub(self.values)) {
            let mut item_schema = Cow::Borrowed(tuple.get(index).unwrap_or(rest));
            if let Some(contained) = schema.get("contains").filter(|_| index == 0) {
                merge(item_schema.to_mut(), contained);
            }
            let mut candidates = (0..=tries).map(|_| self.within(index, |this| this.value(&item_schema)));
            let item = candidates.find(|item| tries == 0 || !items.contains(item));
            items.extend(item);
        }
        items
    }

    fn number(&mut self, schema: &Value, whole: bool) -> Value {
        let bound = |keyword: &str| schema[keyword].as_f64();
        let (low, high) =
            (bound("minimum").or(bound("exclusiveMinimum")), bound("maximum").or(bound("exclusiveMaximum")));
        let span = high.zip(low).map_or(f64::INFINITY, |(high, low)| high - low);
        // Every candidate is a whole number of steps.
        let fine = if span <= 2.0 && span > 0.0 { 10_f64.powf(span.log10().floor() - 2.0) } else { 1.0 };
        let step =
            bound("multipleOf").filter(|step| !whole || step.fract() == 0.0).unwrap_or(if whole { 1.0 } else { fine });
        let above = bound("exclusiveMinimum").map(|low| (low / step).floor() + 1.0);
        let below = bound("exclusiveMaximum").map(|high| (high / step).ceil() - 1.0);
        let low = bound("minimum").map(|low| (low / step).ceil()).into_iter().chain(above).reduce(f64::max);
        let high = bound("maximum").map(|high| (high / step).floor()).into_iter().chain(below).reduce(f64::min);
        let least = low.unwrap_or_else(|| high.filter(|&high| high <= 0.0).map_or(0.0, |high| high - 100.0));
        let most = high.unwrap_or(least.max(0.0) + 100.0);
        let between = match high {
            Some(_) => least + ((most - least + 1.0) * self.random.f64()).floor(),
            None => least.max(0.0) + f64::from(self.random.u32(1..=self.variety)),
        };
        let steps = [least, between, most][self.choose(ChoiceKind::Number, schema, 3, 1)];
        // Dividing gives 0.3 where multiplying gives 0.30000000000000004.
        let number = if step < 1.0 { steps / step.recip() } else { steps * step };
        if number.fract() == 0.0 && number.abs() < 1e15 { (number as i64).into() } else { number.into() }
    }

    fn text(&mut self, schema: &Value) -> String {
        let least = count(schema, "minLength").unwrap_or(0).min(MAX_TEXT);
        let most = count(schema, "maxLength").unwrap_or(usize::MAX);
        let matching = schema["pattern"].as_str().and_then(|pattern| pattern::example(pattern, least, self.random));
        let mut text = match matching {
            Some(text) => text,
            None if self.choose(ChoiceKind::Text, schema, 2, 1) == 0 => String::new(),
            None => self.words(schema["format"].as_str()).chars().take(most).collect(),
        };
        text.extend(std::iter::repeat_n('x', least.saturating_sub(text.chars().count())));
        self.values += text.len() / size_of::<Value>();
        text
    }

    fn words(&mut self, format: Option<&str>) -> String {
        let number = self.random.u32(1..=self.variety);
        let mut steps = self.pointer.rsplit('/');
        let name = steps.find(|step| !step.bytes().all(|byte| byte.is_ascii_digit())).unwrap_or("text");
        match format.unwrap_or(name) {
            "uri" | "url" | "urls" => format!("https://example.com/{number}"),
            "email" => format!("user{number}@example.com"),
            "date" => format!("{}-01-15", 2000 + number),
            "date-time" => format!("{}-01-15T12:00:00Z", 2000 + number),
            _ => format!("{name}-{number}"),
        }
    }
}

fn count(schema: &Value, keyword: &str) -> Option<usize> {
    schema[keyword].as_f64().map(|count| count as usize)
}

fn escaped(name: &str) -> Cow<'_, str> {
    if name.contains(['~', '/']) { name.replace('~', "~0").replace('/', "~1").into() } else { name.into() }
}

fn implied_type(schema: &Value) -> &'static str {
    let implied = |keyword: &String| match keyword.as_str() {
        "properties" | "required" | "additionalProperties" => Some("object"),
        "items" | "minItems" | "maxItems" => Some("array"),
        "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" | "multipleOf" => Some("number"),
        _ => None,
    };
    schema.as_object().and_then(|keywords| keywords.keys().find_map(implied)).unwrap_or("string")
}

/// Adds the demands of `more` to `schema`, as far as keywords can be combined one by one.
fn merge(schema: &mut Value, more: &Value) {
    let (Value::Object(ours), Value::Object(theirs)) = (&mut *schema, more) else {
        if !schema.is_object() {
            schema.clone_from(more);
        }
        return;
    };
    for (keyword, theirs) in theirs {
        if matches!(keyword.as_str(), "$ref" | "anyOf" | "oneOf") && ours.contains_key(keyword) {
            // There is room for only one of each, so the other waits its turn.
            let later = ours.entry("allOf").or_insert_with(|| json!([]));
            later.as_array_mut().into_iter().for_each(|later| later.push(json!({ keyword: theirs })));
            continue;
        }
        let Some(ours) = ours.get_mut(keyword) else {
            ours.insert(keyword.clone(), theirs.clone());
            continue;
        };
        match (keyword.as_str(), ours, theirs) {
            ("enum", Value::Array(ours), Value::Array(theirs)) => ours.retain(|value| theirs.contains(value)),
            ("required" | "allOf", Value::Array(ours), Value::Array(theirs)) => ours.extend_from_slice(theirs),
            ("properties", Value::Object(ours), Value::Object(theirs)) => {
                theirs.iter().for_each(|(name, theirs)| merge(ours.entry(name).or_insert(Value::Null), theirs));
            }
            (bound, ours @ Value::Number(_), Value::Number(_)) => {
                let is_lower = bound.starts_with("min") || bound == "exclusiveMinimum";
                if (theirs.as_f64() > ours.as_f64()) == is_lower {
                    ours.clone_from(theirs);
                }
            }
            (_, ours, _) => merge(ours, theirs),
        }
    }
}
