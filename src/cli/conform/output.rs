//! The results as text, JSON, JUnit XML and Markdown.

use std::io::{self, IsTerminal, Write};

use indexmap::IndexMap;
use rhaiflow::diagnostic::printable;
use rhaiflow::text::shortened;
use serde_json::json;

use super::verdict::{Judged, Tally, Verdict};
use crate::cli::common::junit::{self, Outcome, Test};

/// The clause groups, in the order of the specification.
const GROUPS: [(&str, &str); 12] = [
    ("S", "source"),
    ("J", "language"),
    ("A", "agent"),
    ("O", "structured output"),
    ("P", "parallel"),
    ("L", "pipeline"),
    ("N", "phase and log"),
    ("W", "child workflows"),
    ("B", "budget"),
    ("C", "caps"),
    ("V", "values and endings"),
    ("R", "journal and resume"),
];
const COLUMNS: [&str; 5] = ["passed", "failed", "unsupported", "crashed", "timed out"];
const STALE: &str = "listed as a known failure, but it does not fail or is no case";
/// Longer values are cut, except in JSON.
const MAX_VALUE_BYTES: usize = 400;

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Junit,
    Markdown,
}

impl Format {
    pub fn render(self, results: &[Judged], stale: &[String]) -> String {
        match self {
            Self::Text => format!("{}{}", problems(results, stale), text_table(results)),
            Self::Json => {
                let (total, groups) = (Tally::of(results), by_group(results));
                format!("{:#}\n", json!({ "total": total, "groups": groups, "stale": stale, "cases": results }))
            }
            Self::Junit => junit::render("conformance", &junit_tests(results, stale)),
            Self::Markdown => {
                // Indented as code, nothing that an engine printed can act as markup.
                let problems = problems(results, stale);
                let code: String =
                    problems.lines().map(|line| format!("\n{}", format!("    {line}").trim_end())).collect();
                markdown_table(results) + code.as_str()
            }
        }
    }
}

/// Each failure that is not known, and each stale entry.
fn problems(results: &[Judged], stale: &[String]) -> String {
    let failures = results.iter().filter(|result| result.verdict.is_failure() && !result.known).map(|result| {
        let heading = format!("{} [{}] {}", result.verdict.word(), result.clauses.join(", "), result.name);
        let details: String = details(&result.verdict).lines().map(|line| format!("  {}\n", printable(line))).collect();
        format!("{}\n{details}\n", printable(&heading))
    });
    failures.chain(stale.iter().map(|name| format!("stale {}\n  {STALE}\n\n", printable(name)))).collect()
}

fn details(verdict: &Verdict) -> String {
    let cut = |text| shortened(text, MAX_VALUE_BYTES);
    match verdict {
        Verdict::Passed => String::new(),
        Verdict::Failed { differences } => differences
            .iter()
            .map(|it| format!("{}\n  expected: {}\n  actual:   {}\n", it.field, cut(&it.expected), cut(&it.actual)))
            .collect(),
        Verdict::Unsupported { need } => format!("the adapter lacks: {need}"),
        Verdict::Crashed { reason } => reason.lines().map(|line| format!("{}\n", cut(line))).collect(),
        Verdict::TimedOut => "the adapter did not finish in time".to_owned(),
    }
}

fn by_group<'a>(results: &'a [Judged]) -> IndexMap<&'static str, Tally> {
    let members = |group: &'a str| results.iter().filter(move |result| result.group() == group);
    let present = GROUPS.iter().filter(|(group, _)| members(group).next().is_some());
    present.map(|&(group, _)| (group, Tally::of(members(group)))).collect()
}

/// A title and a count under each of [`COLUMNS`], for each group and for all.
fn rows(results: &[Judged]) -> Vec<(String, [usize; 5])> {
    let counts = |tally: &Tally| [tally.passed, tally.failed, tally.unsupported, tally.crashed, tally.timed_out];
    let tallies = by_group(results);
    let groups =
        GROUPS.iter().filter_map(|(group, title)| Some((format!("{group} {title}"), counts(tallies.get(group)?))));
    groups.chain([("all".to_owned(), counts(&Tally::of(results)))]).collect()
}

fn text_table(results: &[Judged]) -> String {
    let mut table = format!("{:20}  {}\n", "", COLUMNS.join("  "));
    for (title, counts) in rows(results) {
        let cells = counts.iter().zip(COLUMNS).map(|(count, column)| format!("  {count:>0$}", column.len()));
        table += &format!("{title:20}{}\n", cells.collect::<String>());
    }
    table + known_note(results).as_str()
}

fn markdown_table(results: &[Judged]) -> String {
    let mut table = format!("| clauses | {} |\n| --- |{}\n", COLUMNS.join(" | "), " --: |".repeat(COLUMNS.len()));
    for (title, counts) in rows(results) {
        table += &format!("| {title} | {} |\n", counts.map(|count| count.to_string()).join(" | "));
    }
    table + known_note(results).as_str()
}

fn known_note(results: &[Judged]) -> String {
    match Tally::of(results).known {
        0 => String::new(),
        known => format!("\nKnown failures among these: {known}\n"),
    }
}

fn junit_tests<'a>(results: &'a [Judged], stale: &'a [String]) -> Vec<Test<'a>> {
    let cases = results.iter().map(|result| {
        let details = details(&result.verdict);
        let outcome = match result.verdict {
            _ if result.known => Outcome::Skipped(format!("a known failure\n{details}")),
            Verdict::Passed => Outcome::Passed,
            Verdict::Failed { .. } => Outcome::Failed(details),
            Verdict::Unsupported { .. } => Outcome::Skipped(details),
            Verdict::Crashed { .. } | Verdict::TimedOut => Outcome::Error(details),
        };
        Test { class: result.clauses.first().map_or("cases", String::as_str), name: result.name, outcome }
    });
    let stale = stale.iter().map(|name| Test { class: "stale", name, outcome: Outcome::Failed(STALE.to_owned()) });
    cases.chain(stale).collect()
}

/// A counter on stderr, if that is a terminal. An adapter can take minutes.
pub struct Progress {
    done: usize,
    total: usize,
}

impl Progress {
    pub fn new(total: usize) -> Self {
        Self { done: 0, total }
    }

    pub fn advance(&mut self) {
        self.done += 1;
        if io::stderr().is_terminal() {
            let line =
                if self.done < self.total { format!("{} of {} cases", self.done, self.total) } else { String::new() };
            drop(write!(io::stderr(), "\r{line:24}\r"));
        }
    }
}
