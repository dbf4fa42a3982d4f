//! Calls and `new`.

use rhai::Dynamic;

use super::{Call, Op, Spread, done};
use crate::js::{Result, Value};
use crate::vm::constants::Segment;

/// A method that was looked up before its arguments were evaluated.
#[derive(Clone)]
struct Method {
    this: Value,
    function: Value,
}

pub const OPS: &[Op] = &[
    Op::listing("invoke", 1, |call| {
        let method = call.operands[0].read_lock::<Method>().map(|method| method.clone());
        call.finish(method.unwrap_or_else(|| Method { this: Value::Undefined, function: call.value(0) }), 1)
    }),
    Op::listing("send", 2, |call| {
        let method = call.method(call.value(0), &call.path(1)?)?;
        call.finish(method, 2)
    }),
    Op::listing("call_global", 1, |call| {
        let method = match &*call.path(0)? {
            path @ [_] => Method { this: Value::Undefined, function: call.follow_global(path)? },
            path => {
                let (root, path) = path.split_at(path.len().min(1));
                let root = call.follow_global(root)?;
                call.method(root, path)?
            }
        };
        call.finish(method, 1)
    }),
    Op::new("method", 2, |call| Ok(Dynamic::from(call.method(call.value(0), &call.path(1)?)?))),
    Op::new("method_at", 2, |call| Ok(Dynamic::from(Method { function: call.item()?, this: call.value(0) }))),
    Op::new("with_this", 2, |call| Ok(Dynamic::from(Method { function: call.value(0), this: call.value(1) }))),
    Op::new("spread", 1, |call| {
        let array = call.value(0).to_object(call.cx)?;
        let items = array.read_elements(|items| items.iter().map(|item| item.clone().unwrap_or_default()).collect());
        Ok(Dynamic::from(Spread(items.unwrap_or_default())))
    }),
    Op::listing("construct", 1, |call| match call.value(0) {
        Value::Object(class) if class.is_constructor() => done(class.construct(call.cx, &call.values(1), &class)?),
        other => {
            call.quote_subject();
            Err(call.cx.not_a(&other, "a constructor"))
        }
    }),
];

impl Call<'_, '_> {
    #[inline]
    fn method(&mut self, root: Value, path: &[Segment]) -> Result<Method> {
        let (owner, name) = path.split_at(path.len().saturating_sub(1));
        let this = self.follow(root, owner)?;
        Ok(Method { function: self.follow(this.clone(), name)?, this })
    }

    #[inline]
    fn finish(&self, method: Method, first_argument: usize) -> Result<Dynamic> {
        let Some(function) = method.function.as_function() else {
            self.quote_subject();
            return Err(self.cx.not_a(&method.function, "a function"));
        };
        done(function.call(self.cx, &method.this, &self.values(first_argument))?)
    }
}
