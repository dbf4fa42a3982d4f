//! Running a Rhai script as tasks.

mod captures;
pub mod errors;
mod fiber;
pub mod memory;
pub mod stack;
mod task;
pub mod values;

use std::cell::OnceCell;
use std::rc::Rc;

use rhai::grain::Vm;
use rhai::{Dynamic, Engine, EvalAltResult, Position, Scope};

use self::captures::Captures;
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
    pub captures: Captures,
    pub gauge: Gauge,
}

pub fn start(cx: &Cx, script: Rc<Loaded>, globals: Object) -> js::Result<Promise> {
    let instance = Rc::new(Instance {
        engine: ENGINE.with(Rc::clone),
        script,
        globals,
        args: OnceCell::new(),
        captures: Captures::default(),
        gauge: Gauge::default(),
    });
    spawn(cx, instance.clone(), Position::START, move || {
        let result =
            Vm::new(&instance.engine).eval_with_lazy_callbacks(&mut Scope::new(), &instance.script.bytecode)?;
        Task::serve_at(Position::NONE, |_, cx| values::to_js(cx, &result))
    })
}
