//! A problem in a script, and how it is shown.

use std::borrow::Cow;
use std::fmt;

use annotate_snippets::{Annotation, AnnotationKind, Level, Renderer, Snippet};
use serde::{Deserialize, Serialize};

use crate::source::{MAX_SOURCE_BYTES, Position, Source, Span};

/// The ids of the rules for which a script is refused, in either language.
pub mod rule {
    /// S1: the script is UTF-8 and within the size limit.
    pub const SOURCE_TEXT: &str = "source-text";
    /// S2: `meta` comes first, and nothing else is exported.
    pub const META_FIRST: &str = "meta-first";
    /// S3: `meta` is a pure literal.
    pub const META_LITERAL: &str = "meta-literal";
    /// S4: `meta` has a name and a description.
    pub const META_FIELDS: &str = "meta-fields";
    /// S5: there are no modules.
    pub const NO_IMPORT: &str = "no-import";
    /// S6: there is no TypeScript.
    pub const NO_TYPESCRIPT: &str = "no-typescript";
    /// S7: there is no clock and no randomness.
    pub const NONDETERMINISM: &str = "nondeterminism";
    /// S8: the script parses.
    pub const SYNTAX: &str = "syntax";
}

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The script works, and could be faster, cheaper or clearer.
    Hint,
    /// The script is likely to fail or to give a wrong result.
    Warning,
    /// The script is refused or certain to fail.
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Hint => "hint",
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

/// One problem at one place in a script.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// The id of the rule, such as [`rule::SYNTAX`].
    pub rule: &'static str,
    /// How much it matters.
    pub severity: Severity,
    /// What is wrong, in one line.
    pub message: String,
    /// Where the caret points.
    pub span: Span,
    /// Other places that explain it.
    pub labels: Vec<Label>,
    /// What to do about it.
    pub hint: Option<String>,
    /// A change that is safe to make without asking.
    pub fix: Option<Fix>,
}

/// A second place in a [`Diagnostic`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    /// The place.
    pub span: Span,
    /// What it has to do with the problem.
    pub message: String,
}

/// A change that mends a problem.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    /// What an editor calls it.
    pub title: String,
    /// Replacements that are made together, in source order and without overlap.
    pub edits: Vec<Edit>,
}

/// One replacement in a [`Fix`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    /// What goes.
    pub span: Span,
    /// What comes in its place.
    pub text: String,
}

impl Edit {
    /// Puts `text` before the byte at `offset`.
    pub fn insert(offset: u32, text: impl Into<String>) -> Self {
        Self { span: Span::empty(offset), text: text.into() }
    }

    /// Puts `before` and `after` around `span`.
    pub fn surround(span: Span, before: &str, after: &str) -> [Self; 2] {
        [Self::insert(span.start, before), Self::insert(span.end, after)]
    }
}

impl Diagnostic {
    /// A problem with no label, hint or fix yet.
    pub fn new(rule: &'static str, severity: Severity, span: Span, message: impl Into<String>) -> Self {
        Self { rule, severity, message: message.into(), span, labels: Vec::new(), hint: None, fix: None }
    }

    /// A problem of [`Severity::Error`].
    pub fn error(rule: &'static str, span: Span, message: impl Into<String>) -> Self {
        Self::new(rule, Severity::Error, span, message)
    }

    /// Adds a second place.
    #[must_use]
    pub fn with_label(mut self, span: Span, message: impl Into<String>) -> Self {
        self.labels.push(Label { span, message: message.into() });
        self
    }

    /// Says what to do about it.
    #[must_use]
    pub fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    /// Offers a safe change.
    #[must_use]
    pub fn with_fix(mut self, title: impl Into<String>, edits: impl IntoIterator<Item = Edit>) -> Self {
        self.fix = Some(Fix { title: title.into(), edits: edits.into_iter().collect() });
        self
    }

    /// Shows the problem as rustc would, with an excerpt and a caret. There is no line end after it.
    pub fn render(&self, source: &Source, color: bool) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Hint => Level::NOTE.with_name("hint"),
        };
        let (excerpts, name) = (self.excerpts(source), printable(source.name()));
        let title = level.primary_title(printable(&self.message)).id(self.rule);
        let snippets = excerpts.iter().map(|excerpt| excerpt.snippet(source).path(&name));
        let report =
            [title.elements(snippets).elements(self.hint.iter().map(|hint| Level::HELP.message(printable(hint))))];
        let mut rendered = if color { Renderer::styled() } else { Renderer::plain() }.render(&report);
        // A snippet counts columns from where its line was cut.
        for excerpt in excerpts.iter().filter(|excerpt| excerpt.shown(source) != excerpt.lines) {
            let (place, cut) =
                (source.position(excerpt.marks[0].0.start), source.position(excerpt.shown(source).start));
            let counted = format!("{name}:{}:{}", place.line, place.column - cut.column + 1);
            rendered = rendered.replacen(&counted, &format!("{name}:{place}"), 1);
        }
        rendered
    }

    /// Places that lie close together share an excerpt. Rendering then never depends on the size of the script.
    fn excerpts<'a>(&'a self, source: &Source) -> Vec<Excerpt<'a>> {
        let labels = self.labels.iter().map(|label| (label.span, Some(label.message.as_str())));
        let mut excerpts: Vec<Excerpt> = Vec::new();
        for (span, label) in [(self.span, None)].into_iter().chain(labels) {
            let mut span = source.clamp(span);
            if span.range().len() > EXCERPT_BYTES / 4 {
                span = source.first_line(span);
            }
            let line = |offset| source.line_span(source.line_of(offset));
            let lines = Span::new(line(span.start).start, line(span.end).end);
            let joined = |other: Span| Span::new(other.start.min(lines.start), other.end.max(lines.end));
            match excerpts.iter_mut().find(|excerpt| joined(excerpt.lines).range().len() <= EXCERPT_BYTES) {
                Some(excerpt) => {
                    excerpt.lines = joined(excerpt.lines);
                    excerpt.marks.push((span, label));
                }
                None => excerpts.push(Excerpt { lines, marks: vec![(span, label)] }),
            }
        }
        excerpts
    }
}

const EXCERPT_BYTES: usize = 8 * 1024;

struct Excerpt<'a> {
    lines: Span,
    /// Each place with its label. The one without a label is the primary place.
    marks: Vec<(Span, Option<&'a str>)>,
}

impl<'a> Excerpt<'a> {
    /// Its lines, or of a huge line the part around the caret.
    fn shown(&self, source: &Source) -> Span {
        let first = self.marks[0].0.start;
        let around = Span::new(first.saturating_sub(50).max(self.lines.start), (first + 70).min(self.lines.end));
        if self.lines.range().len() > EXCERPT_BYTES { source.clamp(around) } else { self.lines }
    }

    fn snippet(&self, source: &'a Source) -> Snippet<'a, Annotation<'a>> {
        let shown = self.shown(source);
        let marks = self.marks.iter().map(|&(span, label)| {
            let within = |offset: u32| (offset.clamp(shown.start, shown.end) - shown.start) as usize;
            let kind = if label.is_some() { AnnotationKind::Context } else { AnnotationKind::Primary };
            kind.span(within(span.start)..within(span.end)).label(label.map(printable))
        });
        // The renderer has pictures only for ASCII's control characters. The others get a sign of the same length.
        let code = source.slice(shown);
        let code = match memchr::memchr(0xc2, code.as_bytes()) {
            Some(_) => code.replace(|character| matches!(character, '\u{80}'..='\u{9f}'), "¤").into(),
            None => Cow::Borrowed(code),
        };
        Snippet::source(code).line_start(source.line_of(shown.start) as usize).annotations(marks)
    }
}

/// `text` with its control characters written as escapes, so that it cannot command a terminal or start a line.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(char::is_control) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() {
            shown.extend(character.escape_debug());
        } else {
            shown.push(character);
        }
    }
    shown.into()
}

/// A script that may not run, with every reason. It displays as its rendered diagnostics.
#[derive(Clone, Debug)]
pub struct Refusal {
    source: Source,
    diagnostics: Vec<Diagnostic>,
}

impl Refusal {
    /// Refuses `source`. The diagnostics are put in source order.
    pub fn new(source: Source, mut diagnostics: Vec<Diagnostic>) -> Self {
        diagnostics.sort_by_key(|diagnostic| diagnostic.span.start);
        diagnostics.dedup();
        Self { source, diagnostics }
    }

    /// Refuses a script that is over the size limit of clause S1.
    pub fn check_size(source: &Source) -> Result<(), Self> {
        let size = source.original().len();
        if size <= MAX_SOURCE_BYTES {
            return Ok(());
        }
        let message = format!("the script has {size} bytes, and the limit is {MAX_SOURCE_BYTES}");
        let diagnostic = Diagnostic::error(rule::SOURCE_TEXT, Span::empty(0), message)
            .with_hint("pass large data in `args`, or let an agent read it from a file");
        Err(Self::new(source.clone(), vec![diagnostic]))
    }

    /// The script.
    pub fn script(&self) -> &Source {
        &self.source
    }

    /// The reasons, in source order.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Takes the reasons out.
    pub fn into_diagnostics(self) -> Vec<Diagnostic> {
        self.diagnostics
    }

    /// Where the first reason points.
    pub fn position(&self) -> Position {
        self.source.position(self.diagnostics.first().map_or(0, |first| first.span.start))
    }

    /// Shows the reasons, with a blank line between them and no line end after the last.
    pub fn render(&self, color: bool) -> String {
        const MOST_SHOWN: usize = 50;
        let shown = self.diagnostics.iter().take(MOST_SHOWN);
        let mut parts: Vec<String> = shown.map(|diagnostic| diagnostic.render(&self.source, color)).collect();
        if self.diagnostics.len() > MOST_SHOWN {
            parts.push(format!("and {} more errors", self.diagnostics.len() - MOST_SHOWN));
        }
        parts.join("\n\n")
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

impl std::error::Error for Refusal {}
