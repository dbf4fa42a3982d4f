//! A program as one thread has it, and as one run has it.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::{Arc, Weak};

use rhai::{Dynamic, grain};
use rustc_hash::FxHashMap;

use super::bridge::malformed;
use super::closure::Closure;
use super::constants::Constants;
use super::machine;
use super::program::{FunctionCode, Image, Mark, MarkedSite, Program};
use crate::js::{self, Code, Cx, Object};
use crate::source::{Position, Source, Span};

thread_local! {
    static LOADED: RefCell<FxHashMap<*const Image, Rc<Loaded>>> = RefCell::default();
    static CURRENT: RefCell<Option<Rc<Instance>>> = const { RefCell::new(None) };
}

/// What all runs of a program on one thread share.
struct Loaded {
    in_use: Weak<()>,
    units: Vec<Rc<Unit>>,
    constants: Constants,
    /// Its address is the key.
    _image: Arc<Image>,
}

impl Loaded {
    fn of(program: &Program) -> Rc<Self> {
        LOADED.with_borrow_mut(|loaded| {
            let key = Arc::as_ptr(&program.image);
            if !loaded.contains_key(&key) {
                loaded.retain(|_, other| other.in_use.strong_count() > 0);
            }
            let unit = |number| Rc::new(Unit { image: program.image.clone(), number, bytecode: OnceCell::new() });
            let load = || Self {
                in_use: Arc::downgrade(&program.in_use),
                units: (0..program.image.functions.len()).map(unit).collect(),
                constants: Constants::default(),
                _image: program.image.clone(),
            };
            loaded.entry(key).or_insert_with(|| Rc::new(load())).clone()
        })
    }
}

/// One function, with its bytecode once it has been called.
pub struct Unit {
    image: Arc<Image>,
    number: usize,
    bytecode: OnceCell<Result<grain::Program<'static>, String>>,
}

impl Unit {
    pub fn code(&self) -> &FunctionCode {
        &self.image.functions[self.number]
    }

    /// Its JavaScript text, if the program has that.
    pub fn text(&self) -> Option<&str> {
        let FunctionCode { extent: (start, end), sites, .. } = self.code();
        sites.as_ref().and(self.image.source.text().get(*start as usize..*end as usize))
    }

    fn site(&self, mark: u32) -> Option<&MarkedSite> {
        let sites = self.code().sites.as_ref()?;
        sites[..sites.partition_point(|site| site.mark.0 <= mark & !Mark::QUOTING)].last()
    }
}

impl Code for Unit {
    fn name(&self) -> &str {
        &self.code().header.name
    }

    fn source(&self) -> &Source {
        &self.image.source
    }

    fn offset(&self, mark: u32) -> u32 {
        let (code, source) = (self.code(), self.source());
        match code.sites {
            Some(_) => self.site(mark).map_or(code.extent.0, |site| site.offset),
            None => {
                let line = source.line_of(code.extent.0) + Mark(mark).line().saturating_sub(1);
                source.offset(Position { line, column: Mark(mark).column().max(1) })
            }
        }
    }

    fn subject(&self, mark: u32) -> Option<Span> {
        let (start, end) = self.site(mark).filter(|_| mark & Mark::QUOTING != 0)?.subject;
        (start < end).then(|| Span::new(start, end))
    }
}

/// A script in a run, with its own globals.
pub struct Instance {
    loaded: Rc<Loaded>,
    pub globals: Object,
    /// A tagged template passes the same array every time.
    pub template_objects: RefCell<FxHashMap<rhai::INT, Object>>,
}

impl Instance {
    pub fn new(program: &Program, globals: Object) -> Rc<Self> {
        Rc::new(Self { loaded: Loaded::of(program), globals, template_objects: RefCell::default() })
    }

    /// The one whose bytecode is running.
    #[inline]
    pub fn current() -> Option<Rc<Self>> {
        CURRENT.with_borrow(Clone::clone)
    }

    #[inline]
    pub fn constants(&self) -> &Constants {
        &self.loaded.constants
    }

    /// Makes a function object. `share` gives the variable of a name.
    pub fn closure(
        self: Rc<Self>,
        cx: &Cx,
        number: usize,
        mut share: impl FnMut(&str) -> Option<Dynamic>,
    ) -> js::Result<Object> {
        let unit = self.loaded.units.get(number).ok_or_else(|| malformed(cx, "there is no such function"))?.clone();
        let capture =
            |name: &String| share(name).ok_or_else(|| malformed(cx, format!("there is no `{name}` to capture")));
        let captures = unit.code().header.captures.iter().map(capture).collect::<js::Result<_>>()?;
        Ok(Closure::new(self, unit, captures).into_object(cx))
    }

    /// Runs a function's bytecode until it returns or waits.
    pub fn run(
        self: &Rc<Self>,
        cx: &Cx,
        unit: &Rc<Unit>,
        variables: impl Iterator<Item = Dynamic>,
    ) -> js::Result<Dynamic> {
        cx.in_frame(unit.clone(), || {
            let bytecode = unit.bytecode.get_or_init(|| machine::compile(unit.code()));
            let bytecode = bytecode.as_ref().map_err(|cause| malformed(cx, cause))?;
            let outer = CURRENT.replace(Some(self.clone()));
            let result = machine::call(bytecode, &unit.code().symbol, variables);
            CURRENT.set(outer);
            result.map_err(|error| self.unwrap_error(cx, &error))
        })
    }
}
