//! Globals, and the built-in functions that scripts count with.

use swc_atoms::Atom;

use super::Analysis;
use super::amount::{Amount, Reason};
use super::heap::{Object, Place};
use super::value::{ANY_TEXT, INPUT, Items, NULL, NULLISH, UNDEFINED, Value};
use crate::explore::usage::Sign;

/// No built-in has a longer path than `Object.prototype.hasOwnProperty.call`.
const MAX_PATH_STEPS: usize = 4;

impl Analysis<'_> {
    /// `path` is a global's name, or that and the names of members after dots.
    pub(super) fn global(&mut self, path: &str) -> Value {
        match path {
            "args" => self.args(),
            "undefined" => Value::of(UNDEFINED),
            "Infinity" => Amount::exactly(f64::INFINITY).into(),
            "budget.total" if !self.premises.has_budget => Value::of(NULL),
            "globalThis" => self.give_up(),
            "NaN" | "budget.total" => Value::unknown(),
            _ if path.split('.').count() > MAX_PATH_STEPS => self.give_up(),
            _ => self.heap.make(Place::default().part(path), Object::Builtin(path.into())),
        }
    }

    pub(super) fn builtin_name(&self, value: &Value) -> Option<&Atom> {
        match value.objects[..] {
            [id] if *value == Value::object(id)
                && let Object::Builtin(path) = &self.heap[id].object =>
            {
                Some(path)
            }
            _ => None,
        }
    }

    pub(super) fn call_builtin(&mut self, path: &str, arguments: &Items, place: Place) -> Value {
        let (first, span) = (arguments.get(0), place.span);
        match path {
            "agent" => self.agent(&arguments.get(1), place),
            "parallel" => self.parallel(&first, place),
            "pipeline" => self.pipeline(&first, &arguments.skip(1), place),
            "phase" => self.phase(&first),
            "workflow" => self.child(place),
            "budget.remaining" if !self.premises.has_budget => Amount::exactly(f64::INFINITY).into(),
            "budget.remaining" | "budget.spent" => Amount::open(Reason::Unknown, span).into(),
            "log" | "console.log" | "console.info" | "console.debug" | "console.warn" | "console.error" => {
                Value::of(UNDEFINED)
            }
            "JSON.stringify" => {
                self.heap.escape(&arguments.get(1));
                Value::of(ANY_TEXT | UNDEFINED)
            }
            // Scripts take their `args` either as a value or as its JSON.
            "JSON.parse" => {
                self.heap.escape(&arguments.get(1));
                if first.has(INPUT) { self.as_text(&first).without(ANY_TEXT) } else { Value::unknown() }
            }
            "String" => {
                self.note(&first, Sign::Printed);
                self.as_text(&first)
            }
            "Boolean" => {
                self.note(&first, Sign::Tested);
                first.truth().into()
            }
            "Array.isArray" => self.is_array(&first).into(),
            "Number.isInteger" | "Number.isSafeInteger" | "Number.isFinite" | "Number.isNaN" | "isNaN" | "isFinite" => {
                self.note(&first, Sign::Number);
                let is_test_of_number = !path.ends_with("isNaN");
                let known = first.sole_number().and_then(Amount::constant).filter(|it| it.fract() == 0.0);
                let is_absent = first.is(NULLISH) == Some(true) && path.starts_with("Number.");
                known.map(|_| is_test_of_number).or(is_absent.then_some(false)).into()
            }
            "Number" | "parseFloat" => self.number(&first, span).into(),
            "parseInt" | "Math.trunc" => self.number(&first, span).rounded(f64::trunc).into(),
            "Math.floor" => self.number(&first, span).rounded(f64::floor).into(),
            "Math.ceil" => self.number(&first, span).rounded(f64::ceil).into(),
            "Math.round" => self.number(&first, span).rounded(|number| (number + 0.5).floor()).into(),
            "Math.min" | "Math.max" => {
                let pick = if path == "Math.min" { Amount::min } else { Amount::max };
                let numbers = arguments.tuple.iter().flatten().map(|value| self.number(value, span));
                numbers.reduce(pick).unwrap_or(Amount::any(Reason::Unknown, span)).into()
            }
            "Object.freeze" => first,
            "Promise.resolve" => self.promise(place, &first),
            "Promise.all" => {
                let Items { tuple, item, length } = self.iterate(&first, span);
                let tuple = tuple.map(|tuple| tuple.iter().map(|item| self.awaited(item)).collect());
                let results = self.heap.list(place, Items { tuple, item: self.awaited(&item), length });
                self.promise(place, &results)
            }
            _ => match self.make_list(path, arguments, place) {
                Some(items) => self.heap.list(place, items),
                None => {
                    // As in `agent.call(…)`.
                    let primitives = ["agent.", "parallel.", "pipeline.", "phase.", "workflow."];
                    self.is_lost |= primitives.iter().any(|primitive| path.starts_with(primitive));
                    self.call_unknown(arguments)
                }
            },
        }
    }

    fn is_array(&mut self, value: &Value) -> Option<bool> {
        self.note(value, Sign::List);
        // A set is a list here too, so only a no is certain.
        let has_list = value.objects.iter().any(|&id| matches!(self.heap[id].object, Object::List(..)));
        value.is(0).filter(|_| !has_list)
    }

    fn make_list(&mut self, path: &str, arguments: &Items, place: Place) -> Option<Items> {
        let (first, span) = (arguments.get(0), place.span);
        Some(match path {
            "Array" if arguments.length == Amount::ONE => {
                Items::any(Value::of(UNDEFINED), first.sole_number()?.max(Amount::ZERO))
            }
            "Array.from" => {
                let is_record = |&id: &usize| matches!(self.heap[id].object, Object::Record(_));
                let items = if first.objects.len() == 1 && first.objects.iter().all(is_record) {
                    let length = self.field(&first, &"length".into(), span);
                    let length = self.number(&length, span).rounded(f64::trunc).max(Amount::ZERO);
                    Items::any(self.read(&first, &Value::of(ANY_TEXT), span), length)
                } else {
                    self.iterate(&first, span)
                };
                let map = arguments.get(1);
                if map.is_only(UNDEFINED) {
                    return Some(items);
                }
                self.each(&items, place, |this, item, index, place| this.call(&map, &Items::of([item, index]), place))
            }
            "Set" => {
                let Items { item, length, .. } = self.iterate(&first, span);
                Items::any(item, length.at_least(if first.has(NULLISH) { 0.0 } else { length.low.min(1.0) }))
            }
            "Object.keys" => self.entries(&first, span).0,
            "Object.values" => self.entries(&first, span).1,
            "Object.entries" => {
                let (keys, values) = self.entries(&first, span);
                Items::any(self.heap.list(place.part("pair"), Items::of([keys.item, values.item])), keys.length)
            }
            _ => return None,
        })
    }
}
