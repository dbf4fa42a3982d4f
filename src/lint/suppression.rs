//! Comments that silence a rule: `// rhaiflow-ignore RULE, RULE: reason`, and `rhaiflow-ignore-file`.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use super::facts::Facts;
use crate::diagnostic::Diagnostic;
use crate::source::{Source, Span};

const MARKER: &str = "rhaiflow-ignore";

pub struct Suppression<'a> {
    pub comment: Span,
    /// Each id, where it is written, and whether it has silenced anything.
    pub rules: Vec<(&'a str, Span, bool)>,
    lines: RangeInclusive<u32>,
}

impl Suppression<'_> {
    pub fn silences_everywhere(&self, id: &str) -> bool {
        self.lines.contains(&WHOLE_FILE) && self.rules.iter().any(|&(named, ..)| named == id)
    }
}

/// If not, nothing needs a script's comments.
pub fn may_be_in(source: &Source) -> bool {
    memchr::memmem::find(source.text().as_bytes(), MARKER.as_bytes()).is_some()
}

/// Removes the findings that comments silence, and gives those comments.
pub fn apply<'a>(source: &'a Source, facts: &Facts, found: &mut Vec<Diagnostic>) -> Vec<Suppression<'a>> {
    let read = |index| read(source, facts, index);
    let mut suppressions: Vec<Suppression> = (0..facts.comments.len()).filter_map(read).collect();
    if suppressions.is_empty() {
        return suppressions;
    }
    // A finding is silenced by the nearest comment for its rule and line, or else by the first for the whole file.
    let mut by_line = FxHashMap::default();
    for (index, suppression) in suppressions.iter().enumerate() {
        for (position, (id, ..)) in suppression.rules.iter().enumerate().filter(|(_, (id, ..))| super::rule(id).is_ok())
        {
            for line in suppression.lines.clone() {
                by_line.entry((*id, line)).or_insert((index, position));
            }
        }
    }
    let mut silence = |diagnostic: &Diagnostic| {
        let lines = [source.line_of(diagnostic.span.start), WHOLE_FILE];
        let silencer = lines.iter().find_map(|&line| by_line.get(&(diagnostic.rule, line)));
        silencer.map(|&(index, position)| suppressions[index].rules[position].2 = true).is_some()
    };
    found.retain(|diagnostic| !silence(diagnostic));
    suppressions
}

/// Lines count from 1, which leaves this number free.
const WHOLE_FILE: u32 = 0;

fn read<'a>(source: &'a Source, facts: &Facts, index: usize) -> Option<Suppression<'a>> {
    let comment = facts.comments[index];
    let text = source.slice(comment);
    let rest = text.trim_start_matches(['/', '*', ' ', '\t']).strip_prefix(MARKER)?;
    let (rest, is_for_file) = rest.strip_prefix("-file").map_or((rest, false), |rest| (rest, true));
    let is_separator = |character: char| character == ',' || character.is_whitespace();
    let list = rest.trim_end_matches("*/").split(':').next()?;
    if !list.is_empty() && !list.starts_with(is_separator) {
        return None;
    }
    let mut start = comment.start as usize + text.len() - rest.len();
    let mut rules = Vec::new();
    for piece in list.split_inclusive(is_separator) {
        let id = piece.trim_end_matches(is_separator);
        rules.extend((!id.is_empty()).then(|| (id, Span::from(start..start + id.len()), false)));
        start += piece.len();
    }
    let lines = if is_for_file { WHOLE_FILE..=WHOLE_FILE } else { covered_lines(source, facts, index) };
    Some(Suppression { comment, rules, lines })
}

/// A comment after code covers its own line, and one on a line of its own the next line of code. No comment can stand
/// inside a template, so one that starts on that line is covered to its end.
fn covered_lines(source: &Source, facts: &Facts, index: usize) -> RangeInclusive<u32> {
    let comment = facts.comments[index];
    let mut line = source.line_of(comment.start);
    if stands_alone(source, comment) {
        let after_blanks = |end: u32| (source.text().len() - source.text()[end as usize..].trim_start().len()) as u32;
        let mut code = after_blanks(comment.end);
        for next in facts.comments[index + 1..].iter().take(32) {
            code = if next.start == code { after_blanks(next.end) } else { code };
        }
        line = source.line_of(code);
    }
    let whole = source.line_span(line);
    let starting_before_its_end = facts.long_texts.partition_point(|text| text.start <= whole.end);
    let text = facts.long_texts[..starting_before_its_end].last().filter(|text| text.start >= whole.start);
    line..=text.map_or(line, |text| source.line_of(text.end))
}

/// Whether no code comes before a comment on its line.
pub fn stands_alone(source: &Source, comment: Span) -> bool {
    let line = source.line_span(source.line_of(comment.start));
    source.slice(Span::new(line.start, comment.start)).trim_end().is_empty()
}
