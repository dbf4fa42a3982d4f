//! `args`: as given, or as a value of which only the script's use of it is known.

use indexmap::IndexMap;
use serde_json::Value as Json;
use swc_atoms::Atom;

use super::Analysis;
use super::amount::{Amount, Reason};
use super::heap::{Id, Object, Place, Record};
use super::value::{FALSE, INPUT, Items, NULL, TRUE, UNDEFINED, Value};
use crate::explore::usage::{Sign, Usage};
use crate::simulation::pattern::text_matching;
use crate::source::Span;

/// A script that walks a tree in its `args` would otherwise have no end of parts.
const MAX_DEPTH: usize = 6;
const MAX_EXAMPLES: usize = 12;
/// The items of a longer list in given `args` are not told apart.
const MAX_TUPLE: usize = 24;

/// A part of `args`.
#[derive(Clone, Default)]
pub struct Input {
    depth: usize,
    /// By name. The items of a list have none.
    parts: IndexMap<Option<Atom>, Id>,
    signs: Vec<Sign>,
    examples: Vec<Json>,
}

impl Analysis<'_> {
    pub(super) fn args(&mut self) -> Value {
        let place = Place::default().part("args");
        match self.premises.args {
            None => self.heap.make(place, Object::Input(Input::default())).with(INPUT),
            Some(None) => Value::of(UNDEFINED),
            Some(Some(args)) => self.constant(args, place),
        }
    }

    fn constant(&mut self, json: &Json, place: Place) -> Value {
        self.step(|this| match json {
            Json::Null => Value::of(NULL),
            Json::Bool(boolean) => Some(*boolean).into(),
            Json::Number(number) => Amount::exactly(number.as_f64().unwrap_or_default()).into(),
            Json::String(text) => Value::text(text.as_str()),
            Json::Array(all) => {
                let values =
                    all.iter().enumerate().map(|(index, it)| this.constant(it, place.part(index.min(MAX_TUPLE))));
                let items = Items::of(values);
                this.heap.list(place, Items { tuple: items.tuple.filter(|_| all.len() <= MAX_TUPLE), ..items })
            }
            Json::Object(all) => {
                let fields = all.iter().map(|(name, it)| (name.as_str().into(), this.constant(it, place.part(name))));
                let record = Record { fields: fields.collect(), ..Record::default() };
                this.heap.make(place, Object::Record(record))
            }
        })
    }

    fn input_part(&mut self, id: Id, name: Option<&Atom>, span: Span) -> Value {
        let Object::Input(input) = &self.heap[id].object else { return Value::unknown() };
        if let Some(&part) = input.parts.get(&name.cloned()) {
            return Value::object(part).with(INPUT);
        }
        if input.depth == MAX_DEPTH {
            return Value::unknown();
        }
        let part = Object::Input(Input { depth: input.depth + 1, ..Input::default() });
        let part = self.heap.make(Place { span, ..Place::default() }.part((id, name)), part);
        self.change_inputs(&Value::object(id), |input| input.parts.extend([(name.cloned(), part.objects[0])]));
        part.with(INPUT)
    }

    pub(super) fn input_field(&mut self, id: Id, name: &Atom, span: Span) -> Value {
        if name != "length" {
            return self.input_part(id, Some(name), span);
        }
        self.note(&Value::object(id), Sign::Sequence);
        Value::from(Amount::open(Reason::Args, span)).with(UNDEFINED)
    }

    pub(super) fn input_items(&mut self, id: Id) -> Items {
        self.note(&Value::object(id), Sign::List);
        self.input_sequence(id)
    }

    /// The same for what may as well be a text.
    pub(super) fn input_sequence(&mut self, id: Id) -> Items {
        let span = self.heap.span_of(id);
        let first_use = self.script.scopes.globals().iter().find(|global| global.name == "args");
        let span = first_use.filter(|_| span == Span::default()).map_or(span, |global| global.reference.span);
        Items::any(self.input_part(id, None, span), Amount::open(Reason::Args, span))
    }

    fn change_inputs(&mut self, value: &Value, mut change: impl FnMut(&mut Input)) {
        for &id in &value.objects {
            if let Object::Input(input) = &mut self.heap[id].object {
                change(input);
            }
        }
    }

    /// Notes a sign of the type of whatever parts of `args` are in `value`.
    pub(super) fn note(&mut self, value: &Value, sign: Sign) {
        self.change_inputs(value, |input| input.signs.extend((!input.signs.contains(&sign)).then_some(sign)));
    }

    /// Notes that they are compared with `like`, or fall back to it.
    pub(super) fn suggest(&mut self, value: &Value, like: &Value) {
        if !value.has(INPUT) {
            return;
        }
        let mut examples: Vec<Json> = like.texts.iter().map(|text| text.as_str().into()).collect();
        let number = like.number.and_then(Amount::constant);
        examples.extend(number.map(|it| if it.fract() == 0.0 { Json::from(it as i64) } else { it.into() }));
        examples.extend(
            [TRUE, FALSE].into_iter().filter(|&it| like.is_only(it) && like.has(it)).map(|it| (it == TRUE).into()),
        );
        for &id in &like.objects {
            match &self.heap[id].object {
                Object::List(..) => self.note(value, Sign::List),
                Object::Pattern(pattern) => examples.extend(text_matching(pattern).map(Json::from)),
                _ => {}
            }
        }
        self.change_inputs(value, |input| {
            for example in &examples {
                let is_wanted = input.examples.len() < MAX_EXAMPLES && !input.examples.contains(example);
                input.examples.extend(is_wanted.then(|| example.clone()));
            }
        });
    }

    pub(super) fn usage(&self, id: Id) -> Usage {
        let Object::Input(Input { parts, signs, examples, .. }) = &self.heap[id].object else {
            return Usage::default();
        };
        let fields = parts.iter().filter_map(|(name, &part)| Some((name.as_ref()?.to_string(), self.usage(part))));
        let item = parts.get(&None::<Atom>).map(|&item| Box::new(self.usage(item)));
        Usage { fields: fields.collect(), item, signs: signs.clone(), examples: examples.clone() }
    }
}
