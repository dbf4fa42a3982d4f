//! The results as text, which is printed as it comes, or as JSON or JUnit XML at the end.

use std::path::Path;

use rhaiflow::cases::CaseError;
use rhaiflow::diagnostic::{Diagnostic, Severity, printable};
use rhaiflow::explore::{Exploration, Finding, FindingKind};
use rhaiflow::runtime::LoadError;
use rhaiflow::simulation::Replies;
use rhaiflow::source::{Position, Source, Span};
use serde_json::{Value, json};

use super::targets::shown;
use super::written::Verdict;
use crate::cli::common::junit::{self, Outcome, Test};
use crate::cli::common::output::{has_color, print_json, printable_lines, say, shell_word, to_stdout};
use crate::cli::common::units::plural;
use crate::cli::exit::{Exit, UsageError};

/// Replies and args up to this long are shown as a command.
const MAX_COMMAND_BYTES: usize = 600;
const MAX_MISSED_LINES: usize = 12;
const NEEDS_ARGS: &str = "the script started no agent with any args that were made up, so pass it some with --args";

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Junit,
}

#[derive(Default)]
pub struct Printer {
    format: Format,
    explorations: Vec<Exploration>,
    /// Each with its file.
    verdicts: Vec<(String, Verdict)>,
    /// The files that could not be tested, and why.
    errors: Vec<(String, String)>,
}

impl Printer {
    pub fn new(format: Format) -> Self {
        Self { format, ..Self::default() }
    }

    fn print(&self, text: impl FnOnce() -> String) -> Result<(), UsageError> {
        if self.format == Format::Text { to_stdout(|stdout| stdout.write_all(text().as_bytes())) } else { Ok(()) }
    }

    pub fn refusal(&mut self, path: &Path, error: &LoadError) {
        let render = |color| match error {
            LoadError::Refused(refusal) => refusal.render(color),
            other => format!("error: {}", printable(&other.to_string())),
        };
        say(render(has_color(&std::io::stderr())));
        self.errors.push((path.display().to_string(), render(false)));
    }

    pub fn tests(&mut self, path: &Path, verdicts: Result<Vec<Verdict>, CaseError>) -> Result<(), UsageError> {
        let file = path.display().to_string();
        match verdicts {
            Ok(verdicts) => {
                self.print(|| verdicts_text(path, &verdicts))?;
                self.verdicts.extend(verdicts.into_iter().map(|verdict| (file.clone(), verdict)));
            }
            Err(error) => {
                say(format!("error: {}: {}", shown(path), printable(&error.to_string())));
                self.errors.push((file, error.to_string()));
            }
        }
        Ok(())
    }

    pub fn exploration(&mut self, source: &Source, exploration: Exploration) -> Result<(), UsageError> {
        self.print(|| exploration_text(source, &exploration))?;
        self.explorations.push(exploration);
        Ok(())
    }

    pub fn finish(self) -> Result<Exit, UsageError> {
        let findings = self.explorations.iter().map(|exploration| exploration.findings.len()).sum();
        let failed = self.verdicts.iter().filter(|(_, verdict)| !verdict.passed).count();
        match self.format {
            Format::Json => print_json(&self.json())?,
            Format::Junit => to_stdout(|stdout| stdout.write_all(junit::render("rhaiflow", &self.junit()).as_bytes()))?,
            Format::Text if self.explorations.len() > 1 => self.print(|| {
                let tests = format!(", and {failed} of {} failed", plural(self.verdicts.len(), "test"));
                let tests = if self.verdicts.is_empty() { "" } else { &tests };
                format!("\n{} in {}{tests}\n", plural(findings, "finding"), plural(self.explorations.len(), "script"))
            })?,
            Format::Text => {}
        }
        Ok(match (self.errors.is_empty(), findings + failed) {
            (false, _) => Exit::Refused,
            (true, 0) => Exit::Success,
            (true, _) => Exit::Failure,
        })
    }

    fn json(&self) -> Value {
        let all = |part: fn(&Exploration) -> &Vec<Finding>| self.explorations.iter().flat_map(part).collect::<Vec<_>>();
        let scripts = self.explorations.iter().map(|exploration| {
            let mut script = json!(exploration);
            (script["findings"], script["hints"]) = (exploration.findings.len().into(), exploration.hints.len().into());
            script
        });
        let tests = self.verdicts.iter().map(|(file, verdict)| {
            let mut test = json!(verdict);
            test["file"] = file.as_str().into();
            test
        });
        json!({
            "findings": all(|exploration| &exploration.findings),
            "hints": all(|exploration| &exploration.hints),
            "runs": self.explorations.iter().map(|exploration| exploration.runs).sum::<usize>(),
            "scripts": scripts.collect::<Value>(),
            "tests": tests.collect::<Value>(),
            "errors": self.errors.iter().map(|(file, message)| json!({ "file": file, "message": message })).collect::<Value>(),
        })
    }

    fn junit(&self) -> Vec<Test<'_>> {
        let outcome = |details: String| if details.is_empty() { Outcome::Passed } else { Outcome::Failed(details) };
        let written = self.verdicts.iter().map(|(class, it)| Test {
            class,
            name: &it.name,
            outcome: outcome(it.details.clone()),
        });
        let explored = self.explorations.iter().map(|it| {
            let describe = |finding| format!("{finding}\n  {}\n", reproduction(&it.file, finding));
            let outcome = match outcome(it.findings.iter().map(describe).collect()) {
                Outcome::Passed if it.needs_args => Outcome::Skipped(NEEDS_ARGS.to_owned()),
                outcome => outcome,
            };
            Test { class: &it.file, name: "exploration", outcome }
        });
        let unread = self.errors.iter().map(|(class, why)| Test {
            class,
            name: "loading",
            outcome: Outcome::Error(why.clone()),
        });
        written.chain(explored).chain(unread).collect()
    }
}

fn verdicts_text(path: &Path, verdicts: &[Verdict]) -> String {
    let failures = verdicts.iter().filter(|verdict| !verdict.passed);
    let describe =
        |it: &Verdict| format!("FAILED {}\n  {}\n\n", printable(&it.name), printable_lines(&it.details, "  "));
    let passed = verdicts.len() - failures.clone().count();
    let updated = match verdicts.iter().filter(|verdict| verdict.updated).count() {
        0 => String::new(),
        updated => format!(", {} written", plural(updated, "snapshot")),
    };
    let failures: String = failures.map(describe).collect();
    format!("{failures}{}: {passed} passed, {} failed{updated}\n", shown(path), verdicts.len() - passed)
}

fn exploration_text(source: &Source, exploration: &Exploration) -> String {
    let Exploration { file, findings, hints, call_sites, .. } = exploration;
    let mut text = String::new();
    for finding in findings.iter().chain(hints) {
        let child = (finding.file != *file).then(|| Source::read(&finding.file));
        text += &match child.as_ref().map_or(Ok(source), Result::as_ref) {
            Ok(source) => diagnostic(source, finding)
                .with_hint(reproduction(file, finding))
                .render(source, has_color(&std::io::stdout())),
            Err(_) => format!("{finding}\n  {}", printable(&reproduction(file, finding))),
        };
        text += "\n\n";
    }
    let count = if findings.is_empty() { "no findings".to_owned() } else { plural(findings.len(), "finding") };
    text += &format!("{}: {count}; {}\n", printable(file), exploration.summary());

    let mut note = |note: &str| text += &format!("  {}\n", printable(note));
    if let Some(args) = &exploration.inferred_args {
        note(&format!("made-up args: {args}"));
    }
    if exploration.needs_args {
        note(NEEDS_ARGS);
    } else if let missed @ [_, ..] = &call_sites.missed_lines[..] {
        let lines: Vec<String> = missed.iter().take(MAX_MISSED_LINES).map(u32::to_string).collect();
        let more = if missed.len() > MAX_MISSED_LINES { ", …" } else { "" };
        note(&format!("no run reached the agent at line {}{more}", lines.join(", ")));
    }
    if !exploration.settled {
        note("the search was still under way, and a higher --runs takes it further");
    }
    text
}

fn diagnostic(source: &Source, finding: &Finding) -> Diagnostic {
    let word_at = |line, column| {
        let start = source.offset(Position { line, column });
        let rest = &source.text()[start as usize..];
        let length = rest.find(|next: char| !next.is_alphanumeric() && next != '_').unwrap_or(rest.len());
        Span::new(start, start + length as u32)
    };
    let severity = if finding.kind == FindingKind::Order { Severity::Hint } else { Severity::Error };
    let place = word_at(finding.line, finding.column);
    let causes =
        finding.causes.iter().filter(|site| *site.file == finding.file).map(|site| word_at(site.line, site.column));
    let diagnostic = Diagnostic::new(finding.kind.into(), severity, place, &finding.message);
    causes
        .filter(|&cause| cause != place)
        .fold(diagnostic, |diagnostic, cause| diagnostic.with_label(cause, "because of this call"))
}

/// A command that makes the finding happen.
fn reproduction(script: &str, finding: &Finding) -> String {
    let replies =
        (!finding.replies.is_empty()).then(|| json!(Replies { replies: finding.replies.clone() }).to_string());
    let feed = replies.as_ref().map(|replies| format!("printf %s {} | ", shell_word(replies)));
    let flags = [
        replies.as_ref().map(|_| " --replies -".to_owned()),
        finding.args.as_ref().map(|args| format!(" --args {}", shell_word(&args.to_string()))),
        finding.budget.map(|budget| format!(" --budget {budget}")),
        finding.concurrency.map(|concurrency| format!(" --concurrency {concurrency}")),
    ];
    let script = if script.starts_with('-') { format!("./{script}") } else { script.to_owned() };
    let flags: String = flags.into_iter().flatten().collect();
    match format!("{}rhaiflow run {} --mock{flags}", feed.unwrap_or_default(), shell_word(&script)) {
        command if command.len() <= MAX_COMMAND_BYTES => command,
        _ => "--save keeps the replies that show it as a test, and --json prints them".to_owned(),
    }
}
