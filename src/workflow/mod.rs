//! A compiled script.

mod container;
mod lookup;

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use self::container::{Flaw, Language};
pub use self::lookup::{ChildRef, Lookup, LookupError};
use crate::diagnostic::{Diagnostic, Refusal, rule};
use crate::js::{self, Cx, Object, Promise};
use crate::meta::Meta;
use crate::report::{ErrorKind, Report, ScriptError};
use crate::schema::SchemaCache;
use crate::source::{Source, SourceError, Span};
use crate::{dialect, vm};

/// A script that has been checked and compiled. It is cheap to clone, and serves any number of runs on any threads.
#[derive(Clone)]
pub struct Workflow(Arc<Compiled>);

struct Compiled {
    program: Program,
    /// The compiled file that it was loaded from.
    file: Option<Vec<u8>>,
    schemas: SchemaCache,
}

enum Program {
    JavaScript(vm::Program),
    Rhai(dialect::Program),
}

impl Workflow {
    /// The usual extension of a file that holds [`Workflow::to_bytecode`].
    pub const BYTECODE_EXTENSION: &str = container::EXTENSION;

    /// Checks and compiles a script. It is Rhai if its name ends in `.rhai`, and otherwise JavaScript.
    pub fn compile(source: Source) -> Result<Self, Refusal> {
        Self::build(&source, false)
    }

    /// Like [`Workflow::compile`], but its runs count how often each of [`Workflow::branches`] is taken.
    pub(crate) fn compile_with_coverage(source: &Source) -> Result<Self, Refusal> {
        Self::build(source, true)
    }

    fn build(source: &Source, coverage: bool) -> Result<Self, Refusal> {
        let program = if !source.is_rhai() {
            Program::JavaScript(lower_javascript(source, coverage)?)
        } else if vm::Program::is_listing(source) {
            Program::JavaScript(vm::Program::from_rhai(source)?)
        } else {
            Program::Rhai(dialect::Program::compile(source, coverage)?)
        };
        Ok(Self::new(program, None))
    }

    fn new(program: Program, file: Option<Vec<u8>>) -> Self {
        Self(Arc::new(Compiled { program, file, schemas: SchemaCache::default() }))
    }

    pub(crate) fn branches(&self) -> &[Span] {
        match &self.0.program {
            Program::JavaScript(program) => program.branches(),
            Program::Rhai(program) => program.branches(),
        }
    }

    /// The Rhai source that a JavaScript workflow was lowered to. It is a workflow of its own, in a `.rhai` file.
    pub fn to_rhai(&self) -> Option<String> {
        match &self.0.program {
            Program::JavaScript(program) => program.to_rhai(),
            Program::Rhai(_) => None,
        }
    }

    /// The contents of a compiled file, which this version of rhaiflow loads without the `javascript` feature too.
    ///
    /// It includes the script's text, for the places in errors.
    pub fn to_bytecode(&self) -> Result<Vec<u8>, Refusal> {
        let (language, program) = match &self.0.program {
            Program::JavaScript(program) => (Language::JavaScript, program.to_bytes()),
            Program::Rhai(program) => (Language::Rhai, program.to_bytes()),
        };
        program.map(|program| container::pack(language, &program)).map_err(|cause| {
            let problem = Diagnostic::error(rule::SYNTAX, Span::empty(0), format!("cannot write bytecode: {cause}"));
            Refusal::new(self.source().clone(), vec![problem])
        })
    }

    /// Reads a script and compiles it, or reads a compiled file.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        let path = path.as_ref();
        let mut bytes = Vec::new();
        let opened = File::open(path).and_then(|file| {
            (&file).take(container::MAGIC.len() as u64).read_to_end(&mut bytes)?;
            Ok(file)
        });
        // `Source` has the words for what is wrong with the path.
        let Ok(file) = opened else { return Ok(Self::compile(Source::read(path)?)?) };
        let name = path.display().to_string();
        if !is_compiled(&name, &bytes) {
            return Ok(Self::compile(Source::from_reader(name, io::Cursor::new(bytes).chain(file))?)?);
        }
        match file.take(container::MAX_BYTES).read_to_end(&mut bytes) {
            Ok(_) => Self::from_compiled(name, bytes),
            Err(cause) => Err(SourceError::Unreadable { name, cause }.into()),
        }
    }

    /// Like [`Workflow::read`], for the contents of a file of this name.
    pub fn from_bytes(name: impl Into<String>, bytes: &[u8]) -> Result<Self, LoadError> {
        let name = name.into();
        if is_compiled(&name, bytes) {
            return Self::from_compiled(name, bytes.to_vec());
        }
        Ok(Self::compile(Source::from_reader(name, bytes)?)?)
    }

    fn from_compiled(name: String, file: Vec<u8>) -> Result<Self, LoadError> {
        let program = match container::unpack(&file) {
            Ok((Language::JavaScript, program)) => vm::Program::from_bytes(program).map(Program::JavaScript),
            Ok((Language::Rhai, program)) => dialect::Program::from_bytes(program).map(Program::Rhai),
            Err(Flaw::Damaged(cause)) => Err(cause.to_owned()),
            Err(Flaw::OtherVersion(version)) => return Err(LoadError::OtherVersion { name, version }),
        };
        Ok(Self::new(program.map_err(|cause| LoadError::Damaged { name, cause })?, Some(file)))
    }

    /// What the script says about itself.
    pub fn meta(&self) -> &Meta {
        match &self.0.program {
            Program::JavaScript(program) => program.meta(),
            Program::Rhai(program) => program.meta(),
        }
    }

    /// The script. For a compiled file, it is the one that was compiled.
    pub fn source(&self) -> &Source {
        match &self.0.program {
            Program::JavaScript(program) => program.source(),
            Program::Rhai(program) => program.source(),
        }
    }

    /// The contents of a file from which [`Workflow::from_bytes`] gives this workflow again.
    pub fn bytes(&self) -> &[u8] {
        self.0.file.as_deref().unwrap_or_else(|| self.source().original().as_bytes())
    }

    /// The extension that such a file needs.
    pub fn extension(&self) -> &'static str {
        match self.0.file {
            Some(_) => container::EXTENSION,
            None if self.source().is_rhai() => "rhai",
            None => "js",
        }
    }

    pub(crate) fn schemas(&self) -> &SchemaCache {
        &self.0.schemas
    }

    /// Runs the body up to its first wait, and gives a promise of its result.
    pub(crate) fn start_script(&self, cx: &Cx, globals: Object) -> js::Result<Promise> {
        match &self.0.program {
            Program::JavaScript(program) => program.start(cx, globals),
            Program::Rhai(program) => program.start(cx, globals),
        }
    }
}

fn is_compiled(name: &str, start: &[u8]) -> bool {
    start.starts_with(container::MAGIC) || Path::new(name).extension().is_some_and(|it| it == container::EXTENSION)
}

#[cfg(feature = "javascript")]
fn lower_javascript(source: &Source, coverage: bool) -> Result<vm::Program, Refusal> {
    crate::lower::lower(&crate::syntax::parse(source)?, crate::lower::Options { coverage })
}

#[cfg(not(feature = "javascript"))]
fn lower_javascript(source: &Source, _: bool) -> Result<vm::Program, Refusal> {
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
    /// It is a compiled file that has been changed or cut short.
    #[error("{name} is damaged: {cause}. Compile its script again")]
    Damaged {
        /// The path.
        name: String,
        /// What gave it away.
        cause: String,
    },
    /// It is a compiled file from another version.
    #[error("{name} was compiled by rhaiflow {version}, and this is {}. Compile its script again", env!("CARGO_PKG_VERSION"))]
    OtherVersion {
        /// The path.
        name: String,
        /// The version that wrote it.
        version: String,
    },
}

impl From<&LoadError> for Report {
    fn from(error: &LoadError) -> Self {
        match error {
            LoadError::Refused(refusal) => Self::refused(refusal),
            other => Self::not_started(ScriptError::new(ErrorKind::Refused, "Error", other.to_string())),
        }
    }
}
