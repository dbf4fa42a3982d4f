//! A pattern's flags and tree, and why one is refused.

use std::ops::Range;

use super::charset::{CharSet, Folding};

/// Why a pattern cannot be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PatternError {
    /// It is not JavaScript. The reason is in V8's words.
    Syntax(&'static str),
    /// It needs this feature, which is left out.
    Unsupported(&'static str),
}

pub type Parsed<T> = Result<T, PatternError>;

/// One flag, by its letter.
#[derive(Clone, Copy)]
#[repr(u8)]
pub enum Flag {
    HasIndices = b'd',
    Global = b'g',
    IgnoreCase = b'i',
    Multiline = b'm',
    DotAll = b's',
    Unicode = b'u',
    UnicodeSets = b'v',
    Sticky = b'y',
}

impl Flag {
    /// In the order in which `flags` lists them.
    pub const ALL: [Self; 8] = [
        Self::HasIndices,
        Self::Global,
        Self::IgnoreCase,
        Self::Multiline,
        Self::DotAll,
        Self::Unicode,
        Self::UnicodeSets,
        Self::Sticky,
    ];

    /// The getter that tells it.
    pub fn property(self) -> &'static str {
        match self {
            Self::HasIndices => "hasIndices",
            Self::Global => "global",
            Self::IgnoreCase => "ignoreCase",
            Self::Multiline => "multiline",
            Self::DotAll => "dotAll",
            Self::Unicode => "unicode",
            Self::UnicodeSets => "unicodeSets",
            Self::Sticky => "sticky",
        }
    }

    pub fn letter(self) -> char {
        char::from(self as u8)
    }

    fn bit(self) -> u32 {
        1 << (self as u8 - b'a')
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct FlagSet(u32);

impl FlagSet {
    pub fn parse(letters: &str) -> Option<Self> {
        let flags = letters.chars().try_fold(Self::default(), |flags, letter| {
            let flag = Flag::ALL.into_iter().find(|flag| flag.letter() == letter)?;
            (!flags.has(flag)).then_some(Self(flags.0 | flag.bit()))
        });
        flags.filter(|flags| !(flags.has(Flag::Unicode) && flags.has(Flag::UnicodeSets)))
    }

    #[inline]
    pub fn has(self, flag: Flag) -> bool {
        self.0 & flag.bit() != 0
    }

    pub fn letters(self) -> String {
        Flag::ALL.into_iter().filter(|&flag| self.has(flag)).map(Flag::letter).collect()
    }

    pub fn folding(self) -> Folding {
        match (self.has(Flag::IgnoreCase), self.has(Flag::Unicode)) {
            (false, _) => Folding::Exact,
            (true, false) => Folding::Upper,
            (true, true) => Folding::Unicode,
        }
    }
}

/// A test of one character.
#[derive(Clone, Copy)]
pub enum Atom {
    Character(u32),
    /// An index into [`Tree::sets`].
    Set(u32),
}

/// A test of a position.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Anchor {
    Start,
    End,
    WordBoundary,
    NotWordBoundary,
}

#[derive(Clone, Copy)]
pub struct Quantifier {
    pub min: u32,
    pub max: u32,
    pub greedy: bool,
}

impl Quantifier {
    /// No string is as long as this.
    pub const UNBOUNDED: u32 = u32::MAX;
}

pub enum Node {
    Atom(Atom),
    Anchor(Anchor),
    Sequence(Vec<Node>),
    Alternatives(Vec<Node>),
    /// Groups are numbered from 1.
    Capture(u32, Box<Node>),
    Backreference(u32),
    NamedBackreference(String),
    Look {
        behind: bool,
        negated: bool,
        body: Box<Node>,
    },
    Repeat {
        body: Box<Node>,
        quantifier: Quantifier,
        /// The groups inside, which each turn resets.
        groups: Range<u32>,
    },
}

pub struct Tree {
    pub root: Node,
    pub sets: Vec<CharSet>,
    /// With the whole match as group 0.
    pub groups: u32,
    pub names: indexmap::IndexMap<String, u32>,
    /// Its nodes and ranges, as a measure of both its size and the work of making it.
    pub weight: usize,
}

/// Goes one level into a pattern, whose depth the parser bounds.
pub fn nested<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(64 << 10, 1 << 20, work)
}
