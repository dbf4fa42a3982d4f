//! Every reason why a script may not run.

use std::fmt;

use super::{Diagnostic, rule};
use crate::source::{MAX_SOURCE_BYTES, Position, Source, Span};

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
