//! Running the cases of one file.

use std::path::Path;
use std::{fs, io};

use rhaiflow::cases::{Case, CaseError, CaseFile, Difference};
use rhaiflow::explore::{Options, check_case};
use rhaiflow::text;
use serde::Serialize;
use serde_json::Value;

use super::targets::shown;
use crate::cli::check::files;

/// Two values up to this long are shown whole, and longer ones as a diff.
const SHORT_VALUE_BYTES: usize = 80;

#[derive(Serialize)]
pub struct Verdict {
    pub name: String,
    pub passed: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub updated: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    differences: Vec<Difference>,
    /// All that went wrong, for a person.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub details: String,
}

pub fn run(path: &Path, options: &Options, update: bool) -> Result<Vec<Verdict>, CaseError> {
    let judge = |case: &Case| {
        let mut verdict = Verdict {
            name: case.name.clone(),
            passed: false,
            updated: false,
            differences: Vec::new(),
            details: String::new(),
        };
        if let Err(error) = verdict.fill(case, options, update) {
            verdict.details += &format!("{error}\n");
        }
        Verdict { passed: verdict.details.is_empty(), ..verdict }
    };
    Ok(CaseFile::read(path)?.cases.iter().map(judge).collect())
}

impl Verdict {
    fn fill(&mut self, case: &Case, options: &Options, update: bool) -> Result<(), CaseError> {
        let checked = check_case(case, options.children.clone())?;
        self.details = checked.differences.iter().map(explain).collect();
        self.differences = checked.differences;
        let Some(path) = &case.snapshot else { return Ok(()) };
        let named = |cause: io::Error| io::Error::new(cause.kind(), format!("{}: {cause}", shown(path)));
        let kept = match fs::File::open(path).and_then(text::read) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => None,
            read => Some(read.map_err(named)?),
        };
        match kept.as_deref() {
            Some(kept) if kept.trim_end().lines().map(str::trim_end).eq(checked.trace.lines()) => {}
            _ if update => {
                write_snapshot(path, kept.as_deref(), &checked.trace).map_err(named)?;
                self.updated = true;
            }
            Some(kept) => {
                let changes = diff(kept, &checked.trace);
                self.details += &format!("the trace differs from {}, which --update rewrites\n{changes}", shown(path));
            }
            None => self.details += &format!("there is no snapshot {} yet, and --update writes it\n", shown(path)),
        }
        Ok(())
    }
}

/// A mistyped path must not cost a file, so one is overwritten only if its name or its first line is a snapshot's.
pub fn write_snapshot(path: &Path, kept: Option<&str>, trace: &str) -> io::Result<()> {
    let is_event = |line: &str| line.split_once(' ').is_some_and(|(time, _)| time.parse::<u64>().is_ok());
    match kept.map(str::trim) {
        Some(kept) if kept.lines().next().is_none_or(is_event) || path.extension().is_some_and(|it| it == "snap") => {
            files::replace(path, trace)
        }
        Some(_) => Err(io::Error::other("this is no snapshot, so it is not overwritten")),
        None => path.parent().into_iter().try_for_each(fs::create_dir_all).and_then(|()| fs::write(path, trace)),
    }
}

fn explain(Difference { field, expected, actual }: &Difference) -> String {
    let spread = |text: &str| match serde_json::from_str(text).ok()? {
        Value::String(text) => Some(text + "\n"),
        mut value => {
            Value::sort_all_objects(&mut value);
            Some(format!("{value:#}\n"))
        }
    };
    let is_long = expected.len().max(actual.len()) > SHORT_VALUE_BYTES;
    match spread(expected).zip(spread(actual)).filter(|(expected, actual)| is_long && expected != actual) {
        Some((expected, actual)) => format!("{field} (- expected, + actual)\n{}", diff(&expected, &actual)),
        None => format!("{field}\n  - expected: {expected}\n  + actual:   {actual}\n"),
    }
}

fn diff(expected: &str, actual: &str) -> String {
    let patch = diffy::create_patch(expected, actual);
    let formatter = diffy::PatchFormatter::new().missing_newline_message(false).suppress_blank_empty(false);
    // The first two lines would name the files.
    formatter.fmt_patch(&patch).to_string().lines().skip(2).map(|line| format!("  {line}\n")).collect()
}
