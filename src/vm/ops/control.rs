//! Throwing, waiting and iterating.
//!
//! An operation that may have nothing to give stores its result in its first operand, and tells whether it did.

use std::cell::RefCell;
use std::rc::Rc;

use rhai::Dynamic;
use rustc_hash::FxHashSet;

use super::{Call, Op, done};
use crate::js::{Charge, Cx, Iter, Key, Object, Result, Resume, Step, Throw, Value};
use crate::vm::bridge::{Locals, malformed};
use crate::vm::closure::{RESUME_RETURN, RESUME_THROW, Suspension};

/// More than any script within the size limit has.
const MAX_BRANCHES: rhai::INT = 1 << 20;

pub const OPS: &[Op] = &[
    Op::new("raise", 1, |call| Err(call.cx.throw(call.value(0)))),
    Op::new("here", 0, |_| Ok(Dynamic::UNIT)),
    Op::new("reached", 1, |call| {
        call.cx.reach_branch((*call.inner::<rhai::INT>(0)?).clamp(0, MAX_BRANCHES) as usize);
        done(true)
    }),
    Op::new("wait", 2, |call| suspend(call, Step::Await)),
    Op::new("wait_in_body", 2, |call| {
        call.cx.note_waiting();
        suspend(call, Step::Await)
    }),
    Op::new("give", 2, |call| suspend(call, Step::Yield)),
    Op::new("relay", 2, |call| suspend(call, Step::Relay)),
    Op::new("iterate", 1, |call| begin(call, Iter::new)),
    Op::new("iterate_async", 1, |call| begin(call, Iter::new_async)),
    Op::new("delegate", 1, |call| begin(call, Iter::delegated)),
    Op::new("advance", 2, |call| {
        let item = call.iteration(1)?.next(call.cx)?;
        call.deliver(item)
    }),
    Op::new("next", 1, |call| done(call.iteration(0)?.next(call.cx)?.unwrap_or_default())),
    Op::new("skip", 1, |call| call.iteration(0)?.skip(call.cx).map(Dynamic::from)),
    Op::new("remaining_items", 1, |call| {
        let rest = Object::empty_array(call.cx);
        call.iteration(0)?.drain_into(call.cx, &rest)?;
        done(rest)
    }),
    Op::new("close", 1, |call| call.iteration(0)?.close(call.cx).map(Dynamic::from)),
    Op::new("abandon", 2, |call| Err(call.iteration(0)?.abandon(call.cx, Throw::Value(call.value(1))))),
    Op::new("request", 1, |call| done(call.iteration(0)?.request(call.cx)?)),
    Op::new("accept", 3, |call| {
        let item = call.iteration(1)?.accept(call.cx, &call.value(2))?;
        call.deliver(item)
    }),
    Op::new("begin_close", 2, |call| {
        let result = call.iteration(1)?.begin_close(call.cx)?;
        call.deliver(result)
    }),
    Op::new("end_close", 1, |call| Iter::expect_result(call.cx, &call.value(0)).map(|_| Dynamic::UNIT)),
    Op::new("forward", 4, |call| {
        let how = match *call.inner(2)? {
            RESUME_THROW => Resume::Throw,
            RESUME_RETURN => Resume::Return,
            _ => Resume::Next,
        };
        let result = call.iteration(1)?.forward(call.cx, how(call.value(3)))?;
        call.deliver(result)
    }),
    Op::new("is_last", 1, |call| done(Iter::is_last(call.cx, &call.value(0))?)),
    Op::new("cannot_forward_throw", 0, |call| {
        Err(call.cx.type_error("The iterator does not provide a 'throw' method"))
    }),
    Op::new("enumerate", 1, |call| Ok(Dynamic::from(Rc::new(Enumeration::new(call.cx, &call.value(0))?)))),
    Op::new("next_key", 2, |call| {
        let key = call.inner::<Rc<Enumeration>>(1)?.next(call.cx)?;
        call.deliver(key)
    }),
];

impl Call<'_, '_> {
    fn iteration(&self, index: usize) -> Result<Rc<Iter>> {
        Ok(self.inner::<Rc<Iter>>(index)?.clone())
    }
}

fn suspend(call: &mut Call, step: fn(Value) -> Step) -> Result<Dynamic> {
    let locals =
        call.operands[1].take().try_cast::<Locals>().ok_or_else(|| malformed(call.cx, "it waits without `locals`"))?;
    Ok(Dynamic::from(Suspension { step, value: call.value(0), locals }))
}

fn begin(call: &Call, start: fn(&Cx, &Value) -> Result<Iter>) -> Result<Dynamic> {
    call.quote_subject();
    Ok(Dynamic::from(Rc::new(start(call.cx, &call.value(0))?)))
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
