//! A compiled Rhai script, as threads share it and as one thread has it.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::{Arc, Weak};

use rhai::{Engine, grain};
use rustc_hash::FxHashMap;

use super::compile::{Compiled, compile};
use super::run::script::Script;
use super::{library, run};
use crate::diagnostic::Refusal;
use crate::js::{self, Cx, Halt, Object, Promise};
use crate::meta::Meta;
use crate::source::{Source, Span};

/// The weak pointer keeps the address from being used again, and tells when the program is gone.
type Entry = (Weak<Image>, Rc<Script>);

thread_local! {
    /// Grain's programs cannot cross threads, so each thread makes its own.
    static LOADED: RefCell<FxHashMap<*const Image, Entry>> = RefCell::default();
    static ENGINE: Rc<Engine> = Rc::new(library::engine());
}

pub struct Program(Arc<Image>);

struct Image {
    source: Source,
    meta: Meta,
    branches: Vec<Span>,
    /// Only for a compiled file. Rhai compiles source faster than it reads bytecode.
    bytecode: Option<Vec<u8>>,
}

/// What [`Program::to_bytes`] writes: the script's name and text, its `meta`, and its bytecode.
type Stored<'a> = (&'a str, &'a str, Meta, &'a [u8]);

impl Program {
    /// With `coverage`, runs count how often each of [`Self::branches`] is taken.
    pub fn compile(source: &Source, coverage: bool) -> Result<Self, Refusal> {
        let Compiled { meta, bytecode, branches } = compile(source, coverage)?;
        let program = Self(Arc::new(Image { source: source.clone(), meta, branches, bytecode: None }));
        program.keep(bytecode);
        Ok(program)
    }

    pub fn source(&self) -> &Source {
        &self.0.source
    }

    pub fn meta(&self) -> &Meta {
        &self.0.meta
    }

    pub fn branches(&self) -> &[Span] {
        &self.0.branches
    }

    /// Runs the script up to its first wait.
    pub fn start(&self, cx: &Cx, globals: Object) -> js::Result<Promise> {
        let script = self.load().map_err(|message| cx.halt(Halt::Other { name: "Error", message }))?;
        run::start(cx, ENGINE.with(Rc::clone), script, globals)
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>, String> {
        let bytecode = self.load()?.bytecode.write().map_err(|error| error.to_string())?;
        let stored: Stored = (self.source().name(), self.source().text(), self.meta().clone(), &bytecode);
        postcard::to_stdvec(&stored).map_err(|error| error.to_string())
    }

    /// Reads what this same version's [`Self::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, String> {
        let (name, text, meta, bytecode): Stored = postcard::from_bytes(bytes).map_err(|error| error.to_string())?;
        let image =
            Image { source: Source::new(name, text), meta, branches: Vec::new(), bytecode: Some(bytecode.into()) };
        let program = Self(Arc::new(image));
        program.load()?;
        Ok(program)
    }

    fn load(&self) -> Result<Rc<Script>, String> {
        if let Some(loaded) = LOADED.with_borrow(|all| Some(all.get(&Arc::as_ptr(&self.0))?.1.clone())) {
            return Ok(loaded);
        }
        Ok(self.keep(match &self.0.bytecode {
            Some(bytes) => grain::Program::read(bytes).map_err(|error| error.to_string())?.into_owned(),
            None => compile(self.source(), !self.branches().is_empty()).map_err(|error| error.to_string())?.bytecode,
        }))
    }

    fn keep(&self, bytecode: grain::Program<'static>) -> Rc<Script> {
        let loaded = Rc::new(Script::new(self.source().clone(), bytecode));
        LOADED.with_borrow_mut(|all| {
            all.retain(|_, (image, _)| image.strong_count() > 0);
            all.insert(Arc::as_ptr(&self.0), (Arc::downgrade(&self.0), loaded.clone()));
        });
        loaded
    }
}
