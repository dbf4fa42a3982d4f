//! What a project's file asks for, and the user's record of having allowed it.

use std::io;
use std::path::PathBuf;

use sha2::{Digest, Sha256};
use toml::{Table, Value};

use super::config::File;
use crate::cli::exit::UsageError;

/// These can neither start a program nor send a key anywhere. Every other setting needs trust.
const HARMLESS: [&str; 4] = ["lint", "model", "effort", "models"];

/// The settings of one file that need trust. Allowing them lasts until one of them changes.
pub(super) struct Grant {
    pub(super) file: PathBuf,
    pub(super) asked: Table,
}

impl Grant {
    pub(super) fn of(file: &File) -> Self {
        let mut asked = file.table.clone();
        strip_harmless(&mut asked);
        if let Some(Value::Table(backends)) = asked.get_mut("backends") {
            backends.iter_mut().filter_map(|(_, backend)| backend.as_table_mut()).for_each(strip_harmless);
            backends.retain(|_, backend| !is_empty(backend));
        }
        asked.retain(|_, value| !is_empty(value));
        Self { file: file.path.clone(), asked }
    }

    pub(super) fn is_given(&self) -> bool {
        let recorded = self.record().ok().and_then(|record| std::fs::read_to_string(record).ok());
        self.asked.is_empty() || recorded == Some(self.digest())
    }

    pub(super) fn give(&self) -> Result<(), UsageError> {
        let record = self.record()?;
        let made = record.parent().map_or(Ok(()), std::fs::create_dir_all);
        made.and_then(|()| std::fs::write(&record, self.digest()))
            .map_err(|cause| UsageError::new(format!("cannot write {}: {cause}", record.display())))
    }

    pub(super) fn revoke(&self) -> Result<(), UsageError> {
        let record = self.record()?;
        match std::fs::remove_file(&record) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
                Err(UsageError::new(format!("cannot remove {}: {cause}", record.display())))
            }
            _ => Ok(()),
        }
    }

    fn digest(&self) -> String {
        sha256(self.asked.to_string().as_bytes())
    }

    /// The record lies outside the project, so that a project cannot bring its own.
    fn record(&self) -> Result<PathBuf, UsageError> {
        let data =
            dirs::data_local_dir().ok_or_else(|| UsageError::new("there is no home folder to record trust in"))?;
        Ok(data.join("rhaiflow").join("trusted").join(sha256(self.file.as_os_str().as_encoded_bytes())))
    }
}

fn strip_harmless(table: &mut Table) {
    table.retain(|key, _| !HARMLESS.contains(&key));
}

fn is_empty(value: &Value) -> bool {
    value.as_table().is_some_and(Table::is_empty)
}

fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}
