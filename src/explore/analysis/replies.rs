//! The replies that a schema allows.

use swc_atoms::Atom;

use super::Analysis;
use super::amount::{Amount, Reason};
use super::heap::{Id, Object, Place, Record};
use super::value::{ANY_TEXT, Items, NULL, NULLISH, OPAQUE, UNDEFINED, UNKNOWN, Value};

const MAX_SCHEMA_DEPTH: usize = 6;

impl Analysis<'_> {
    /// Every value that satisfies one of the schemas in `schemas`.
    pub(super) fn instance(&mut self, schemas: &Value, place: Place, depth: usize) -> Value {
        let is_open = schemas.flags != 0 || depth > MAX_SCHEMA_DEPTH;
        let known = schemas
            .objects
            .iter()
            .filter(|_| !is_open)
            .map(|&id| self.step(|this| this.instance_of(id, place.part(id), depth)));
        known.collect::<Value>().with(if is_open { UNKNOWN } else { 0 })
    }

    fn instance_of(&mut self, id: Id, place: Place, depth: usize) -> Value {
        let (schema, span) = (Value::object(id), self.heap.span_of(id));
        let keyword = |this: &mut Self, name: &str| this.field(&schema, &name.into(), span);
        let names = |this: &mut Self, name: &str| {
            let (lists, single) = keyword(this, name).split(|_| true);
            this.iterate(&lists, span).item.or(&single)
        };
        let bound = |this: &mut Self, name: &str| keyword(this, name).sole_number();

        let nullable = if keyword(self, "nullable").is_only(UNDEFINED) { 0 } else { NULL };
        let choices = names(self, "enum");
        if !choices.has(UNDEFINED) && choices.objects.is_empty() {
            return choices.with(nullable);
        }
        let types = names(self, "type");
        if types.flags != 0 || !keyword(self, "$ref").is_only(UNDEFINED) {
            return Value::unknown();
        }
        let of_type = |name: &Atom| match name.as_str() {
            "string" => Value::of(ANY_TEXT),
            "boolean" => None.into(),
            "null" => Value::of(NULL),
            "integer" | "number" => {
                let any = bound(self, "maximum").unwrap_or(Amount::open(Reason::Number, span));
                any.at_least(bound(self, "minimum").map_or(f64::NEG_INFINITY, |least| least.low)).into()
            }
            "array" => {
                let length = bound(self, "maxItems").unwrap_or(Amount::open(Reason::List, span));
                let length = length.at_least(bound(self, "minItems").map_or(0.0, |least| least.low.max(0.0)));
                let items = keyword(self, "items");
                let item = self.instance(&items, place.part("item"), depth + 1);
                self.heap.list(place, Items::any(item, length))
            }
            _ => {
                let (properties, required) = (keyword(self, "properties"), keyword(self, "required"));
                self.record_of(&properties, &required, place, depth)
            }
        };
        types.texts.iter().map(of_type).collect::<Value>().with(nullable)
    }

    fn record_of(&mut self, properties: &Value, required: &Value, place: Place, depth: usize) -> Value {
        let is_certain = !required.has(NULLISH | OPAQUE);
        let required = self.iterate(required, place.span).tuple.filter(|_| is_certain).unwrap_or_default();
        let mut record = Record { bases: Value::unknown(), ..Record::default() };
        for name in self.entries(properties, place.span).0.item.texts {
            let schema = self.field(properties, &name, place.span);
            let is_required = required.iter().any(|needed| needed.sole_text() == Some(&name));
            let value = self.instance(&schema, place.part(&name), depth + 1);
            record.fields.insert(name, value.with(if is_required { 0 } else { UNDEFINED }));
        }
        self.heap.make(place, Object::Record(record))
    }
}
