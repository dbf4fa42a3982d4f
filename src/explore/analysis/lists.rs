//! The methods of arrays, sets, texts and patterns.

use super::Analysis;
use super::amount::{Amount, Reason};
use super::heap::{Object, Place};
use super::tally::Counter;
use super::value::{ANY_TEXT, CUT_TEXT, INPUT, Items, OPAQUE, UNDEFINED, UNKNOWN, Value};
use crate::explore::usage::Sign;

/// A callback is stepped through once for each item of a list up to this long, and otherwise once for all.
const MAX_UNROLLED: usize = 16;
/// What these give is taken to be the text itself, as far as `args` go, so that what is done to it next counts.
const TIDYING: [&str; 8] =
    ["trim", "trimStart", "trimEnd", "toLowerCase", "toUpperCase", "replace", "replaceAll", "normalize"];
const OF_TEXTS: [&str; 12] = [
    "split",
    "startsWith",
    "endsWith",
    "match",
    "matchAll",
    "padStart",
    "padEnd",
    "substring",
    "charAt",
    "charCodeAt",
    "localeCompare",
    "repeat",
];
const OF_SEQUENCES: [&str; 6] = ["slice", "includes", "indexOf", "lastIndexOf", "concat", "at"];

impl Analysis<'_> {
    /// Walks `visit` for each item, with its index, and gives the results.
    pub(super) fn each(
        &mut self,
        items: &Items,
        place: Place,
        mut visit: impl FnMut(&mut Self, Value, Value, Place) -> Value,
    ) -> Items {
        self.side_by_side(place.part("each"), |this| match items.tuple.as_ref().filter(|it| it.len() <= MAX_UNROLLED) {
            Some(tuple) => Items::of(tuple.iter().enumerate().map(|(index, item)| {
                visit(this, item.clone(), Amount::exactly(index as f64).into(), place.part(index))
            })),
            None => {
                let index = items.length.at_least(0.0).into();
                Items::any(
                    this.repeat(place, items.length, |this| visit(this, items.item.clone(), index, place)),
                    items.length,
                )
            }
        })
    }

    pub(super) fn builtin_method(&mut self, receiver: &Value, name: &str, arguments: &Items, place: Place) -> Value {
        let first = arguments.get(0);
        if TIDYING.contains(&name) || OF_TEXTS.contains(&name) {
            self.note(receiver, Sign::Text);
            if matches!(name, "startsWith" | "endsWith" | "match") {
                self.suggest(receiver, &first);
            }
            self.heap.escape(&arguments.item);
            return if TIDYING.contains(&name) { self.as_text(receiver) } else { Value::unknown() };
        }
        match name {
            "test" | "exec" => {
                self.suggest(&first, receiver);
                self.call_unknown(arguments)
            }
            "toString" | "toFixed" | "toISOString" if !receiver.has(UNKNOWN) => Value::of(ANY_TEXT),
            _ => self.list_method(receiver, name, arguments, place).unwrap_or_else(|| {
                self.heap.escape(receiver);
                self.call_unknown(arguments)
            }),
        }
    }

    /// Any text, which keeps the parts of `args` that it was made of.
    pub(super) fn as_text(&self, value: &Value) -> Value {
        let inputs = value.objects.iter().copied().filter(|&id| matches!(self.heap[id].object, Object::Input(_)));
        Value { flags: ANY_TEXT | value.flags & OPAQUE, objects: inputs.collect(), ..Value::default() }
    }

    fn items_for(&mut self, receiver: &Value, name: &str, place: Place) -> Items {
        if !OF_SEQUENCES.contains(&name) || !receiver.has(INPUT) {
            return self.iterate(receiver, place.span);
        }
        self.note(receiver, Sign::Sequence);
        let (inputs, rest) = receiver.split(|id| matches!(self.heap[id].object, Object::Input(_)));
        let known = self.iterate(&rest, place.span);
        inputs.objects.into_iter().fold(known, |items, id| items.or(&self.input_sequence(id)))
    }

    fn list_method(&mut self, receiver: &Value, name: &str, arguments: &Items, place: Place) -> Option<Value> {
        let (first, second) = (arguments.get(0), arguments.get(1));
        let items = |this: &mut Self| this.items_for(receiver, name, place);
        let call_back = |this: &mut Self, items: &Items| {
            this.each(items, place, |this, item, index, place| {
                this.call(&first, &Items::of([item, index, receiver.clone()]), place)
            })
        };
        // An object that is not known may be a `Map`, or one that keeps what it is given.
        if receiver.has(UNKNOWN) && matches!(name, "keys" | "values" | "entries" | "get" | "set" | "then" | "catch") {
            return None;
        }
        let made = match name {
            "map" => {
                let items = items(self);
                call_back(self, &items)
            }
            "flatMap" | "flat" if name == "flatMap" || first.is_only(UNDEFINED) => {
                let items = items(self);
                let nested = if name == "flat" { items } else { call_back(self, &items) };
                self.flattened(&nested, place)
            }
            "filter" => {
                let items = items(self);
                if self.builtin_name(&first).is_some_and(|name| name == "Boolean") {
                    let is_whole = items.item.truth() == Some(true);
                    if is_whole { items } else { Items::any(items.item.truthy_part(), items.length).some() }
                } else if call_back(self, &items).item.truth() == Some(true) {
                    items
                } else {
                    items.some()
                }
            }
            "forEach" => {
                let items = items(self);
                call_back(self, &items);
                return Some(Value::of(UNDEFINED));
            }
            "some" | "every" | "find" | "findLast" | "findIndex" | "findLastIndex" => {
                let items = items(self).some();
                call_back(self, &items);
                return Some(match name {
                    "some" | "every" => None.into(),
                    "find" | "findLast" => items.item.with(UNDEFINED),
                    _ => items.length.at_least(-1.0).into(),
                });
            }
            "reduce" | "reduceRight" => {
                let items = items(self);
                return Some(self.reduce(receiver, &items, arguments, place));
            }
            "sort" | "toSorted" | "reverse" | "toReversed" => {
                let Items { item, length, .. } = items(self);
                let pair = Items::of([item.clone(), item.clone()]);
                self.repeat(place, Amount::open(Reason::Unknown, place.span), |this| this.call(&first, &pair, place));
                if name.starts_with("to") {
                    Items::any(item, length)
                } else {
                    self.mutate(receiver, &Items::default(), false);
                    return Some(receiver.clone());
                }
            }
            "slice" => {
                let items = items(self);
                let cut = self.slice(items, &first, &second, place);
                return Some(self.heap.list(place, cut).with(if receiver.may_be_text() { CUT_TEXT } else { 0 }));
            }
            "concat" => {
                let joined = items(self).followed_by(self.flattened(arguments, place));
                return Some(self.heap.list(place, joined).with(if receiver.may_be_text() { ANY_TEXT } else { 0 }));
            }
            "values" => items(self),
            "keys" | "entries" => {
                // The keys of a set are its items.
                let Items { item, length, .. } = items(self);
                let key = item.clone().or(&length.at_least(0.0).into());
                let pair = |this: &mut Self| this.heap.list(place.part("pair"), Items::of([key.clone(), item]));
                Items::any(if name == "keys" { key.clone() } else { pair(self) }, length)
            }
            "push" | "unshift" | "add" => {
                self.note(receiver, Sign::List);
                self.mutate(receiver, arguments, false);
                return Some(if name == "add" {
                    receiver.clone()
                } else {
                    Amount::open(Reason::Unknown, place.span).into()
                });
            }
            "fill" => {
                self.mutate(receiver, &Items::any(first, Amount::ZERO), false);
                return Some(receiver.clone());
            }
            "splice" => {
                self.mutate(receiver, &arguments.skip(2), true);
                items(self).some()
            }
            "pop" | "shift" | "at" => {
                if name != "at" {
                    self.mutate(receiver, &Items::default(), true);
                }
                return Some(items(self).item.with(UNDEFINED));
            }
            "includes" | "has" | "indexOf" | "lastIndexOf" | "join" => {
                let items = items(self);
                self.suggest(&first, &items.item);
                self.note(&items.item, Sign::Printed);
                return Some(match name {
                    "join" => Value::of(ANY_TEXT),
                    "includes" | "has" => None.into(),
                    _ => Amount::open(Reason::Unknown, place.span).at_least(-1.0).into(),
                });
            }
            _ => return None,
        };
        Some(self.heap.list(place, made))
    }

    /// Adds `more` to the lists in `receiver`, whose order is then no longer known.
    fn mutate(&mut self, receiver: &Value, more: &Items, may_shrink: bool) {
        if receiver.has(OPAQUE) {
            self.heap.escape(&more.item);
        }
        for &id in &receiver.objects {
            self.heap.change_list(id, |items| {
                let changed = Items::any(items.item.or(&more.item), items.length);
                if may_shrink { changed.some() } else { changed }
            });
            self.count(Counter::Growth(id), more.length);
        }
    }

    fn flattened(&mut self, nested: &Items, place: Place) -> Items {
        let mut opened = |value: &Value| {
            let (lists, single) = value.split(|id| matches!(self.heap[id].object, Object::List(..)));
            let lists = lists.with(value.flags & UNKNOWN);
            // A part of `args` may be a list, but this is no sign that it is one.
            let input = value.has(INPUT).then(|| Items::any(Value::unknown(), Amount::open(Reason::Args, place.span)));
            let lists = (!lists.is_nothing()).then(|| self.iterate(&lists, place.span));
            let single = (!single.is_nothing()).then(|| Items::of([single]));
            lists.into_iter().chain(single).chain(input).reduce(|one, other| one.or(&other)).unwrap_or_default()
        };
        match &nested.tuple {
            Some(tuple) => tuple.iter().map(opened).fold(Items::default(), Items::followed_by),
            None => {
                let inner = opened(&nested.item);
                Items::any(inner.item, inner.length.times(nested.length))
            }
        }
    }

    fn slice(&mut self, items: Items, start: &Value, end: &Value, place: Place) -> Items {
        let mut position = |value: &Value, absent: Amount| {
            let given = value.clone().without(UNDEFINED);
            let given = (!given.is_nothing()).then(|| self.number(&given, place.span).rounded(f64::trunc));
            given.into_iter().chain(value.has(UNDEFINED).then_some(absent)).reduce(Amount::or).unwrap_or(absent)
        };
        let (start, end) = (position(start, Amount::ZERO), position(end, items.length));
        let length = match (start.low >= 0.0, end.low >= 0.0) {
            (true, true) => items.length.min(end).minus(start).max(Amount::ZERO),
            _ if start.high < 0.0 => items.length.min(Amount::ZERO.minus(start)).at_least(0.0),
            _ => items.length.at_least(0.0),
        };
        match (items.tuple, start.constant().zip(length.constant())) {
            (Some(tuple), Some((start, length))) if start >= 0.0 => {
                Items::of(tuple.into_iter().skip(start as usize).take(length as usize))
            }
            _ => Items::any(items.item, length),
        }
    }

    fn reduce(&mut self, receiver: &Value, items: &Items, arguments: &Items, place: Place) -> Value {
        let initial =
            arguments.get(1).or(&if arguments.length.low < 2.0 { items.item.clone() } else { Value::default() });
        // A list of one keeps what the callback has returned in earlier passes.
        let so_far = self.heap.list(place.part("sum"), Items::of([initial]));
        let sum = self.iterate(&so_far, place.span).item;
        let passed = Items::of([sum.clone(), items.item.clone(), items.length.at_least(0.0).into(), receiver.clone()]);
        let mut next =
            self.repeat(place, items.length.at_least(0.0), |this| this.call(&arguments.get(0), &passed, place));
        next.number = next.number.map(|now| sum.number.map_or(now, |then| now.or(then).widened(then, place.span)));
        self.heap.list(place.part("sum"), Items::of([next.clone()]));
        sum.or(&next)
    }
}
