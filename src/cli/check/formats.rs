//! The ways in which findings are written.

use std::io::{self, Write};

use rhaiflow::diagnostic::{Diagnostic, Severity, printable};
use rhaiflow::source::Source;
use serde_json::{Value, json};

use super::message::full_message;
use super::sarif;

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Format {
    /// Excerpts with carets, as rustc prints them
    #[default]
    Text,
    /// One array of findings
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

/// Findings that are ready to be written. A format uses one of the two lists.
#[derive(Default)]
pub struct Entries {
    pub lines: Vec<String>,
    pub values: Vec<Value>,
}

impl Format {
    pub fn entries(self, source: &Source, found: &[Diagnostic], color: bool) -> Entries {
        let mut entries = Entries::default();
        for found in found {
            match self {
                Self::Text => entries.lines.push(found.render(source, color) + "\n"),
                Self::Github => entries.lines.push(annotation(source, found)),
                Self::Json => entries.values.push(finding(source, found)),
                Self::Sarif => entries.values.push(sarif::result(source, found)),
            }
        }
        entries
    }

    pub fn write(self, Entries { lines, values }: Entries, out: &mut dyn Write) -> io::Result<()> {
        let document = match self {
            Self::Text | Self::Github => return lines.iter().try_for_each(|line| writeln!(out, "{line}")),
            Self::Json => values.into(),
            Self::Sarif => sarif::log(values),
        };
        serde_json::to_writer_pretty(&mut *out, &document)?;
        writeln!(out)
    }
}

fn finding(source: &Source, found: &Diagnostic) -> Value {
    let (start, end) = (source.position(found.span.start), source.position(found.span.end));
    let related = found.labels.iter().map(|label| {
        let place = source.position(label.span.start);
        json!({ "line": place.line, "column": place.column, "message": label.message })
    });
    json!({
        "file": source.name(),
        "line": start.line,
        "column": start.column,
        "endLine": end.line,
        "endColumn": end.column,
        "rule": found.rule,
        "severity": found.severity,
        "message": found.message,
        "help": found.hint,
        "related": related.collect::<Value>(),
        "fixable": found.fix.is_some(),
    })
}

/// A workflow command of GitHub Actions.
fn annotation(source: &Source, found: &Diagnostic) -> String {
    let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let level = match found.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Hint => "notice",
    };
    let file = data(source.name()).replace(':', "%3A").replace(',', "%2C");
    let (start, end) = (source.position(found.span.start), source.position(found.span.end));
    // GitHub takes columns only within one line.
    let columns =
        if start.line == end.line { format!(",col={},endColumn={}", start.column, end.column) } else { String::new() };
    let place = format!("file={},line={},endLine={}{columns}", printable(&file), start.line, end.line);
    format!("::{level} {place},title=rhaiflow {}::{}", found.rule, data(&full_message(found)))
}
