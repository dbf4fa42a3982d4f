//! Reading and writing fields and items, directly and by patterns.

use swc_atoms::Atom;
use swc_ecma_ast::{ArrayPat, Expr, Ident, MemberExpr, MemberProp, ObjectPat, ObjectPatProp, Pat};

use super::Analysis;
use super::amount::{Amount, Reason};
use super::heap::{Id, Object};
use super::value::{ANY_TEXT, INPUT, Items, NULLISH, OPAQUE, TEXT, UNDEFINED, UNKNOWN, Value};
use crate::explore::usage::Sign;
use crate::source::Span;
use crate::syntax::{member_name, span_of};

/// What can be assigned to.
pub enum Target<'a> {
    Variable(&'a Ident),
    Member { object: Value, key: Value, span: Span },
}

impl<'a> Analysis<'a> {
    pub(super) fn key(&mut self, property: &'a MemberProp) -> Value {
        match property {
            MemberProp::Computed(key) => self.expression(&key.expr),
            _ => member_name(property).map_or_else(Value::unknown, Value::text),
        }
    }

    pub(super) fn read(&mut self, object: &Value, key: &Value, span: Span) -> Value {
        let named: Value = key.texts.iter().map(|name| self.field(object, name, span)).collect();
        if key.number.is_none() && key.objects.is_empty() && !key.has(!NULLISH) {
            return named.with(if key.has(NULLISH) { UNDEFINED } else { 0 });
        }
        let index = key.sole_number().and_then(Amount::constant).filter(|index| *index >= 0.0 && index.fract() == 0.0);
        let mut found = named.with(if object.has(UNKNOWN) || object.may_be_text() { UNKNOWN } else { 0 });
        for &id in &object.objects {
            found = found.or(&match self.heap[id].object.clone() {
                Object::List(..) => {
                    let items = self.heap.items(id).unwrap_or_default();
                    index.map_or_else(|| items.item.clone().with(UNDEFINED), |index| items.get(index as usize))
                }
                Object::Record(record) => {
                    self.suggest(key, &record.fields.keys().cloned().map(Value::text).collect());
                    self.heap.escape(&record.bases);
                    let is_open = self.heap[id].has_escaped || !record.bases.is_nothing();
                    record.contents().with(if is_open { UNKNOWN } else { UNDEFINED })
                }
                Object::Input(_) if key.sole_number().is_some() => self.input_items(id).item,
                _ => self.lose(id),
            });
        }
        found
    }

    fn lose(&mut self, id: Id) -> Value {
        self.heap.escape(&Value::object(id));
        Value::unknown()
    }

    pub(super) fn field(&mut self, object: &Value, name: &Atom, span: Span) -> Value {
        let mut found = match name.as_str() {
            _ if object.has(UNKNOWN) => Value::unknown(),
            "length" if object.has(ANY_TEXT) || !object.texts.is_empty() => Amount::open(Reason::Unknown, span).into(),
            "length" if object.has(TEXT) => Amount::ZERO.into(),
            _ if object.clone().without(NULLISH | INPUT)
                != (Value { objects: object.objects.clone(), ..Value::default() }) =>
            {
                Value::of(UNDEFINED)
            }
            _ => Value::default(),
        };
        for &id in &object.objects {
            found = found.or(&match &self.heap[id].object {
                Object::List(..) if matches!(name.as_str(), "length" | "size") => {
                    self.heap.items(id).unwrap_or_default().length.into()
                }
                Object::Record(record) => {
                    let (own, others, bases) =
                        (record.fields.get(name).cloned(), record.others.clone(), record.bases.clone());
                    let own = own.unwrap_or_else(|| self.field(&bases, name, span).with(UNDEFINED));
                    own.or(&others).with(if self.heap[id].has_escaped { UNKNOWN } else { 0 })
                }
                Object::Input(_) => self.input_field(id, name, span),
                Object::Builtin(path) => self.global(&format!("{path}.{name}")),
                _ => self.lose(id),
            });
        }
        found
    }

    /// The items of a value that is iterated.
    pub(super) fn iterate(&mut self, value: &Value, span: Span) -> Items {
        let anything = || Items::any(Value::unknown(), Amount::open(Reason::Unknown, span));
        let others = (value.has(UNKNOWN | ANY_TEXT) || !value.texts.is_empty()).then(anything);
        let lists = value.objects.iter().map(|&id| match self.heap[id].object {
            Object::List(..) => self.heap.items(id).unwrap_or_default(),
            Object::Input(_) => self.input_items(id),
            _ => Items { item: self.lose(id), ..anything() },
        });
        lists.chain(others).reduce(|all, more| all.or(&more)).unwrap_or_default()
    }

    /// An object's keys, and its values in the same order.
    pub(super) fn entries(&mut self, object: &Value, span: Span) -> (Items, Items) {
        if let [id] = object.objects[..]
            && let Object::Record(record) = &self.heap[id].object
            && *object == Value::object(id)
            && !self.heap[id].has_escaped
            && record.others.is_nothing()
            && record.bases.is_nothing()
        {
            let keys = Items::of(record.fields.keys().cloned().map(Value::text));
            let values = Items::of(record.fields.values().cloned());
            // Keys that are numbers come first, and a field that may be `undefined` may be absent.
            let length = keys.length.at_least(if values.item.has(UNDEFINED) { 0.0 } else { keys.length.low });
            return (Items::any(keys.item, length), Items::any(values.item, length));
        }
        self.note(object, Sign::Object);
        let length = Amount::open(if object.has(INPUT) { Reason::Args } else { Reason::Unknown }, span);
        let value = self.read(object, &Value::of(ANY_TEXT), span);
        (Items::any(Value::of(ANY_TEXT), length), Items::any(value, length))
    }

    pub(super) fn target(&mut self, expression: &'a Expr) -> Target<'a> {
        match expression.unwrap_parens() {
            Expr::Ident(name) => Target::Variable(name),
            Expr::Member(member) => self.member_target(member),
            _ => Target::Member { object: self.give_up(), key: Value::unknown(), span: span_of(expression) },
        }
    }

    pub(super) fn member_target(&mut self, member: &'a MemberExpr) -> Target<'a> {
        Target::Member { object: self.expression(&member.obj), key: self.key(&member.prop), span: span_of(member) }
    }

    pub(super) fn read_target(&mut self, target: &Target<'a>) -> Value {
        match target {
            Target::Variable(name) => self.read_variable(name),
            Target::Member { object, key, span } => self.read(object, key, *span),
        }
    }

    pub(super) fn write(&mut self, target: &Target<'a>, value: &Value) {
        let (object, key) = match target {
            Target::Variable(name) => return self.write_variable(name, value),
            Target::Member { object, key, .. } => (object, key),
        };
        if object.has(OPAQUE) {
            self.heap.escape(value);
        }
        for &id in &object.objects {
            if !matches!(self.heap[id].object, Object::Record(_)) {
                self.heap.escape(&Value::object(id).or(value));
            }
            self.heap.change_record(id, |mut record| {
                let absent = Value::of(if record.bases.is_nothing() { UNDEFINED } else { UNKNOWN });
                let slot = match key.sole_text() {
                    Some(name) => record.fields.entry(name.clone()).or_insert(absent),
                    None => &mut record.others,
                };
                *slot = std::mem::take(slot).or(value);
                record
            });
        }
    }

    pub(super) fn bind(&mut self, pattern: &'a Pat, value: Value) {
        self.step(|this| match pattern {
            Pat::Ident(name) => this.write_variable(name, &value),
            Pat::Array(pattern) => this.bind_items(pattern, &value),
            Pat::Object(pattern) => this.bind_fields(pattern, &value),
            Pat::Assign(pattern) => {
                let value = this.or_default(value, Some(&pattern.right));
                this.bind(&pattern.left, value);
            }
            Pat::Expr(target) => {
                let target = this.target(target);
                this.write(&target, &value);
            }
            Pat::Rest(_) | Pat::Invalid(_) => drop(this.give_up()),
        });
    }

    fn or_default(&mut self, value: Value, default: Option<&'a Expr>) -> Value {
        let Some(default) = default else { return value };
        let is_absent = value.is(UNDEFINED);
        let fallback = self
            .branch(is_absent, |this, is_absent| if is_absent { this.expression(default) } else { Value::default() });
        self.note(&value, Sign::Tested);
        self.suggest(&value, &fallback);
        value.without(UNDEFINED).or(&fallback)
    }

    pub(super) fn bind_items(&mut self, pattern: &'a ArrayPat, list: &Value) {
        let items = self.iterate(list, span_of(pattern));
        self.bind_each(pattern.elems.iter().map(Option::as_ref), &items);
    }

    /// Binds the elements of an array pattern, or parameters. `None` is a hole.
    pub(super) fn bind_each(&mut self, patterns: impl Iterator<Item = Option<&'a Pat>>, items: &Items) {
        for (index, pattern) in patterns.enumerate() {
            match pattern {
                Some(Pat::Rest(rest)) => {
                    let list = self.heap.list(self.place(span_of(rest)), items.skip(index));
                    self.bind(&rest.arg, list);
                }
                Some(pattern) => self.bind(pattern, items.get(index)),
                None => {}
            }
        }
    }

    pub(super) fn bind_fields(&mut self, pattern: &'a ObjectPat, object: &Value) {
        for property in &pattern.props {
            let span = span_of(property);
            match property {
                ObjectPatProp::KeyValue(pair) => {
                    let key = self.property_name(&pair.key);
                    let value = self.read(object, &key, span);
                    self.bind(&pair.value, value);
                }
                ObjectPatProp::Assign(shorthand) => {
                    let value = self.field(object, &shorthand.key.sym, span);
                    let value = self.or_default(value, shorthand.value.as_deref());
                    self.write_variable(&shorthand.key, &value);
                }
                ObjectPatProp::Rest(rest) => {
                    self.heap.escape(object);
                    self.bind(&rest.arg, Value::unknown());
                }
            }
        }
    }
}
