//! `Boolean`.

use super::object;
use super::table::{class, wrapped};
use crate::js::{Args, Builtin, Cx, Kind, Member, Object, Result, Role, Value};

pub static CONSTRUCTOR: Builtin = class(
    "Boolean",
    1,
    |_, _, args| Ok(args.at(0).is_truthy().into()),
    construct,
    &[Member::builtin("prototype", &PROTOTYPE)],
);

pub static PROTOTYPE: Builtin = Builtin {
    path: "Boolean.prototype",
    inherits: Some(&object::PROTOTYPE),
    role: Role::Exotic(|| Kind::Primitive(false.into())),
    members: &[
        Member::builtin("constructor", &CONSTRUCTOR),
        Member::method("toString", 0, |cx, this, _| Ok(this_bool(cx, this, "toString")?.to_string().into())),
        Member::method("valueOf", 0, |cx, this, _| this_bool(cx, this, "valueOf").map(Value::from)),
    ],
};

fn construct(cx: &Cx, args: &[Value], new_target: &Object) -> Result<Value> {
    Object::instance_for(cx, new_target, &PROTOTYPE, Kind::Primitive(args.at(0).is_truthy().into())).map(Value::from)
}

fn this_bool(cx: &Cx, this: &Value, method: &str) -> Result<bool> {
    match wrapped(this).as_ref().unwrap_or(this) {
        Value::Bool(value) => Ok(*value),
        _ => Err(cx.type_error(format!("Boolean.prototype.{method} requires that 'this' be a Boolean"))),
    }
}
