//! `Error` and its subclasses.

use super::table::{class, derived, incompatible, namespace};
use crate::js::{
    Args, Builtin, Constant, Cx, ErrorKind, Flags, Iter, JsString, Kind, Member, Object, Property, Result, Trace, Value,
};

pub static CONSTRUCTOR: Builtin = class(
    "Error",
    1,
    |cx, _, args| create(cx, PROTOTYPE.object(), args),
    |cx, args, new_target| create(cx, prototype_for(cx, new_target, &PROTOTYPE)?, args),
    &[
        Member::builtin("prototype", &PROTOTYPE),
        Member::method("captureStackTrace", 2, capture_stack_trace),
        Member::method("isError", 1, is_error),
        Member::constant("stackTraceLimit", Constant::Number(Trace::LENGTH as f64)),
        Member::Unsupported("prepareStackTrace"),
    ],
);

pub static PROTOTYPE: Builtin = namespace(
    "Error.prototype",
    &[
        Member::builtin("constructor", &CONSTRUCTOR),
        Member::constant("name", Constant::String("Error")),
        Member::constant("message", Constant::String("")),
        Member::method("toString", 0, |cx, this, _| headline(cx, this).map(Value::from)),
    ],
);

macro_rules! subclasses {
    ($($name:literal: $constructor:ident, $prototype:ident, $length:literal, $create:ident;)*) => {$(
        pub static $constructor: Builtin = Builtin {
            inherits: Some(&CONSTRUCTOR),
            ..class(
                $name,
                $length,
                |cx, _, args| $create(cx, $prototype.object(), args),
                |cx, args, new_target| $create(cx, prototype_for(cx, new_target, &$prototype)?, args),
                &[Member::builtin("prototype", &$prototype)],
            )
        };

        static $prototype: Builtin = derived(
            concat!($name, ".prototype"),
            &PROTOTYPE,
            &[
                Member::builtin("constructor", &$constructor),
                Member::constant("name", Constant::String($name)),
                Member::constant("message", Constant::String("")),
            ],
        );
    )*};
}

subclasses! {
    "AggregateError": AGGREGATE, AGGREGATE_PROTOTYPE, 2, create_aggregate;
    "EvalError": EVAL, EVAL_PROTOTYPE, 1, create;
    "RangeError": RANGE, RANGE_PROTOTYPE, 1, create;
    "ReferenceError": REFERENCE, REFERENCE_PROTOTYPE, 1, create;
    "SyntaxError": SYNTAX, SYNTAX_PROTOTYPE, 1, create;
    "TypeError": TYPE, TYPE_PROTOTYPE, 1, create;
    "URIError": URI, URI_PROTOTYPE, 1, create;
}

pub fn prototype(kind: ErrorKind) -> &'static Builtin {
    match kind {
        ErrorKind::Error => &PROTOTYPE,
        ErrorKind::Eval => &EVAL_PROTOTYPE,
        ErrorKind::Range => &RANGE_PROTOTYPE,
        ErrorKind::Reference => &REFERENCE_PROTOTYPE,
        ErrorKind::Syntax => &SYNTAX_PROTOTYPE,
        ErrorKind::Type => &TYPE_PROTOTYPE,
        ErrorKind::Uri => &URI_PROTOTYPE,
    }
}

fn prototype_for(cx: &Cx, new_target: &Object, default: &'static Builtin) -> Result<Object> {
    Ok(new_target.get(cx, "prototype")?.as_object().cloned().unwrap_or_else(|| default.object()))
}

fn text_unless_undefined(cx: &Cx, value: &Value) -> Result<Option<JsString>> {
    if value.is_undefined() { Ok(None) } else { value.to_js_string(cx).map(Some) }
}

fn create(cx: &Cx, prototype: Object, args: &[Value]) -> Result<Value> {
    create_object(cx, prototype, args).map(Value::from)
}

fn create_object(cx: &Cx, prototype: Object, args: &[Value]) -> Result<Object> {
    let message = text_unless_undefined(cx, args.at(0))?;
    message.iter().try_for_each(|message| message.scan(cx))?;
    let error = Object::error(cx, prototype, message);
    if let Value::Object(options) = args.at(1)
        && let Some(cause) = options.get_if_present(cx, "cause")?
    {
        error.put(cx, "cause", Property::Data(cause, Flags::HIDDEN));
    }
    Ok(error)
}

fn create_aggregate(cx: &Cx, prototype: Object, args: &[Value]) -> Result<Value> {
    let (error, errors) = (create_object(cx, prototype, args.rest(1))?, Object::empty_array(cx));
    Iter::new(cx, args.at(0))?.drain_into(cx, &errors)?;
    error.put(cx, "errors", Property::Data(errors.into(), Flags::HIDDEN));
    Ok(error.into())
}

/// `new AggregateError(errors, message)`
pub fn aggregate(cx: &Cx, errors: &Object, message: &str) -> Result<Value> {
    create_aggregate(cx, AGGREGATE_PROTOTYPE.object(), &[errors.into(), message.into()])
}

fn is_error(_: &Cx, _: &Value, args: &[Value]) -> Result<Value> {
    Ok(args.at(0).as_object().is_some_and(|object| matches!(*object.kind(), Kind::Error(_))).into())
}

/// `name: message`
fn headline(cx: &Cx, error: &Value) -> Result<JsString> {
    let object = error.as_object().ok_or_else(|| incompatible(cx, "Error.prototype.toString", error))?;
    let name = text_unless_undefined(cx, &object.get(cx, "name")?)?.unwrap_or_else(|| "Error".into());
    let message = text_unless_undefined(cx, &object.get(cx, "message")?)?.unwrap_or_else(|| "".into());
    let separator = if name.is_empty() || message.is_empty() { "" } else { ": " };
    name.concat(cx, &separator.into())?.concat(cx, &message)
}

fn capture_stack_trace(cx: &Cx, _: &Value, args: &[Value]) -> Result<Value> {
    let target = args.at(0);
    let object =
        target.as_object().ok_or_else(|| cx.type_error(format!("Invalid argument {}", target.describe(cx))))?;
    let stack = headline(cx, target)?.concat(cx, &cx.trace().to_string().into())?;
    object.define(cx, "stack".into(), Property::Data(stack.into(), Flags::HIDDEN))?;
    Ok(Value::Undefined)
}
