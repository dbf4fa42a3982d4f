//! A program as one thread has it, and as one run has it.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;

use super::instruction::Linked;
use super::program::{FrameMark, FunctionCode, Image, Mark, MarkedSite, Program};
use crate::js::{Code, JsString, Name, Object};
use crate::source::{Position, Source, Span};

const MAX_LIKELY_KEY: usize = 32;

thread_local! {
    static LOADED: RefCell<FxHashMap<*const Image, Rc<Loaded>>> = RefCell::default();
}

/// What all runs of a program on one thread share.
struct Loaded {
    in_use: Weak<()>,
    units: Vec<Rc<Unit>>,
    texts: Box<[OnceCell<JsString>]>,
    /// Its address is the key.
    image: Arc<Image>,
}

impl Loaded {
    fn of(program: &Program) -> Rc<Self> {
        LOADED.with_borrow_mut(|loaded| {
            let (key, image) = (Arc::as_ptr(&program.image), &program.image);
            if !loaded.contains_key(&key) {
                loaded.retain(|_, other| other.in_use.strong_count() > 0);
            }
            let unit = |number| Rc::new(Unit { image: image.clone(), number, linked: OnceCell::new() });
            let load = || Self {
                in_use: Arc::downgrade(&program.in_use),
                units: (0..image.functions.len()).map(unit).collect(),
                texts: image.texts.iter().map(|_| OnceCell::new()).collect(),
                image: image.clone(),
            };
            loaded.entry(key).or_insert_with(|| Rc::new(load())).clone()
        })
    }
}

/// One function, with its bytecode once it has been called.
pub struct Unit {
    image: Arc<Image>,
    number: usize,
    linked: OnceCell<Result<Rc<Linked>, String>>,
}

impl Unit {
    #[inline]
    pub fn code(&self) -> &FunctionCode {
        &self.image.functions[self.number]
    }

    #[inline]
    pub fn linked(&self) -> Result<&Rc<Linked>, &String> {
        self.linked.get_or_init(|| self.image.compile(self.code()).map(Rc::new)).as_ref()
    }

    /// Its JavaScript text, if the program has that.
    pub fn text(&self) -> Option<&str> {
        let FunctionCode { extent: (start, end), sites, .. } = self.code();
        sites.as_ref().and(self.image.source.text().get(*start as usize..*end as usize))
    }

    fn place(&self, mark: FrameMark) -> Option<Mark> {
        let (line, column) = self.linked.get()?.as_ref().ok()?.operations.get(mark.operation()?)?.position;
        Some(Mark { line, column, step: mark.step() })
    }

    fn site(&self, mark: FrameMark) -> Option<&MarkedSite> {
        let (sites, place) = (self.code().sites.as_ref()?, self.place(mark)?);
        sites[..sites.partition_point(|site| site.mark <= place)].last()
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
        let offset = match code.sites {
            Some(_) => self.site(FrameMark(mark)).map(|site| site.offset),
            None => self.place(FrameMark(mark)).map(|place| {
                let line = source.line_of(code.extent.0) + u32::from(place.line.saturating_sub(1));
                source.offset(Position { line, column: place.column.max(1).into() })
            }),
        };
        offset.unwrap_or(code.extent.0)
    }

    fn subject(&self, mark: u32) -> Option<Span> {
        let (start, end) = self.site(FrameMark(mark)).filter(|_| FrameMark(mark).is_quoting())?.subject;
        (start < end).then(|| Span::new(start, end))
    }
}

/// A script in a run, with its own globals.
pub struct Instance {
    loaded: Rc<Loaded>,
    pub globals: Object,
    /// A tagged template passes the same array every time.
    pub template_objects: RefCell<FxHashMap<u32, Object>>,
}

impl Instance {
    pub fn new(program: &Program, globals: Object) -> Rc<Self> {
        Rc::new(Self { loaded: Loaded::of(program), globals, template_objects: RefCell::default() })
    }

    pub fn unit(&self, number: usize) -> Option<Rc<Unit>> {
        self.loaded.units.get(number).cloned()
    }

    pub fn spelling(&self, text: u32) -> Option<&str> {
        self.loaded.image.texts.get(text as usize).map(String::as_str)
    }

    #[inline]
    pub fn text(&self, number: u32) -> JsString {
        let (Loaded { texts, image, .. }, number) = (&*self.loaded, number as usize);
        // It may well be used as a key.
        let read = || match image.texts[number].as_str() {
            short if short.len() <= MAX_LIKELY_KEY => Name::from(short).into(),
            long => long.into(),
        };
        texts.get(number).map_or_else(|| "".into(), |text| text.get_or_init(read).clone())
    }
}
