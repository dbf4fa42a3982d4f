//! A compiled script.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use super::{ErrorKind, Report, ScriptError};
use crate::diagnostic::{Diagnostic, Refusal, rule};
use crate::js::{self, Cx, Object, Promise};
use crate::meta::Meta;
use crate::scheduler::schema::SchemaCache;
use crate::source::{Source, SourceError, Span};

/// A script that has been checked and compiled. It is cheap to clone, and serves any number of runs on any threads.
#[derive(Clone)]
pub struct Workflow(Arc<Compiled>);

struct Compiled {
    source: Source,
    meta: Meta,
    schemas: SchemaCache,
}

impl Workflow {
    /// Checks and compiles a script. It is Rhai if its name ends in `.rhai`, and otherwise JavaScript.
    pub fn compile(source: Source) -> Result<Self, Refusal> {
        let reason = Diagnostic::error(rule::SYNTAX, Span::empty(0), "scripts cannot be compiled yet");
        Err(Refusal::new(source, vec![reason]))
    }

    /// Reads and compiles a file.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        Ok(Self::compile(Source::read(path)?)?)
    }

    /// Compiles the contents of a file of this name.
    pub fn from_bytes(name: impl Into<String>, bytes: &[u8]) -> Result<Self, LoadError> {
        Ok(Self::compile(Source::from_reader(name, bytes)?)?)
    }

    /// What the script says about itself.
    pub fn meta(&self) -> &Meta {
        &self.0.meta
    }

    /// The script.
    pub fn source(&self) -> &Source {
        &self.0.source
    }

    /// The contents of a file from which [`Workflow::from_bytes`] gives this workflow again.
    pub fn bytes(&self) -> &[u8] {
        self.source().original().as_bytes()
    }

    /// The extension that such a file needs.
    pub fn extension(&self) -> &'static str {
        if self.source().is_rhai() { "rhai" } else { "js" }
    }

    pub(crate) fn schemas(&self) -> &SchemaCache {
        &self.0.schemas
    }

    /// Runs the body up to its first wait, and gives a promise of its result.
    pub(crate) fn start_script(&self, cx: &Cx, _: Object) -> js::Result<Promise> {
        Err(cx.unsupported("running scripts yet"))
    }
}

impl fmt::Debug for Workflow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Workflow").field("name", &self.meta().name).field("source", self.source()).finish()
    }
}

/// Why a file gives no [`Workflow`].
#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    /// It cannot be read as a script.
    #[error(transparent)]
    Unreadable(#[from] SourceError),
    /// The script may not run.
    #[error(transparent)]
    Refused(#[from] Refusal),
}

impl From<&LoadError> for Report {
    fn from(error: &LoadError) -> Self {
        match error {
            LoadError::Refused(refusal) => Self::refused(refusal),
            other => Self::not_started(ScriptError::new(ErrorKind::Refused, "Error", other.to_string())),
        }
    }
}
