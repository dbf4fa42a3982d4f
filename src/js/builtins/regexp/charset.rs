//! Sets of characters, Unicode properties and case folding.

use std::ops::RangeInclusive;

use icu_properties::props::{ChangesWhenCasemapped, GeneralCategory, GeneralCategoryGroup, Script};
use icu_properties::script::ScriptWithExtensions;
use icu_properties::{CodePointMapData, CodePointSetData, PropertyParser};

/// Characters are code points with the `u` flag, and UTF-16 units without it.
pub type Ranges = Vec<RangeInclusive<u32>>;

pub const MAX_CHARACTER: u32 = char::MAX as u32;
pub const DIGITS: &[RangeInclusive<u32>] = &[0x30..=0x39];
pub const LINE_ENDS: &[RangeInclusive<u32>] = &[0xA..=0xA, 0xD..=0xD, 0x2028..=0x2029];
pub const SPACES: &[RangeInclusive<u32>] = &[
    0x9..=0xD,
    0x20..=0x20,
    0xA0..=0xA0,
    0x1680..=0x1680,
    0x2000..=0x200A,
    0x2028..=0x2029,
    0x202F..=0x202F,
    0x205F..=0x205F,
    0x3000..=0x3000,
    0xFEFF..=0xFEFF,
];

/// Which characters count as the same.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Folding {
    Exact,
    /// The `i` flag: those with the same upper case.
    Upper,
    /// The `i` and `u` flags: Unicode's simple case folding.
    Unicode,
}

impl Folding {
    /// The one character that stands for all that count as `code`.
    pub fn canonical(self, code: u32) -> u32 {
        fn only(mut mapped: impl ExactSizeIterator<Item = char>) -> Option<char> {
            mapped.next().filter(|_| mapped.len() == 0)
        }
        let Some(character) = char::from_u32(code) else { return code };
        let upper = || only(character.to_uppercase()).unwrap_or(character);
        u32::from(match (self, character) {
            (Self::Exact, _) | (_, 'ı') => character,
            (Self::Upper, 'ſ') => character,
            (Self::Upper, _) => upper(),
            // These fold to another character although neither is a case of the other.
            (Self::Unicode, '\u{1FD3}') => '\u{390}',
            (Self::Unicode, '\u{1FE3}') => '\u{3B0}',
            (Self::Unicode, '\u{FB05}') => '\u{FB06}',
            (Self::Unicode, _) => only(upper().to_lowercase()).unwrap_or(character),
        })
    }

    /// Adds the canonical form of each member outside ASCII, and tells how many it had to look at.
    pub fn close(self, ranges: &mut Ranges) -> usize {
        let mut visited = 0;
        if self == Self::Exact {
            return visited;
        }
        for range in ranges.clone().into_iter().filter(|range| *range.end() >= 0x80) {
            for cased in CodePointSetData::new::<ChangesWhenCasemapped>().iter_ranges() {
                for code in *range.start().max(cased.start())..=*range.end().min(cased.end()) {
                    let canonical = self.canonical(code);
                    ranges.extend(Some(canonical..=canonical).filter(|_| !range.contains(&canonical)));
                    visited += 1;
                }
            }
            visited += 8;
        }
        visited
    }

    /// What `\w` matches.
    pub fn word_characters(self) -> &'static [RangeInclusive<u32>] {
        // The last two fold to `s` and `k`.
        const WORD: &[RangeInclusive<u32>] =
            &[0x30..=0x39, 0x41..=0x5A, 0x5F..=0x5F, 0x61..=0x7A, 0x17F..=0x17F, 0x212A..=0x212A];
        if self == Self::Unicode { WORD } else { &WORD[..4] }
    }
}

/// `ranges` must be in order.
#[inline]
pub fn contains(ranges: &[RangeInclusive<u32>], code: u32) -> bool {
    ranges.get(ranges.partition_point(|range| *range.end() < code)).is_some_and(|range| *range.start() <= code)
}

/// Everything else. `ranges` must be in order.
pub fn complement(ranges: &[RangeInclusive<u32>]) -> Ranges {
    let starts = std::iter::once(0).chain(ranges.iter().map(|range| range.end() + 1));
    let ends = ranges.iter().map(|range| *range.start()).chain([MAX_CHARACTER + 1]);
    starts.zip(ends).filter(|(start, end)| start < end).map(|(start, end)| start..=end - 1).collect()
}

/// What `\p{name}` matches, in order.
pub fn property(name: &str) -> Option<Ranges> {
    let category = |value| {
        let group = PropertyParser::<GeneralCategoryGroup>::new().get_strict(value)?;
        Some(CodePointMapData::<GeneralCategory>::new().iter_ranges_for_group(group).collect::<Ranges>())
    };
    let script = |value| PropertyParser::<Script>::new().get_strict(value);
    let ranges: Ranges = match (name.split_once('='), name) {
        (Some(("General_Category" | "gc", value)), _) => category(value)?,
        (Some(("Script" | "sc", value)), _) => {
            CodePointMapData::<Script>::new().iter_ranges_for_value(script(value)?).collect()
        }
        (Some(("Script_Extensions" | "scx", value)), _) => {
            ScriptWithExtensions::new().get_script_extensions_ranges(script(value)?).collect()
        }
        (Some(_), _) => return None,
        (None, "Any") => complement(&[]),
        (None, "ASCII") => complement(&[0x80..=MAX_CHARACTER]),
        (None, "Assigned") => complement(&category("Unassigned")?),
        (None, "space") => property("White_Space")?,
        (None, _) => match CodePointSetData::new_for_ecma262(name.as_bytes()) {
            Some(set) => set.iter_ranges().collect(),
            None => category(name)?,
        },
    };
    // ISO 15924 names more scripts than Unicode has characters for.
    Some(ranges).filter(|ranges| !ranges.is_empty())
}

/// What one character of the subject is tested against.
pub struct CharSet {
    /// The answer for each ASCII character, with folding and negation applied.
    ascii: u128,
    /// The members beyond ASCII.
    others: Box<[RangeInclusive<u32>]>,
    negated: bool,
    folding: Folding,
}

impl CharSet {
    /// `ranges` must have been [closed](Folding::close).
    pub fn new(mut ranges: Ranges, negated: bool, folding: Folding) -> Self {
        ranges.sort_unstable_by_key(|range| *range.start());
        let (mut ascii, mut others) = (0_u128, Ranges::new());
        for (start, end) in ranges.into_iter().map(RangeInclusive::into_inner) {
            if start < 0x80 {
                ascii |= (u128::MAX << start) & (u128::MAX >> 0x7F_u32.saturating_sub(end));
            }
            match others.last_mut() {
                Some(last) if start <= last.end() + 1 => *last = *last.start()..=end.max(*last.end()),
                _ if end >= 0x80 => others.push(start..=end),
                _ => {}
            }
        }
        if folding != Folding::Exact {
            let letters = (ascii >> b'A' | ascii >> b'a') & ((1 << 26) - 1);
            ascii |= letters << b'A' | letters << b'a';
        }
        Self { ascii: if negated { !ascii } else { ascii }, others: others.into(), negated, folding }
    }

    #[inline]
    pub fn matches(&self, code: u32) -> bool {
        let code = if code < 0x80 || self.folding == Folding::Exact { code } else { self.folding.canonical(code) };
        if code < 0x80 { self.ascii >> code & 1 == 1 } else { contains(&self.others, code) != self.negated }
    }

    /// A bit for each ASCII character that it matches.
    pub fn ascii(&self) -> u128 {
        self.ascii
    }
}
