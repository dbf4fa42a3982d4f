//! What a script is given by its host (clause J2), written once over JavaScript values for both languages.

mod agent;
mod child;
mod copy;
mod errors;
mod fan_out;
mod schemas;
mod script;
mod talk;
mod timers;

use std::cell::{Cell, RefCell, RefMut};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

#[cfg(feature = "javascript")]
pub(crate) use self::agent::AGENT_OPTIONS;
pub(crate) use self::script::Script;
use crate::backend::{AgentId, Schema, Site};
use crate::js::{self, Charge, Cx, Halt, Integrity, Object, Promise, Result, Trace, Value};
use crate::scheduler::Limits;
use crate::scheduler::Scheduler;
use crate::workflow::{ChildRef, Lookup, Workflow};

/// What the primitives of a run share.
struct Host {
    /// Never borrowed while script code runs.
    scheduler: RefCell<Scheduler>,
    limits: Limits,
    /// The promise of each call that has not ended, and where the call was made.
    calls: RefCell<FxHashMap<AgentId, (Promise, Trace)>>,
    timers: RefCell<FxHashMap<u64, timers::Timer>>,
    /// The schemas that the run has compiled, by their JSON text.
    schemas: RefCell<FxHashMap<String, Schema>>,
    lookup: Option<Arc<dyn Lookup>>,
    children: RefCell<FxHashMap<ChildRef, Workflow>>,
    /// How often a child of each name has run.
    child_runs: RefCell<FxHashMap<String, u32>>,
    /// Slots and children that have not ended.
    waiting: Cell<usize>,
    /// What the script has made the report hold.
    kept: Charge,
}

impl Host {
    fn scheduler(&self) -> RefMut<'_, Scheduler> {
        self.scheduler.borrow_mut()
    }

    /// Counts memory that stays in use until the run ends.
    fn keep(&self, cx: &Cx, bytes: usize) -> Result<()> {
        cx.reserve(bytes)?;
        self.kept.add(bytes);
        cx.work(bytes / 32)
    }

    fn begin_waiting(&self, cx: &Cx, count: usize) -> Result<()> {
        self.waiting.update(|waiting| waiting + count);
        match self.limits.waiting {
            most if self.waiting.get() > most => {
                Err(past_limit(cx, format!("waiting limit ({most} slots and children)")))
            }
            _ => Ok(()),
        }
    }

    fn end_waiting(&self) {
        self.waiting.update(|waiting| waiting - 1);
    }
}

fn past_limit(cx: &Cx, limit: String) -> js::Throw {
    cx.halt(Halt::Other { name: "WorkflowLimitError", message: format!("the script went past the {limit}") })
}

/// One script of a run: the main one, or a child.
struct Scope {
    host: Rc<Host>,
    workflow: Workflow,
    is_child: bool,
    /// The group of the calls that come next. A child's never changes.
    phase: RefCell<Option<Arc<str>>>,
}

type Primitive = fn(&Cx, &Rc<Scope>, &[Value]) -> Result<Value>;
type Members<const N: usize> = [(&'static str, Value); N];

impl Scope {
    /// Runs the script's body up to its first wait.
    fn start(self: &Rc<Self>, cx: &Cx, args: Value) -> Result<Promise> {
        let globals = Object::globals(cx);
        let functions: [(_, _, Primitive); 8] = [
            ("agent", 2, |cx, scope, args| errors::as_promise(cx, agent::agent(cx, scope, args))),
            ("parallel", 1, |cx, scope, args| errors::as_promise(cx, fan_out::parallel(cx, scope, args))),
            ("pipeline", 1, |cx, scope, args| errors::as_promise(cx, fan_out::pipeline(cx, scope, args))),
            ("workflow", 2, |cx, scope, args| errors::as_promise(cx, child::workflow(cx, scope, args))),
            ("phase", 1, talk::phase),
            ("log", 1, talk::log),
            ("setTimeout", 2, timers::set_timeout),
            ("clearTimeout", 1, timers::clear_timeout),
        ];
        let functions = functions.map(|(name, length, run)| self.function(cx, name, length, run));
        let budget = self.object(cx, Self::budget);
        budget.restrict(Integrity::Frozen);
        let values = [("args", args), ("budget", budget.into()), ("console", self.object(cx, talk::console).into())];
        globals.put_all(cx, functions.into_iter().chain(values).map(|(name, value)| (name.into(), value)));
        #[cfg(feature = "javascript")]
        debug_assert!(globals.enumerable_keys(cx).map_or(true, |keys| are_host_globals(&keys)));
        self.workflow.start_script(cx, globals)
    }

    /// A function and its name.
    fn function(self: &Rc<Self>, cx: &Cx, name: &'static str, length: u8, run: Primitive) -> (&'static str, Value) {
        let scope = self.clone();
        (name, Object::native(cx, name, length, move |cx, _, args| run(cx, &scope, args)).into())
    }

    /// An object whose `members` are made when the script first looks at it.
    fn object<const N: usize>(self: &Rc<Self>, cx: &Cx, members: fn(&Rc<Self>, &Cx) -> Members<N>) -> Object {
        let scope = self.clone();
        let fill = move |cx: &Cx, object: &Object| {
            object.put_all(cx, members(&scope, cx).into_iter().map(|(name, value)| (name.into(), value)));
        };
        Object::deferred(cx, Rc::new(fill))
    }

    /// Clause B1.
    fn budget(self: &Rc<Self>, cx: &Cx) -> Members<3> {
        let total = self.host.scheduler().budget_total();
        let remaining: Primitive = |_, scope, _| {
            let scheduler = scope.host.scheduler();
            Ok(scheduler
                .budget_total()
                .map_or(f64::INFINITY.into(), |total| total.saturating_sub(scheduler.spent()).into()))
        };
        [
            ("total", total.map_or(Value::Null, Value::from)),
            self.function(cx, "spent", 0, |_, scope, _| Ok(scope.host.scheduler().spent().into())),
            self.function(cx, "remaining", 0, remaining),
        ]
    }
}

/// The front end has their names too.
#[cfg(feature = "javascript")]
fn are_host_globals(keys: &[js::Key]) -> bool {
    let names = crate::lower::HOST_GLOBALS;
    keys.len() == names.len() && names.iter().all(|name| keys.iter().any(|key| key.is(name)))
}

impl From<js::Site> for Site {
    fn from(site: js::Site) -> Self {
        let position = site.position();
        Self { file: site.source.name().into(), line: position.line, column: position.column }
    }
}
