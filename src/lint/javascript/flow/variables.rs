//! Variables, and the patterns that bind them.

use std::rc::Rc;

use swc_ecma_ast::{ArrayPat, Expr, Ident, ObjectPat, ObjectPatProp, Pat};

use super::Flow;
use super::heap::{History, Record};
use super::members::Key;
use super::reassigned::Slot;
use super::value::{Shape, Value};
use crate::lint::facts::ShiftedIndex;
use crate::syntax::scopes::BindingId;
use crate::syntax::span_of;

impl<'a> Flow<'a> {
    fn slot(&self, binding: BindingId) -> Option<Slot> {
        let scopes = &self.script.scopes;
        let function = scopes[scopes[binding].scope].function;
        let mut frames = std::iter::successors(Some(self.frame), |&frame| self.frames[frame as usize].parent);
        Some(Slot { frame: frames.find(|&frame| self.frames[frame as usize].function == function)?, binding })
    }

    pub(super) fn read(&self, name: &Ident) -> Value {
        let Some(binding) = self.script.scopes.binding_of(name) else {
            return match &*name.sym {
                "undefined" => Shape::Undefined.into(),
                "NaN" | "Infinity" => Shape::Number(None).into(),
                "args" => Value::unknown(),
                _ => Shape::Global(name.sym.clone()).into(),
            };
        };
        let value = self.slot(binding).and_then(|slot| match self.script.scopes[binding].reassigned {
            true => self.state.variables.get(slot),
            false => self.constants.get(&slot),
        });
        value.cloned().unwrap_or_default()
    }

    pub(super) fn write(&mut self, name: &Ident, value: Value) {
        let Some(slot) = self.script.scopes.binding_of(name).and_then(|binding| self.slot(binding)) else { return };
        if !self.script.scopes[slot.binding].reassigned {
            self.constants.insert(slot, value);
        } else if self.state.variables.has_room_for(slot) {
            // A flag keeps its value until branches meet, so that it can stand for the guards under which it was set.
            let value =
                if matches!(value.shape, Shape::Boolean(_)) || value.is_nullish() { value } else { value.widened() };
            self.state.variables.set(slot, Rc::new(value));
        }
    }

    pub(super) fn bind(&mut self, pattern: &'a Pat, value: Value) {
        match pattern {
            Pat::Ident(name) => self.write(name, value),
            Pat::Array(array) => self.bind_array(array, &value),
            Pat::Object(object) => self.bind_object(object, &value),
            Pat::Rest(rest) => self.bind(&rest.arg, value),
            Pat::Assign(default) => {
                let value = self.or_default(value, &default.right);
                self.bind(&default.left, value);
            }
            Pat::Expr(target) => self.assign_to(target, value),
            Pat::Invalid(_) => {}
        }
    }

    /// A default replaces undefined, but not the null of a failed agent.
    fn or_default(&mut self, value: Value, default: &'a Expr) -> Value {
        let default = self.expr(default);
        match value.shape {
            Shape::Undefined => default,
            Shape::Unknown => Value { absence: Default::default(), ..value },
            _ if !value.may_be_absent() => value,
            _ => {
                let absence = value.absence.filter(|id| self.causes[id as usize].is_failure());
                self.heap.join(&Value { absence, is_optional: false, ..value }, &default)
            }
        }
    }

    pub(super) fn bind_array(&mut self, pattern: &'a ArrayPat, value: &Value) {
        let site = span_of(pattern);
        let list = self.iterate(value, site);
        if let Some((filter, _)) = self.heap[list].history.shifted
            && self.heap[list].history.answers.is_some()
            && pattern.elems.iter().flatten().filter(|element| !element.is_rest()).count() > 1
        {
            self.facts.shifted_indexes.push(ShiftedIndex { span: site, filter });
        }
        for (index, element) in pattern.elems.iter().enumerate() {
            let Some(element) = element else { continue };
            let item = if element.is_rest() {
                self.heap.list_of(self.heap[list].element.clone(), History::default())
            } else {
                self.item(list, index)
            };
            self.bind(element, item.at(span_of(element)));
        }
    }

    pub(super) fn bind_object(&mut self, pattern: &'a ObjectPat, value: &Value) {
        let site = pattern.props.first().map_or(span_of(pattern), span_of);
        self.dereference(value, site);
        for property in &pattern.props {
            match property {
                ObjectPatProp::KeyValue(pair) => {
                    let key = self.property_key(&pair.key);
                    let field = self.get(value, &key, span_of(&pair.key));
                    self.bind(&pair.value, field.at(span_of(&pair.key)));
                }
                ObjectPatProp::Assign(shorthand) => {
                    let span = span_of(&shorthand.key);
                    let mut field = self.get(value, &Key::Name(shorthand.key.sym.clone()), span).at(span);
                    if let Some(default) = &shorthand.value {
                        field = self.or_default(field, default);
                    }
                    self.write(&shorthand.key, field);
                }
                ObjectPatProp::Rest(rest) => {
                    let others = self.heap.record(Record { is_open: true, ..Record::default() });
                    self.bind(&rest.arg, others);
                }
            }
        }
    }
}
