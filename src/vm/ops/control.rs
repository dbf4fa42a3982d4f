//! Throwing, waiting and iterating.

use std::cell::RefCell;
use std::rc::Rc;

use rhai::Dynamic;
use rustc_hash::FxHashSet;

use super::{Call, Entry, assigning, done, instruction, nothing};
use crate::js::{Charge, Cx, Iter, Key, Object, Result, Resume, Step, Throw, Value};
use crate::vm::closure::{RESUME_RETURN, RESUME_THROW};
use crate::vm::frame::Suspension;
use crate::vm::instruction::Variable;

/// More than any script within the size limit has.
const MAX_BRANCHES: usize = 1 << 20;

pub const OPS: &[Entry] = &[
    instruction("raise", |call| Err(call.cx.throw(call.value(0).clone()))),
    instruction("here", |_| Ok(Value::Undefined)),
    instruction("reached", |call| {
        call.cx.reach_branch((call.number(0)? as usize).min(MAX_BRANCHES));
        done(true)
    }),
    instruction("wait", |call| suspend(call, Step::Await)),
    instruction("wait_in_body", |call| {
        call.cx.note_waiting();
        suspend(call, Step::Await)
    }),
    instruction("give", |call| suspend(call, Step::Yield)),
    instruction("relay", |call| suspend(call, Step::Relay)),
    instruction("iterate", |call| begin(call, Iter::new)),
    instruction("iterate_async", |call| begin(call, Iter::new_async)),
    instruction("delegate", |call| begin(call, Iter::delegated)),
    assigning("advance", |call| {
        let item = call.iteration(1)?.next(call.cx)?;
        call.deliver(item)
    }),
    instruction("next", |call| done(call.iteration(0)?.next(call.cx)?.unwrap_or_default())),
    instruction("skip", |call| call.iteration(0)?.skip(call.cx).map(nothing)),
    instruction("remaining_items", |call| {
        let rest = Object::empty_array(call.cx);
        call.iteration(0)?.drain_into(call.cx, &rest)?;
        done(rest)
    }),
    instruction("close", |call| call.iteration(0)?.close(call.cx).map(nothing)),
    instruction("abandon", |call| Err(call.iteration(0)?.abandon(call.cx, Throw::Value(call.value(1).clone())))),
    instruction("request", |call| done(call.iteration(0)?.request(call.cx)?)),
    assigning("accept", |call| {
        let item = call.iteration(1)?.accept(call.cx, call.value(2))?;
        call.deliver(item)
    }),
    assigning("begin_close", |call| {
        let result = call.iteration(1)?.begin_close(call.cx)?;
        call.deliver(result)
    }),
    instruction("end_close", |call| Iter::expect_result(call.cx, call.value(0)).map(|_| Value::Undefined)),
    assigning("forward", |call| {
        let how = match call.number(2)? as rhai::INT {
            RESUME_THROW => Resume::Throw,
            RESUME_RETURN => Resume::Return,
            _ => Resume::Next,
        };
        let result = call.iteration(1)?.forward(call.cx, how(call.value(3).clone()))?;
        call.deliver(result)
    }),
    instruction("is_last", |call| done(Iter::is_last(call.cx, call.value(0))?)),
    instruction("cannot_forward_throw", |call| {
        Err(call.cx.type_error("The iterator does not provide a 'throw' method"))
    }),
    instruction("enumerate", |call| call.hide(Enumeration::new(call.cx, call.value(0))?)),
    assigning("next_key", |call| {
        let key = call.hidden::<Enumeration>(1)?.next(call.cx)?;
        call.deliver(key)
    }),
];

impl Call<'_, '_> {
    fn iteration(&self, index: usize) -> Result<Rc<Iter>> {
        self.hidden(index)
    }
}

/// Takes the function's variables, which are passed to it again when it resumes. It must return at once.
fn suspend(call: &mut Call, step: fn(Value) -> Step) -> Result<Value> {
    // Rhai looks for a name from the end.
    let take = |declared: &Variable| {
        let value = call.scope.get_mut(&declared.name).map(Dynamic::take)?;
        call.scope.pop();
        Some(value)
    };
    let mut variables: Vec<_> =
        call.frame.linked.variables.iter().rev().map(take).map(Option::unwrap_or_default).collect();
    variables.reverse();
    call.frame.suspension.set(Some(Suspension { step, variables }));
    Ok(call.value(0).clone())
}

fn begin(call: &Call, start: fn(&Cx, &Value) -> Result<Iter>) -> Result<Value> {
    call.quote_subject();
    call.hide(start(call.cx, call.value(0))?)
}

/// A `for…in` loop: the keys that it started with, less those that are deleted on the way.
struct Enumeration {
    object: Option<Object>,
    keys: RefCell<std::vec::IntoIter<Key>>,
    _charge: Charge,
}

impl Enumeration {
    fn new(cx: &Cx, value: &Value) -> Result<Self> {
        let object = if value.is_nullish() { None } else { Some(value.to_object(cx)?) };
        let (mut keys, mut shadowed) = (Vec::new(), FxHashSet::default());
        // Built-ins have no enumerable properties.
        let next = |holder: &Object| holder.prototype().filter(|prototype| !prototype.is_intrinsic());
        for holder in std::iter::successors(object.clone(), next) {
            cx.work(4)?;
            keys.extend(holder.enumerable_keys(cx)?.into_iter().filter(|key| !shadowed.contains(key)));
            if next(&holder).is_some() {
                shadowed.extend(holder.own_keys(cx)?);
            }
        }
        Ok(Self { object, _charge: Charge::new(size_of_val(&keys[..])), keys: RefCell::new(keys.into_iter()) })
    }

    fn next(&self, cx: &Cx) -> Result<Option<Value>> {
        let Some(object) = &self.object else { return Ok(None) };
        for key in self.keys.borrow_mut().by_ref() {
            if object.has(cx, &key)? {
                return Ok(Some(key.into()));
            }
        }
        Ok(None)
    }
}
