//! Every value that an expression may have.

use smallvec::SmallVec;
use swc_atoms::Atom;

use super::amount::Amount;
use super::heap::Id;

pub const UNDEFINED: u8 = 1;
pub const NULL: u8 = 1 << 1;
pub const FALSE: u8 = 1 << 2;
pub const TRUE: u8 = 1 << 3;
pub const ANY_TEXT: u8 = 1 << 4;
/// A text that is no longer than the list that it stands beside, as after `slice` on what may be either.
pub const CUT_TEXT: u8 = 1 << 5;
/// Any primitive, or any object that has escaped.
pub const UNKNOWN: u8 = 1 << 6;
/// One of the objects is a part of `args`, and so may be any JSON value.
pub const INPUT: u8 = 1 << 7;

pub const NULLISH: u8 = UNDEFINED | NULL;
pub const TEXT: u8 = ANY_TEXT | CUT_TEXT;
pub const OPAQUE: u8 = UNKNOWN | INPUT;

const MAX_TEXTS: usize = 32;

/// The default has no possibility at all, like the result of a function that always throws.
#[derive(Clone, Default, PartialEq)]
pub struct Value {
    pub flags: u8,
    pub number: Option<Amount>,
    pub texts: SmallVec<[Atom; 1]>,
    pub objects: SmallVec<[Id; 2]>,
}

impl From<Amount> for Value {
    fn from(number: Amount) -> Self {
        Self { number: Some(number), ..Self::default() }
    }
}

impl From<Option<bool>> for Value {
    fn from(truth: Option<bool>) -> Self {
        Self::of(truth.map_or(TRUE | FALSE, |truth| if truth { TRUE } else { FALSE }))
    }
}

impl FromIterator<Self> for Value {
    fn from_iter<I: IntoIterator<Item = Self>>(values: I) -> Self {
        values.into_iter().fold(Self::default(), |all, value| all.or(&value))
    }
}

impl Value {
    pub fn of(flags: u8) -> Self {
        Self { flags, ..Self::default() }
    }

    pub fn unknown() -> Self {
        Self::of(UNKNOWN)
    }

    pub fn text(text: impl Into<Atom>) -> Self {
        Self { texts: [text.into()].into(), ..Self::default() }
    }

    pub fn object(id: Id) -> Self {
        Self { objects: SmallVec::from_slice(&[id]), ..Self::default() }
    }

    pub fn has(&self, flags: u8) -> bool {
        self.flags & flags != 0
    }

    pub fn with(self, flags: u8) -> Self {
        Self { flags: self.flags | flags, ..self }
    }

    pub fn without(self, flags: u8) -> Self {
        Self { flags: self.flags & !flags, ..self }
    }

    /// Its objects for which `is_wanted` holds, and all else that it may be.
    pub fn split(&self, is_wanted: impl Fn(Id) -> bool) -> (Self, Self) {
        let (wanted, others) = self.objects.iter().copied().partition(|&id| is_wanted(id));
        (Self { objects: wanted, ..Self::default() }, Self { objects: others, ..self.clone() })
    }

    pub fn or(mut self, other: &Self) -> Self {
        self.flags |= other.flags;
        self.number = self.number.into_iter().chain(other.number).reduce(Amount::or);
        for text in &other.texts {
            if self.texts.len() == MAX_TEXTS && !self.texts.contains(text) {
                self.flags |= ANY_TEXT;
            } else if !self.texts.contains(text) {
                self.texts.push(text.clone());
            }
        }
        for &id in &other.objects {
            if let Err(index) = self.objects.binary_search(&id) {
                self.objects.insert(index, id);
            }
        }
        self
    }

    pub fn is_nothing(&self) -> bool {
        *self == Self::default()
    }

    /// Whether it can be nothing but what `flags` stand for.
    pub fn is_only(&self, flags: u8) -> bool {
        self.flags & !flags == 0 && self.number.is_none() && self.texts.is_empty() && self.objects.is_empty()
    }

    pub fn may_be_text(&self) -> bool {
        self.has(TEXT | OPAQUE) || !self.texts.is_empty()
    }

    pub fn sole_text(&self) -> Option<&Atom> {
        let is_sole = self.flags == 0 && self.number.is_none() && self.objects.is_empty() && self.texts.len() == 1;
        self.texts.first().filter(|_| is_sole)
    }

    pub fn sole_number(&self) -> Option<Amount> {
        self.number.filter(|_| self.flags == 0 && self.texts.is_empty() && self.objects.is_empty())
    }

    pub fn truthy_part(&self) -> Self {
        let mut part = self.clone().without(NULLISH | FALSE);
        part.texts.retain(|text| !text.is_empty());
        part.number = part.number.filter(|number| number.constant() != Some(0.0));
        part
    }

    pub fn falsy_part(&self) -> Self {
        let is_empty = self.has(TEXT) || self.texts.iter().any(|text| text.is_empty());
        let number = self.number.filter(|number| number.low <= 0.0 && (number.high >= 0.0 || number.may_be_nan()));
        let flags = self.flags & (NULLISH | FALSE) | if self.has(OPAQUE) { UNKNOWN } else { 0 };
        Self { flags, number, texts: is_empty.then(Atom::default).into_iter().collect(), ..Self::default() }
    }

    /// Whether it is truthy, if that is certain.
    pub fn truth(&self) -> Option<bool> {
        let (is_never_true, is_never_false) = (self.truthy_part().is_nothing(), self.falsy_part().is_nothing());
        (is_never_true != is_never_false).then_some(is_never_false)
    }

    /// Whether it is what `flags` stand for, if that is certain.
    pub fn is(&self, flags: u8) -> Option<bool> {
        if self.is_nothing() || self.has(OPAQUE) {
            return None;
        }
        if self.is_only(flags) { Some(true) } else { (!self.has(flags)).then_some(false) }
    }
}

/// The contents of a list, or the arguments of a call.
#[derive(Clone, PartialEq)]
pub struct Items {
    /// Each item, if their number and order are certain.
    pub tuple: Option<Vec<Value>>,
    /// Any one of them.
    pub item: Value,
    pub length: Amount,
}

impl Default for Items {
    fn default() -> Self {
        Self::of([])
    }
}

impl Items {
    pub fn of(values: impl IntoIterator<Item = Value>) -> Self {
        let tuple: Vec<Value> = values.into_iter().collect();
        Self { item: tuple.iter().cloned().collect(), length: Amount::exactly(tuple.len() as f64), tuple: Some(tuple) }
    }

    pub fn any(item: Value, length: Amount) -> Self {
        Self { tuple: None, item, length }
    }

    pub fn get(&self, index: usize) -> Value {
        match &self.tuple {
            Some(tuple) => tuple.get(index).cloned().unwrap_or(Value::of(UNDEFINED)),
            None => self.item.clone().with(if (index as f64) < self.length.low { 0 } else { UNDEFINED }),
        }
    }

    pub fn skip(&self, count: usize) -> Self {
        match &self.tuple {
            Some(tuple) => Self::of(tuple.iter().skip(count).cloned()),
            None => Self::any(self.item.clone(), self.length.minus(Amount::exactly(count as f64)).max(Amount::ZERO)),
        }
    }

    pub fn followed_by(self, more: Self) -> Self {
        let tuple = self.tuple.zip(more.tuple).map(|(mut tuple, more)| {
            tuple.extend(more);
            tuple
        });
        Self { tuple, item: self.item.or(&more.item), length: self.length.plus(more.length) }
    }

    pub fn or(self, other: &Self) -> Self {
        let tuples = self.tuple.zip(other.tuple.as_ref()).filter(|(ours, theirs)| ours.len() == theirs.len());
        let tuple = tuples.map(|(ours, theirs)| ours.into_iter().zip(theirs).map(|(a, b)| a.or(b)).collect());
        Self { tuple, item: self.item.or(&other.item), length: self.length.or(other.length) }
    }

    /// Some of them, in any order.
    pub fn some(self) -> Self {
        Self::any(self.item, self.length.at_least(0.0))
    }
}
