//! What JavaScript's built-ins give, as far as it matters for following results. Arrays have a file of their own.

use super::Flow;
use super::calls::Arguments;
use super::heap::{History, Record};
use super::ids::Ids;
use super::texts::PendingBlot;
use super::value::{Shape, Value};
use crate::lint::facts::{BlotKind, Primitive};
use crate::source::Span;

impl Flow<'_> {
    pub(super) fn library_function(&mut self, name: &str, arguments: &Arguments, site: Span) -> Option<Value> {
        let first = arguments.get(0);
        Some(match name {
            "Boolean" => first.as_boolean(),
            "String" => {
                Value { if_true: first.if_true.without(&first.absence), ..Value::text(self.blots_as_text(&first)) }
            }
            "Number" | "parseInt" | "parseFloat" => {
                Value { if_true: first.implies(true), ..Shape::Number(None).into() }
            }
            "Array" => self.library_instance(name, arguments)?,
            _ => self.primitive(Primitive::named(name)?, arguments, site),
        })
    }

    pub(super) fn library_instance(&mut self, class: &str, arguments: &Arguments) -> Option<Value> {
        Some(match class {
            "Promise" => Value::promise(Value::unknown()),
            "Array" => {
                let length = arguments.get(0).constant_count().filter(|_| arguments.values.len() == 1);
                self.heap.list_of(Value::unknown(), History { length, ..History::default() })
            }
            _ => Shape::Instance(["Map", "Set", "Date", "RegExp"].into_iter().find(|known| *known == class)?).into(),
        })
    }

    /// `site` runs from the method's name to the end of the call.
    pub(super) fn library_method(
        &mut self,
        receiver: &Value,
        name: &str,
        arguments: &Arguments,
        site: Span,
    ) -> Option<Value> {
        match &receiver.shape {
            Shape::Global(object) => self.static_method(object, name, arguments),
            Shape::Promise(_) | Shape::Awaitable(_) => self.promise_method(receiver.awaited(), name, arguments),
            Shape::Text(_) => self.text_method(receiver, name, arguments),
            Shape::List(_) => self.array_method(receiver, name, arguments, site),
            Shape::Instance("RegExp") => {
                Some(Value::boolean(arguments.get(0).implies(true), Ids::default())).filter(|_| name == "test")
            }
            // By these names an unknown value shows itself to be an array or a promise.
            Shape::Unknown | Shape::Never => match name {
                "then" | "catch" => self.promise_method(Value::unknown(), name, arguments),
                "map" | "flatMap" | "filter" | "forEach" | "some" | "every" | "find" | "reduce" | "join" | "sort"
                | "toSorted" | "slice" => self.array_method(receiver, name, arguments, site),
                _ => None,
            },
            _ => None,
        }
    }

    fn static_method(&mut self, object: &str, name: &str, arguments: &Arguments) -> Option<Value> {
        let first = arguments.get(0);
        Some(match (object, name) {
            ("JSON", "stringify") => self.stringify(&first),
            ("Object", "freeze" | "seal") => first,
            ("Object", "keys" | "values" | "entries") => self.enumerate(&first, name),
            ("Object", "fromEntries") => {
                let entries = self.iterate(&first, first.span);
                let entry = self.aligned_view(&self.element(entries));
                let other = self.heap[entry].items.as_ref().and_then(|pair| pair.get(1).cloned());
                self.heap.record(Record { is_open: true, other, ..Record::default() })
            }
            ("Object", "assign") => {
                let Shape::Record(target) = first.shape else { return None };
                let mut merged = self.heap[target].clone();
                arguments.iter().skip(1).for_each(|source| self.spread_into(&mut merged, source));
                self.heap[target] = Record { is_blurred: true, ..merged };
                first
            }
            ("Array", "isArray") => {
                let outcome = match first.shape {
                    Shape::List(_) => (!first.may_be_absent()).then_some(true),
                    Shape::Record(_) | Shape::Text(_) | Shape::Null | Shape::Undefined => Some(false),
                    _ => None,
                };
                Value { shape: Shape::Boolean(outcome), ..Value::boolean(first.implies(true), Ids::default()) }
            }
            ("Array", "from") => self.array_from(&first, arguments.values.get(1)),
            ("Promise", "resolve") => Value::promise(first),
            ("Promise", "all") => Value::promise(self.await_all(&first)),
            ("Promise", "race" | "any") => {
                let list = self.aligned_view(&first);
                Value::promise(self.element(list))
            }
            ("Promise", "allSettled") => Value::promise(Value::unknown()),
            // Rounding half of a count leaves it that count's measure.
            ("Math", "ceil" | "floor") if matches!(first.shape, Shape::Length(_)) => first,
            ("Math", _) | ("budget", "spent" | "remaining") => Shape::Number(None).into(),
            ("console", _) => Shape::Undefined.into(),
            _ => return None,
        })
    }

    fn stringify(&mut self, value: &Value) -> Value {
        let inner = if let Shape::List(list) = value.shape { &self.heap[list].element } else { value };
        let is_promise = matches!(inner.shape, Shape::Promise(_));
        let promise = is_promise.then(|| self.new_blot(PendingBlot::Certain(value.span, BlotKind::Promise)));
        Value::text(self.blot_if_absent(value).union(&value.blots).union(&promise.unwrap_or_default()))
    }

    /// `Object.keys`, `values` or `entries`.
    fn enumerate(&mut self, object: &Value, name: &str) -> Value {
        self.dereference(object, object.span);
        self.expect_settled(object);
        let key = Value::text(Ids::default());
        let value = match object.shape {
            Shape::Record(id)
                if name != "keys" && self.heap[id].schema.is_none() && self.heap[id].fields.len() <= 32 =>
            {
                let record = self.heap.shared(id);
                let unlisted = record.other.clone().or_else(|| record.is_open.then(Value::unknown));
                self.heap.join_all(record.fields.iter().map(|field| &field.value).chain(&unlisted))
            }
            _ => Value::unknown(),
        };
        let element = match name {
            "keys" => key,
            "values" => value,
            _ => self.heap.tuple(vec![key, value], History::default()),
        };
        Value { if_true: object.if_true.clone(), ..self.heap.list_of(element, History::default()) }
    }

    fn await_all(&mut self, promises: &Value) -> Value {
        let list = self.iterate(promises, promises.span);
        let history = self.heap[list].history.clone();
        match self.heap[list].items.clone() {
            Some(items) => self.heap.tuple(items.iter().map(Value::awaited).collect(), history),
            None => self.heap.list_of(self.element(list).awaited(), history),
        }
    }

    fn promise_method(&mut self, result: Value, name: &str, arguments: &Arguments) -> Option<Value> {
        let mut handle = |index: usize, argument: Value| {
            let handler = arguments.values.get(index).filter(|handler| !handler.is_nullish())?;
            Some(self.call_back(handler, &Arguments::of([argument]), &Ids::default()).0.awaited())
        };
        let (fulfilled, recovered) = match name {
            "then" => (handle(0, result.clone()).unwrap_or(result), handle(1, Value::unknown())),
            "catch" => (result, handle(0, Value::unknown())),
            "finally" => {
                handle(0, Shape::Undefined.into());
                (result, None)
            }
            _ => return None,
        };
        Some(Value::promise(self.heap.join_all([&fulfilled].into_iter().chain(&recovered))))
    }

    fn text_method(&mut self, text: &Value, name: &str, arguments: &Arguments) -> Option<Value> {
        let result = match name {
            "split" => self.heap.list_of(Value::text(text.blots.clone()), History::default()),
            "includes" | "startsWith" | "endsWith" => Shape::Boolean(None).into(),
            "replace" | "replaceAll" if !matches!(arguments.get(1).shape, Shape::Function(_)) => {
                Value::text(text.blots.union(&self.blots_as_text(&arguments.get(1))))
            }
            "trim" | "trimStart" | "trimEnd" | "slice" | "substring" | "toLowerCase" | "toUpperCase" | "padStart"
            | "padEnd" | "repeat" | "toString" | "replace" | "replaceAll" => Value::text(text.blots.clone()),
            "match" | "indexOf" | "search" => Value::unknown(),
            _ => return None,
        };
        Some(Value { if_true: text.if_true.clone(), ..result })
    }
}
