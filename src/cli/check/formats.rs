//! The ways in which findings are written.

use std::io::{self, Write};

use rhaiflow::diagnostic::{Diagnostic, Severity, printable};
use rhaiflow::source::Source;
use serde_json::{Value, json};

use super::{Checked, sarif};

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

impl Format {
    pub fn write(self, checked: &[Checked], color: bool, out: &mut dyn Write) -> io::Result<()> {
        let mut findings = checked.iter().flat_map(|script| script.found.iter().map(|found| (&script.source, found)));
        let document = match self {
            Self::Text => {
                return findings.try_for_each(|(source, found)| writeln!(out, "{}\n", found.render(source, color)));
            }
            Self::Github => {
                return findings.try_for_each(|(source, found)| writeln!(out, "{}", annotation(source, found)));
            }
            Self::Json => findings.map(|(source, found)| finding(source, found)).collect(),
            Self::Sarif => sarif::log(findings),
        };
        writeln!(out, "{document:#}")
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

/// The message with the hint on a second line, for readers that show no excerpt.
pub fn full_message(found: &Diagnostic) -> String {
    let hint = found.hint.as_ref().map(|hint| format!("\nhelp: {}", printable(hint)));
    format!("{}{}", printable(&found.message), hint.unwrap_or_default())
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
