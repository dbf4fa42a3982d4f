//! What is kept of checked scripts: their findings as they will be written, and counts.

use rhaiflow::diagnostic::Severity;

use super::Checked;
use super::formats::{Entries, Format};
use crate::cli::common::units::plural;

const SEVERITIES: [Severity; 3] = [Severity::Error, Severity::Warning, Severity::Hint];

#[derive(Default)]
pub struct Report {
    pub entries: Entries,
    scripts: usize,
    /// In the order of [`SEVERITIES`].
    findings: [usize; 3],
    fixable: usize,
    fixed: usize,
}

impl Report {
    pub(super) fn of(Checked { source, found, fixes }: &Checked, format: Format, color: bool) -> Self {
        Self {
            entries: format.entries(source, found, color),
            scripts: 1,
            findings: SEVERITIES.map(|severity| found.iter().filter(|found| found.severity == severity).count()),
            fixable: found.iter().filter(|found| found.fix.is_some()).count(),
            fixed: *fixes,
        }
    }

    pub fn add(&mut self, other: Self) {
        self.entries.lines.extend(other.entries.lines);
        self.entries.values.extend(other.entries.values);
        self.scripts += other.scripts;
        self.findings = std::array::from_fn(|index| self.findings[index] + other.findings[index]);
        self.fixable += other.fixable;
        self.fixed += other.fixed;
    }

    pub fn is_empty(&self) -> bool {
        self.scripts == 0
    }

    fn counts(&self) -> impl Iterator<Item = (Severity, usize)> {
        SEVERITIES.into_iter().zip(self.findings).filter(|&(_, count)| count > 0)
    }

    pub fn has_any(&self, at_least: Severity) -> bool {
        self.counts().any(|(severity, _)| severity >= at_least)
    }

    pub fn summary(&self) -> String {
        let counts: Vec<String> = self.counts().map(|(severity, count)| plural(count, &severity.to_string())).collect();
        let counts = if counts.is_empty() { "nothing found".into() } else { counts.join(", ") };
        let fixed = match self.fixed {
            0 => String::new(),
            fixed => format!(" and fixed {}", plural(fixed, "problem")),
        };
        let fixable = match self.fixable {
            0 => String::new(),
            fixable => format!(" `--fix` mends {fixable}."),
        };
        format!("Checked {}{fixed}: {counts}.{fixable}", plural(self.scripts, "script"))
    }
}
