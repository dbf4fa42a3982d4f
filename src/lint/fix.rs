//! Makes the safe changes that diagnostics offer.

use super::{Settings, check};
use crate::diagnostic::{Diagnostic, Edit};
use crate::source::Source;

/// A fix can uncover another, but no chain of them is long.
const MOST_ROUNDS: usize = 8;

/// A script after [`fix`].
#[derive(Clone, Debug)]
pub struct Fixed {
    /// The new script. Its [`Source::original`] has the BOM and the line ends of the old one.
    pub source: Source,
    /// How many fixes were made.
    pub count: usize,
    /// What is left to mend by hand.
    pub remaining: Vec<Diagnostic>,
}

/// Makes every safe fix, until none is left.
pub fn fix(source: &Source, settings: &Settings) -> Fixed {
    let mut fixed = Fixed { source: source.clone(), count: 0, remaining: check(source, settings) };
    for _ in 0..MOST_ROUNDS {
        let (edits, count) = disjoint_edits(&fixed.remaining);
        if count == 0 {
            break;
        }
        let source = Source::new(source.name(), edit_original(&fixed.source, &edits));
        let remaining = check(&source, settings);
        // A fix can take a script over the size limit.
        if remaining.iter().any(|diagnostic| super::rule(diagnostic.rule).is_ok_and(super::Rule::refuses)) {
            break;
        }
        fixed = Fixed { source, count: fixed.count + count, remaining };
    }
    fixed
}

/// The edits of those fixes that do not get in each other's way, in source order, and how many fixes they are.
fn disjoint_edits(diagnostics: &[Diagnostic]) -> (Vec<&Edit>, usize) {
    let mut fixes: Vec<&[Edit]> = diagnostics.iter().filter_map(|found| Some(&found.fix.as_ref()?.edits[..])).collect();
    fixes.sort_by_key(|edits| edits.first().map(|edit| edit.span.start));
    let (mut edits, mut count) = (Vec::<&Edit>::new(), 0);
    for fix in fixes {
        if edits.last().zip(fix.first()).is_none_or(|(last, next)| last.span.end <= next.span.start) {
            edits.extend(fix);
            count += 1;
        }
    }
    (edits, count)
}

/// Applies edits, which refer to the normalised text, to the text as it was saved.
fn edit_original(source: &Source, edits: &[&Edit]) -> String {
    let original = source.original();
    let line_end = if original.contains("\r\n") { "\r\n" } else { "\n" };
    let (mut in_text, mut in_original) = (0, if original.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 });
    let mut advance_to = |offset: u32| {
        while in_text < offset {
            in_original += if original.as_bytes()[in_original..].starts_with(b"\r\n") { 2 } else { 1 };
            in_text += 1;
        }
        in_original
    };
    let (mut edited, mut copied) = (String::with_capacity(original.len()), 0);
    for edit in edits {
        edited.push_str(&original[copied..advance_to(edit.span.start)]);
        edited.push_str(&edit.text.replace('\n', line_end));
        copied = advance_to(edit.span.end);
    }
    edited + &original[copied..]
}
