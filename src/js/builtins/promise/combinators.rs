//! `Promise.all`, `allSettled`, `any` and `race`.

use std::cell::Cell;
use std::rc::Rc;

use super::{Capability, is_builtin};
use crate::js::builtins::error;
use crate::js::{Args, Cx, Iter, Object, Promise, Property, Result, Settled, Throw, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Combinator {
    All,
    AllSettled,
    Any,
    Race,
}

impl Combinator {
    /// Whether such an outcome of one input is kept for the end. Any other settles the whole at once.
    fn collects(self, fulfilled: bool) -> bool {
        match self {
            Self::All => fulfilled,
            Self::AllSettled => true,
            Self::Any => !fulfilled,
            Self::Race => false,
        }
    }
}

pub fn combine(cx: &Cx, class: &Value, inputs: &Value, combinator: Combinator) -> Result<Value> {
    let capability = Capability::new(cx, class)?;
    let gathering = Rc::new(Gathering { combinator, capability, results: Object::empty_array(cx), open: Cell::new(1) });
    match gathering.start(cx, class, inputs) {
        Ok(()) => Ok(gathering.capability.promise.clone()),
        Err(throw) => gathering.capability.complete(cx, Err(throw)),
    }
}

struct Gathering {
    combinator: Combinator,
    capability: Capability,
    results: Object,
    /// The inputs that are still awaited, and one more until all were seen.
    open: Cell<u64>,
}

impl Gathering {
    fn start(self: &Rc<Self>, cx: &Cx, class: &Value, inputs: &Value) -> Result<()> {
        let resolve = class.get(cx, "resolve")?;
        let resolve = resolve.expect_function(cx)?;
        Iter::new(cx, inputs)?.for_each(cx, |input| {
            let index = self.results.length(cx)?;
            self.results.push(cx, Value::Undefined)?;
            let input = resolve.call(cx, class, &[input])?;
            self.open.update(|open| open + 1);
            match Promise::cast(&input) {
                // No script could see the handlers, or the promise that `then` would make.
                Some(promise) if promise.is_plain() && is_builtin(class) => {
                    let gathering = self.clone();
                    promise.on_settled(cx, move |cx, settled| gathering.receive(cx, index, settled));
                    Ok(())
                }
                _ => input.invoke(cx, "then", &self.handlers(cx, index)).map(drop),
            }
        })?;
        self.close_one(cx)
    }

    fn handlers(self: &Rc<Self>, cx: &Cx, index: u64) -> [Value; 2] {
        let called = Rc::new(Cell::new(false));
        [(true, &self.capability.resolve), (false, &self.capability.reject)].map(|(fulfilled, settle_whole)| {
            if !self.combinator.collects(fulfilled) {
                return settle_whole.clone();
            }
            let (gathering, called) = (self.clone(), called.clone());
            let handler = move |cx: &Cx, _: &Value, args: &[Value]| {
                if !called.replace(true) {
                    let value = args.at(0).clone();
                    gathering.receive(cx, index, if fulfilled { Ok(value) } else { Err(value) })?;
                }
                Ok(Value::Undefined)
            };
            Object::native(cx, "", 1, handler).into()
        })
    }

    fn receive(&self, cx: &Cx, index: u64, settled: Settled) -> Result<()> {
        if !self.combinator.collects(settled.is_ok()) {
            return self.capability.complete(cx, settled.map_err(Throw::Value)).map(drop);
        }
        let record = |status: &str, key, value| Object::from_entries(cx, [("status", status.into()), (key, value)]);
        let result = match (self.combinator, settled) {
            (Combinator::AllSettled, Ok(value)) => record("fulfilled", "value", value).into(),
            (Combinator::AllSettled, Err(reason)) => record("rejected", "reason", reason).into(),
            (_, Ok(value) | Err(value)) => value,
        };
        self.results.put(cx, index, Property::plain(result));
        self.close_one(cx).or_else(|throw| match self.combinator {
            Combinator::Any => self.capability.complete(cx, Err(throw)).map(drop),
            _ => Err(throw),
        })
    }

    /// When `any` has run out of inputs, this throws the error for the caller to reject with.
    fn close_one(&self, cx: &Cx) -> Result<()> {
        self.open.update(|open| open - 1);
        match self.combinator {
            _ if self.open.get() > 0 => Ok(()),
            Combinator::Race => Ok(()),
            Combinator::Any => Err(Throw::Value(error::aggregate(cx, &self.results, "All promises were rejected")?)),
            _ => self.capability.complete(cx, Ok((&self.results).into())).map(drop),
        }
    }
}
