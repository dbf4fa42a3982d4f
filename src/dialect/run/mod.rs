//! Running a Rhai script as tasks.

mod captures;
pub mod errors;
mod fiber;
pub mod memory;
pub mod script;
mod task;
pub mod values;

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

use rhai::grain::Vm;
use rhai::{Dynamic, Engine, EvalAltResult, ImmutableString, Position, Scope};

use self::captures::Captures;
use self::script::Script;
pub use self::task::{Task, spawn};
use crate::js::{self, Cx, Object, Promise};

pub type RhaiResult<T = Dynamic> = Result<T, Box<EvalAltResult>>;

/// What the tasks of one script share in one run.
pub struct Instance {
    pub engine: Rc<Engine>,
    pub script: Rc<Script>,
    /// The primitives, `args` and `budget`, as JavaScript would have them.
    pub globals: Object,
    /// A shared value, made when it is first read.
    pub args: OnceCell<Dynamic>,
    pub captures: Captures,
    /// The variables that have been locked while other code ran.
    pub locked: RefCell<BTreeSet<ImmutableString>>,
}

pub fn start(cx: &Cx, engine: Rc<Engine>, script: Rc<Script>, globals: Object) -> js::Result<Promise> {
    let instance = Rc::new(Instance {
        engine,
        script,
        globals,
        args: OnceCell::new(),
        captures: Captures::default(),
        locked: RefCell::default(),
    });
    spawn(cx, instance.clone(), Position::START, move || {
        let result =
            Vm::new(&instance.engine).eval_with_lazy_callbacks(&mut Scope::new(), &instance.script.bytecode)?;
        Task::serve_at(Position::NONE, |_, cx| values::to_js(cx, &result))
    })
}
