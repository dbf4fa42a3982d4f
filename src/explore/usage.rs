//! How a script uses its `args`, and values that fit that use.

use indexmap::IndexMap;
use serde_json::{Value, json};

const MAX_EXAMPLES: usize = 6;

/// What a script does with `args`, or with a part of them.
#[derive(Clone, Default)]
pub struct Usage {
    pub fields: IndexMap<String, Usage>,
    pub item: Option<Box<Usage>>,
    pub signs: Vec<Sign>,
    /// Values that it is compared with, or that it falls back to.
    pub examples: Vec<Value>,
}

/// Evidence of a type, from the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sign {
    List,
    Text,
    Number,
    Boolean,
    Object,
    /// Something that both lists and texts have, such as `length`.
    Sequence,
    Printed,
    Tested,
}

impl Sign {
    pub fn of(value: &Value) -> Option<Self> {
        Some(match value {
            Value::Null => return None,
            Value::Bool(_) => Self::Boolean,
            Value::Number(_) => Self::Number,
            Value::String(_) => Self::Text,
            Value::Array(_) => Self::List,
            Value::Object(_) => Self::Object,
        })
    }
}

/// A value for the place at a pointer, or its absence.
pub type Edit = (Vec<String>, Option<Value>);

impl Usage {
    /// The types that it may have, the likeliest first.
    fn types(&self, name: &str) -> Vec<Sign> {
        let mut signs = self.signs.clone();
        signs.extend(self.examples.iter().filter_map(Sign::of));
        signs.sort();
        let is_plural = name.ends_with('s') && !name.ends_with("ss") && !name.ends_with("us");
        let is_sure = signs.first().is_some_and(|&sign| sign < Sign::Sequence);
        let guesses = match signs.first() {
            _ if is_sure => &[][..],
            Some(Sign::Sequence) if is_plural => &[Sign::List, Sign::Text],
            Some(Sign::Sequence) => &[Sign::Text, Sign::List],
            _ if signs.contains(&Sign::Printed) => &[Sign::Text],
            Some(_) if !is_plural => &[Sign::Text, Sign::Boolean],
            _ if is_plural => &[Sign::List, Sign::Text, Sign::Number],
            _ => &[Sign::Text, Sign::Number, Sign::List],
        };
        let mut types = Vec::from_iter((!self.fields.is_empty()).then_some(Sign::Object));
        for &sign in signs.iter().filter(|&&sign| sign < Sign::Sequence).chain(guesses) {
            types.extend((!types.contains(&sign)).then_some(sign));
        }
        types
    }

    fn example(&self, name: &str, number: usize) -> Value {
        self.example_of(self.types(name)[0], name, number)
    }

    /// `number` tells the items of a list apart.
    fn example_of(&self, sign: Sign, name: &str, number: usize) -> Value {
        let is_useful = |value: &&Value| Sign::of(value) == Some(sign) && **value != "" && value.as_f64() != Some(0.0);
        let known = self.examples.iter().find(is_useful).cloned();
        match sign {
            Sign::Object => self.fields.iter().map(|(name, it)| (name.clone(), it.example(name, number))).collect(),
            Sign::List => {
                let (item, name) = (self.item.as_deref().cloned().unwrap_or_default(), name.trim_end_matches('s'));
                json!([item.example(name, 1), item.example(name, 2)])
            }
            Sign::Number => known.filter(|_| number == 1).unwrap_or((number + 1).into()),
            Sign::Boolean => false.into(),
            _ => known.filter(|_| number == 1).unwrap_or_else(|| format!("{name}-{number}").into()),
        }
    }

    pub fn alternatives(&self, name: &str) -> impl Iterator<Item = Value> {
        let types = self.types(name);
        let yes = types.contains(&Sign::Boolean).then_some(true.into());
        let examples = self.examples.iter().filter(|value| !value.is_null()).take(MAX_EXAMPLES).cloned();
        // An example may as well be of what the script turns down.
        let plain = self.without_examples().example_of(types[0], name, 1);
        let single = plain.as_array().map(|items| json!(items[..1]));
        let examples = examples.chain([plain]).chain(single);
        types.into_iter().map(move |sign| self.example_of(sign, name, 1)).chain(yes).chain(examples)
    }

    fn without_examples(&self) -> Self {
        Self {
            fields: self.fields.iter().map(|(name, usage)| (name.clone(), usage.without_examples())).collect(),
            item: self.item.as_ref().map(|item| Box::new(item.without_examples())),
            signs: self.signs.iter().copied().chain(self.examples.iter().filter_map(Sign::of)).collect(),
            examples: Vec::new(),
        }
    }

    pub fn edits(&self, path: &[String], edits: &mut Vec<Edit>) {
        let item = self.item.as_deref().map(|item| ("*", item));
        for (name, usage) in self.fields.iter().map(|(name, usage)| (name.as_str(), usage)).chain(item) {
            let path = [path, &[name.to_owned()]].concat();
            let is_optional = name != "*" && (usage.signs.contains(&Sign::Tested) || !usage.examples.is_empty());
            let values = usage.alternatives(if name == "*" { "item" } else { name }).map(Some);
            edits.extend(is_optional.then_some(None).into_iter().chain(values).map(|value| (path.clone(), value)));
            usage.edits(&path, edits);
        }
    }
}

/// Makes an [`Edit`].
pub fn apply(target: &mut Value, path: &[String], value: Option<&Value>) {
    match (target, path, value) {
        (target, [], Some(value)) => target.clone_from(value),
        (Value::Array(items), [step, rest @ ..], _) if step == "*" => {
            items.iter_mut().for_each(|item| apply(item, rest, value));
        }
        (Value::Object(fields), [name], None) => drop(fields.shift_remove(name)),
        (Value::Object(fields), [name], Some(value)) if name != "*" => drop(fields.insert(name.clone(), value.clone())),
        (Value::Object(fields), [name, rest @ ..], _) => {
            fields.get_mut(name).into_iter().for_each(|field| apply(field, rest, value));
        }
        _ => {}
    }
}
