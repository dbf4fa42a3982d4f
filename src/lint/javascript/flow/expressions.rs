//! Expressions, apart from calls, members and conditions.

use swc_ecma_ast::{
    ArrayLit, AssignExpr, AssignOp, AssignTarget, AssignTargetPat, BinaryOp, Class, ClassMember, Expr, Lit, ObjectLit,
    Prop, PropOrSpread, SimpleAssignTarget, UnaryExpr, UnaryOp,
};

use super::Flow;
use super::fields::{Field, Fields};
use super::heap::{History, MOST_IDS, Record};
use super::ids::Ids;
use super::members::Key;
use super::value::{Shape, Text, Value};
use crate::lint::facts::PromiseUse;
use crate::source::Span;
use crate::syntax::{Callable, span_of};

impl<'a> Flow<'a> {
    pub(super) fn expr(&mut self, expr: &'a Expr) -> Value {
        let mut value = self.step(|flow| flow.evaluate(expr));
        value.absence.remove_all(&self.state.ruled_out);
        value.span = span_of(expr);
        value
    }

    fn evaluate(&mut self, expr: &'a Expr) -> Value {
        match expr {
            Expr::Ident(name) => self.read(name),
            Expr::Lit(literal) => literal_value(literal),
            Expr::Tpl(template) => self.template(template),
            Expr::Array(array) => self.array(array),
            Expr::Object(object) => self.object(object),
            Expr::Paren(inner) => self.expr(&inner.expr),
            Expr::Await(waiting) => self.expr(&waiting.arg).awaited(),
            Expr::Member(member) => self.member(member),
            Expr::Call(call) => self.call(call),
            Expr::OptChain(chain) => self.optional_chain(chain),
            Expr::New(new) => self.construct(new),
            Expr::Arrow(arrow) => self.closure(Callable::Arrow(arrow)),
            Expr::Fn(function) => self.closure(Callable::Function(&function.function)),
            Expr::Cond(choice) => self.conditional(choice),
            Expr::Unary(unary) => self.unary(unary),
            Expr::Assign(assignment) => self.assignment(assignment),
            Expr::Bin(binary) => {
                // `reply.id ?? reply.key` allows for another spelling on purpose.
                if let Some((first, second)) = binary.left.as_member().zip(binary.right.as_member())
                    && matches!(binary.op, BinaryOp::LogicalOr | BinaryOp::NullishCoalescing)
                    && self.text(span_of(&first.obj)) == self.text(span_of(&second.obj))
                {
                    self.vindicated.extend([span_of(&first.prop), span_of(&second.prop)]);
                }
                let left = self.expr(&binary.left);
                self.binary(binary.op, left, &binary.right)
            }
            Expr::Update(update) => {
                self.assign_to(&update.arg, Shape::Number(None).into());
                Shape::Number(None).into()
            }
            Expr::Seq(sequence) => sequence.exprs.iter().fold(Value::unknown(), |_, expr| self.expr(expr)),
            Expr::Class(class) => {
                self.class(&class.class);
                Value::unknown()
            }
            Expr::TaggedTpl(tagged) => self.unknown_from([&tagged.tag].into_iter().chain(&tagged.tpl.exprs)),
            Expr::Yield(yielded) => self.unknown_from(&yielded.arg),
            _ => Value::unknown(),
        }
    }

    fn unknown_from(&mut self, parts: impl IntoIterator<Item = &'a Box<Expr>>) -> Value {
        parts.into_iter().for_each(|part| drop(self.expr(part)));
        Value::unknown()
    }

    /// Instances are not followed, but the methods are looked at like any function that is never called.
    pub(super) fn class(&mut self, class: &'a Class) {
        for member in &class.body {
            match member {
                ClassMember::Method(method) => drop(self.closure(Callable::Function(&method.function))),
                ClassMember::PrivateMethod(method) => drop(self.closure(Callable::Function(&method.function))),
                _ => {}
            }
        }
    }

    fn array(&mut self, array: &'a ArrayLit) -> Value {
        let (mut items, mut history, mut is_exact) = (Vec::with_capacity(array.elems.len()), History::default(), true);
        for element in &array.elems {
            let Some(element) = element else {
                items.push(Shape::Undefined.into());
                continue;
            };
            let value = self.expr(&element.expr);
            if element.spread.is_none() {
                items.push(value);
                continue;
            }
            let list = self.iterate(&value, value.span);
            let list = &self.heap[list];
            match &list.items {
                Some(spread) if spread.len() <= MOST_IDS => items.extend(spread.iter().cloned()),
                _ => {
                    items.push(list.element.clone());
                    is_exact = false;
                }
            }
            history.unbounded_by = history.unbounded_by.or(list.history.unbounded_by);
            if array.elems.len() == 1 {
                history = list.history.clone();
            }
        }
        if is_exact {
            return self.heap.tuple(items, history);
        }
        let element = self.heap.join_all(&items);
        self.heap.list_of(element, history)
    }

    pub(super) fn object(&mut self, object: &'a ObjectLit) -> Value {
        let mut record = Record { fields: Fields::with_capacity(object.props.len()), ..Record::default() };
        for property in &object.props {
            let (key, span, value) = match property {
                PropOrSpread::Spread(spread) => {
                    let value = self.expr(&spread.expr);
                    self.spread_into(&mut record, &value);
                    continue;
                }
                PropOrSpread::Prop(property) => self.property(property),
            };
            match key {
                Key::Name(name) => record.fields.insert(Field { name, key: span, value }),
                _ => (record.is_open, record.other) = (true, Some(value)),
            }
        }
        self.heap.record(record)
    }

    fn property(&mut self, property: &'a Prop) -> (Key, Span, Value) {
        let (key, function) = match property {
            Prop::KeyValue(pair) => return (self.property_key(&pair.key), span_of(&pair.key), self.expr(&pair.value)),
            Prop::Shorthand(name) | Prop::Assign(swc_ecma_ast::AssignProp { key: name, .. }) => {
                let value = self.read(name).without(&self.state.ruled_out).at(span_of(name));
                return (Key::Name(name.sym.clone()), span_of(name), value);
            }
            Prop::Method(method) => (&method.key, &method.function),
            Prop::Getter(getter) => (&getter.key, &getter.function),
            Prop::Setter(setter) => (&setter.key, &setter.function),
        };
        let function = self.closure(Callable::Function(function));
        let value = if property.is_method() { function } else { Value::unknown() };
        (self.property_key(key), span_of(key), value.at(span_of(key)))
    }

    /// Spreading null adds nothing, so each field is absent whenever `source` is.
    pub(super) fn spread_into(&mut self, record: &mut Record, source: &Value) {
        self.expect_settled(source);
        let spread = match source.shape {
            Shape::Record(id) if self.heap[id].fields.len() <= self.fuel => self.heap.shared(id),
            Shape::Null | Shape::Undefined => return,
            _ => Record { is_open: true, ..Record::default() }.into(),
        };
        self.fuel = self.fuel.saturating_sub(spread.fields.len());
        if spread.is_open {
            // What is not known may replace anything.
            for value in record.fields.values_mut() {
                *value = Value::unknown().at(value.span);
            }
        }
        for mut field in spread.fields.iter().cloned() {
            field.value = match record.fields.value_of(&field.name) {
                Some(default) if source.may_be_absent() || field.value.may_be_absent() => {
                    self.heap.join(&Value { absence: Ids::default(), ..field.value }, default)
                }
                _ => Value {
                    absence: field.value.absence.union(&source.absence),
                    is_optional: field.value.is_optional || source.is_optional,
                    ..field.value
                },
            };
            record.fields.insert(field);
        }
        record.is_open |= spread.is_open;
        record.is_blurred |= spread.is_blurred;
        record.schema = record.schema.or(spread.schema);
    }

    /// Notes a promise that is taken for its result.
    pub(super) fn expect_settled(&mut self, value: &Value) {
        if matches!(value.shape, Shape::Promise(_)) {
            self.facts.promise_uses.push(PromiseUse { span: value.span, is_dropped: false });
        }
    }

    fn unary(&mut self, unary: &'a UnaryExpr) -> Value {
        if unary.op == UnaryOp::Delete {
            unary.arg.as_member().into_iter().for_each(|member| self.assign_member(member, Value::unknown()));
            return Shape::Boolean(None).into();
        }
        let operand = if unary.op == UnaryOp::Bang { self.condition(&unary.arg) } else { self.expr(&unary.arg) };
        match (unary.op, &operand.shape) {
            (UnaryOp::Bang, _) => operand.as_boolean().negated(),
            (UnaryOp::TypeOf, _) => operand.type_name(),
            (UnaryOp::Void, _) => Shape::Undefined.into(),
            (UnaryOp::Minus, Shape::Number(number)) => Shape::Number(number.map(|number| -number)).into(),
            _ => Shape::Number(None).into(),
        }
    }

    fn binary(&mut self, operator: BinaryOp, left: Value, right: &'a Expr) -> Value {
        if operator.may_short_circuit() {
            return self.logical(operator, left, right);
        }
        let right = self.expr(right);
        let is_text = |value: &Value| matches!(value.shape, Shape::Text(_));
        match operator {
            BinaryOp::Add if is_text(&left) || is_text(&right) => self.concatenate(&left, &right),
            BinaryOp::Add => match (&left.shape, &right.shape) {
                (Shape::Number(_) | Shape::Length(_) | Shape::Index(_), Shape::Number(_) | Shape::Length(_)) => {
                    Shape::Number(None).into()
                }
                _ => Value { blots: left.blots.union(&right.blots), ..Value::unknown() },
            },
            BinaryOp::EqEq | BinaryOp::EqEqEq => self.equality(&left, &right),
            BinaryOp::NotEq | BinaryOp::NotEqEq => self.equality(&left, &right).negated(),
            BinaryOp::Gt | BinaryOp::GtEq => self.exceeds(&left, &right),
            BinaryOp::Lt | BinaryOp::LtEq => self.exceeds(&left, &right).negated(),
            BinaryOp::InstanceOf => Value::boolean(left.implies(true), Ids::default()),
            BinaryOp::In => {
                self.dereference(&right, right.span);
                let field = match (&right.shape, left.constant_name()) {
                    (Shape::Record(record), Some(name)) => self.heap[*record].fields.value_of(name),
                    _ => None,
                };
                Value::boolean(field.map(|field| field.absence.clone()).unwrap_or_default(), Ids::default())
            }
            // Half of a count is still measured against that count.
            BinaryOp::Mul | BinaryOp::Div if matches!(left.shape, Shape::Length(_)) => left,
            _ => Shape::Number(None).into(),
        }
    }

    fn assignment(&mut self, assignment: &'a AssignExpr) -> Value {
        let target = match &assignment.left {
            AssignTarget::Simple(target) => target,
            AssignTarget::Pat(pattern) => {
                let value = self.expr(&assignment.right);
                match pattern {
                    AssignTargetPat::Array(array) => self.bind_array(array, &value),
                    AssignTargetPat::Object(object) => self.bind_object(object, &value),
                    AssignTargetPat::Invalid(_) => {}
                }
                return value;
            }
        };
        let value = match assignment.op.to_update().filter(|_| assignment.op != AssignOp::Assign) {
            Some(operator) => {
                let old = match target {
                    SimpleAssignTarget::Ident(name) => self.read(name),
                    SimpleAssignTarget::Member(member) => self.member(member),
                    _ => Value::unknown(),
                };
                let old = old.without(&self.state.ruled_out).at(span_of(target));
                self.binary(operator, old, &assignment.right).at(span_of(assignment))
            }
            None => self.expr(&assignment.right),
        };
        match target {
            SimpleAssignTarget::Ident(name) => self.write(name, value.clone()),
            SimpleAssignTarget::Member(member) => self.assign_member(member, value.clone()),
            SimpleAssignTarget::Paren(inner) => self.assign_to(&inner.expr, value.clone()),
            _ => {}
        }
        value
    }

    pub(super) fn assign_to(&mut self, target: &'a Expr, value: Value) {
        match target.unwrap_parens() {
            Expr::Ident(name) => self.write(name, value),
            Expr::Member(member) => self.assign_member(member, value),
            _ => {}
        }
    }
}

fn literal_value(literal: &Lit) -> Value {
    Value::from(match literal {
        Lit::Str(string) => Shape::Text(Text::Exact(string.value.clone())),
        Lit::Bool(boolean) => Shape::Boolean(Some(boolean.value)),
        Lit::Null(_) => Shape::Null,
        Lit::Num(number) => Shape::Number(Some(number.value)),
        Lit::Regex(_) => Shape::Instance("RegExp"),
        Lit::BigInt(_) | Lit::JSXText(_) => Shape::Unknown,
    })
}
