//! The prototypes of generators, async functions and async generators.

use super::table::{derived, incompatible, namespace, symbol_method};
use super::{function, iterator};
use crate::js::{Args, AsyncGenerator, Builtin, Cx, Generator, Member, Promise, Result, Resume, Value, WellKnown};

pub static PROTOTYPE: Builtin = derived(
    "Generator.prototype",
    &iterator::PROTOTYPE,
    &[
        Member::builtin("constructor", &FUNCTION_PROTOTYPE),
        Member::method("next", 1, |cx, this, args| resume(cx, this, "next", Resume::Next(args.at(0).clone()))),
        Member::method("return", 1, |cx, this, args| resume(cx, this, "return", Resume::Return(args.at(0).clone()))),
        Member::method("throw", 1, |cx, this, args| resume(cx, this, "throw", Resume::Throw(args.at(0).clone()))),
        Member::tag("Generator"),
    ],
);

pub static ASYNC_PROTOTYPE: Builtin = derived(
    "AsyncGenerator.prototype",
    &ASYNC_ITERATOR_PROTOTYPE,
    &[
        Member::builtin("constructor", &ASYNC_GENERATOR_FUNCTION_PROTOTYPE),
        Member::method("next", 1, |cx, this, args| request(cx, this, "next", Resume::Next(args.at(0).clone()))),
        Member::method("return", 1, |cx, this, args| request(cx, this, "return", Resume::Return(args.at(0).clone()))),
        Member::method("throw", 1, |cx, this, args| request(cx, this, "throw", Resume::Throw(args.at(0).clone()))),
        Member::tag("AsyncGenerator"),
    ],
);

static ASYNC_ITERATOR_PROTOTYPE: Builtin = namespace(
    "AsyncIterator.prototype",
    &[symbol_method(WellKnown::AsyncIterator, "[Symbol.asyncIterator]", 0, |_, this, _| Ok(this.clone()))],
);

/// The prototype of one kind of function, and its constructor, which has no global name.
macro_rules! function_kind {
    ($name:literal, $constructor:ident, $prototype:ident $(, $instances:ident)?) => {
        static $constructor: Builtin = Builtin {
            inherits: Some(&function::CONSTRUCTOR),
            ..function::compiler($name, &[Member::builtin("prototype", &$prototype)])
        };

        pub static $prototype: Builtin = derived(
            concat!($name, ".prototype"),
            &function::PROTOTYPE,
            &[
                $(Member::builtin("prototype", &$instances),)?
                Member::builtin("constructor", &$constructor),
                Member::tag($name),
            ],
        );
    };
}

function_kind!("GeneratorFunction", FUNCTION, FUNCTION_PROTOTYPE, PROTOTYPE);
function_kind!("AsyncFunction", ASYNC_FUNCTION, ASYNC_FUNCTION_PROTOTYPE);
function_kind!("AsyncGeneratorFunction", ASYNC_GENERATOR_FUNCTION, ASYNC_GENERATOR_FUNCTION_PROTOTYPE, ASYNC_PROTOTYPE);

fn resume(cx: &Cx, this: &Value, method: &str, how: Resume) -> Result<Value> {
    match this.as_object().and_then(|object| object.internal::<Generator>()) {
        Some(generator) => generator.resume(cx, how),
        None => Err(incompatible(cx, &format!("[Generator].prototype.{method}"), this)),
    }
}

fn request(cx: &Cx, this: &Value, method: &str, how: Resume) -> Result<Value> {
    if let Some(generator) = this.as_object().and_then(|object| object.internal::<AsyncGenerator>()) {
        return generator.request(cx, how).map(Value::from);
    }
    let refusal = Promise::new(cx);
    refusal.complete(cx, Err(incompatible(cx, &format!("[AsyncGenerator].prototype.{method}"), this)))?;
    Ok(refusal.into())
}
