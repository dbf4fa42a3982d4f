//! A say in what [`Mock`](super::Mock) invents.

use serde_json::Value;

/// Overrides some of the decisions behind an invented value. `()` overrides none.
pub trait Steer {
    /// One of `choice.options`, counted from 0, or `None` to leave it to chance.
    fn choose(&mut self, _choice: &Choice) -> Option<usize> {
        None
    }

    /// A ready value for the place at `pointer`, whose schema is `schema`.
    fn value(&mut self, _pointer: &str, _schema: &Value) -> Option<Value> {
        None
    }
}

impl Steer for () {}

/// One decision about an invented value.
#[derive(Clone, Copy, Debug)]
pub struct Choice<'a> {
    /// What is being decided.
    pub kind: ChoiceKind,
    /// The place in the value, as a JSON pointer.
    pub pointer: &'a str,
    /// The schema of that place.
    pub schema: &'a Value,
    /// How many options there are.
    pub options: usize,
}

/// The decisions, with their options in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ChoiceKind {
    /// An array's length, within its bounds: the least, one, two or three, the most (six if that is unbounded or
    /// beyond 64).
    Length,
    /// A property that is not required: absent, present.
    Optional,
    /// A value that may be `null`: null, not null.
    Nullable,
    /// Which value of `enum`.
    Enum,
    /// False, true.
    Boolean,
    /// A number: the least (0 if unbounded), one in between, the most (100 if unbounded).
    Number,
    /// A string: as short as it may be, ordinary.
    Text,
    /// Which branch of `anyOf` or `oneOf`, or which of several types other than `null`.
    Variant,
}
