//! The flag that says where runs are stored.

use std::path::PathBuf;

use rhaiflow::journal::store::{Store, StoreError};

use super::folders;
use super::output::shell_word;
use crate::cli::exit::UsageError;

#[derive(clap::Args, Clone, Default)]
pub struct StoreFlag {
    /// The folder of stored runs [default: $RHAIFLOW_STORE, or rhaiflow/runs in the user's data folder]
    #[arg(long, value_name = "DIR", global = true)]
    pub store: Option<PathBuf>,
}

impl StoreFlag {
    pub fn open(&self) -> Result<Store, UsageError> {
        let from_environment = || std::env::var_os("RHAIFLOW_STORE").filter(|root| !root.is_empty()).map(PathBuf::from);
        let root = self.store.clone().or_else(from_environment).or_else(|| folders::data("runs"));
        root.map(Store::new).ok_or_else(|| UsageError::new("there is no home folder to store runs in, so pass --store"))
    }

    /// The command that resumes a run of this store, ready to paste into a shell.
    pub fn resume_command(&self, run: &str) -> String {
        let Some(root) = &self.store else { return format!("rhaiflow resume {run}") };
        format!("rhaiflow resume {run} --store {}", shell_word(&Store::new(root).root().to_string_lossy()))
    }
}

impl From<StoreError> for UsageError {
    fn from(error: StoreError) -> Self {
        Self::new(error)
    }
}
