//! A lowered script, as plain data that threads share.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::closure::Closure;
use super::instruction::Linked;
use super::link::Surroundings;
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
}

/// A place in a function's Rhai text, and a step of the operation there.
///
/// An operation such as the path `a.b.c` has a step for each place in the JavaScript at which it can fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Mark {
    pub line: u16,
    pub column: u16,
    pub step: u16,
}

pub const MAX_STEP: usize = 0x1FF;

/// Where a frame is: the number of an operation from 1, a flag and a step. It is 0 before the first operation.
#[derive(Clone, Copy)]
pub(super) struct FrameMark(pub u32);

impl FrameMark {
    const QUOTING: u32 = MAX_STEP as u32 + 1;
    const OPERATION_SHIFT: u32 = Self::QUOTING.ilog2() + 1;

    pub fn of(operation: u32) -> Self {
        Self(operation.wrapping_add(1) << Self::OPERATION_SHIFT)
    }

    pub fn at_step(self, step: usize) -> Self {
        Self(self.0 | step.min(MAX_STEP) as u32)
    }

    /// Lets an error quote the step's subject.
    pub fn quoting(self) -> Self {
        Self(self.0 | Self::QUOTING)
    }

    pub fn operation(self) -> Option<usize> {
        ((self.0 >> Self::OPERATION_SHIFT) as usize).checked_sub(1)
    }

    pub fn step(self) -> u16 {
        self.0 as u16 & MAX_STEP as u16
    }

    pub fn is_quoting(self) -> bool {
        self.0 & Self::QUOTING != 0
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
    /// Each string literal in it is the number of one of the program's texts, since Rhai reads long ones slowly.
    Rhai(String),
    Linked(Vec<u8>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FunctionCode {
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
    pub texts: Vec<String>,
    pub branches: Vec<Span>,
}

impl Image {
    pub fn compile(&self, function: &FunctionCode) -> Result<Linked, String> {
        let text_number = &mut |literal: &str| literal.parse().ok();
        machine::compile(function, Surroundings { functions: &self.functions, text_number })
    }
}

#[derive(Clone)]
pub struct Program {
    pub(super) image: Arc<Image>,
    /// Threads keep what they have compiled of the program for as long as this lives.
    pub(super) in_use: Arc<()>,
}

/// What [`Program::to_bytes`] writes.
type Stored = (String, String, Meta, Vec<FunctionCode>, Vec<String>);

impl Program {
    pub fn new(
        source: Source,
        meta: Meta,
        functions: Vec<FunctionCode>,
        texts: Vec<String>,
        branches: Vec<Span>,
    ) -> Self {
        Self { image: Arc::new(Image { source, meta, functions, texts, branches }), in_use: Arc::default() }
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
        let body = Closure::make(cx, Instance::new(self, globals), 0, Default::default())?;
        Promise::of(cx, body.call(cx, &this, &[])?)
    }

    /// The program with every function as Grain bytecode. The error says what would not compile.
    pub fn to_bytes(&self) -> Result<Vec<u8>, String> {
        let Image { source, meta, functions, texts, .. } = &*self.image;
        let compile = |function: &FunctionCode| {
            Ok(FunctionCode { body: Body::Linked(self.image.compile(function)?.into_bytes()?), ..function.clone() })
        };
        let functions = functions.iter().map(compile).collect::<Result<_, String>>()?;
        let stored: Stored = (source.name().into(), source.text().into(), meta.clone(), functions, texts.clone());
        postcard::to_stdvec(&stored).map_err(|error| error.to_string())
    }

    /// Reads what this same version's [`Self::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, String> {
        let (name, text, meta, functions, texts): Stored =
            postcard::from_bytes(bytes).map_err(|error| error.to_string())?;
        Ok(Self::new(Source::new(name, text), meta, functions, texts, Vec::new()))
    }
}
