//! Values, as far as a script shows them.

use std::rc::Rc;

use serde_json::Value;
use swc_atoms::{Atom, Wtf8Atom};

use crate::schema::plain::Part;
use crate::source::Span;

/// As much as is certain about a value, and the expression that gave it.
#[derive(Clone, Default)]
pub struct Sketch {
    pub span: Span,
    pub kind: Kind,
}

#[derive(Clone, Default)]
pub enum Kind {
    #[default]
    Unknown,
    Undefined,
    Null,
    Boolean(Option<bool>),
    Number(Option<f64>),
    Text(Option<Wtf8Atom>),
    List(Rc<ListSketch>),
    Record {
        fields: Rc<[Field]>,
        /// Whether it has just these fields, always.
        is_exact: bool,
    },
    Function,
    Promise,
    /// What a call of `agent` gives in Rhai.
    Answer,
    /// An instance of the built-in class with this name.
    Instance(&'static str),
}

#[derive(Clone, Default)]
pub struct ListSketch {
    /// Each item if `is_exact`, and otherwise at most one that stands for all.
    pub items: Vec<Sketch>,
    pub is_exact: bool,
    pub length: Option<usize>,
    /// The schema that lets an agent make the list as long as it likes.
    pub unbounded_by: Option<Span>,
    /// The `slice(0, n)` that has shortened it.
    pub cut: Option<Span>,
}

#[derive(Clone)]
pub struct Field {
    pub name: Atom,
    pub key: Span,
    pub value: Sketch,
}

impl Sketch {
    pub fn fields(&self) -> &[Field] {
        if let Kind::Record { fields, .. } = &self.kind { fields } else { &[] }
    }

    pub fn is_exact_record(&self) -> bool {
        matches!(self.kind, Kind::Record { is_exact: true, .. })
    }

    pub fn get(&self, name: &str) -> Option<&Self> {
        self.fields().iter().find(|field| field.name == name).map(|field| &field.value)
    }

    pub fn list(&self) -> Option<&ListSketch> {
        if let Kind::List(list) = &self.kind { Some(list) } else { None }
    }

    pub fn items(&self) -> &[Self] {
        self.list().map_or(&[], |list| &list.items)
    }

    /// The value and all that it holds.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let part = pending.pop()?;
            pending.extend(part.items().iter().chain(part.fields().iter().map(|field| &field.value)));
            Some(part)
        })
    }

    pub fn text(&self) -> Option<&str> {
        if let Kind::Text(text) = &self.kind { text.as_ref()?.as_str() } else { None }
    }

    /// What to call the value in a message. `None` if it is unknown or absent, which no rule holds against a script.
    pub fn noun(&self) -> Option<String> {
        Some(match self.kind {
            Kind::Unknown | Kind::Undefined | Kind::Null => return None,
            Kind::Boolean(_) => "a boolean".into(),
            Kind::Number(_) => "a number".into(),
            Kind::Text(_) => "a string".into(),
            Kind::List(_) => "an array".into(),
            Kind::Record { .. } => "an object".into(),
            Kind::Function => "a function".into(),
            Kind::Promise => "a promise".into(),
            Kind::Answer => "an agent's answer".into(),
            Kind::Instance(class) => format!("a {class}"),
        })
    }

    /// The value as JSON, if all of it is known but the wording of a `description`.
    pub fn to_json(&self) -> Option<Value> {
        Some(match &self.kind {
            Kind::Null => Value::Null,
            Kind::Boolean(value) => (*value)?.into(),
            Kind::Number(value) => {
                value.map(|value| if value.fract() == 0.0 { (value as i64).into() } else { value.into() })?
            }
            Kind::Text(_) => self.text()?.into(),
            Kind::List(list) if list.is_exact => list.items.iter().map(Self::to_json).collect::<Option<_>>()?,
            Kind::Record { fields, is_exact: true } => {
                let entry = |field: &Field| match field.value.kind {
                    Kind::Text(None) if field.name == "description" => Some((field.name.to_string(), "".into())),
                    _ => Some((field.name.to_string(), field.value.to_json()?)),
                };
                let present = fields.iter().filter(|field| !matches!(field.value.kind, Kind::Undefined));
                Value::Object(present.map(entry).collect::<Option<_>>()?)
            }
            _ => return None,
        })
    }
}

impl Part for Sketch {
    fn type_name(&self) -> Option<&'static str> {
        Some(match &self.kind {
            Kind::Null => "null",
            Kind::Boolean(Some(_)) => "boolean",
            Kind::Number(Some(number)) if number.fract() == 0.0 => "integer",
            Kind::Number(Some(number)) if number.is_finite() => "number",
            Kind::Text(_) => "string",
            Kind::List(list) if list.is_exact => "array",
            Kind::Record { is_exact: true, .. } => "object",
            _ => return None,
        })
    }

    fn as_text(&self) -> Option<&str> {
        self.text()
    }

    fn as_number(&self) -> Option<f64> {
        if let Kind::Number(number) = self.kind { number } else { None }
    }

    fn is_false(&self) -> bool {
        matches!(self.kind, Kind::Boolean(Some(false)))
    }

    fn items(&self) -> &[Self] {
        Self::items(self)
    }

    fn entries(&self) -> impl Iterator<Item = (&str, &Self)> {
        self.fields().iter().map(|field| (field.name.as_str(), &field.value))
    }
}
