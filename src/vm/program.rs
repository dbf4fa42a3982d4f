//! A lowered script, as plain data that threads share.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::loaded::Instance;
use super::machine;
use crate::js::{self, Cx, Object, Promise, Value};
use crate::meta::Meta;
use crate::source::{Source, Span};

/// How a function may be used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    /// An arrow or a method, which `new` refuses.
    #[default]
    Plain,
    Constructor,
    Class,
    DerivedClass,
    Async,
    Generator,
    AsyncGenerator,
}

#[cfg(feature = "javascript")]
impl Form {
    pub fn waits(self) -> bool {
        matches!(self, Self::Async | Self::Generator | Self::AsyncGenerator)
    }
}

/// Something that a call passes besides the named parameters, if the function uses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Input {
    This,
    NewTarget,
    Callee,
    Arguments,
    Rest,
}

/// How to call a function's `fn`.
///
/// Its Rhai parameters are the resume variables if it waits, then the captures, the parameters, the inputs, and the
/// locals, which start as `()`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Header {
    /// Its JavaScript `name` and `length`.
    pub name: String,
    pub length: u32,
    pub form: Form,
    pub captures: Vec<String>,
    pub parameters: u16,
    pub inputs: Vec<Input>,
    pub locals: u16,
}

/// A place in a function's Rhai text, and a step of the operation there.
///
/// A fused operation, such as the path `a.b.c`, has a step for each place in the JavaScript at which it can fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Mark(pub u32);

impl Mark {
    pub const MAX_COLUMN: u32 = 0xFF;
    pub const MAX_STEP: u32 = 0x7F;
    /// Set while an error may quote the operation's subject.
    pub(super) const QUOTING: u32 = 0x80;

    pub fn new(line: u32, column: u32) -> Self {
        Self(line.min(0xFFFF) << 16 | column.min(Self::MAX_COLUMN) << 8)
    }

    pub fn step(self, step: usize) -> Self {
        Self(self.0 | (step as u32).min(Self::MAX_STEP))
    }

    pub(super) fn line(self) -> u32 {
        self.0 >> 16
    }

    pub(super) fn column(self) -> u32 {
        self.0 >> 8 & Self::MAX_COLUMN
    }
}

/// The JavaScript behind a mark.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct MarkedSite {
    pub mark: Mark,
    pub offset: u32,
    /// The start and end of what an error quotes. They are equal if there is nothing.
    pub subject: (u32, u32),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Body {
    Rhai(String),
    Bytecode(Vec<u8>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FunctionCode {
    /// The name of the `fn`. It ends in `_` and the function's number.
    pub symbol: String,
    pub header: Header,
    pub body: Body,
    /// How deep Rhai's parser will recurse, at most.
    pub nesting: u32,
    /// The start and end of its text in the program's source.
    pub extent: (u32, u32),
    /// In order of marks. `None` if the program's source is the Rhai text itself.
    pub sites: Option<Vec<MarkedSite>>,
}

pub(super) struct Image {
    pub source: Source,
    pub meta: Meta,
    /// The script's body is the first.
    pub functions: Vec<FunctionCode>,
    pub branches: Vec<Span>,
}

#[derive(Clone)]
pub struct Program {
    pub(super) image: Arc<Image>,
    /// Threads keep what they have compiled of the program for as long as this lives.
    pub(super) in_use: Arc<()>,
}

/// What [`Program::to_bytes`] writes.
type Stored = (String, String, Meta, Vec<FunctionCode>);

impl Program {
    pub fn new(source: Source, meta: Meta, functions: Vec<FunctionCode>, branches: Vec<Span>) -> Self {
        Self { image: Arc::new(Image { source, meta, functions, branches }), in_use: Arc::default() }
    }

    pub fn source(&self) -> &Source {
        &self.image.source
    }

    pub fn meta(&self) -> &Meta {
        &self.image.meta
    }

    /// The branches that [`Cx::take_branch_counts`] counts. There are none unless it was lowered with coverage.
    pub fn branches(&self) -> &[Span] {
        &self.image.branches
    }

    /// Runs the script's body up to its first `await`.
    pub fn start(&self, cx: &Cx, globals: Object) -> js::Result<Promise> {
        let this = Value::from(&globals);
        let body = Instance::new(self, globals).closure(cx, 0, |_| None)?;
        Promise::of(cx, body.call(cx, &this, &[])?)
    }

    /// The program with every function as Grain bytecode. The error says what would not compile.
    pub fn to_bytes(&self) -> Result<Vec<u8>, String> {
        let Image { source, meta, functions, .. } = &*self.image;
        let compile = |function: &FunctionCode| {
            let bytecode = machine::compile(function)?.write().map_err(|error| error.to_string())?;
            Ok(FunctionCode { body: Body::Bytecode(bytecode), ..function.clone() })
        };
        let functions = functions.iter().map(compile).collect::<Result<_, String>>()?;
        let stored: Stored = (source.name().into(), source.text().into(), meta.clone(), functions);
        postcard::to_stdvec(&stored).map_err(|error| error.to_string())
    }

    /// Reads what this same version's [`Self::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, String> {
        let (name, text, meta, functions): Stored = postcard::from_bytes(bytes).map_err(|error| error.to_string())?;
        Ok(Self::new(Source::new(name, text), meta, functions, Vec::new()))
    }
}
