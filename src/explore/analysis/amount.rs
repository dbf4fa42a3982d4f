//! Ranges of numbers that remember why they have no end.

use crate::explore::proof::{Basis, Most};
use crate::source::{Source, Span};

/// Why there is no bound, from the most telling.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    List,
    Args,
    Number,
    Loop,
    Child,
    Unknown,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Amount {
    /// Minus infinity also stands for `NaN`.
    pub low: f64,
    pub high: f64,
    /// Set if `high` is infinite.
    gap: Option<(Reason, u32)>,
}

impl Amount {
    pub const ZERO: Self = Self::exactly(0.0);
    pub const ONE: Self = Self::exactly(1.0);

    pub const fn exactly(number: f64) -> Self {
        Self::between(number, number)
    }

    pub const fn between(low: f64, high: f64) -> Self {
        Self { low, high, gap: None }
    }

    /// Any count, because of what stands at `span`.
    pub fn open(reason: Reason, span: Span) -> Self {
        Self { low: 0.0, high: f64::INFINITY, gap: Some((reason, span.start)) }
    }

    pub fn any(reason: Reason, span: Span) -> Self {
        Self::open(reason, span).at_least(f64::NEG_INFINITY)
    }

    pub fn at_least(self, low: f64) -> Self {
        Self { low, ..self }
    }

    pub fn constant(self) -> Option<f64> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn may_be_nan(self) -> bool {
        self.low == f64::NEG_INFINITY
    }

    fn derived(self, other: Self, low: f64, high: f64) -> Self {
        let (low, high) = (if low.is_nan() { f64::NEG_INFINITY } else { low }, high.min(f64::INFINITY));
        Self { low, high, gap: self.gap.into_iter().chain(other.gap).min().filter(|_| high == f64::INFINITY) }
    }

    pub fn or(self, other: Self) -> Self {
        self.derived(other, self.low.min(other.low), self.high.max(other.high))
    }

    /// This, which has come of `before`, without the bounds that have moved.
    pub fn widened(self, before: Self, span: Span) -> Self {
        let low = if self.low >= before.low {
            self.low
        } else if self.low >= 0.0 {
            0.0
        } else {
            f64::NEG_INFINITY
        };
        if self.high > before.high { self.or(Self::open(Reason::Unknown, span)) } else { self }.at_least(low)
    }

    pub fn plus(self, other: Self) -> Self {
        self.derived(other, self.low + other.low, self.high + other.high)
    }

    pub fn minus(self, other: Self) -> Self {
        self.derived(other, self.low - other.high, self.high - other.low)
    }

    /// Both must be counts. Nothing, taken any number of times, is nothing.
    pub fn times(self, other: Self) -> Self {
        let product = |a: f64, b: f64| if a == 0.0 || b == 0.0 { 0.0 } else { a * b };
        self.derived(other, product(self.low, other.low), product(self.high, other.high))
    }

    /// This must be a count, and `other` above zero.
    pub fn over(self, other: Self) -> Self {
        self.derived(other, self.low / other.high, self.high / other.low)
    }

    pub fn min(self, other: Self) -> Self {
        self.derived(other, self.low.min(other.low), self.high.min(other.high))
    }

    pub fn max(self, other: Self) -> Self {
        self.derived(other, self.low.max(other.low), self.high.max(other.high))
    }

    /// `round` must keep the order of numbers.
    pub fn rounded(self, round: fn(f64) -> f64) -> Self {
        Self { low: round(self.low), high: round(self.high), ..self }
    }

    /// The upper end as a number of agents.
    pub fn most(self, source: &Source) -> Option<Most> {
        if self.high.is_finite() {
            return Some(Most::Bounded { count: self.high as usize, basis: Basis::Proven });
        }
        let (reason, offset) = self.gap?;
        let cause = match reason {
            Reason::List => "this list has no `maxItems`",
            Reason::Args => "the count comes from `args`",
            Reason::Number => "this number has no `maximum`",
            Reason::Loop => "no counter was found that ends this loop",
            Reason::Child | Reason::Unknown => return None,
        };
        Some(Most::Unbounded { line: source.line_of(offset), cause: cause.to_owned() })
    }
}
