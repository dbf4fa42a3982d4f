//! What a rule is, and what it is given.

use super::Settings;
use super::facts::Facts;
use crate::diagnostic::{Diagnostic, Severity};
use crate::source::{Source, Span};

/// One kind of mistake.
#[derive(Debug)]
pub struct Rule {
    /// Its name in reports, comments and settings.
    pub id: &'static str,
    /// Its level, unless the settings give another.
    pub severity: Severity,
    pub(super) doc_lines: &'static [&'static str],
    /// `None` for the rules that the front ends apply.
    pub(super) check: Option<fn(&mut Context)>,
}

impl Rule {
    /// What it finds, in one sentence of Markdown.
    pub fn summary(&self) -> &'static str {
        self.doc_lines.first().map_or("", |line| line.trim())
    }

    /// Its manual entry, in Markdown: the summary, the reason, and an example that it reports and one that it accepts.
    pub fn explanation(&self) -> String {
        self.doc_lines.iter().flat_map(|line| [line.strip_prefix(' ').unwrap_or(line), "\n"]).collect()
    }

    /// Whether a script that breaks it cannot be run. Such a rule cannot be turned off.
    pub fn refuses(&self) -> bool {
        self.check.is_none()
    }

    pub(super) fn apply(&self, context: &mut Context) {
        self.check.into_iter().for_each(|check| check(context));
    }
}

/// Declares the `RULE` of a file. Its doc comment becomes the manual entry.
macro_rules! rule {
    ($(#[doc = $line:literal])+ $id:literal, $severity:ident) => {
        $(#[doc = $line])+
        pub const RULE: $crate::lint::Rule = $crate::lint::Rule {
            id: $id,
            severity: $crate::diagnostic::Severity::$severity,
            doc_lines: &[$($line),+],
            check: Some(check),
        };
    };
}
pub(super) use rule;

/// The script that a rule judges, and where its findings go.
pub struct Context<'a> {
    pub source: &'a Source,
    pub facts: &'a Facts,
    pub settings: &'a Settings,
    pub id: &'static str,
    pub severity: Severity,
    pub found: &'a mut Vec<Diagnostic>,
}

impl Context<'_> {
    /// A finding of the current rule, still to be [reported](Self::report).
    pub fn finding(&self, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(self.id, self.severity, span, message)
    }

    pub fn report(&mut self, finding: Diagnostic) {
        self.found.push(finding);
    }

    /// The code at `span` in backticks, or "this value" if it is too long to quote.
    pub fn quote(&self, span: Span) -> String {
        let code = self.source.slice(span);
        if code.is_empty() || code.len() > 48 || code.contains(['\n', '`']) {
            "this value".into()
        } else {
            format!("`{code}`")
        }
    }
}
