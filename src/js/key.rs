//! Property keys and symbols.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use super::{JsString, Name};

/// A property key in its one canonical form: text that spells an array index is always an `Index`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Key {
    Index(u32),
    Name(Name),
    Symbol(Symbol),
}

impl Key {
    #[inline]
    pub fn is(&self, name: &str) -> bool {
        matches!(self, Self::Name(own) if **own == name)
    }

    pub fn is_symbol(&self) -> bool {
        matches!(self, Self::Symbol(_))
    }

    pub fn is_private(&self) -> bool {
        matches!(self, Self::Symbol(symbol) if symbol.is_private())
    }

    /// The `name` of a function that is stored under this key.
    pub fn function_name(&self) -> JsString {
        match self {
            Self::Name(name) => name.clone().into(),
            Self::Index(index) => index.to_string().into(),
            Self::Symbol(symbol) => match symbol.description() {
                Some(description) if symbol.is_private() => description.clone(),
                Some(description) => format!("[{description}]").into(),
                None => "".into(),
            },
        }
    }
}

/// A key that is spelled in Rust and needed often. Each thread looks it up once.
macro_rules! key {
    ($name:literal) => {{
        thread_local!(static KEY: $crate::js::Key = $name.into());
        KEY.with(Clone::clone)
    }};
}
pub(crate) use key;

fn array_index(text: &str) -> Option<u32> {
    match text.as_bytes() {
        [b'0'] => Some(0),
        [b'1'..=b'9', ..] => text.parse().ok().filter(|&index| index != u32::MAX),
        _ => None,
    }
}

impl From<JsString> for Key {
    fn from(name: JsString) -> Self {
        name.as_str().and_then(array_index).map_or_else(|| Self::Name(name.into()), Self::Index)
    }
}

impl From<&str> for Key {
    fn from(name: &str) -> Self {
        array_index(name).map_or_else(|| Self::Name(name.into()), Self::Index)
    }
}

impl From<u64> for Key {
    fn from(index: u64) -> Self {
        match u32::try_from(index) {
            Ok(index) if index != u32::MAX => Self::Index(index),
            _ => Self::Name(index.to_string().as_str().into()),
        }
    }
}

impl From<usize> for Key {
    fn from(index: usize) -> Self {
        (index as u64).into()
    }
}

impl From<WellKnown> for Key {
    fn from(symbol: WellKnown) -> Self {
        Self::Symbol(symbol.symbol())
    }
}

impl From<&Self> for Key {
    fn from(key: &Self) -> Self {
        key.clone()
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Index(index) => index.fmt(f),
            Self::Name(name) => name.fmt(f),
            Self::Symbol(symbol) => symbol.fmt(f),
        }
    }
}

#[derive(Clone)]
pub struct Symbol(Rc<SymbolData>);

struct SymbolData {
    description: Option<JsString>,
    origin: Origin,
}

#[derive(PartialEq)]
enum Origin {
    Unique,
    /// From `Symbol.for`. These are equal by their name, so no registry is kept.
    Registered(Name),
    /// A class's `#name`.
    Private,
}

impl Symbol {
    pub fn new(description: Option<JsString>) -> Self {
        Self(Rc::new(SymbolData { description, origin: Origin::Unique }))
    }

    pub fn registered(key: JsString) -> Self {
        Self(Rc::new(SymbolData { description: Some(key.clone()), origin: Origin::Registered(key.into()) }))
    }

    pub fn private(name: JsString) -> Self {
        Self(Rc::new(SymbolData { description: Some(name), origin: Origin::Private }))
    }

    pub fn description(&self) -> Option<&JsString> {
        self.0.description.as_ref()
    }

    pub fn is_registered(&self) -> bool {
        matches!(self.0.origin, Origin::Registered(_))
    }

    pub fn is_private(&self) -> bool {
        self.0.origin == Origin::Private
    }
}

impl PartialEq for Symbol {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0) || self.is_registered() && self.0.origin == other.0.origin
    }
}

impl Eq for Symbol {}

impl Hash for Symbol {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        match &self.0.origin {
            Origin::Registered(name) => name.hash(state),
            _ => Rc::as_ptr(&self.0).hash(state),
        }
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.description() {
            Some(name) if self.is_private() => name.fmt(f),
            Some(description) => write!(f, "Symbol({description})"),
            None => f.write_str("Symbol()"),
        }
    }
}

/// The well-known symbols that rhaiflow honours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WellKnown {
    AsyncIterator,
    HasInstance,
    Iterator,
    ToPrimitive,
    ToStringTag,
}

impl WellKnown {
    const NAMES: [&str; 5] = ["asyncIterator", "hasInstance", "iterator", "toPrimitive", "toStringTag"];

    /// Its name as a property of `Symbol`.
    pub const fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    pub fn symbol(self) -> Symbol {
        thread_local! {
            static SYMBOLS: [Symbol; 5] = WellKnown::NAMES.map(|name| Symbol::new(Some(format!("Symbol.{name}").into())));
        }
        SYMBOLS.with(|symbols| symbols[self as usize].clone())
    }
}
