//! Expressions other than operators and calls.

use swc_atoms::Atom;
use swc_ecma_ast::{Callee, Expr, ExprOrSpread, Ident, Lit, ObjectLit, OptChainBase, Prop, PropName, PropOrSpread};

use super::Analysis;
use super::amount::Amount;
use super::heap::{Object, Record};
use super::tally::Phase;
use super::value::{ANY_TEXT, Items, NULL, NULLISH, OPAQUE, UNDEFINED, UNKNOWN, Value};
use crate::explore::usage::Sign;
use crate::source::Span;
use crate::syntax::scopes::{BindingId, BindingKind, ScopeKind};
use crate::syntax::{Callable, constant_text, key_name, span_of};

/// Methods that the language calls by itself.
const IMPLICIT_METHODS: [&str; 4] = ["then", "toJSON", "toString", "valueOf"];

impl<'a> Analysis<'a> {
    pub(super) fn expression(&mut self, expression: &'a Expr) -> Value {
        self.step(|this| this.evaluate(expression))
    }

    pub(super) fn condition(&mut self, test: &'a Expr) -> Option<bool> {
        let value = self.expression(test);
        self.note(&value, Sign::Tested);
        value.truth()
    }

    fn evaluate(&mut self, expression: &'a Expr) -> Value {
        let place = self.place(span_of(expression));
        if let Some(text) = constant_text(expression) {
            return Value::text(text);
        }
        match expression {
            Expr::Lit(Lit::Num(number)) => Amount::exactly(number.value).into(),
            Expr::Lit(Lit::Bool(boolean)) => Some(boolean.value).into(),
            Expr::Lit(Lit::Null(_)) => Value::of(NULL),
            Expr::Lit(Lit::Regex(regex)) => self.heap.make(place, Object::Pattern(regex.exp.clone())),
            Expr::Lit(_) => Value::unknown(),
            Expr::Tpl(template) => {
                for part in &template.exprs {
                    let value = self.expression(part);
                    self.note(&value, Sign::Printed);
                }
                Value::of(ANY_TEXT)
            }
            Expr::TaggedTpl(node) => {
                let tag = self.expression(&node.tag);
                let parts: Vec<Value> = node.tpl.exprs.iter().map(|part| self.expression(part)).collect();
                self.call(&tag, &Items::of([Value::unknown()].into_iter().chain(parts)), place)
            }
            Expr::Ident(name) => self.read_variable(name),
            Expr::Paren(inner) => self.expression(&inner.expr),
            Expr::Seq(all) => all.exprs.iter().fold(Value::default(), |_, part| self.expression(part)),
            Expr::Array(array) => {
                let items = self.spread(array.elems.iter().map(Option::as_ref));
                self.heap.list(place, items)
            }
            Expr::Object(object) => self.object(object),
            Expr::Arrow(arrow) => self.closure(Callable::Arrow(arrow)),
            Expr::Fn(node) => {
                let closure = self.function(&node.function);
                if let Some(name) = &node.ident
                    && self.script.scopes.at(ScopeKind::FunctionName, &*node.function).is_some()
                {
                    self.write_variable(name, &closure);
                }
                closure
            }
            Expr::Cond(node) => {
                let truth = self.condition(&node.test);
                self.branch(truth, |this, holds| this.expression(if holds { &node.cons } else { &node.alt }))
            }
            Expr::Await(node) => {
                let value = self.expression(&node.arg);
                self.wait_for(&value)
            }
            Expr::Member(member) => {
                let (object, key) = (self.expression(&member.obj), self.key(&member.prop));
                self.read(&object, &key, place.span)
            }
            Expr::OptChain(link) => match &*link.base {
                OptChainBase::Member(member) => {
                    let (object, key) = (self.expression(&member.obj), self.key(&member.prop));
                    let skipped = if object.has(NULLISH) { UNDEFINED } else { 0 };
                    self.read(&object, &key, place.span).with(skipped)
                }
                OptChainBase::Call(call) => self.branch(None, |this, is_made| match is_made {
                    true => this.call_expression(&call.callee, &call.args, place),
                    false => Value::of(UNDEFINED),
                }),
            },
            Expr::Call(call) if let Callee::Expr(callee) = &call.callee => {
                self.call_expression(callee, &call.args, place)
            }
            Expr::New(node) => {
                let class = self.expression(&node.callee);
                let arguments = self.spread(node.args.iter().flatten().map(Some));
                let made = self.call(&class, &arguments, place);
                // A function of the script's own gives the new object, whatever it returns.
                if self.builtin_name(&class).is_some() { made } else { made.with(UNKNOWN) }
            }
            Expr::Unary(node) => self.unary(node),
            Expr::Update(node) => self.update(node),
            Expr::Bin(node) => self.binary(node),
            Expr::Assign(node) => self.assignment(node),
            _ => self.give_up(),
        }
    }

    pub(super) fn wait_for(&mut self, value: &Value) -> Value {
        if self.phases_race {
            self.region.phase = Phase::Unsure;
        }
        self.awaited(value)
    }

    /// The elements of an array literal or the arguments of a call. `None` is a hole.
    pub(super) fn spread(&mut self, elements: impl Iterator<Item = Option<&'a ExprOrSpread>>) -> Items {
        elements.fold(Items::default(), |items, element| {
            let value = element.map_or(Value::of(UNDEFINED), |element| self.expression(&element.expr));
            items.followed_by(match element.filter(|element| element.spread.is_some()) {
                Some(element) => self.iterate(&value, span_of(&element.expr)),
                None => Items::of([value]),
            })
        })
    }

    pub(super) fn property_name(&mut self, key: &'a PropName) -> Value {
        match key {
            PropName::Computed(key) => self.expression(&key.expr),
            _ => key_name(key).map_or(Value::of(ANY_TEXT), Value::text),
        }
    }

    fn object(&mut self, literal: &'a ObjectLit) -> Value {
        let mut record = Record::default();
        for property in &literal.props {
            let (key, value) = match property {
                PropOrSpread::Spread(spread) => {
                    let source = self.expression(&spread.expr);
                    self.copy_fields(&source, &mut record, span_of(&spread.expr));
                    continue;
                }
                PropOrSpread::Prop(property) => match &**property {
                    Prop::Shorthand(name) => (Value::text(name.sym.clone()), self.read_variable(name)),
                    Prop::KeyValue(pair) => (self.property_name(&pair.key), self.expression(&pair.value)),
                    Prop::Method(method) => (self.property_name(&method.key), self.function(&method.function)),
                    Prop::Assign(_) | Prop::Getter(_) | Prop::Setter(_) => return self.give_up(),
                },
            };
            match key.sole_text() {
                Some(name) if name == "__proto__" => return self.give_up(),
                Some(name) => {
                    if IMPLICIT_METHODS.contains(&name.as_str()) {
                        self.heap.escape(&value);
                    }
                    record.fields.insert(name.clone(), value);
                }
                None => record.others = record.others.or(&value),
            }
        }
        self.heap.make(self.place(span_of(literal)), Object::Record(record))
    }

    fn copy_fields(&mut self, source: &Value, record: &mut Record, span: Span) {
        let mut names: Vec<Atom> = Vec::new();
        let mut bases = Value::of(source.flags & OPAQUE);
        for &id in &source.objects {
            match &self.heap[id].object {
                Object::Record(known) if !self.heap[id].has_escaped => {
                    names.extend(known.fields.keys().cloned());
                    record.others = std::mem::take(&mut record.others).or(&known.others);
                    bases = bases.or(&known.bases);
                }
                Object::Input(_) => bases = bases.or(&Value::object(id)),
                _ => {
                    self.heap.escape(&Value::object(id));
                    bases.flags |= UNKNOWN;
                }
            }
        }
        names.extend(record.fields.keys().filter(|_| !bases.is_nothing()).cloned());
        let may_be_no_object = *source != Value { objects: source.objects.clone(), ..Value::default() };
        for name in names {
            let copied = self.field(source, &name, span).with(if may_be_no_object { UNDEFINED } else { 0 });
            let earlier = match record.fields.get(&name) {
                Some(earlier) => earlier.clone(),
                None => self.field(&record.bases, &name, span),
            };
            self.suggest(&copied, &earlier);
            record.fields.insert(name, if copied.has(UNDEFINED | OPAQUE) { copied.or(&earlier) } else { copied });
        }
        record.bases = std::mem::take(&mut record.bases).or(&bases);
    }

    /// The frame that holds a variable, and its binding.
    fn home_of(&self, name: &Ident) -> Option<(usize, BindingId)> {
        let scopes = &self.script.scopes;
        let binding = scopes.binding_of(name)?;
        let function = scopes[scopes[binding].scope].function;
        let mut frames = std::iter::successors(Some(self.frame), |&frame| self.frames[frame].parent);
        Some((frames.find(|&frame| self.frames[frame].function == function)?, binding))
    }

    pub(super) fn read_variable(&mut self, name: &Ident) -> Value {
        match self.home_of(name) {
            Some((_, binding)) if self.script.scopes[binding].kind == BindingKind::Arguments => self.give_up(),
            // The entry is made now, so that a later write is seen to change what was read.
            Some(slot) => self.variables.entry(slot).or_default().clone(),
            None => self.global(&name.sym),
        }
    }

    pub(super) fn write_variable(&mut self, name: &Ident, value: &Value) {
        let Some(slot) = self.home_of(name) else { return drop(self.give_up()) };
        let value = match self.variables.get(&slot) {
            Some(before) => self.heap.merged(before, before.clone().or(value), span_of(name)),
            None => value.clone(),
        };
        self.variables.insert(slot, value);
    }
}
