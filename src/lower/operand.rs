//! A lowered expression, and what is known about it.

use std::fmt;

use swc_common::Spanned;

use crate::source::Span;
use crate::syntax::span_of;

/// When an operand may be evaluated.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Timing {
    /// At any time: it has no effect, and nothing changes its value.
    Any,
    /// At any time before the next statement, since only a statement of this function can change it.
    BeforeStatement,
    /// Exactly in its turn.
    InOrder,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Type {
    Unknown,
    Boolean,
    Number,
}

#[derive(Clone)]
pub struct Operand {
    /// Rhai source that needs no parentheses around it. It may hold [`MARKER`]s.
    pub text: String,
    pub timing: Timing,
    pub ty: Type,
    /// How deep its calls nest. At 0 it is a variable or a literal, and may be used twice.
    pub depth: u32,
}

/// Encloses the number of a list of sites. No text of the script's is in an operand.
pub const MARKER: char = '\u{1}';

impl Operand {
    /// A literal, or a variable that keeps its value.
    pub fn fixed(text: impl Into<String>) -> Self {
        Self { text: text.into(), timing: Timing::Any, ty: Type::Unknown, depth: 0 }
    }

    pub fn undefined() -> Self {
        Self::fixed("undefined")
    }

    pub fn boolean(value: bool) -> Self {
        Self::fixed(value.to_string()).typed(Type::Boolean)
    }

    pub fn number(value: f64) -> Self {
        let text = match value {
            f64::INFINITY => "(1.0 / 0.0)".into(),
            f64::NEG_INFINITY => "(-1.0 / 0.0)".into(),
            // Rhai negates a literal by subtraction, which would lose the sign.
            _ if value == 0.0 && value.is_sign_negative() => "(0.0 * -1.0)".into(),
            _ => format!("{value:?}"),
        };
        Self::fixed(text).typed(Type::Number)
    }

    /// One that is built from `parts`, and is no more constrained than they are.
    pub fn from_parts<'a>(text: String, parts: impl IntoIterator<Item = &'a Self>) -> Self {
        let combine = |(timing, depth): (Timing, u32), part: &Self| (timing.max(part.timing), depth.max(part.depth));
        let (timing, depth) = parts.into_iter().fold((Timing::Any, 0), combine);
        Self { text, timing, ty: Type::Unknown, depth: depth + 1 }
    }

    pub fn typed(self, ty: Type) -> Self {
        Self { ty, ..self }
    }

    pub fn timed(self, timing: Timing) -> Self {
        Self { timing, ..self }
    }

    /// This variable, or a call that fails if it is not initialised.
    pub fn or_else(&self, failure: &Self) -> Self {
        Self::from_parts(format!("({self} ?? {failure})"), [self, failure])
    }

    /// JavaScript's `!`.
    pub fn not(self) -> Self {
        let text = self.text.strip_prefix("!!").map_or_else(|| format!("!{self}"), |value| format!("!{value}"));
        Self::from_parts(text, [&self]).typed(Type::Boolean)
    }

    pub fn truthy(self) -> Self {
        if self.ty == Type::Boolean { self } else { self.not().not() }
    }
}

impl fmt::Display for Operand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// A place in the JavaScript at which an operation can fail.
#[derive(Clone, Copy)]
pub struct Site {
    pub offset: u32,
    /// What the error quotes.
    pub subject: Option<Span>,
}

impl Site {
    pub fn at(node: &impl Spanned) -> Self {
        Self { offset: span_of(node).start, subject: None }
    }

    pub fn quoting(node: &impl Spanned) -> Self {
        Self::at(node).about(Some(span_of(node)))
    }

    pub fn about(self, subject: Option<Span>) -> Self {
        Self { subject, ..self }
    }
}
