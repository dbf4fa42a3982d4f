//! A script's text, and positions in it.

mod columns;

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use self::columns::{Columns, Length};
use crate::text::{decode, normalised};

/// The largest script that is accepted, in bytes (clause S1).
pub const MAX_SOURCE_BYTES: usize = 524_288;

/// A script's name and text. Clones share the text.
///
/// ```
/// use rhaiflow::source::{Position, Source};
///
/// let source = Source::new("notes.js", "\u{feff}one\r\ntwo");
/// assert_eq!(source.text(), "one\ntwo");
/// assert_eq!(source.position(5), Position { line: 2, column: 2 });
/// ```
#[derive(Clone)]
pub struct Source(Arc<Contents>);

struct Contents {
    name: String,
    text: String,
    /// The text as given, if it had a BOM or carriage returns.
    original: Option<String>,
    line_starts: OnceLock<Vec<u32>>,
    columns: Columns,
}

impl Source {
    /// Wraps a script's text. `name` is what diagnostics and stack traces call it, usually its path.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        let given: String = text.into();
        let (text, original) = match normalised(&given) {
            Some(text) => (text, Some(given)),
            None => (given, None),
        };
        Self(Arc::new(Contents {
            name: name.into(),
            text,
            original,
            line_starts: OnceLock::new(),
            columns: Columns::default(),
        }))
    }

    /// Reads a script from a file, and names it after the path.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, SourceError> {
        let path = path.as_ref();
        let name = path.display().to_string();
        match File::open(path) {
            Ok(file) => Self::from_reader(name, file),
            Err(_) if path.is_dir() => Err(SourceError::Folder { name }),
            Err(cause) => Err(SourceError::from_io(name, cause)),
        }
    }

    /// Reads a script from a stream, and stops as soon as it is over [`MAX_SOURCE_BYTES`].
    pub fn from_reader(name: impl Into<String>, reader: impl Read) -> Result<Self, SourceError> {
        let name = name.into();
        // Most scripts fit, and then take a single read.
        let mut bytes = Vec::with_capacity(32 * 1024);
        if let Err(cause) = reader.take(MAX_SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes) {
            return Err(SourceError::from_io(name, cause));
        }
        if bytes.len() > MAX_SOURCE_BYTES {
            return Err(SourceError::TooLarge { name });
        }
        match decode(bytes) {
            Ok(text) => Ok(Self::new(name, text)),
            Err(line) => Err(SourceError::NotUtf8 { name, line }),
        }
    }

    /// What diagnostics and stack traces call the script.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The text without a BOM and with `\n` line ends, so that a script means the same however it was saved.
    /// Every [`Span`] and offset refers to this.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// The text exactly as it was given.
    pub fn original(&self) -> &str {
        self.0.original.as_deref().unwrap_or(&self.0.text)
    }

    /// Whether the name ends in `.rhai`. Every other script is JavaScript.
    pub fn is_rhai(&self) -> bool {
        Path::new(self.name()).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("rhai"))
    }

    /// The text of `span`, which is cut to fit the script.
    pub fn slice(&self, span: Span) -> &str {
        &self.text()[self.clamp(span).range()]
    }

    /// The line and column of a byte offset. An offset past the end gives the end.
    pub fn position(&self, offset: u32) -> Position {
        Position { line: self.line_of(offset), column: self.length_in_line(offset).characters + 1 }
    }

    /// How many UTF-16 units come before a byte offset in its line. Editors count in those.
    pub fn utf16_column(&self, offset: u32) -> u32 {
        self.length_in_line(offset).utf16_units
    }

    fn length_in_line(&self, offset: u32) -> Length {
        let before = self.clamp(Span::new(self.line_span(self.line_of(offset)).start, offset));
        self.0.columns.between(self.text(), before.start as usize, before.end as usize)
    }

    /// The byte offset of a position. A column past the end of its line gives the end of that line.
    pub fn offset(&self, position: Position) -> u32 {
        let line = self.line_span(position.line);
        let offset = self.0.columns.advance(self.text(), line.start as usize, position.column.saturating_sub(1));
        line.end.min(offset as u32)
    }

    /// The line, from 1, that holds a byte offset.
    pub fn line_of(&self, offset: u32) -> u32 {
        self.line_starts().partition_point(|&start| start <= offset) as u32
    }

    /// A line, from 1, without its line end. A line past the last is empty and lies at the end.
    pub fn line_span(&self, line: u32) -> Span {
        let (starts, index) = (self.line_starts(), line.saturating_sub(1) as usize);
        let end = self.text().len() as u32;
        Span::new(starts.get(index).map_or(end, |&start| start), starts.get(index + 1).map_or(end, |next| next - 1))
    }

    /// As much of `span` as lies on its first line, which is often enough to point at something long.
    pub fn first_line(&self, span: Span) -> Span {
        Span::new(span.start, span.end.min(self.line_span(self.line_of(span.start)).end))
    }

    /// Moves the ends of `span` into the text and onto character boundaries.
    pub(crate) fn clamp(&self, span: Span) -> Span {
        let start = self.text().floor_char_boundary(span.start as usize);
        let end = self.text().floor_char_boundary(span.end as usize);
        Span::from(start..end.max(start))
    }

    fn line_starts(&self) -> &[u32] {
        self.0.line_starts.get_or_init(|| {
            let after_line_ends = memchr::memchr_iter(b'\n', self.text().as_bytes()).map(|index| index as u32 + 1);
            std::iter::once(0).chain(after_line_ends).collect()
        })
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Source").field("name", &self.name()).field("bytes", &self.text().len()).finish()
    }
}

/// Why a script could not be read.
#[derive(Debug, thiserror::Error)]
pub enum SourceError {
    /// There is no such file.
    #[error("{name}: no such file")]
    NotFound {
        /// The path.
        name: String,
    },
    /// The path is a folder.
    #[error("{name} is a folder, not a script")]
    Folder {
        /// The path.
        name: String,
    },
    /// The bytes are not UTF-8 (clause S1).
    #[error("{name} is not UTF-8: line {line} has an invalid byte")]
    NotUtf8 {
        /// The path.
        name: String,
        /// The line of the first invalid byte, from 1.
        line: u32,
    },
    /// The script is over [`MAX_SOURCE_BYTES`] (clause S1).
    #[error("{name} is larger than {MAX_SOURCE_BYTES} bytes, the limit for a script")]
    TooLarge {
        /// The path.
        name: String,
    },
    /// The system refused to read it.
    #[error("cannot read {name}: {cause}")]
    Unreadable {
        /// The path.
        name: String,
        /// What the system said.
        cause: io::Error,
    },
}

impl SourceError {
    fn from_io(name: String, cause: io::Error) -> Self {
        match cause.kind() {
            io::ErrorKind::NotFound => Self::NotFound { name },
            io::ErrorKind::IsADirectory => Self::Folder { name },
            _ => Self::Unreadable { name, cause },
        }
    }
}

/// A range of bytes in [`Source::text`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Span {
    /// The first byte.
    pub start: u32,
    /// The byte after the last.
    pub end: u32,
}

impl Span {
    /// The bytes from `start` up to, but without, `end`.
    pub const fn new(start: u32, end: u32) -> Self {
        Self { start, end }
    }

    /// The place just before the byte at `offset`.
    pub const fn empty(offset: u32) -> Self {
        Self::new(offset, offset)
    }

    /// Whether all of `other` lies within this span.
    pub const fn contains(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    /// The span as an index for a string.
    pub const fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self::new(range.start as u32, range.end as u32)
    }
}

/// A place in a script, as an editor shows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Position {
    /// The line, from 1.
    pub line: u32,
    /// The column in characters, from 1.
    pub column: u32,
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.line, self.column)
    }
}
