//! The user's record of having allowed something, for as long as it stays the same.

use std::io;
use std::path::PathBuf;

use rhaiflow::text::sha256;

use crate::cli::common::folders;
use crate::cli::exit::UsageError;

pub struct Consent {
    /// The folder of the records of one kind.
    kind: &'static str,
    name: String,
    digest: String,
}

impl Consent {
    /// Consent to `subject` with this `content`. Giving it replaces that to any other content.
    pub fn new(kind: &'static str, subject: &[u8], content: &[u8]) -> Self {
        Self { kind, name: sha256(subject), digest: sha256(content) }
    }

    pub fn is_given(&self) -> bool {
        self.record().is_ok_and(|record| std::fs::read_to_string(record).is_ok_and(|digest| digest == self.digest))
    }

    pub fn give(&self) -> Result<(), UsageError> {
        let record = self.record()?;
        let made = record.parent().map_or(Ok(()), std::fs::create_dir_all);
        made.and_then(|()| std::fs::write(&record, &self.digest))
            .map_err(|cause| UsageError::new(format!("cannot write {}: {cause}", record.display())))
    }

    pub fn revoke(&self) -> Result<(), UsageError> {
        let record = self.record()?;
        match std::fs::remove_file(&record) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
                Err(UsageError::new(format!("cannot remove {}: {cause}", record.display())))
            }
            _ => Ok(()),
        }
    }

    /// The record lies outside the project, so that a project cannot bring its own.
    fn record(&self) -> Result<PathBuf, UsageError> {
        let folder =
            folders::data(self.kind).ok_or_else(|| UsageError::new("there is no home folder to record trust in"))?;
        Ok(folder.join(&self.name))
    }
}
