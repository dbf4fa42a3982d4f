//! A promise of any class, with the functions that settle it.

use std::cell::RefCell;
use std::rc::Rc;

use super::is_builtin;
use crate::js::{Args, Cx, Object, Promise, Result, Value};

pub struct Capability {
    pub promise: Value,
    pub resolve: Value,
    pub reject: Value,
}

impl Capability {
    pub fn new(cx: &Cx, class: &Value) -> Result<Self> {
        if is_builtin(class) {
            let promise = Promise::new(cx);
            let [resolve, reject] = promise.resolving_functions(cx);
            return Ok(Self { promise: promise.into(), resolve, reject });
        }
        let Some(class) = class.as_object().filter(|class| class.is_constructor()) else {
            return Err(cx.type_error(format!("{} is not a constructor", class.describe(cx))));
        };
        let given = Rc::new(RefCell::new([Value::Undefined, Value::Undefined]));
        let slots = given.clone();
        let executor = Object::native(cx, "", 2, move |cx, _, args| {
            if !slots.borrow().iter().all(Value::is_undefined) {
                return Err(cx.type_error("Promise executor has already been invoked with non-undefined arguments"));
            }
            slots.replace([args.at(0).clone(), args.at(1).clone()]);
            Ok(Value::Undefined)
        });
        let promise = class.construct(cx, &[executor.into()], class)?;
        let [resolve, reject] = given.borrow().clone();
        if resolve.as_function().and(reject.as_function()).is_none() {
            return Err(cx.type_error("Promise resolve or reject function is not callable"));
        }
        Ok(Self { promise, resolve, reject })
    }

    /// Resolves with a value or rejects with what was thrown, and gives the promise.
    pub fn complete(&self, cx: &Cx, outcome: Result<Value>) -> Result<Value> {
        match outcome {
            Ok(value) => self.resolve.call(cx, &Value::Undefined, &[value])?,
            Err(throw) => self.reject.call(cx, &Value::Undefined, &[throw.catch()?])?,
        };
        Ok(self.promise.clone())
    }
}
