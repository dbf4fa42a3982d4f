//! Running a Rhai script as tasks.

pub mod errors;
mod fiber;
pub mod memory;
pub mod stack;
mod task;
pub mod values;

use std::cell::{OnceCell, RefCell};
use std::rc::{Rc, Weak};

use rhai::grain::Vm;
use rhai::{Dynamic, Engine, EvalAltResult, Position, Scope};

use self::memory::Gauge;
pub use self::task::{Task, spawn};
use super::library;
use super::program::Loaded;
use crate::js::{self, Cx, Object, Promise};

pub type RhaiResult<T = Dynamic> = Result<T, Box<EvalAltResult>>;

thread_local! {
    static ENGINE: Rc<Engine> = Rc::new(library::engine());
}

/// What the tasks of one script share in one run.
pub struct Instance {
    pub engine: Rc<Engine>,
    pub script: Rc<Loaded>,
    /// The primitives, `args` and `budget`, as JavaScript would have them.
    pub globals: Object,
    /// A shared value, made when it is first read.
    pub args: OnceCell<Dynamic>,
    pub gauge: Gauge,
    /// The captured variables that may be part of a cycle.
    cells: RefCell<Vec<Weak<RefCell<Dynamic>>>>,
}

pub fn start(cx: &Cx, script: Rc<Loaded>, globals: Object) -> js::Result<Promise> {
    let instance = Rc::new(Instance {
        engine: ENGINE.with(Rc::clone),
        script,
        globals,
        args: OnceCell::new(),
        gauge: Gauge::default(),
        cells: RefCell::default(),
    });
    spawn(cx, instance.clone(), Position::START, move || {
        let result =
            Vm::new(&instance.engine).eval_with_lazy_callbacks(&mut Scope::new(), &instance.script.bytecode)?;
        Task::serve_at(Position::NONE, |_, cx| values::to_js(cx, &result))
    })
}

impl Instance {
    /// A shared value that is emptied when the run ends, so that a closure which holds itself is freed.
    pub fn share(&self, value: Dynamic) -> Dynamic {
        let (cell, mut cells) = (Rc::new(RefCell::new(value)), self.cells.borrow_mut());
        if cells.len() == cells.capacity() {
            cells.retain(|cell| cell.strong_count() > 0);
            let room = cells.len();
            cells.reserve(room);
        }
        cells.push(Rc::downgrade(&cell));
        cell.into()
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        let cells = self.cells.take();
        stack::on_spare_stack(|| cells.iter().filter_map(Weak::upgrade).for_each(|cell| drop(cell.take())));
    }
}
