//! `workflow(nameOrRef, args)` (clauses W1 to W4).

use std::cell::RefCell;
use std::rc::Rc;

use super::copy::copy;
use super::errors::{self, reject, reject_type};
use super::{Host, Scope};
use crate::backend::Rejection;
use crate::js::{Args, Cx, Promise, Result, Throw, Value};
use crate::workflow::{ChildRef, LookupError, Workflow};

pub(super) fn workflow(cx: &Cx, parent: &Rc<Scope>, args: &[Value]) -> Result<Promise> {
    if parent.is_child {
        return Err(reject(
            cx,
            Rejection::new("workflow() cannot be called from a child workflow: nesting is one level deep"),
        ));
    }
    let host = parent.host.clone();
    let workflow = host.find_child(cx, reference(cx, args.at(0))?)?;
    let child_args = copy(cx, args.at(1))?;
    let group = parent.kept_text(cx, &host.next_group(&workflow.meta().name).into())?;
    host.begin_waiting(cx, 1)?;
    let fork = host.scheduler().fork(cx.lane(), 1);
    host.keep(cx, fork.bytes())?;

    let scope = Rc::new(Scope { host: host.clone(), workflow, is_child: true, phase: RefCell::new(Some(group)) });
    let (promise, called_at) = (Promise::new(cx), cx.trace());
    let result = promise.clone();
    cx.enqueue(move |cx| {
        cx.set_lane(fork.lane(0));
        cx.on_behalf_of(&called_at, || scope.start(cx, child_args))?.on_settled(cx, move |cx, settled| {
            host.end_waiting();
            host.scheduler().join(&fork);
            let outcome =
                settled.map_err(Throw::Value).and_then(|value| cx.on_behalf_of(&called_at, || copy(cx, &value)));
            errors::settle(cx, &result, outcome)
        });
        Ok(())
    });
    Ok(promise)
}

fn reference(cx: &Cx, value: &Value) -> Result<ChildRef> {
    match value {
        Value::String(name) => Ok(ChildRef::Name(name.to_lossy().into_owned())),
        Value::Object(object) if let Value::String(path) = object.get(cx, "scriptPath")? => {
            Ok(ChildRef::Path(path.to_lossy().into_owned().into()))
        }
        _ => Err(reject_type(cx, "workflow() expects the name of a workflow, or { scriptPath }")),
    }
}

impl Host {
    fn find_child(&self, cx: &Cx, child: ChildRef) -> Result<Workflow> {
        if let Some(workflow) = self.children.borrow().get(&child) {
            return Ok(workflow.clone());
        }
        // A search of the disk is worth a great many steps.
        cx.work(100_000)?;
        let found = self.lookup.as_ref().map_or(Err(LookupError::NotFound { known: Vec::new() }), |it| it.find(&child));
        let workflow = found.map_err(|error| reject(cx, Rejection::new(format!("workflow({child}): {error}"))))?;
        self.keep(cx, 16 * workflow.bytes().len())?;
        self.children.borrow_mut().insert(child, workflow.clone());
        Ok(workflow)
    }

    fn next_group(&self, name: &str) -> String {
        match *self.child_runs.borrow_mut().entry(name.to_owned()).and_modify(|runs| *runs += 1).or_insert(1) {
            1 => format!("▸ {name}"),
            run => format!("▸ {name} #{run}"),
        }
    }
}
