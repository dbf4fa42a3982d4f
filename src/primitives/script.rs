//! The script's side of a run, from its first statement to its end (clauses V3 to V5).

use std::cell::{Cell, RefCell, RefMut};
use std::rc::Rc;

use super::copy::copy;
use super::errors::{Reason, reject, traced};
use super::{Host, Scope, agent, timers};
use crate::backend::Rejection;
use crate::js::builtins::json;
use crate::js::{Charge, Cx, Halt, Result, Throw, Trace, Value};
use crate::report::{ErrorKind, IncidentKind, ScriptError};
use crate::scheduler::{Delivery, Scheduler};
use crate::scheduler::{RunOptions, STOPPED_BY_HOST};
use crate::workflow::Workflow;

type Json = serde_json::Value;

/// What the body came to. `Ok(None)` is `undefined`.
type Ending = std::result::Result<Option<Json>, ScriptError>;

pub(crate) struct Script {
    host: Rc<Host>,
    /// The workflow and its args, until it has begun.
    unstarted: Option<(Workflow, Option<Json>)>,
    ending: Rc<Cell<Option<Ending>>>,
    cx: Rc<Cx>,
}

impl Script {
    pub(crate) fn new(workflow: &Workflow, scheduler: Scheduler, options: RunOptions) -> Self {
        let host = Host {
            scheduler: RefCell::new(scheduler),
            limits: options.limits,
            calls: RefCell::default(),
            timers: RefCell::default(),
            schemas: RefCell::default(),
            lookup: options.children,
            children: RefCell::default(),
            child_runs: RefCell::default(),
            waiting: Cell::new(0),
            kept: Charge::default(),
        };
        Self {
            host: Rc::new(host),
            unstarted: Some((workflow.clone(), options.args)),
            ending: Rc::default(),
            cx: Cx::new(options.limits.of_language(), options.interrupt.unwrap_or_default()),
        }
    }

    pub(crate) fn scheduler(&self) -> RefMut<'_, Scheduler> {
        self.host.scheduler()
    }

    /// Runs the body up to its first wait, unless that has been done.
    pub(crate) fn begin(&mut self) {
        let Some((workflow, args)) = self.unstarted.take().filter(|_| !self.scheduler().has_ended()) else { return };
        let scope = Rc::new(Scope { host: self.host.clone(), workflow, is_child: false, phase: RefCell::default() });
        let ending = self.ending.clone();
        self.run(move |cx| {
            let args = args.map_or(Ok(Value::Undefined), |args| json::from_serde(cx, &args))?;
            scope.start(cx, args)?.on_settled(cx, move |cx, settled| {
                let result = settled.map_err(Throw::Value).and_then(|value| as_result(cx, &value));
                ending.set(Some(conclude(cx, result)?));
                Ok(())
            });
            Ok(())
        });
    }

    pub(crate) fn deliver(&self, delivery: Delivery) {
        self.run(|cx| match delivery {
            Delivery::Agent(agent, settlement) => agent::settle(cx, &self.host, agent, settlement),
            Delivery::Timer(id) => timers::fire(cx, &self.host, id),
        });
    }

    /// Clause C5.
    pub(crate) fn fail_as_deadlocked(&self) {
        let message = "the script waits for a promise that nothing can settle: no agent or timer is pending";
        let error = ScriptError::new(ErrorKind::Deadlock, "WorkflowDeadlockError", message);
        self.run(|cx| {
            self.ending.set(Some(Err(traced(error, &cx.waiting_at().unwrap_or_default()))));
            Ok(())
        });
    }

    pub(crate) fn steps_taken(&self) -> u64 {
        self.cx.steps_taken()
    }

    pub(crate) fn take_branch_counts(&self) -> Vec<u32> {
        self.cx.take_branch_counts()
    }

    /// Does `work` and the jobs that follow from it, and ends the run if the script has.
    fn run(&self, work: impl FnOnce(&Cx) -> Result<()>) {
        self.cx.enter(|cx| {
            let ending = match work(cx).and_then(|()| cx.run_jobs()) {
                Ok(()) => self.ending.take(),
                Err(throw) => conclude(cx, Err(throw)).ok(),
            };
            let ending = ending.filter(|_| self.report_unhandled(cx).is_ok());
            match (cx.halted(), ending) {
                (Some((halt, trace)), _) => self.halt(&halt, &trace),
                (None, Some(Ok(result))) => self.scheduler().complete(result),
                (None, Some(Err(error))) => self.scheduler().fail(error),
                (None, None) => {}
            }
        });
    }

    fn report_unhandled(&self, cx: &Cx) -> Result<()> {
        cx.take_unhandled_rejections().iter().try_for_each(|thrown| {
            let (kind, reason) = (IncidentKind::UnhandledRejection, Reason::of(cx, thrown)?);
            self.host.swallow(cx, kind, "unhandled rejection", reason, &Trace::default())
        })
    }

    fn halt(&self, halt: &Halt, trace: &Trace) {
        let kind = match halt {
            Halt::Stopped => return self.scheduler().stop(STOPPED_BY_HOST.to_owned()),
            Halt::Unsupported(_) => ErrorKind::Unsupported,
            _ => ErrorKind::Limit,
        };
        self.scheduler().fail(traced(ScriptError::new(kind, halt.name(), halt.to_string()), trace));
    }
}

fn as_result(cx: &Cx, value: &Value) -> Result<Option<Json>> {
    if value.as_function().is_some() {
        return Err(reject(cx, Rejection::new("the result of a workflow cannot be a function")));
    }
    json::to_serde(cx, &copy(cx, value)?)
}

/// Fails only if the run is halted.
fn conclude(cx: &Cx, result: Result<Option<Json>>) -> Result<Ending> {
    match result {
        Ok(result) => Ok(Ok(result)),
        Err(throw) => Ok(Err(Reason::of(cx, &throw.catch()?)?.into_error())),
    }
}
