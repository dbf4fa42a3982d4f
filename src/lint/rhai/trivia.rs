//! What Rhai's tree does not keep: comments, where a string ends, and where the constant parts of a literal are.

use rustc_hash::FxHashMap;

use crate::source::Span;

#[derive(Default)]
pub struct Trivia {
    pub comments: Vec<Span>,
    /// The outermost strings that run over several lines.
    pub long_texts: Vec<Span>,
    /// The end of each string, by its start.
    pub string_ends: FxHashMap<u32, u32>,
    /// What the commas of each bracket separate, by the start of the bracket.
    pub parts: FxHashMap<u32, Vec<Part>>,
}

/// Where an item of an array or an entry of a map begins, and where what follows its colon does.
pub struct Part {
    pub start: u32,
    pub value: Option<u32>,
}

struct Bracket {
    start: usize,
    /// Whether it is a `${`. Then `start` is that of the template.
    is_substitution: bool,
    parts: Vec<Part>,
}

impl Trivia {
    /// Scans a script that parses.
    pub fn of(text: &str) -> Self {
        let (mut trivia, mut open) = (Self::default(), Vec::<Bracket>::new());
        let (bytes, mut at, mut previous) = (text.as_bytes(), 0, b' ');
        while let Some(rest) = bytes.get(at..).filter(|rest| !rest.is_empty()) {
            let start = at;
            if let Some(length) = comment_length(rest) {
                at += length;
                trivia.comments.push(Span::from(start..at));
                continue;
            }
            at += if rest.starts_with(b"#{") { 2 } else { 1 };
            if rest[0].is_ascii_whitespace() {
                continue;
            }
            match (std::mem::replace(&mut previous, bytes[at - 1]), open.last_mut()) {
                (b'{' | b'[' | b',', Some(bracket)) => bracket.parts.push(Part { start: start as u32, value: None }),
                (b':', Some(bracket)) => {
                    bracket
                        .parts
                        .last_mut()
                        .into_iter()
                        .for_each(|part| part.value = part.value.or(Some(start as u32)));
                }
                _ => {}
            }
            let mut template = None;
            match rest {
                [b'#', b'{', ..] | [b'{' | b'[' | b'(', ..] => {
                    open.push(Bracket { start, is_substitution: false, parts: Vec::new() })
                }
                [b'"' | b'\'', ..] | [b'#', b'"' | b'#', ..] => {
                    at = start + string_length(rest);
                    trivia.note_string(bytes, start, at);
                }
                [b'}' | b']' | b')', ..] => match open.pop() {
                    Some(bracket) if bracket.is_substitution => template = Some(bracket.start),
                    closed => trivia.parts.extend(closed.map(|bracket| (bracket.start as u32, bracket.parts))),
                },
                [b'`', ..] => template = Some(start),
                _ => {}
            }
            if let Some(start) = template {
                let (length, is_closed) = template_text_length(&bytes[at..]);
                at += length;
                if is_closed {
                    trivia.note_string(bytes, start, at);
                } else {
                    open.push(Bracket { start, is_substitution: true, parts: Vec::new() });
                }
            }
        }
        trivia
    }

    fn note_string(&mut self, bytes: &[u8], start: usize, end: usize) {
        let span = Span::from(start..end.min(bytes.len()));
        self.string_ends.insert(span.start, span.end);
        if memchr::memchr(b'\n', &bytes[span.range()]).is_some() {
            while self.long_texts.pop_if(|inner| span.contains(*inner)).is_some() {}
            self.long_texts.push(span);
        }
    }
}

fn comment_length(rest: &[u8]) -> Option<usize> {
    match rest {
        [b'/', b'/', ..] | [b'#', b'!', ..] => Some(memchr::memchr(b'\n', rest).unwrap_or(rest.len())),
        [b'/', b'*', ..] => Some(block_comment_length(rest)),
        _ => None,
    }
}

/// Block comments nest.
fn block_comment_length(rest: &[u8]) -> usize {
    let (mut depth, mut at) = (1, 2);
    while depth > 0 && at < rest.len() {
        (depth, at) = match rest[at..] {
            [b'/', b'*', ..] => (depth + 1, at + 2),
            [b'*', b'/', ..] => (depth - 1, at + 2),
            _ => (depth, at + 1),
        };
    }
    at
}

/// Of a quoted string, a character or a raw string.
fn string_length(rest: &[u8]) -> usize {
    let hashes = rest.iter().take_while(|&&byte| byte == b'#').count();
    let mut at = hashes + 1;
    while at < rest.len() && !(rest[at] == rest[hashes] && rest[at + 1..].starts_with(&rest[..hashes])) {
        at += if hashes == 0 && rest[at] == b'\\' { 2 } else { 1 };
    }
    at + 1 + hashes
}

/// Up to and with the next `${` or the closing backtick, and whether it is the latter. A doubled backtick is text.
fn template_text_length(rest: &[u8]) -> (usize, bool) {
    let mut at = 0;
    loop {
        at += match rest[at..] {
            [b'`', b'`', ..] | [b'\\', b'$', ..] => 2,
            [b'`', ..] => return (at + 1, true),
            [b'$', b'{', ..] => return (at + 2, false),
            [] => return (at, true),
            _ => 1,
        };
    }
}
