//! `parallel` and `pipeline` (clauses P and L).
//!
//! They take as many turns of the job queue as their plain definitions by `async` functions and `Promise.all` would,
//! so that code beside them interleaves as it does on a JavaScript engine.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::copy::{copy, elements};
use super::errors::{self, Reason, reject, reject_type};
use super::{Host, Scope};
use crate::js::{Args, Charge, Cx, Object, Promise, Result, Settled, Trace, Value, key};
use crate::ledger::Fork;
use crate::report::IncidentKind;

pub(super) fn parallel(cx: &Cx, scope: &Rc<Scope>, args: &[Value]) -> Result<Promise> {
    let array = args.at(0).as_array().ok_or_else(|| reject_type(cx, "parallel() expects an array of functions"))?;
    let thunks = elements(cx, array)?;
    if !are_functions(&thunks) {
        let message = "parallel() expects an array of functions, not promises. Wrap each call: () => agent(...)";
        return Err(reject_type(cx, message));
    }
    FanOut::start(cx, &scope.host, thunks, None)
}

pub(super) fn pipeline(cx: &Cx, scope: &Rc<Scope>, args: &[Value]) -> Result<Promise> {
    let no_array = || reject_type(cx, "pipeline() expects an array as the first argument");
    let (items, stages) = (elements(cx, args.at(0).as_array().ok_or_else(no_array)?)?, args.rest(1));
    if items.is_empty() {
        return Promise::of(cx, Object::empty_array(cx).into());
    }
    if !are_functions(stages) {
        return Err(reject_type(
            cx,
            "pipeline() stages must be functions: pipeline(items, item => ..., result => ...)",
        ));
    }
    FanOut::start(cx, &scope.host, items, Some(stages.to_vec()))
}

fn are_functions(values: &[Value]) -> bool {
    values.iter().all(|value| value.as_function().is_some())
}

struct FanOut {
    host: Rc<Host>,
    /// The thunks, or the items.
    inputs: Vec<Value>,
    /// `None` for `parallel`.
    stages: Option<Vec<Value>>,
    results: RefCell<Vec<Value>>,
    unfinished: Cell<usize>,
    dropped: Cell<usize>,
    fork: Fork,
    called_at: Trace,
    promise: Promise,
    _charge: Charge,
}

impl FanOut {
    fn start(cx: &Cx, host: &Rc<Host>, inputs: Vec<Value>, stages: Option<Vec<Value>>) -> Result<Promise> {
        let slots = inputs.len();
        if slots > 0 {
            host.scheduler().check_cap().map_err(|reason| reject(cx, reason))?;
        }
        host.begin_waiting(cx, slots)?;
        let (promise, fork) = (Promise::new(cx), host.scheduler().fork(cx.lane(), slots));
        host.keep(cx, fork.bytes())?;
        let this = Rc::new(Self {
            host: host.clone(),
            _charge: Charge::new((2 * slots + stages.as_ref().map_or(0, Vec::len)) * size_of::<Value>()),
            inputs,
            stages,
            results: RefCell::new(vec![Value::Null; slots]),
            unfinished: Cell::new(slots),
            dropped: Cell::new(0),
            fork,
            called_at: cx.trace(),
            promise: promise.clone(),
        });
        cx.enqueue(move |cx| {
            if slots == 0 {
                this.finish_after(cx, 1);
            }
            (0..slots).try_for_each(|slot| this.begin_slot(cx, slot))
        });
        Ok(promise)
    }

    fn begin_slot(self: &Rc<Self>, cx: &Cx, slot: usize) -> Result<()> {
        cx.set_lane(self.fork.lane(slot));
        if self.stages.is_some() {
            return self.continue_after(cx, slot, 0, Ok(self.inputs[slot].clone()));
        }
        match self.call(cx, &self.inputs[slot], &[]) {
            Ok(value) if Promise::cast(&value).is_some() => {
                let this = self.clone();
                cx.enqueue(move |cx| this.continue_after(cx, slot, 0, Ok(value)));
                Ok(())
            }
            // It may be some other thenable.
            Ok(value @ Value::Object(_))
                if value.get(cx, key!("then")).ok().is_none_or(|then| !then.is_undefined()) =>
            {
                self.continue_after(cx, slot, 0, Ok(value))
            }
            Ok(value) => self.end_slot(cx, slot, Ok(value)),
            Err(throw) => self.end_slot(cx, slot, Err(throw.catch()?)),
        }
    }

    fn call(&self, cx: &Cx, function: &Value, args: &[Value]) -> Result<Value> {
        cx.on_behalf_of(&self.called_at, || function.call(cx, &Value::Undefined, args))
    }

    /// Awaits `outcome`, and takes the slot on from stage `next`.
    fn continue_after(self: &Rc<Self>, cx: &Cx, slot: usize, next: usize, outcome: Result<Value>) -> Result<()> {
        let this = self.clone();
        let waiting =
            outcome.and_then(|value| Promise::after(cx, value, move |cx, it| this.advance(cx, slot, next, it)));
        waiting.or_else(|throw| self.end_slot(cx, slot, Err(throw.catch()?)))
    }

    fn advance(self: &Rc<Self>, cx: &Cx, slot: usize, next: usize, settled: Settled) -> Result<()> {
        match (self.stages.as_ref().and_then(|stages| stages.get(next)), settled) {
            (Some(stage), Ok(previous)) if !matches!(previous, Value::Null) => {
                let outcome = self.call(cx, stage, &[previous, self.inputs[slot].clone(), slot.into()]);
                self.continue_after(cx, slot, next + 1, outcome)
            }
            (_, settled) => self.end_slot(cx, slot, settled),
        }
    }

    fn name(&self) -> &'static str {
        if self.stages.is_some() { "pipeline" } else { "parallel" }
    }

    fn end_slot(self: &Rc<Self>, cx: &Cx, slot: usize, settled: Settled) -> Result<()> {
        match settled {
            Ok(value) => self.results.borrow_mut()[slot] = value,
            Err(thrown) => {
                let reason = Reason::of(cx, &thrown)?;
                let is_budget = reason.fault.is_budget();
                let (kind, word) = if is_budget {
                    (IncidentKind::SlotDropped, "was dropped")
                } else {
                    (IncidentKind::SlotFailed, "failed")
                };
                self.dropped.update(|dropped| dropped + usize::from(is_budget));
                self.host.swallow(cx, kind, &format!("{}[{slot}] {word}", self.name()), reason, &self.called_at)?;
            }
        }
        self.host.end_waiting();
        self.unfinished.update(|unfinished| unfinished - 1);
        if self.unfinished.get() == 0 {
            self.finish_after(cx, 3);
        }
        Ok(())
    }

    fn finish_after(self: &Rc<Self>, cx: &Cx, turns: u32) {
        let this = self.clone();
        cx.enqueue(move |cx| {
            if turns == 1 {
                return this.finish(cx);
            }
            this.finish_after(cx, turns - 1);
            Ok(())
        });
    }

    fn finish(self: Rc<Self>, cx: &Cx) -> Result<()> {
        if let dropped @ 1.. = self.dropped.get() {
            let notice = format!("{}: {dropped} of {} slots dropped for budget", self.name(), self.inputs.len());
            self.host.scheduler().output.notice(notice);
        }
        let results = cx.on_behalf_of(&self.called_at, || copy(cx, &Object::array(cx, self.results.take()).into()));
        cx.enqueue(move |cx| {
            self.host.scheduler().join(&self.fork);
            errors::settle(cx, &self.promise, results)
        });
        Ok(())
    }
}
