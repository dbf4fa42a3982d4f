//! The host's functions, and the replies that a schema allows.

use swc_atoms::Atom;

use super::Analysis;
use super::amount::{Amount, Reason};
use super::heap::{Object, Place, Record};
use super::tally::{Counter, Phase};
use super::value::{ANY_TEXT, Items, NULL, NULLISH, OPAQUE, UNDEFINED, UNKNOWN, Value};

const MAX_SCHEMA_DEPTH: usize = 6;

impl Analysis<'_> {
    fn option(&mut self, options: &Value, name: &str, place: Place) -> Value {
        self.field(options, &name.into(), place.span).with(if options.has(NULLISH) { UNDEFINED } else { 0 })
    }

    pub(super) fn agent(&mut self, options: &Value, place: Place) -> Value {
        let title = self.option(options, "phase", place);
        let usual = title.has(NULLISH).then(|| match &self.region.phase {
            Phase::None => Counter::Phase(None),
            Phase::Titled(title) => Counter::Phase(Some(title.clone())),
            Phase::Unsure => Counter::Unplaced,
        });
        let is_computed = !Value { texts: Default::default(), ..title.clone() }.is_only(NULLISH);
        let named = title.texts.iter().map(|title| Counter::Phase(Some(title.clone())));
        self.count(Counter::Agents, Amount::ONE);
        self.one_of(named.chain(usual).chain(is_computed.then_some(Counter::Unplaced)), |this, counter| {
            this.count(counter, Amount::ONE);
            Value::default()
        });

        let schema = self.option(options, "schema", place);
        let text = if schema.truth() == Some(true) { 0 } else { ANY_TEXT };
        let reply = self.instance(&schema.truthy_part(), place, 0).with(text | self.failure());
        self.promise(place, &reply)
    }

    fn failure(&self) -> u8 {
        if self.premises.agents_may_fail { NULL } else { 0 }
    }

    pub(super) fn phase(&mut self, title: &Value) -> Value {
        self.phase_calls += 1;
        self.region.phase = title.sole_text().map_or(Phase::Unsure, |title| Phase::Titled(title.clone()));
        Value::of(UNDEFINED)
    }

    pub(super) fn child(&mut self, place: Place) -> Value {
        self.count(Counter::Agents, Amount::open(Reason::Child, place.span));
        // It may throw on purpose.
        self.exits.throws = true;
        self.doubt_reach();
        self.promise(place, &Value::unknown())
    }

    /// Calls a thunk or a stage, which gives `null` instead of throwing.
    fn slot(&mut self, callback: &Value, arguments: &Items, place: Place) -> Value {
        let (reach, threw) = (self.region.reach, std::mem::take(&mut self.exits.throws));
        let result = self.call(callback, arguments, place);
        let throws = std::mem::replace(&mut self.exits.throws, threw);
        self.region.reach = reach;
        self.wait_for(&result).with(if throws { NULL } else { self.failure() })
    }

    /// The results are copies (clause V2). Taking them for the originals only adds possibilities.
    fn results(&mut self, items: Items, place: Place) -> Value {
        let list = self.heap.list(place, items);
        self.promise(place, &list)
    }

    pub(super) fn parallel(&mut self, thunks: &Value, place: Place) -> Value {
        let thunks = self.iterate(thunks, place.span);
        let results = self.each(&thunks, place, |this, thunk, _, place| this.slot(&thunk, &Items::default(), place));
        self.results(results, place)
    }

    pub(super) fn pipeline(&mut self, list: &Value, stages: &Items, place: Place) -> Value {
        let Some(stages) = &stages.tuple else { return self.give_up() };
        let items = self.iterate(list, place.span);
        let results = self.each(&items, place, |this, item, index, place| {
            let start = this.awaited(&item);
            stages.iter().enumerate().fold(start, |previous, (number, stage)| {
                let arguments = Items::of([previous.clone().without(NULL), item.clone(), index.clone()]);
                this.branch(previous.is(NULL), |this, has_ended| match has_ended {
                    true => Value::of(NULL),
                    false => this.slot(stage, &arguments, place.part(("stage", number))),
                })
            })
        });
        self.results(results, place)
    }

    /// Every value that satisfies one of the schemas in `schemas`.
    fn instance(&mut self, schemas: &Value, place: Place, depth: usize) -> Value {
        let is_open = schemas.flags != 0 || depth > MAX_SCHEMA_DEPTH;
        let known = schemas
            .objects
            .iter()
            .filter(|_| !is_open)
            .map(|&id| self.step(|this| this.instance_of(id, place.part(id), depth)));
        known.collect::<Value>().with(if is_open { UNKNOWN } else { 0 })
    }

    fn instance_of(&mut self, id: usize, place: Place, depth: usize) -> Value {
        let (schema, span) = (Value::object(id), self.heap.span_of(id));
        let keyword = |this: &mut Self, name: &str| this.field(&schema, &name.into(), span);
        let names = |this: &mut Self, name: &str| {
            let value = keyword(this, name);
            let list = Value { objects: value.objects.clone(), ..Value::default() };
            this.iterate(&list, span).item.or(&Value { objects: Default::default(), ..value })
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
