//! `Promise`.

mod capability;
mod combinators;

use super::table::{class, incompatible, namespace, species};
use crate::js::{Args, Builtin, Cx, Member, Object, Promise, Result, Settled, Throw, Value};
use capability::Capability;
use combinators::{Combinator, combine};

pub static CONSTRUCTOR: Builtin = class(
    "Promise",
    1,
    |cx, _, _| Err(cx.type_error("Promise constructor cannot be invoked without 'new'")),
    construct,
    &[
        Member::builtin("prototype", &PROTOTYPE),
        Member::method("all", 1, |cx, this, args| combine(cx, this, args.at(0), Combinator::All)),
        Member::method("allSettled", 1, |cx, this, args| combine(cx, this, args.at(0), Combinator::AllSettled)),
        Member::method("any", 1, |cx, this, args| combine(cx, this, args.at(0), Combinator::Any)),
        Member::method("race", 1, |cx, this, args| combine(cx, this, args.at(0), Combinator::Race)),
        Member::method("reject", 1, reject),
        Member::method("resolve", 1, |cx, this, args| resolve(cx, this, args.at(0).clone())),
        Member::method("try", 1, attempt),
        Member::method("withResolvers", 0, with_resolvers),
        Member::Unsupported("allKeyed"),
        Member::Unsupported("allSettledKeyed"),
    ],
);

pub static PROTOTYPE: Builtin = namespace(
    "Promise.prototype",
    &[
        Member::builtin("constructor", &CONSTRUCTOR),
        Member::method("catch", 1, |cx, this, args| this.invoke(cx, "then", &[Value::Undefined, args.at(0).clone()])),
        Member::method("finally", 1, finally),
        Member::method("then", 2, then),
        Member::tag("Promise"),
    ],
);

fn is_builtin(class: &Value) -> bool {
    class.as_object() == Some(&CONSTRUCTOR.object())
}

fn construct(cx: &Cx, args: &[Value], new_target: &Object) -> Result<Value> {
    let Some(executor) = args.at(0).as_function() else {
        return Err(cx.type_error(format!("Promise resolver {} is not a function", args.at(0).describe(cx))));
    };
    let promise = Promise::for_class(cx, new_target)?;
    promise.run_executor(cx, executor, &Value::Undefined)?;
    Ok(promise.into())
}

fn resolve(cx: &Cx, class: &Value, value: Value) -> Result<Value> {
    if is_builtin(class) {
        return Promise::of(cx, value).map(Value::from);
    }
    if class.as_object().is_none() {
        return Err(cx.type_error("PromiseResolve called on non-object"));
    }
    if Promise::cast(&value).is_some() && value.get(cx, "constructor")?.strict_equals(class) {
        return Ok(value);
    }
    Capability::new(cx, class)?.complete(cx, Ok(value))
}

fn reject(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    Capability::new(cx, this)?.complete(cx, Err(Throw::Value(args.at(0).clone())))
}

fn attempt(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    Capability::new(cx, this)?.complete(cx, args.at(0).call(cx, &Value::Undefined, args.rest(1)))
}

fn with_resolvers(cx: &Cx, this: &Value, _: &[Value]) -> Result<Value> {
    let Capability { promise, resolve, reject } = Capability::new(cx, this)?;
    Ok(Object::from_entries(cx, [("promise", promise), ("resolve", resolve), ("reject", reject)]).into())
}

fn then(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let promise = Promise::cast(this).ok_or_else(|| incompatible(cx, "Promise.prototype.then", this))?;
    let (on_fulfilled, on_rejected) = (args.at(0).as_function().cloned(), args.at(1).as_function().cloned());
    let react = move |cx: &Cx, settled: Settled| match (settled, on_fulfilled, on_rejected) {
        (Ok(value), Some(handler), _) | (Err(value), _, Some(handler)) => handler.call(cx, &Value::Undefined, &[value]),
        (settled, ..) => settled.map_err(Throw::Value),
    };

    if !promise.is_plain()
        && let Some(class) = species(cx, &this.to_object(cx)?, &CONSTRUCTOR)?
    {
        let capability = Capability::new(cx, &class.into())?;
        let derived = capability.promise.clone();
        promise.on_settled(cx, move |cx, settled| capability.complete(cx, react(cx, settled)).map(drop));
        return Ok(derived);
    }
    let derived = Promise::new(cx);
    let result = derived.clone().into();
    promise.on_settled(cx, move |cx, settled| derived.complete(cx, react(cx, settled)));
    Ok(result)
}

fn finally(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let promise = this.as_object().ok_or_else(|| cx.type_error("Promise.prototype.finally called on a non-object"))?;
    let class = Value::from(species(cx, promise, &CONSTRUCTOR)?.unwrap_or_else(|| CONSTRUCTOR.object()));
    let handlers = [Ok, |reason| Err(Throw::Value(reason))].map(|pass_on: fn(Value) -> Result<Value>| {
        let Some(callback) = args.at(0).as_function().cloned() else { return args.at(0).clone() };
        let class = class.clone();
        let handler = move |cx: &Cx, _: &Value, args: &[Value]| {
            let (outcome, finished) = (args.at(0).clone(), callback.call(cx, &Value::Undefined, &[])?);
            let restore = Object::native(cx, "", 0, move |_, _, _| pass_on(outcome.clone()));
            resolve(cx, &class, finished)?.invoke(cx, "then", &[restore.into()])
        };
        Object::native(cx, "", 1, handler).into()
    });
    this.invoke(cx, "then", &handlers)
}
