//! `rhaiflow list`.

use std::fmt::Write;
use std::path::PathBuf;

use rhaiflow::catalog::{Entry, Origin};
use rhaiflow::diagnostic::printable;
use rhaiflow::meta::Meta;
use rhaiflow::runtime::LoadError;
use serde::Serialize;

use super::common::output::{print_json, to_stdout};
use super::exit::{Exit, UsageError};
use super::run::script::catalog;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  rhaiflow list --json")]
pub struct Args {
    /// Print a JSON array
    #[arg(long)]
    json: bool,
}

/// A script that the search by name comes across.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Listed {
    #[serde(flatten)]
    pub meta: Option<Meta>,
    origin: Origin,
    path: Option<PathBuf>,
    /// The file that has its name and is found first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shadowed_by: Option<PathBuf>,
    /// Why it has no name.
    #[serde(skip_serializing_if = "Option::is_none")]
    skipped: Option<String>,
}

pub fn listing() -> Vec<Listed> {
    let entries: Vec<Entry> = catalog().entries().collect();
    let list = |(index, entry): (usize, &Entry)| Listed {
        meta: entry.workflow.as_ref().ok().map(|workflow| workflow.meta().clone()),
        origin: entry.origin,
        path: entry.path.clone(),
        shadowed_by: entries[..index]
            .iter()
            .find(|earlier| entry.name().is_some() && earlier.name() == entry.name())
            .and_then(|earlier| earlier.path.clone()),
        skipped: entry.workflow.as_ref().err().map(|error| match error {
            LoadError::Refused(refusal) if let Some(first) = refusal.diagnostics().first() => {
                format!("line {}: {}", refusal.position().line, first.message)
            }
            other => other.to_string(),
        }),
    };
    entries.iter().enumerate().map(list).collect()
}

impl Listed {
    fn describe(&self, text: &mut String) {
        let place = self.path.as_ref().map_or_else(|| "built in".into(), |path| path.display().to_string());
        let (name, details) = match (&self.meta, &self.shadowed_by) {
            (None, _) => ("skipped", vec![self.skipped.clone().unwrap_or_default()]),
            (Some(meta), Some(other)) => (&*meta.name, vec![format!("shadowed by {}", other.display())]),
            (Some(meta), None) => {
                let when = meta.when_to_use.iter().map(|when| format!("When: {when}"));
                (&*meta.name, [meta.description.clone()].into_iter().chain(when).collect())
            }
        };
        let _ = writeln!(text, "{} ({})", printable(name), printable(&place));
        details.iter().for_each(|detail| text.extend(["    ", &printable(detail), "\n"]));
    }
}

pub fn main(args: Args) -> Result<Exit, UsageError> {
    let listed = listing();
    if args.json {
        print_json(&listed)?;
    } else {
        let mut text = String::new();
        listed.iter().for_each(|entry| entry.describe(&mut text));
        to_stdout(|out| out.write_all(text.as_bytes()))?;
    }
    Ok(Exit::Success)
}
