//! Conditions, and what each outcome of one rules out.

use swc_atoms::atom;
use swc_ecma_ast::{BinaryOp, CondExpr, Expr};

use super::Flow;
use super::heap::Selection;
use super::ids::Ids;
use super::state::Arm;
use super::value::{Shape, Text, Value};
use crate::lint::facts::{ForeignChoice, Tally};
use crate::source::Span;

impl Value {
    pub fn as_boolean(&self) -> Self {
        Self { shape: Shape::Boolean(self.truth()), ..Self::boolean(self.implies(true), self.implies(false)) }
    }

    /// The opposite of a boolean.
    pub fn negated(self) -> Self {
        Self {
            shape: Shape::Boolean(self.truth().map(|truth| !truth)),
            if_true: self.if_false,
            if_false: self.if_true,
            ..self
        }
    }

    /// `typeof` the value. An absent one is taken to fail every test for a type, so it stays a guard.
    pub fn type_name(&self) -> Self {
        let name = match self.shape {
            Shape::Undefined => atom!("undefined"),
            Shape::Boolean(_) => atom!("boolean"),
            Shape::Number(_) | Shape::Index(_) | Shape::Length(_) => atom!("number"),
            Shape::Text(_) => atom!("string"),
            Shape::Function(_) => atom!("function"),
            Shape::Null | Shape::List(_) | Shape::Record(_) | Shape::Promise(_) | Shape::Instance(_) => atom!("object"),
            _ => return Self { if_true: self.implies(true), ..Self::text(Ids::default()) },
        };
        Self { if_true: self.implies(true), is_optional: self.may_be_absent(), ..Self::exact_text(name.into()) }
    }
}

impl<'a> Flow<'a> {
    /// Evaluates an expression whose truth is asked for.
    pub(super) fn condition(&mut self, test: &'a Expr) -> Value {
        let value = self.expr(test);
        // A promise in a variable is tested to see whether work has been started.
        if test.unwrap_parens().is_call() && !value.may_be_absent() {
            self.expect_settled(&value);
        }
        value
    }

    pub(super) fn conditional(&mut self, choice: &'a CondExpr) -> Value {
        let test = self.condition(&choice.test);
        let otherwise = self.branch(&test, true);
        let first = self.arm(&choice.cons);
        self.state = otherwise;
        let second = self.arm(&choice.alt);
        self.merge(vec![first, second])
    }

    fn arm(&mut self, expr: &'a Expr) -> Arm {
        let value = if self.state.is_dead { Value::unknown() } else { self.expr(expr) };
        self.end_arm(value, self.state.clone())
    }

    pub(super) fn logical(&mut self, operator: BinaryOp, left: Value, right: &'a Expr) -> Value {
        let test = match operator {
            BinaryOp::NullishCoalescing => self.equality(&left, &Shape::Null.into()).negated(),
            _ => left.clone(),
        };
        let keeps_if = operator != BinaryOp::LogicalAnd;
        let goes_on = self.branch(&test, keeps_if);
        let kept = match keeps_if {
            true => Value { absence: Ids::default(), is_optional: false, if_true: left.implies(true), ..left },
            false if left.is_object() => Value { shape: Shape::Null, ..left },
            false => left,
        };
        let mut kept = self.end_arm(kept, goes_on);
        kept.truth = (operator != BinaryOp::NullishCoalescing).then_some(keeps_if);
        let mut other = self.arm(right);
        if other.value.is_nullish() && other.value.absence.is_empty() && keeps_if {
            // `reply?.x ?? null` is a deliberate null, and no longer an agent's.
            other.truth = Some(false);
        }
        self.merge(vec![kept, other])
    }

    pub(super) fn equality(&mut self, left: &Value, right: &Value) -> Value {
        let is_constant = |value: &Value| value.truth().is_some() && !value.is_object();
        let (subject, other) = if is_constant(left) && !is_constant(right) { (right, left) } else { (left, right) };
        self.check_choice(subject, other);
        let present = subject.implies(true);
        if other.is_nullish() {
            let is_certainly_there = !subject.may_be_absent() && subject.truth().is_some() && !subject.is_nullish();
            let outcome = is_certainly_there.then_some(false);
            return Value { shape: Shape::Boolean(outcome), ..Value::boolean(subject.implies(false), present) };
        }
        if !is_constant(other) || (matches!(subject.shape, Shape::Length(_)) && other.truth() == Some(true)) {
            return self.ordering(left, right);
        }
        let outcome = match (&subject.shape, &other.shape) {
            (Shape::Text(Text::Exact(a)), Shape::Text(Text::Exact(b)))
                if a != b && b != "undefined" && b != "object" =>
            {
                Some(false)
            }
            _ => subject.constant_text().zip(other.constant_text()).map(|(a, b)| a == b),
        };
        let (if_true, if_false) = match (other.truth(), &other.shape) {
            (_, Shape::Text(Text::Exact(name))) if name == "undefined" => (Ids::default(), present),
            (Some(true), Shape::Boolean(_)) => (present, subject.implies(false)),
            (Some(true), _) if subject.absence.is_empty() && matches!(subject.shape, Shape::Text(Text::Any)) => {
                (present.clone(), present)
            }
            (Some(true), _) => (present, Ids::default()),
            // Being other than '', 0 or false says nothing of the subject itself, which may be null.
            _ => (subject.implies(false).union(&subject.absence), subject.if_true.without(&subject.absence)),
        };
        Value { shape: Shape::Boolean(outcome), ..Value::boolean(if_true, if_false) }
    }

    /// `left > right` or `left >= right`.
    pub(super) fn exceeds(&mut self, left: &Value, right: &Value) -> Value {
        let outcome = self.ordering(left, right);
        match (&left.shape, right.constant_count()) {
            (Shape::Length(_), Some(0)) => left.as_boolean(),
            // A list that is not too long may still be empty.
            (Shape::Length(_), _) if !matches!(right.shape, Shape::Length(_)) => {
                Value { if_false: left.if_false.clone(), ..outcome }
            }
            _ => outcome,
        }
    }

    /// A comparison that cannot be followed. Either outcome may be the script's guard.
    fn ordering(&mut self, left: &Value, right: &Value) -> Value {
        self.expect_settled(left);
        self.expect_settled(right);
        self.check_tally(left, right);
        let evidence =
            [left, right].iter().fold(Ids::default(), |all, side| all.union(&side.implies(true)).union(&side.if_false));
        // Comparing how many results there are with how many there should be is a check of them all.
        let counted = [left, right].map(|side| match side.shape {
            Shape::Length(list) => self.heap[list].history.dropped.clone(),
            _ => Ids::default(),
        });
        let evidence = evidence.union(&counted[0]).union(&counted[1]);
        Value::boolean(evidence.clone(), evidence)
    }

    fn check_choice(&mut self, subject: &Value, other: &Value) {
        let Some(text) = other.constant_name() else { return };
        match &subject.shape {
            Shape::Text(Text::Choice(choices)) if !choices.texts.contains(text) => {
                let foreign = ForeignChoice { span: other.span, text: text.to_string(), choices: choices.clone() };
                self.facts.foreign_choices.push(foreign);
            }
            _ => self.vindicated.push(other.span),
        }
    }

    fn check_tally(&mut self, left: &Value, right: &Value) {
        let answers = |value: &Value| match value.shape {
            Shape::Length(list) => self.heap[list].history.answers,
            _ => None,
        };
        if let Some((fan_out, Selection::ByContent)) = answers(left)
            && (right.constant_count().is_some_and(|count| count > 0)
                || answers(right) == Some((fan_out, Selection::All)))
        {
            self.facts.tallies.push(Tally { span: Span::new(left.span.start, right.span.end), fan_out });
        }
    }
}
