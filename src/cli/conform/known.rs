//! The known-failures file: the names of cases, one a line, and `#` comments.

use std::path::{Path, PathBuf};
use std::{fs, io};

use rhaiflow::cases::Case;
use rhaiflow::text;

use super::verdict::Judged;
use crate::cli::exit::UsageError;

#[derive(Default)]
pub struct KnownFailures {
    path: PathBuf,
    lines: Vec<String>,
}

impl KnownFailures {
    pub fn read(path: &Path, may_be_new: bool) -> Result<Self, UsageError> {
        let text = match fs::File::open(path).and_then(text::read) {
            Err(error) if may_be_new && error.kind() == io::ErrorKind::NotFound => String::new(),
            read => read.map_err(|error| UsageError::new(format!("cannot read {}: {error}", path.display())))?,
        };
        let lines = text.lines().map(|line| line.trim().to_owned()).collect();
        Ok(Self { path: path.to_owned(), lines })
    }

    pub fn lists(&self, name: &str) -> bool {
        self.lines.iter().any(|line| line == name)
    }

    /// The entries that name no case, or one that ran and did not fail.
    pub fn stale(&self, all: &[Case], results: &[Judged]) -> Vec<String> {
        let is_stale = |name: &&String| match results.iter().find(|result| result.name == *name) {
            Some(result) => !result.verdict.is_failure(),
            None => !all.iter().any(|case| case.name == **name),
        };
        self.lines.iter().filter(|line| !line.is_empty() && !line.starts_with('#')).filter(is_stale).cloned().collect()
    }

    /// Makes the file agree with `results`. Comments stay, and so do the entries of cases that did not run.
    pub fn update(&mut self, all: &[Case], results: &[Judged]) -> Result<(), UsageError> {
        let stale = self.stale(all, results);
        self.lines.retain(|line| !stale.contains(line));
        for result in results {
            if result.verdict.is_failure() && !self.lists(result.name) {
                self.lines.push(result.name.to_owned());
            }
        }
        let text: String = self.lines.iter().map(|line| format!("{line}\n")).collect();
        fs::write(&self.path, text)
            .map_err(|error| UsageError::new(format!("cannot write {}: {error}", self.path.display())))
    }
}
