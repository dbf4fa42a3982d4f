//! Reading and writing properties and items.

use swc_atoms::Atom;
use swc_ecma_ast::{Expr, MemberExpr, MemberProp, OptChainBase, OptChainExpr, PropName};

use super::Flow;
use super::fields::Field;
use super::heap::{History, List, ListId, RecordId, Selection};
use super::ids::Ids;
use super::state::Arm;
use super::value::{Shape, Text, Value};
use crate::lint::facts::{Dereference, MissingField, Reply, ShiftedIndex};
use crate::lint::names;
use crate::source::Span;
use crate::syntax::span_of;

pub enum Key {
    Name(Atom),
    Position(usize),
    /// A position in this list.
    Index(ListId),
    Unknown,
}

impl From<Value> for Key {
    fn from(key: Value) -> Self {
        match (key.constant_name(), key.constant_count(), &key.shape) {
            (Some(name), ..) => Self::Name(name.clone()),
            (_, Some(position), _) => Self::Position(position),
            (.., Shape::Index(list)) => Self::Index(*list),
            _ => Self::Unknown,
        }
    }
}

impl<'a> Flow<'a> {
    pub(super) fn member_key(&mut self, property: &'a MemberProp) -> Key {
        match property {
            MemberProp::Ident(name) => Key::Name(name.sym.clone()),
            MemberProp::Computed(computed) => self.expr(&computed.expr).into(),
            MemberProp::PrivateName(_) => Key::Unknown,
        }
    }

    pub(super) fn property_key(&mut self, key: &'a PropName) -> Key {
        match key {
            PropName::Ident(name) => Key::Name(name.sym.clone()),
            PropName::Str(name) => name.value.as_atom().cloned().map_or(Key::Unknown, Key::Name),
            PropName::Computed(computed) => self.expr(&computed.expr).into(),
            PropName::Num(_) | PropName::BigInt(_) => Key::Unknown,
        }
    }

    /// Notes a use that throws if `value` is absent. Beyond it, the value is there.
    pub(super) fn dereference(&mut self, value: &Value, site: Span) {
        if value.absence.is_empty() {
            return;
        }
        let absence = value.absence.without(&self.state.ruled_out);
        if let Some(cause) = self.main_cause(&absence).filter(|_| !self.state.is_dead) {
            self.facts.dereferences.push(Dereference { subject: value.span, site, cause });
            self.seen.throws += 1;
            self.rule_out(&absence);
        }
    }

    pub(super) fn member(&mut self, member: &'a MemberExpr) -> Value {
        let object = self.expr(&member.obj);
        self.member_of(&object, member)
    }

    fn member_of(&mut self, object: &Value, member: &'a MemberExpr) -> Value {
        let key = self.member_key(&member.prop);
        self.dereference(object, span_of(&member.prop));
        self.get(object, &key, span_of(&member.prop))
    }

    /// Evaluates a whole chain such as `a?.b.c()`, which is undefined as soon as an optional link is absent.
    pub(super) fn optional_chain(&mut self, chain: &'a OptChainExpr) -> Value {
        let mut cut_short = Vec::new();
        let value = self.link(chain, &mut cut_short).without(&self.state.ruled_out);
        cut_short.push(self.end_arm(value, self.state.clone()));
        self.merge(cut_short)
    }

    fn link(&mut self, chain: &'a OptChainExpr, cut_short: &mut Vec<Arm>) -> Value {
        let call = match &*chain.base {
            OptChainBase::Member(member) => {
                let object = self.link_base(&member.obj, chain.optional, cut_short);
                return self.member_of(&object, member);
            }
            OptChainBase::Call(call) => call,
        };
        let method = match &*call.callee {
            Expr::Member(member) => Some((member, false)),
            Expr::OptChain(inner) => inner.base.as_member().map(|member| (member, inner.optional)),
            _ => None,
        };
        if let Some((member, is_optional)) = method {
            let receiver = self.link_base(&member.obj, is_optional, cut_short);
            return self.call_method(&receiver, member, &call.args, span_of(chain));
        }
        let callee = self.link_base(&call.callee, chain.optional, cut_short);
        let arguments = self.arguments(&call.args);
        self.call_by_name(&callee, &arguments, span_of(chain))
    }

    fn link_base(&mut self, base: &'a Expr, is_optional: bool, cut_short: &mut Vec<Arm>) -> Value {
        let value = match base {
            Expr::OptChain(inner) => self.step(|flow| flow.link(inner, cut_short)).at(span_of(base)),
            _ => self.expr(base),
        };
        if is_optional {
            let absence = value.absence.without(&self.state.ruled_out);
            let mut absent = self.end_arm(Value { absence, ..Shape::Undefined.into() }, self.state.clone());
            absent.truth = Some(false);
            cut_short.push(absent);
            self.rule_out(&value.implies(true));
        }
        value
    }

    pub(super) fn get(&mut self, object: &Value, key: &Key, site: Span) -> Value {
        let missing = self.facts.missing_fields.len();
        if matches!(key, Key::Name(name) if name == "length") && object.span.range().len() < 200 {
            self.measured.insert(self.text(object.span));
        }
        let mut value = match (&object.shape, key) {
            (_, Key::Index(positions)) => {
                self.check_alignment(object, *positions, site);
                self.get(object, &Key::Unknown, site)
            }
            (Shape::Record(record), Key::Name(name)) => self.field(*record, name, site),
            (Shape::Record(record), _) => self.heap[*record].other.clone().unwrap_or_default(),
            (Shape::List(list), Key::Name(name)) if name == "length" => {
                if let Some((fan_out, Selection::ByPresence)) = self.heap[*list].history.answers {
                    self.counted_fan_outs.insert(fan_out);
                }
                Value { if_false: object.if_false.clone(), ..Shape::Length(*list).into() }
            }
            (Shape::List(list), Key::Position(position)) => self.item(*list, *position),
            (Shape::List(list), Key::Unknown) => self.element(*list),
            (Shape::Text(_), Key::Name(name)) if name == "length" => Shape::Number(None).into(),
            (Shape::Text(Text::Reply(call)), Key::Name(name)) if !names::is_member_of("String", name) => {
                self.facts.missing_fields.push(MissingField {
                    span: site,
                    name: name.to_string(),
                    reply: Reply::Text { call: *call },
                });
                Value::unknown()
            }
            (Shape::Promise(_), Key::Name(name)) if names::is_member_of("Promise", name) => Value::unknown(),
            _ => {
                self.expect_settled(object);
                Value::unknown()
            }
        };
        if self.facts.missing_fields.len() == missing && !object.is_nullish() {
            self.vindicated.push(site);
        }
        value.if_true = value.if_true.union(&object.if_true);
        value
    }

    fn field(&mut self, record: RecordId, name: &Atom, site: Span) -> Value {
        self.seen.field_reads += 1;
        let record = &self.heap[record];
        if let Some(value) = record.fields.value_of(name) {
            return value.clone();
        }
        match record.schema {
            _ if record.is_open => record.other.clone().unwrap_or_default(),
            _ if names::is_member_of("Object", name) => Value::unknown(),
            Some(schema) => {
                let fields = record.fields.iter().take(100).map(|field| field.name.clone()).collect();
                let reply = Reply::Structured { schema, fields };
                self.facts.missing_fields.push(MissingField { span: site, name: name.to_string(), reply });
                Value::unknown()
            }
            // An object that starts out empty is there to be filled, perhaps by code that has not been seen yet.
            None if record.is_blurred => Value::unknown(),
            None => Value { is_optional: true, ..Shape::Never.into() },
        }
    }

    fn check_alignment(&mut self, object: &Value, positions: ListId, site: Span) {
        let indexed = self.aligned_view(object);
        let (counted, indexed) = (&self.heap[positions].history, &self.heap[indexed].history);
        let filter_between = |after: &History, before: &History| {
            let (filter, earlier) = after.shifted.as_ref()?;
            let is_unfiltered = before.shifted.as_ref().is_none_or(|(other, _)| other != filter);
            (is_unfiltered && before.aligned.iter().any(|name| earlier.contains(name))).then_some(*filter)
        };
        if let Some(filter) = filter_between(counted, indexed).or_else(|| filter_between(indexed, counted)) {
            self.facts.shifted_indexes.push(ShiftedIndex { span: Span::new(object.span.start, site.end), filter });
        }
    }

    /// `value` as a list that knows the name under which the script holds it. Nothing is written to it.
    pub(super) fn aligned_view(&mut self, value: &Value) -> ListId {
        let mut list = match value.shape {
            Shape::List(list) => self.heap[list].clone(),
            _ => List { element: Value::unknown(), items: None, history: History::default() },
        };
        let name = self.text(value.span);
        // A variable that is given its own filtered copy no longer names the list before the filter.
        if let Some((_, earlier)) = &mut list.history.shifted {
            earlier.retain(|other| *other != name);
        }
        if list.history.aligned.len() < 16 && (1..200).contains(&name.len()) {
            list.history.aligned.push(name);
        }
        self.heap.add_list(list)
    }

    /// Notes that `value` is iterated over, and gives it as a list.
    pub(super) fn iterate(&mut self, value: &Value, site: Span) -> ListId {
        self.dereference(value, site);
        self.expect_settled(value);
        self.aligned_view(value)
    }

    /// Any item of a list.
    pub(super) fn element(&self, list: ListId) -> Value {
        let element = self.heap[list].element.clone().without(&self.state.ruled_out);
        if matches!(element.shape, Shape::Never) { Value { shape: Shape::Unknown, ..element } } else { element }
    }

    /// One item of a list, with reasons for absence of its own: a guard on one says nothing of the next.
    pub(super) fn item(&mut self, list: ListId, position: usize) -> Value {
        if let Some(items) = &self.heap[list].items {
            return items.get(position).cloned().unwrap_or_default();
        }
        let element = self.element(list);
        let own = element.absence.iter().map(|id| {
            *self.causes_by_index.entry((id, position)).or_insert_with(|| {
                self.causes.push(self.causes[id as usize]);
                self.causes.len() as u32 - 1
            })
        });
        Value { absence: own.collect::<Ids>(), ..element }
    }

    pub(super) fn assign_member(&mut self, member: &'a MemberExpr, value: Value) {
        let object = self.expr(&member.obj);
        let key = self.member_key(&member.prop);
        self.dereference(&object, span_of(&member.prop));
        let value = self.settle(value);
        match (&object.shape, key) {
            (Shape::Record(record), Key::Name(name)) => {
                self.set_field(*record, Field { name, key: span_of(&member.prop), value })
            }
            (Shape::Record(record), _) => {
                self.heap.release(&object);
                let old = self.heap[*record].other.clone();
                self.heap[*record].other = Some(self.overwrite(old, value));
            }
            (Shape::List(list), key) => {
                self.heap.release(&object);
                if !matches!(key, Key::Name(_)) {
                    let old = self.heap[*list].element.clone();
                    self.heap[*list].element = self.overwrite(Some(old), value);
                }
            }
            _ => {}
        }
    }

    fn set_field(&mut self, record: RecordId, field: Field) {
        let old = self.heap[record].fields.value_of(&field.name).cloned();
        // The write may lie in a branch, so a new field may still be lacking afterwards.
        let value = Value { is_optional: true, ..self.overwrite(old, field.value) };
        self.heap[record].is_blurred = true;
        self.heap[record].fields.insert(Field { value, ..field });
    }

    /// A place may keep its old kind of value. Its absence is forgotten, since a write is how a script fills a gap.
    fn overwrite(&mut self, old: Option<Value>, new: Value) -> Value {
        let Some(old) = old else { return new };
        Value { absence: new.absence.clone(), ..self.heap.join(&new, &old) }
    }
}
