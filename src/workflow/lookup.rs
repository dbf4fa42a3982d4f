//! Finding child workflows (clause W1).

use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{LoadError, Workflow};
use crate::diagnostic::Refusal;

/// Finds the workflows that scripts call. A closure will do.
///
/// A run asks once for each distinct child, and waits for the answer.
pub trait Lookup: Send + Sync {
    /// The workflow that `child` stands for.
    fn find(&self, child: &ChildRef) -> Result<Workflow, LookupError>;
}

impl<F: Fn(&ChildRef) -> Result<Workflow, LookupError> + Send + Sync> Lookup for F {
    fn find(&self, child: &ChildRef) -> Result<Workflow, LookupError> {
        self(child)
    }
}

/// The first argument of `workflow()`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum ChildRef {
    /// A `meta.name`.
    Name(String),
    /// A `scriptPath`, as the script wrote it.
    Path(PathBuf),
}

impl fmt::Display for ChildRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => write!(f, "'{name}'"),
            Self::Path(path) => write!(f, "{{ scriptPath: '{}' }}", path.display()),
        }
    }
}

/// Why there is no such child (clause W4).
#[derive(Clone, Debug, thiserror::Error)]
pub enum LookupError {
    /// No workflow has that name.
    #[error("no workflow with that name. Available: {}", if known.is_empty() { "none".to_owned() } else { known.join(", ") })]
    NotFound {
        /// The names that there are.
        known: Vec<String>,
    },
    /// The script may not run.
    #[error("{}", .0.diagnostics().first().map_or("the script is refused", |reason| &reason.message))]
    Refused(#[from] Refusal),
    /// The script cannot be read, for this reason.
    #[error("{0}")]
    Unreadable(String),
}

impl From<LoadError> for LookupError {
    fn from(error: LoadError) -> Self {
        match error {
            LoadError::Refused(refusal) => Self::Refused(refusal),
            other => Self::Unreadable(other.to_string()),
        }
    }
}
