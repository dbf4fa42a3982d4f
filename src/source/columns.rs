//! Counting the characters before a place, in a time that does not grow with the length of its line.

use std::ops::{Add, Sub};
use std::sync::OnceLock;

/// Counting starts at most this far back.
const BLOCK: usize = 512;

/// The length of a piece of text.
#[derive(Clone, Copy, Default)]
pub struct Length {
    pub characters: u32,
    pub utf16_units: u32,
}

impl Length {
    /// `bytes` may begin or end inside a character, which counts where it begins.
    fn of(bytes: &[u8]) -> Self {
        let characters = bytes.iter().filter(|&&byte| byte & 0xc0 != 0x80).count() as u32;
        let pairs = bytes.iter().filter(|&&byte| byte >= 0xf0).count() as u32;
        Self { characters, utf16_units: characters + pairs }
    }
}

impl Add for Length {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { characters: self.characters + other.characters, utf16_units: self.utf16_units + other.utf16_units }
    }
}

impl Sub for Length {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { characters: self.characters - other.characters, utf16_units: self.utf16_units - other.utf16_units }
    }
}

/// The length of a text up to each of its blocks. It is only worked out if a long line needs it.
#[derive(Default)]
pub struct Columns(OnceLock<Vec<Length>>);

impl Columns {
    fn blocks(&self, text: &str) -> &[Length] {
        self.0.get_or_init(|| {
            let ends = text.as_bytes().chunks(BLOCK).scan(Length::default(), |total, block| {
                *total = *total + Length::of(block);
                Some(*total)
            });
            std::iter::once(Length::default()).chain(ends).collect()
        })
    }

    fn before(&self, text: &str, offset: usize) -> Length {
        self.blocks(text)[offset / BLOCK] + Length::of(&text.as_bytes()[offset - offset % BLOCK..offset])
    }

    /// The length of `text[start..end]`.
    pub fn between(&self, text: &str, start: usize, end: usize) -> Length {
        if end - start <= BLOCK {
            Length::of(&text.as_bytes()[start..end])
        } else {
            self.before(text, end) - self.before(text, start)
        }
    }

    /// The offset that lies `characters` after `start`, or else the end of the text.
    pub fn advance(&self, text: &str, mut start: usize, mut characters: u32) -> usize {
        if characters as usize > BLOCK {
            let wanted = self.before(text, start).characters.saturating_add(characters);
            let block = self.blocks(text).partition_point(|before| before.characters <= wanted) - 1;
            (start, characters) =
                (text.ceil_char_boundary(block * BLOCK), wanted - self.blocks(text)[block].characters);
        }
        text[start..].char_indices().nth(characters as usize).map_or(text.len(), |(index, _)| start + index)
    }
}
