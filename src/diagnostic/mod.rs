//! A problem in a script, and how it is shown.

mod refusal;
mod render;

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Serialize};

pub use self::refusal::Refusal;
use crate::source::Span;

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
