//! A problem with an excerpt of its script.

use std::borrow::Cow;

use annotate_snippets::{Annotation, AnnotationKind, Level, Renderer, Snippet};

use super::{Diagnostic, Severity, printable};
use crate::source::{Source, Span};

impl Diagnostic {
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
