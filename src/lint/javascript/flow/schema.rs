//! A schema as the type of an agent's reply.

use swc_atoms::Atom;

use super::Flow;
use super::heap::{Field, History, Record};
use super::value::{Shape, Text, Value};
use crate::lint::facts::{Cause, Kind, Sketch};

/// Keywords that add to what `type`, `properties` and `required` say.
const COMBINATORS: [&str; 7] = ["$ref", "allOf", "anyOf", "oneOf", "if", "dependencies", "patternProperties"];

impl Flow<'_> {
    /// Any value that satisfies `schema`.
    pub(super) fn instance_of(&mut self, schema: &Sketch) -> Value {
        let is_plain = COMBINATORS.iter().all(|keyword| schema.get(keyword).is_none());
        if !is_plain || !matches!(schema.kind, Kind::Record { is_exact: true, .. }) {
            return Value::unknown();
        }
        if let Some(choices) = schema.get("enum")
            && let Some(texts) = exact_texts(choices)
        {
            return Shape::Text(Text::Choice(texts.into_iter().map(Atom::from).collect(), choices.span)).into();
        }
        let value = match types(schema).into_iter().filter(|name| *name != "null").collect::<Vec<_>>()[..] {
            ["object"] => self.record_of(schema),
            ["array"] => {
                let element = schema.get("items").map(|items| self.instance_of(items)).unwrap_or_default();
                let unbounded_by = schema.get("maxItems").is_none().then_some(schema.span);
                self.heap.list_of(element, History { unbounded_by, ..History::default() })
            }
            ["string"] => Shape::Text(Text::Any).into(),
            ["number" | "integer"] => Shape::Number(None).into(),
            ["boolean"] => Shape::Boolean(None).into(),
            _ => Value::unknown(),
        };
        value.at(schema.span)
    }

    fn record_of(&mut self, schema: &Sketch) -> Value {
        let properties = schema.get("properties");
        let is_listed =
            properties.is_some_and(|properties| matches!(properties.kind, Kind::Record { is_exact: true, .. }));
        let invites_more =
            schema.get("additionalProperties").is_some_and(|more| !matches!(more.kind, Kind::Boolean(Some(false))));
        // `None` if the list is computed: then any field may be in it.
        let required = schema.get("required").map_or(Some(Vec::new()), exact_texts);
        let is_open = !is_listed || invites_more || required.is_none();
        let mut record = Record { is_open, is_blurred: true, schema: Some(schema.span), ..Record::default() };
        for name in required.iter().flatten() {
            record.fields.insert((*name).into(), Field { key: schema.span, value: Value::unknown() });
        }
        for property in properties.map_or(&[][..], Sketch::fields) {
            let name = Atom::from(&*property.name);
            let mut value = self.instance_of(&property.value);
            if required.is_some() && !record.fields.contains_key(&name) {
                value.absence = self.new_cause(Cause::Optional(property.key));
            } else if allows_null(&property.value) {
                value.absence = self.new_cause(Cause::Nullable(property.key));
            }
            record.fields.insert(name, Field { key: property.key, value });
        }
        record.is_open |= record.fields.is_empty();
        self.heap.record(record)
    }
}

fn types(schema: &Sketch) -> Vec<&str> {
    schema
        .get("type")
        .and_then(|types| types.text().map(|one| vec![one]).or_else(|| exact_texts(types)))
        .unwrap_or_default()
}

fn allows_null(schema: &Sketch) -> bool {
    types(schema).contains(&"null")
        || schema.get("nullable").is_some_and(|flag| matches!(flag.kind, Kind::Boolean(Some(true))))
}

fn exact_texts(list: &Sketch) -> Option<Vec<&str>> {
    list.list().filter(|list| list.is_exact)?.items.iter().map(Sketch::text).collect()
}
