//! The methods of arrays.

use swc_atoms::atom;

use super::Flow;
use super::calls::Arguments;
use super::heap::{History, ListId, Selection};
use super::ids::Ids;
use super::value::{Shape, Value};
use crate::lint::facts::{BlotKind, Tally};
use crate::source::Span;

impl<'a> Flow<'a> {
    pub(super) fn array_method(
        &mut self,
        receiver: &Value,
        name: &str,
        arguments: &Arguments,
        site: Span,
    ) -> Option<Value> {
        let list = self.aligned_view(receiver);
        let (element, history, first) = (self.element(list), self.heap[list].history.clone(), arguments.get(0));
        let result = match name {
            "map" => {
                let mapped = self.each(receiver, list, &first);
                Value { if_false: receiver.if_false.clone(), ..self.heap.list_of(mapped, history) }
            }
            "flatMap" => {
                let mapped = self.each(receiver, list, &first);
                Value { if_false: mapped.if_false.clone(), ..self.flatten(mapped, &history) }
            }
            "flat" if arguments.values.is_empty() => self.flatten(element, &history),
            "filter" => return Some(self.filter(receiver, list, &first, site)),
            "forEach" => {
                let agents = self.seen.agents;
                if matches!(self.each(receiver, list, &first).shape, Shape::Promise(_)) && self.seen.agents > agents {
                    self.facts.async_for_each.push(Span::new(site.start, site.start + name.len() as u32));
                }
                return Some(Shape::Undefined.into());
            }
            "some" | "every" | "find" | "findLast" | "findIndex" | "findLastIndex" => {
                return Some(self.search(receiver, list, name, &first, site));
            }
            "includes" | "indexOf" => {
                let if_found = first.implies(true).union(&receiver.if_true);
                let if_not = if first.is_nullish() { element.absence } else { Ids::default() };
                return Some(Value { shape: Shape::Unknown, ..Value::boolean(if_found, if_not) });
            }
            "reduce" | "reduceRight" => return Some(self.reduce(receiver, list, arguments)),
            "join" => {
                // Unlike a template, `join` makes nothing of null.
                Value::text(
                    self.blots_as(
                        &Value { absence: Ids::default(), ..element }.at(receiver.span),
                        BlotKind::Collection,
                    ),
                )
            }
            "slice" => return Some(self.slice(receiver, list, arguments, site)),
            "sort" | "toSorted" | "reverse" | "toReversed" => {
                if matches!(first.shape, Shape::Function(_)) {
                    let pair = Arguments::of([element.clone(), element.clone()]);
                    let (order, _) = self.call_back(&first, &pair, &receiver.if_true);
                    if matches!(order.shape, Shape::Boolean(_)) && matches!(name, "sort" | "toSorted") {
                        self.facts.boolean_comparators.push(first.span);
                    }
                }
                self.heap.release(receiver);
                self.heap.list_of(element, History { aligned: Vec::new(), shifted: None, ..history })
            }
            "concat" => {
                let parts: Vec<Value> = arguments.iter().map(|part| self.flat_item(part.clone()).0).collect();
                let element = self.heap.join_all(parts.iter().chain([&self.heap[list].element.clone()]));
                return Some(self.heap.list_of(element, reordered(&history)));
            }
            "entries" => {
                let entry = self.heap.tuple(vec![Shape::Index(list).into(), element], History::default());
                self.heap.list_of(entry, history)
            }
            "push" | "unshift" | "fill" => return Some(self.add_items(receiver, name, arguments)),
            "at" | "pop" | "shift" => {
                self.heap.release(receiver);
                Value { is_optional: true, ..element }
            }
            _ => {
                self.heap.release(receiver);
                return None;
            }
        };
        Some(Value { if_true: receiver.if_true.clone(), ..result })
    }

    /// What a callback gives for any item.
    fn each(&mut self, receiver: &Value, list: ListId, callback: &Value) -> Value {
        let arguments =
            Arguments::of([self.element(list).at(receiver.span), Shape::Index(list).into(), receiver.clone()]);
        let (result, checked) = self.call_back(callback, &arguments, &receiver.if_true);
        // What would have thrown for any item has been checked for all, unless it only made a promise reject.
        if !matches!(result.shape, Shape::Promise(_)) {
            self.rule_out(&checked);
        }
        result
    }

    /// What flattening makes of one item, and the schema that lets it be any number of items.
    fn flat_item(&mut self, item: Value) -> (Value, Option<Span>) {
        let Shape::List(inner) = item.shape else { return (item, None) };
        let inner = &self.heap[inner];
        (
            Value { absence: inner.element.absence.union(&item.absence), ..inner.element.clone() },
            inner.history.unbounded_by,
        )
    }

    fn flatten(&mut self, item: Value, outer: &History<'a>) -> Value {
        let (element, unbounded_by) = self.flat_item(item);
        self.heap.list_of(element, History { unbounded_by: unbounded_by.or(outer.unbounded_by), ..History::default() })
    }

    fn filter(&mut self, receiver: &Value, list: ListId, predicate: &Value, site: Span) -> Value {
        let field_reads = self.seen.field_reads;
        let verdict = self.each(receiver, list, predicate);
        self.expect_settled(&verdict);
        let (element, earlier) = (self.element(list), self.heap[list].history.clone());
        let drops_only_absent = self.seen.field_reads == field_reads;
        let answers = earlier.answers.map(|(fan_out, selection)| {
            let is_by_presence = drops_only_absent && selection != Selection::ByContent;
            (fan_out, if is_by_presence { Selection::ByPresence } else { Selection::ByContent })
        });
        let mut before = earlier.shifted.map(|(_, names)| names).unwrap_or_default();
        before.extend(earlier.aligned);
        before.truncate(32);
        let dropped = earlier.dropped.union(&element.absence.intersection(&verdict.implies(true)));
        let history =
            History { length: None, aligned: Vec::new(), shifted: Some((site, before)), dropped, answers, ..earlier };
        let mut kept = self.heap.refine(element.clone(), &verdict.implies(true));
        if matches!(verdict.shape, Shape::Unknown) && matches!(kept.shape, Shape::Record(_)) && drops_only_absent {
            // A test that cannot be followed may have picked any kind of item.
            kept.shape = Shape::Unknown;
        }
        // If nothing is kept, every item has failed the test.
        Value {
            if_true: receiver.if_true.union(&verdict.implies(true).without(&element.absence)),
            if_false: verdict.if_false,
            ..self.heap.list_of(kept, history)
        }
    }

    fn search(&mut self, receiver: &Value, list: ListId, name: &str, predicate: &Value, site: Span) -> Value {
        let verdict = self.each(receiver, list, predicate);
        let (passes, fails) = (verdict.implies(true), verdict.implies(false));
        let any_item = self.element(list);
        match name {
            "every" => {
                if let Some((fan_out, Selection::ByPresence)) = self.heap[list].history.answers {
                    self.facts
                        .tallies
                        .push(Tally { span: Span::new(site.start, site.start + name.len() as u32), fan_out });
                }
                Value::boolean(passes, receiver.if_true.clone())
            }
            "some" => Value::boolean(passes.without(&any_item.absence).union(&receiver.if_true), fails),
            "find" | "findLast" => {
                let found = self.heap.refine(any_item, &passes);
                Value { is_optional: true, if_true: receiver.if_true.clone(), if_false: fails, ..found }
            }
            _ => Value { if_true: passes, if_false: fails, ..Shape::Number(None).into() },
        }
    }

    fn reduce(&mut self, receiver: &Value, list: ListId, arguments: &Arguments) -> Value {
        let element = self.element(list).at(receiver.span);
        let start = arguments.values.get(1).map_or_else(|| element.clone(), |start| start.clone().widened());
        let step_arguments = Arguments::of([start.clone(), element, Shape::Index(list).into(), receiver.clone()]);
        let (next, _) = self.call_back(&arguments.get(0), &step_arguments, &receiver.if_true);
        self.heap.join(&start, &next)
    }

    fn slice(&mut self, receiver: &Value, list: ListId, arguments: &Arguments, site: Span) -> Value {
        let earlier = self.heap[list].history.clone();
        let history = match (arguments.get(0).constant_count(), &arguments.values[..]) {
            (_, []) => earlier,
            // What is cut from a list that is written out in the script is there for all to see.
            (Some(0), [_, _]) if earlier.length.is_none() => {
                // `list.sort(…).slice(0, n)` is measured by `list.length`.
                let name = self.text(receiver.span);
                let stems = name
                    .match_indices('.')
                    .take(4)
                    .map(|(end, _)| name[..end].trim_matches(|c: char| "[]().".contains(c) || c.is_whitespace()));
                self.cuts.push((site, earlier.aligned.iter().copied().chain(stems).collect()));
                History { length: None, unbounded_by: None, cut: Some(site), ..earlier }
            }
            (_, [_]) => {
                self.measured.insert(self.text(receiver.span));
                reordered(&earlier)
            }
            _ => History::default(),
        };
        let element = self.element(list);
        let mut part = self.heap.list_of(element, history);
        if !matches!(receiver.shape, Shape::List(_)) {
            // It may as well be a string.
            part = Value { blots: receiver.blots.clone(), ..Value::unknown() };
        }
        Value { if_true: receiver.if_true.clone(), ..part }
    }

    fn add_items(&mut self, receiver: &Value, name: &str, arguments: &Arguments) -> Value {
        let Shape::List(list) = receiver.shape else { return Value::unknown() };
        let length = self.heap[list].history.length.filter(|_| name == "fill");
        self.heap.release(receiver);
        self.heap[list].history.length = length;
        for item in arguments.iter() {
            let (item, element) = (self.settle(item.clone()), self.heap[list].element.clone());
            self.heap[list].element = self.heap.join(&element, &item);
        }
        if name == "fill" { receiver.clone() } else { Shape::Number(None).into() }
    }

    pub(super) fn array_from(&mut self, source: &Value, mapper: Option<&Value>) -> Value {
        let list = self.iterate(source, source.span);
        if let Shape::Record(record) = source.shape {
            let length = self.heap[record].fields.value_of(&atom!("length"));
            self.heap[list].history.length = length.and_then(Value::constant_count);
        }
        let element = match mapper {
            Some(mapper) => self.each(source, list, mapper),
            None => self.element(list),
        };
        self.heap.list_of(element, self.heap[list].history.clone())
    }
}

/// The history of a list with the same kind of items at other positions.
fn reordered<'a>(history: &History<'a>) -> History<'a> {
    History { unbounded_by: history.unbounded_by, ..History::default() }
}
