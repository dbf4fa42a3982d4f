//! A compiled script.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use super::{ErrorKind, Report, ScriptError};
use crate::diagnostic::Refusal;
use crate::js::{self, Cx, Object, Promise};
use crate::meta::Meta;
use crate::scheduler::schema::SchemaCache;
use crate::source::{Source, SourceError, Span};
use crate::vm::Program;

/// A script that has been checked and compiled. It is cheap to clone, and serves any number of runs on any threads.
#[derive(Clone)]
pub struct Workflow(Arc<Compiled>);

struct Compiled {
    program: Program,
    schemas: SchemaCache,
}

impl Workflow {
    /// Checks and compiles a script. It is Rhai if its name ends in `.rhai`, and otherwise JavaScript.
    pub fn compile(source: Source) -> Result<Self, Refusal> {
        Self::build(&source, false)
    }

    /// Like [`Workflow::compile`], but its runs count how often each of [`Workflow::branches`] is taken.
    pub(crate) fn compile_with_coverage(source: &Source) -> Result<Self, Refusal> {
        Self::build(source, true)
    }

    fn build(source: &Source, coverage: bool) -> Result<Self, Refusal> {
        let program = if source.is_rhai() { Program::from_rhai(source) } else { lower_javascript(source, coverage) }?;
        Ok(Self(Arc::new(Compiled { program, schemas: SchemaCache::default() })))
    }

    pub(crate) fn branches(&self) -> &[Span] {
        self.0.program.branches()
    }

    /// The Rhai source that a JavaScript workflow was lowered to. It is a workflow of its own, in a `.rhai` file.
    pub fn to_rhai(&self) -> Option<String> {
        self.0.program.to_rhai()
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
        self.0.program.meta()
    }

    /// The script.
    pub fn source(&self) -> &Source {
        self.0.program.source()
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
    pub(crate) fn start_script(&self, cx: &Cx, globals: Object) -> js::Result<Promise> {
        self.0.program.start(cx, globals)
    }
}

#[cfg(feature = "javascript")]
fn lower_javascript(source: &Source, coverage: bool) -> Result<Program, Refusal> {
    crate::lower::lower(&crate::syntax::parse(source)?, crate::lower::Options { coverage })
}

#[cfg(not(feature = "javascript"))]
fn lower_javascript(source: &Source, _: bool) -> Result<Program, Refusal> {
    use crate::diagnostic::{Diagnostic, rule};
    let problem = Diagnostic::error(rule::SYNTAX, Span::empty(0), "this build has no JavaScript front end")
        .with_hint("turn on the `javascript` feature, or load what `rhaiflow compile` writes");
    Err(Refusal::new(source.clone(), vec![problem]))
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
