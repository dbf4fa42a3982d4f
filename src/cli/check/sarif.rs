//! Findings as a SARIF 2.1.0 log.

use std::path::{Path, PathBuf};

use rhaiflow::diagnostic::{Diagnostic, Severity};
use rhaiflow::lint;
use rhaiflow::source::{Source, Span};
use serde_json::{Value, json};

use super::message::full_message;

pub fn log(results: Vec<Value>) -> Value {
    let rules = lint::rules().map(|rule| {
        json!({
            "id": rule.id,
            "shortDescription": { "text": rule.summary() },
            "help": { "text": rule.explanation(), "markdown": rule.explanation() },
            "defaultConfiguration": { "level": level(rule.severity) },
        })
    });
    let driver = json!({ "name": "rhaiflow", "version": env!("CARGO_PKG_VERSION"), "rules": rules.collect::<Value>() });
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{ "tool": { "driver": driver }, "columnKind": "unicodeCodePoints", "results": results }],
    })
}

pub fn result(source: &Source, found: &Diagnostic) -> Value {
    let file = json!({ "uri": uri(source.name()) });
    let place = |span| json!({ "artifactLocation": file, "region": region(source, span) });
    let related = found
        .labels
        .iter()
        .map(|label| json!({ "physicalLocation": place(label.span), "message": message(&label.message) }));
    let fixes = found.fix.iter().map(|fix| {
        let replacements = fix.edits.iter().map(
            |edit| json!({ "deletedRegion": region(source, edit.span), "insertedContent": { "text": edit.text } }),
        );
        let change = json!({ "artifactLocation": file, "replacements": replacements.collect::<Value>() });
        json!({ "description": message(&fix.title), "artifactChanges": [change] })
    });
    json!({
        "ruleId": found.rule,
        "level": level(found.severity),
        "message": message(&full_message(found)),
        "locations": [{ "physicalLocation": place(found.span) }],
        "relatedLocations": related.collect::<Value>(),
        "fixes": fixes.collect::<Value>(),
    })
}

/// In a SARIF message braces mark placeholders, so those of the text are doubled.
fn message(text: &str) -> Value {
    json!({ "text": text.replace('{', "{{").replace('}', "}}") })
}

fn region(source: &Source, span: Span) -> Value {
    let (start, end) = (source.position(span.start), source.position(span.end));
    json!({ "startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column })
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Hint => "note",
    }
}

/// A path as a URI. One below the working directory is relative, which is what code scanning matches files by.
fn uri(name: &str) -> String {
    let here = std::env::current_dir().unwrap_or_else(|_| PathBuf::new());
    let base = reqwest::Url::from_directory_path(&here).ok();
    let Ok(url) = reqwest::Url::from_file_path(here.join(Path::new(name))) else { return name.to_owned() };
    let relative = base.and_then(|base| url.as_str().strip_prefix(base.as_str()).map(|rest| rest.replace(':', "%3A")));
    relative
        .unwrap_or_else(|| url.into())
        .replace('[', "%5B")
        .replace(']', "%5D")
        .replace('|', "%7C")
        .replace('^', "%5E")
}
