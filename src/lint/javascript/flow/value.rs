//! What is known about the value of an expression.

use std::rc::Rc;

use swc_atoms::{Atom, Wtf8Atom};

use super::heap::{ListId, RecordId};
use super::ids::Ids;
use crate::lint::facts::Choices;
use crate::source::Span;

#[derive(Clone, Default)]
pub struct Value {
    /// What it is whenever it is neither null nor undefined.
    pub shape: Shape,
    /// The reasons for which it may be null or undefined.
    pub absence: Ids,
    /// Whether it may also be absent by the script's own choice, which is no cause for a warning.
    pub is_optional: bool,
    /// The reasons that are ruled out if it is truthy, or has anything in it.
    pub if_true: Ids,
    /// Those that are ruled out if it is falsy or empty.
    pub if_false: Ids,
    /// What spoilt it, if it is a text.
    pub blots: Ids,
    /// The expression that gave it.
    pub span: Span,
}

#[derive(Clone, Default)]
pub enum Shape {
    /// No value at all, such as the item of an empty list.
    Never,
    #[default]
    Unknown,
    Undefined,
    Null,
    Boolean(Option<bool>),
    Number(Option<f64>),
    /// A position in this list.
    Index(ListId),
    /// The length of this list.
    Length(ListId),
    Text(Text),
    List(ListId),
    Record(RecordId),
    /// One of these closures.
    Function(Ids),
    Promise(Rc<Value>),
    /// This value, or a promise of it.
    Awaitable(Rc<Value>),
    /// An undeclared name, such as `agent` or `JSON`.
    Global(Atom),
    /// An instance of the built-in class with this name.
    Instance(&'static str),
}

#[derive(Clone, PartialEq)]
pub enum Text {
    Any,
    /// Telling whether it is valid Unicode takes a pass over it, which most texts never need.
    Exact(Wtf8Atom),
    /// The answer of this `agent()` call, which has no schema.
    Reply(Span),
    /// One of the strings of this `enum`.
    Choice(Rc<Choices>),
}

impl From<Shape> for Value {
    fn from(shape: Shape) -> Self {
        Self { shape, ..Self::default() }
    }
}

impl Value {
    pub fn unknown() -> Self {
        Self::default()
    }

    pub fn text(blots: Ids) -> Self {
        Self { blots, ..Shape::Text(Text::Any).into() }
    }

    pub fn exact_text(text: Wtf8Atom) -> Self {
        Shape::Text(Text::Exact(text)).into()
    }

    pub fn boolean(if_true: Ids, if_false: Ids) -> Self {
        Self { if_true, if_false, ..Shape::Boolean(None).into() }
    }

    pub fn promise(result: Self) -> Self {
        // `await` unwraps a promise of a promise in one go.
        Shape::Promise(Rc::new(result.awaited())).into()
    }

    pub fn awaited(&self) -> Self {
        match &self.shape {
            Shape::Promise(result) | Shape::Awaitable(result) => Self {
                absence: self.absence.union(&result.absence),
                is_optional: self.is_optional || result.is_optional,
                ..Self::clone(result)
            },
            _ => self.clone(),
        }
    }

    pub fn at(mut self, span: Span) -> Self {
        self.span = span;
        self
    }

    /// The same value where `reasons` are ruled out.
    pub fn without(mut self, reasons: &Ids) -> Self {
        self.absence.remove_all(reasons);
        self
    }

    pub fn may_be_absent(&self) -> bool {
        self.is_optional || !self.absence.is_empty()
    }

    pub fn is_nullish(&self) -> bool {
        matches!(self.shape, Shape::Null | Shape::Undefined)
    }

    pub fn is_object(&self) -> bool {
        matches!(
            self.shape,
            Shape::List(_) | Shape::Record(_) | Shape::Function(_) | Shape::Promise(_) | Shape::Instance(_)
        )
    }

    pub fn constant_text(&self) -> Option<&Wtf8Atom> {
        match &self.shape {
            Shape::Text(Text::Exact(text)) if !self.may_be_absent() => Some(text),
            _ => None,
        }
    }

    /// The value as the name of a field, if it is a constant one.
    pub fn constant_name(&self) -> Option<&Atom> {
        self.constant_text()?.as_atom()
    }

    /// The value as an index or a length, if it is a constant one.
    pub fn constant_count(&self) -> Option<usize> {
        match self.shape {
            Shape::Number(Some(number)) if !self.may_be_absent() && number >= 0.0 && number.fract() == 0.0 => {
                Some(number as usize)
            }
            _ => None,
        }
    }

    /// Whether it is truthy, if that is certain.
    pub fn truth(&self) -> Option<bool> {
        let if_present = match &self.shape {
            Shape::Null | Shape::Undefined => false,
            Shape::Boolean(value) => (*value)?,
            Shape::Number(value) => (*value)?.abs() > 0.0,
            Shape::Text(Text::Exact(text)) => !text.is_empty(),
            _ => self.is_object().then_some(true)?,
        };
        (!if_present || !self.may_be_absent()).then_some(if_present)
    }

    /// Whether its truth can rule anything out.
    pub fn has_evidence(&self) -> bool {
        !(self.absence.is_empty() && self.if_true.is_empty() && self.if_false.is_empty())
    }

    /// The reasons that are ruled out if the value is `truth`.
    pub fn implies(&self, truth: bool) -> Ids {
        if truth { self.if_true.union(&self.absence) } else { self.if_false.clone() }
    }

    /// Forgets constants, for a place that other values are written to.
    pub fn widened(self) -> Self {
        let is_optional = self.is_optional || self.is_nullish();
        let shape = match self.shape {
            Shape::Null | Shape::Undefined => Shape::Never,
            Shape::Boolean(_) => Shape::Boolean(None),
            Shape::Number(_) => Shape::Number(None),
            Shape::Text(Text::Exact(_)) => Shape::Text(Text::Any),
            other => other,
        };
        Self { shape, is_optional, ..self }
    }
}
