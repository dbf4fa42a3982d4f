//! Rhai's positions, as places in a [`Source`].

use rhai::Position;

use crate::source::{self, Source, Span};

pub fn offset_of(source: &Source, position: Position) -> u32 {
    let [line, column] = [position.line(), position.position()].map(|number| number.unwrap_or(1) as u32);
    source.offset(source::Position { line, column })
}

/// The word that starts at `position`, or else the character there. Rhai does not record where things end.
pub fn span_at(source: &Source, position: Position) -> Span {
    let start = offset_of(source, position) as usize;
    let rest = &source.text()[start..];
    let word = rest.find(|character: char| !character.is_alphanumeric() && character != '_').unwrap_or(rest.len());
    let first = rest.chars().next().filter(|&character| character != '\n').map_or(0, char::len_utf8);
    Span::from(start..start + word.max(first))
}
