//! Operators.

use swc_ecma_ast::{
    AssignExpr, AssignTarget, AssignTargetPat, BinExpr, BinaryOp, Expr, SimpleAssignTarget, UnaryExpr, UnaryOp,
    UpdateExpr, UpdateOp,
};

use super::Analysis;
use super::amount::{Amount, Reason};
use super::heap::Object;
use super::members::Target;
use super::value::{ANY_TEXT, FALSE, INPUT, NULL, NULLISH, OPAQUE, TEXT, TRUE, UNDEFINED, UNKNOWN, Value};
use crate::explore::usage::Sign;
use crate::source::Span;
use crate::syntax::{constant_text, span_of};

impl<'a> Analysis<'a> {
    /// What `value` may come to as a number.
    pub(super) fn number(&mut self, value: &Value, span: Span) -> Amount {
        self.note(value, Sign::Number);
        let is_other = value.has(TEXT | UNKNOWN) || !value.texts.is_empty() || !value.objects.is_empty();
        let others = [
            (value.has(INPUT), Amount::any(Reason::Args, span)),
            (is_other, Amount::any(Reason::Unknown, span)),
            (value.has(UNDEFINED), Amount::between(f64::NEG_INFINITY, 0.0)),
            (value.has(NULL | FALSE), Amount::ZERO),
            (value.has(TRUE), Amount::ONE),
        ];
        let others = others.into_iter().filter_map(|(applies, amount)| applies.then_some(amount));
        others.chain(value.number).reduce(Amount::or).unwrap_or(Amount::ZERO)
    }

    pub(super) fn unary(&mut self, node: &'a UnaryExpr) -> Value {
        if node.op == UnaryOp::Delete {
            let target = self.target(&node.arg);
            self.write(&target, &Value::of(UNDEFINED));
            return None.into();
        }
        let (operand, span) = (self.expression(&node.arg), span_of(node));
        match node.op {
            UnaryOp::Bang => {
                self.note(&operand, Sign::Tested);
                operand.truth().map(|truth| !truth).into()
            }
            UnaryOp::Minus => Amount::ZERO.minus(self.number(&operand, span)).into(),
            UnaryOp::Plus => self.number(&operand, span).into(),
            UnaryOp::TypeOf => self.type_of(&operand),
            UnaryOp::Void => Value::of(UNDEFINED),
            UnaryOp::Tilde | UnaryOp::Delete => Amount::any(Reason::Unknown, span).into(),
        }
    }

    fn type_of(&self, value: &Value) -> Value {
        let primitives = [
            (value.has(UNDEFINED), "undefined"),
            (value.has(NULL), "object"),
            (value.has(TRUE | FALSE), "boolean"),
            (value.number.is_some(), "number"),
            (value.may_be_text(), "string"),
        ];
        let objects = value.objects.iter().map(|&id| match self.heap[id].object {
            Object::Closure(_) => Value::text("function"),
            Object::Builtin(_) => Value::of(ANY_TEXT),
            _ => Value::text("object"),
        });
        let primitives = primitives.into_iter().filter(|(applies, _)| *applies).map(|(_, name)| Value::text(name));
        primitives.chain(objects).collect::<Value>().with(if value.has(OPAQUE) { ANY_TEXT } else { 0 })
    }

    pub(super) fn binary(&mut self, node: &'a BinExpr) -> Value {
        let left = self.expression(&node.left);
        if node.op.may_short_circuit() {
            return self.logical(node.op, &left, |this| this.expression(&node.right));
        }
        if let Some(operand) = node.left.as_unary().filter(|it| it.op == UnaryOp::TypeOf).map(|it| &*it.arg) {
            let operand = self.apart(|this| this.expression(operand)).0;
            let signs = [
                ("string", Sign::Text),
                ("number", Sign::Number),
                ("boolean", Sign::Boolean),
                ("object", Sign::Object),
            ];
            let named = signs.into_iter().filter(|(name, _)| constant_text(&node.right) == Some(name));
            named.for_each(|(_, sign)| self.note(&operand, sign));
        }
        let right = self.expression(&node.right);
        if matches!(node.op, BinaryOp::EqEq | BinaryOp::EqEqEq | BinaryOp::NotEq | BinaryOp::NotEqEq) {
            self.suggest(&left, &right);
            self.suggest(&right, &left);
        }
        self.operate(node.op, &left, &right, span_of(node))
    }

    fn logical(&mut self, operator: BinaryOp, left: &Value, mut right: impl FnMut(&mut Self) -> Value) -> Value {
        self.note(left, Sign::Tested);
        let (goes_on, kept) = match operator {
            BinaryOp::LogicalAnd => (left.truth(), left.falsy_part()),
            BinaryOp::LogicalOr => (left.truth().map(|truth| !truth), left.truthy_part()),
            _ => (left.is(NULLISH), left.clone().without(NULLISH)),
        };
        let fallback = self.branch(goes_on, |this, goes_on| if goes_on { right(this) } else { Value::default() });
        if operator != BinaryOp::LogicalAnd {
            self.suggest(left, &fallback);
        }
        kept.or(&fallback)
    }

    fn operate(&mut self, operator: BinaryOp, left: &Value, right: &Value, span: Span) -> Value {
        let is_textual = |value: &Value| value.has(TEXT) || !value.texts.is_empty();
        match operator {
            BinaryOp::EqEq | BinaryOp::EqEqEq => return equals(left, right, operator == BinaryOp::EqEq).into(),
            BinaryOp::NotEq | BinaryOp::NotEqEq => {
                return equals(left, right, operator == BinaryOp::NotEq).map(|equal| !equal).into();
            }
            BinaryOp::In | BinaryOp::InstanceOf => return None.into(),
            BinaryOp::Add if is_textual(left) || is_textual(right) => {
                [left, right].into_iter().for_each(|part| self.note(part, Sign::Printed));
                let is_text = |value: &Value| Value { texts: Default::default(), ..value.clone() }.is_only(TEXT);
                return Value::of(if is_text(left) || is_text(right) { ANY_TEXT } else { UNKNOWN });
            }
            _ => {}
        }
        let (a, b) = (self.number(left, span), self.number(right, span));
        let is_numeric = |value: &Value| !value.may_be_text() && value.objects.is_empty() && !value.is_nothing();
        let are_numbers = is_numeric(left) && is_numeric(right);
        let is_less = |a: Amount, b: Amount| {
            let is_comparable = are_numbers && !a.may_be_nan() && !b.may_be_nan();
            (is_comparable && (a.high < b.low || a.low >= b.high)).then_some(a.high < b.low)
        };
        match operator {
            BinaryOp::Lt => is_less(a, b).into(),
            BinaryOp::Gt => is_less(b, a).into(),
            BinaryOp::GtEq => is_less(a, b).map(|less| !less).into(),
            BinaryOp::LtEq => is_less(b, a).map(|less| !less).into(),
            BinaryOp::Add => Value::from(a.plus(b)).with(if are_numbers || left.is_nothing() || right.is_nothing() {
                0
            } else {
                ANY_TEXT
            }),
            BinaryOp::Sub => a.minus(b).into(),
            BinaryOp::Mul if a.low >= 0.0 && b.low >= 0.0 => a.times(b).into(),
            BinaryOp::Div if a.low >= 0.0 && b.low > 0.0 => a.over(b).into(),
            BinaryOp::Mod if a.low >= 0.0 && b.low > 0.0 => a.min(b).at_least(0.0).into(),
            _ => Amount::any(Reason::Unknown, span).or(a).or(b).into(),
        }
    }

    pub(super) fn update(&mut self, node: &'a UpdateExpr) -> Value {
        let (target, span) = (self.target(&node.arg), span_of(node));
        let before = self.read_target(&target);
        let before = self.number(&before, span);
        let steps = Amount::open(Reason::Unknown, span);
        let after = Value::from(if node.op == UpdateOp::PlusPlus { before.plus(steps) } else { before.minus(steps) });
        self.write(&target, &after);
        after
    }

    pub(super) fn assignment(&mut self, node: &'a AssignExpr) -> Value {
        let target = match &node.left {
            AssignTarget::Simple(SimpleAssignTarget::Ident(name)) => Target::Variable(name),
            AssignTarget::Simple(SimpleAssignTarget::Member(member)) => self.member_target(member),
            AssignTarget::Simple(SimpleAssignTarget::Paren(inner)) => self.target(&inner.expr),
            AssignTarget::Pat(AssignTargetPat::Array(pattern)) => {
                return self.destructure(&node.right, |this, value| this.bind_items(pattern, value));
            }
            AssignTarget::Pat(AssignTargetPat::Object(pattern)) => {
                return self.destructure(&node.right, |this, value| this.bind_fields(pattern, value));
            }
            _ => return self.give_up(),
        };
        let value = match node.op.to_update() {
            None => self.expression(&node.right),
            Some(operator) if operator.may_short_circuit() => {
                let before = self.read_target(&target);
                self.logical(operator, &before, |this| this.expression(&node.right))
            }
            Some(operator) => {
                let (before, right) = (self.read_target(&target), self.expression(&node.right));
                let mut after = self.operate(operator, &before, &right, span_of(node));
                // It may happen again and again.
                after.number =
                    after.number.map(|now| before.number.map_or(now, |then| now.or(then).widened(then, span_of(node))));
                after
            }
        };
        self.write(&target, &value);
        value
    }

    fn destructure(&mut self, source: &'a Expr, bind: impl FnOnce(&mut Self, &Value)) -> Value {
        let value = self.expression(source);
        bind(self, &value);
        value
    }
}

fn equals(left: &Value, right: &Value, is_loose: bool) -> Option<bool> {
    if [left, right].iter().any(|side| side.has(OPAQUE) || side.is_nothing()) {
        return None;
    }
    for (one, other) in [(left, right), (right, left)] {
        let constants: &[u8] = if is_loose { &[NULLISH] } else { &[UNDEFINED, NULL, TRUE, FALSE] };
        if let Some(&constant) = constants.iter().find(|&&constant| one.is_only(constant)) {
            return other.is(constant);
        }
    }
    if let Some((a, b)) = left.sole_number().zip(right.sole_number()) {
        return (a.high < b.low || b.high < a.low).then_some(false).or(a.constant().zip(b.constant()).map(|_| true));
    }
    if let Some((a, b)) = left.sole_text().zip(right.sole_text()) {
        return Some(a == b);
    }
    let may_meet = left.flags & right.flags != 0
        || left.number.is_some() && right.number.is_some()
        || !left.objects.is_empty() && !right.objects.is_empty()
        || left.has(TEXT) && right.may_be_text()
        || right.has(TEXT) && left.may_be_text()
        || left.texts.iter().any(|text| right.texts.contains(text));
    (!may_meet && !is_loose).then_some(false)
}
