//! Calls and `new`.

use std::borrow::Cow;

use super::{Call, Entry, done, fusible, instruction};
use crate::js::{Args, Result, Value};
use crate::vm::bridge::malformed;
use crate::vm::closure::Closure;
use crate::vm::instruction::Operand;
use crate::vm::literals::Segment;

/// A method that was looked up before its arguments were evaluated.
struct Method {
    this: Value,
    function: Value,
}

pub const OPS: &[Entry] = &[
    instruction("invoke", |call| call.finish(call.value(0), &Value::Undefined, call.values.rest(1))),
    // The operands are `this`, the function and the arguments.
    instruction("invoke_on", |call| call.finish(call.value(1), call.value(0), call.values.rest(2))),
    instruction("invoke_method", |call| {
        let method = call.hidden::<Method>(0)?;
        call.finish(&method.function, &method.this, call.values.rest(1))
    }),
    instruction("invoke_spread", |call| {
        let method = call.hidden::<Method>(0)?;
        call.finish(&method.function, &method.this, &call.spread(1)?)
    }),
    instruction("send", |call| {
        let (this, function) = call.method(call.value(0), call.path())?;
        call.finish(&function, &this, call.values.rest(2))
    })
    .reading(1),
    instruction("call_global", |call| {
        let (root, path) = call.path().split_at(call.path().len().min(1));
        let root = call.follow_global(root)?;
        if path.is_empty() {
            return call.finish(&root, &Value::Undefined, call.values.rest(1));
        }
        let (this, function) = call.method(&root, path)?;
        call.finish(&function, &this, call.values.rest(1))
    })
    .reading(0),
    fusible("method", |call| {
        let (this, function) = call.method(call.value(0), call.path())?;
        call.hide(Method { this: this.into_owned(), function })
    })
    .reading(1),
    fusible("method_at", |call| call.hide(Method { function: call.item()?, this: call.value(0).clone() })),
    fusible("with_this", |call| call.hide(Method { function: call.value(0).clone(), this: call.value(1).clone() })),
    instruction("construct", |call| call.construct(call.values.rest(1))),
    instruction("construct_spread", |call| call.construct(&call.spread(1)?)),
    fusible("closure", |call| {
        let share = |operand: &Operand| match *operand {
            Operand::Cell(place) => call.frame.cell(call.scope, place).cloned(),
            _ => None,
        };
        let captures = call.operation.operands.iter().skip(1).map(share).collect::<Option<_>>();
        let captures = captures.ok_or_else(|| malformed(call.cx, "it captures what is no variable"))?;
        done(Closure::make(call.cx, call.frame.closure.instance.clone(), call.number(0)? as usize, captures)?)
    }),
];

impl Call<'_, '_> {
    /// `this` and the function.
    #[inline]
    fn method<'v>(&mut self, root: &'v Value, path: &[Segment]) -> Result<(Cow<'v, Value>, Value)> {
        let (owner, name) = path.split_at(path.len().saturating_sub(1));
        let this = if owner.is_empty() { Cow::Borrowed(root) } else { Cow::Owned(self.follow(root, owner)?) };
        let function = self.follow(&this, name)?;
        Ok((this, function))
    }

    #[inline]
    fn finish(&self, function: &Value, this: &Value, arguments: &[Value]) -> Result<Value> {
        let Some(function) = function.as_function() else {
            self.quote_subject();
            return Err(self.cx.not_a(function, "a function"));
        };
        function.call(self.cx, this, arguments)
    }

    fn construct(&self, arguments: &[Value]) -> Result<Value> {
        match self.value(0) {
            Value::Object(class) if class.is_constructor() => class.construct(self.cx, arguments, class),
            other => {
                self.quote_subject();
                Err(self.cx.not_a(other, "a constructor"))
            }
        }
    }

    /// The arguments in an array that lowered code has made.
    pub(super) fn spread(&self, index: usize) -> Result<Vec<Value>> {
        let array = self.value(index).to_object(self.cx)?;
        let items = array.read_elements(|items| items.iter().map(|item| item.clone().unwrap_or_default()).collect());
        Ok(items.unwrap_or_default())
    }
}
