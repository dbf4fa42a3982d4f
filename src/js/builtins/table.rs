//! Shorthand for the entries of the table, and the steps that many built-ins share.

use super::{function, object};
use crate::js::intrinsics::ConstructFn;
use crate::js::{
    Builtin, Cx, Kind, Member, MemberKey, Native, NativeFn, Object, Result, Role, Throw, Value, WellKnown,
};

/// A namespace such as `JSON`, or a prototype that inherits from `Object.prototype`.
pub const fn namespace(path: &'static str, members: &'static [Member]) -> Builtin {
    derived(path, &object::PROTOTYPE, members)
}

pub const fn derived(path: &'static str, parent: &'static Builtin, members: &'static [Member]) -> Builtin {
    Builtin { path, inherits: Some(parent), role: Role::Object, members }
}

/// A constructor. `call` runs when it is called without `new`.
pub const fn class(
    name: &'static str,
    length: u8,
    call: NativeFn,
    construct: ConstructFn,
    members: &'static [Member],
) -> Builtin {
    let role = Role::Constructor(Native { name, length, run: call }, construct);
    Builtin { path: name, inherits: Some(&function::PROTOTYPE), role, members }
}

/// A method under a well-known symbol. `name` is the function's own, such as `[Symbol.iterator]`.
pub const fn symbol_method(symbol: WellKnown, name: &'static str, length: u8, run: NativeFn) -> Member {
    Member::Method(MemberKey::Symbol(symbol), Native { name, length, run })
}

/// `method` is a path such as `Map.prototype.get`.
pub fn incompatible(cx: &Cx, method: &str, this: &Value) -> Throw {
    cx.type_error(format!("Method {method} called on incompatible receiver {}", this.describe(cx)))
}

pub fn requires_new(cx: &Cx, class: &str) -> Throw {
    cx.type_error(format!("Constructor {class} requires 'new'"))
}

/// The primitive inside `new Number(1)` and its like.
pub fn wrapped(value: &Value) -> Option<Value> {
    match &*value.as_object()?.kind() {
        Kind::Primitive(inner) => Some(inner.clone()),
        _ => None,
    }
}

/// The subclass of `base` of which `object`'s methods make their results, or `None` for `base` itself.
///
/// No script can reach `Symbol.species`, so a class has it exactly if it descends from `base`.
pub fn species(cx: &Cx, object: &Object, base: &'static Builtin) -> Result<Option<Object>> {
    if object.is_untouched() {
        return Ok(None);
    }
    let base = base.object();
    match object.get(cx, "constructor")? {
        Value::Undefined => Ok(None),
        Value::Object(class) => Ok((class != base && class.inherits_from(cx, &base)?).then_some(class)),
        _ => Err(cx.type_error("The .constructor property is not an object")),
    }
}
