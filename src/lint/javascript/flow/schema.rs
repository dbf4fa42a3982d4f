//! A schema as the type of an agent's reply.

use std::rc::Rc;

use swc_atoms::Atom;

use super::Flow;
use super::fields::{Field, Fields};
use super::heap::{History, Record};
use super::value::{Shape, Text, Value};
use crate::lint::facts::{Cause, Choices};
use crate::lint::sketch::{Kind, Sketch};

/// The keywords of a schema that say what a reply is.
#[derive(Default)]
struct Keywords<'s> {
    types: Option<&'s Sketch>,
    choices: Option<&'s Sketch>,
    items: Option<&'s Sketch>,
    properties: Option<&'s Sketch>,
    required: Option<&'s Sketch>,
    has_max_items: bool,
    is_nullable: bool,
    invites_more: bool,
    /// Whether another keyword adds to what these say.
    is_combined: bool,
}

impl<'s> Keywords<'s> {
    fn of(schema: &'s Sketch) -> Self {
        let mut keywords = Self::default();
        for field in schema.fields() {
            let value = &field.value;
            match &*field.name {
                "type" => keywords.types = Some(value),
                "enum" => keywords.choices = Some(value),
                "items" => keywords.items = Some(value),
                "properties" => keywords.properties = Some(value),
                "required" => keywords.required = Some(value),
                "maxItems" => keywords.has_max_items = true,
                "nullable" => keywords.is_nullable = matches!(value.kind, Kind::Boolean(Some(true))),
                "additionalProperties" => keywords.invites_more = !matches!(value.kind, Kind::Boolean(Some(false))),
                "$ref" | "allOf" | "anyOf" | "oneOf" | "if" | "dependencies" | "patternProperties" => {
                    keywords.is_combined = true;
                }
                _ => {}
            }
        }
        keywords
    }

    fn types(&self) -> impl Iterator<Item = &'s str> {
        let names = self.types.map_or(&[][..], |types| exact_texts(types).unwrap_or(std::slice::from_ref(types)));
        names.iter().filter_map(Sketch::text)
    }

    /// The one type beside null.
    fn only_type(&self) -> Option<&'s str> {
        let mut types = self.types().filter(|name| *name != "null");
        types.next().filter(|_| types.next().is_none())
    }

    fn allows_null(&self) -> bool {
        self.is_nullable || self.types().any(|name| name == "null")
    }
}

impl Flow<'_> {
    /// Any value that satisfies `schema`.
    pub(super) fn instance_of(&mut self, schema: &Sketch) -> Value {
        self.instance(schema, &Keywords::of(schema))
    }

    fn instance(&mut self, schema: &Sketch, keywords: &Keywords) -> Value {
        if keywords.is_combined || !schema.is_exact_record() {
            return Value::unknown();
        }
        if let Some(choices) = keywords.choices
            && let Some(texts) = exact_texts(choices)
        {
            let choices = Choices { texts: atoms(texts).collect(), declared: choices.span };
            return Shape::Text(Text::Choice(Rc::new(choices))).into();
        }
        let value = match keywords.only_type() {
            Some("object") => self.record_of(schema, keywords),
            Some("array") => {
                let element = keywords.items.map(|items| self.instance_of(items)).unwrap_or_default();
                let unbounded_by = (!keywords.has_max_items).then_some(schema.span);
                self.heap.list_of(element, History { unbounded_by, ..History::default() })
            }
            Some("string") => Shape::Text(Text::Any).into(),
            Some("number" | "integer") => Shape::Number(None).into(),
            Some("boolean") => Shape::Boolean(None).into(),
            _ => Value::unknown(),
        };
        value.at(schema.span)
    }

    fn record_of(&mut self, schema: &Sketch, keywords: &Keywords) -> Value {
        // `None` if the list is computed: then any field may be in it.
        let required = keywords.required.map_or(Some(&[][..]), exact_texts);
        let properties = keywords.properties.map_or(&[][..], Sketch::fields);
        self.fuel = self.fuel.saturating_sub(properties.len());
        let mut fields = Fields::with_capacity(properties.len());
        for name in atoms(required.unwrap_or_default()) {
            fields.insert(Field { name, key: schema.span, value: Value::unknown() });
        }
        for property in properties {
            let inner = Keywords::of(&property.value);
            let mut value = self.instance(&property.value, &inner);
            if required.is_some() && fields.value_of(&property.name).is_none() {
                value.absence = self.new_cause(Cause::Optional(property.key));
            } else if inner.allows_null() {
                value.absence = self.new_cause(Cause::Nullable(property.key));
            }
            fields.insert(Field { name: property.name.clone(), key: property.key, value });
        }
        let is_listed = keywords.properties.is_some_and(Sketch::is_exact_record);
        let is_open = !is_listed || keywords.invites_more || required.is_none() || fields.is_empty();
        self.heap.record(Record { fields, other: None, is_open, is_blurred: true, schema: Some(schema.span) })
    }
}

/// The items of a list, if each is a known text.
fn exact_texts(list: &Sketch) -> Option<&[Sketch]> {
    let items = &list.list().filter(|list| list.is_exact)?.items;
    items.iter().all(|item| item.text().is_some()).then_some(items)
}

fn atoms(texts: &[Sketch]) -> impl Iterator<Item = Atom> {
    texts
        .iter()
        .filter_map(|text| if let Kind::Text(text) = &text.kind { text.as_ref()?.as_atom().cloned() } else { None })
}
