//! The front end, the linter, `rhaiflow check` and `rhaiflow lsp`.
#![cfg(feature = "javascript")]

#[cfg(feature = "cli")]
mod command;
mod fixes;
mod flow;
#[cfg(feature = "cli")]
mod lsp;
mod manual;
mod refusals;
mod rhai;
mod scale;
mod schemas;

use rhaiflow::diagnostic::Diagnostic;
use rhaiflow::lint::{self, Settings};
use rhaiflow::source::Source;

const META: &str = "export const meta = { name: 'test', description: 'test' };\n";

/// `text` as a script, with a `meta` first unless it has one.
fn script(text: &str) -> Source {
    Source::new("test.js", if text.contains("const meta") { text.to_owned() } else { format!("{META}{text}") })
}

fn check(source: &Source) -> Vec<Diagnostic> {
    lint::check(source, &Settings::default())
}

fn rules_of(found: &[Diagnostic]) -> Vec<&'static str> {
    found.iter().map(|diagnostic| diagnostic.rule).collect()
}

fn rendered(source: &Source, found: &[Diagnostic]) -> String {
    found.iter().map(|diagnostic| diagnostic.render(source, false)).collect::<Vec<_>>().join("\n\n")
}

/// Checks a script in which each line that is to be reported ends in `//~` and the ids of the rules.
fn assert_marked(source: &Source) {
    let marks = (1..).zip(source.text().lines()).filter_map(|(number, line)| Some((number, line.split_once("//~")?.1)));
    let expected: Vec<_> = marks.flat_map(|(number, ids)| ids.split_whitespace().map(move |id| (number, id))).collect();
    let mut found = check(source);
    found.retain(|diagnostic| {
        !matches!(diagnostic.rule, "no-result" | "sequential-agents") || source.text().contains(diagnostic.rule)
    });
    let actual: Vec<_> =
        found.iter().map(|diagnostic| (source.line_of(diagnostic.span.start), diagnostic.rule)).collect();
    assert_eq!(actual, expected, "\n{}\n\n{}", source.text(), rendered(source, &found));
}
