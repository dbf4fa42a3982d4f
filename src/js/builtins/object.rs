//! `Object`.

use super::array::Output;
use super::collections::{for_each_entry, group_by};
use super::iterator::View;
use super::table::class;
use super::{date, regexp};
use crate::js::{
    Args, Builtin, Cx, Integrity, JsString, Key, Kind, Member, MemberKey, Native, Object, Property, Result, Role,
    Value, WellKnown, operators,
};

pub static CONSTRUCTOR: Builtin = class(
    "Object",
    1,
    |cx, _, args| coerce(cx, args.at(0)),
    construct,
    &[
        Member::builtin("prototype", &PROTOTYPE),
        Member::method("assign", 2, assign),
        Member::method("create", 2, create),
        Member::method("entries", 1, |cx, _, args| list(cx, args.at(0), View::Entries)),
        Member::method("freeze", 1, |_, _, args| restrict(args.at(0), Integrity::Frozen)),
        Member::method("fromEntries", 1, from_entries),
        Member::method("getOwnPropertyNames", 1, own_names),
        Member::method("getOwnPropertySymbols", 1, |cx, _, args| own_keys(cx, args.at(0), Key::is_symbol)),
        Member::method("getPrototypeOf", 1, |cx, _, args| prototype_of(cx, args.at(0))),
        Member::method("groupBy", 2, group),
        Member::method("hasOwn", 2, has_own),
        Member::method("is", 2, is),
        Member::method("isExtensible", 1, is_extensible),
        Member::method("isFrozen", 1, |cx, _, args| has_integrity(cx, args.at(0), Integrity::Frozen)),
        Member::method("isSealed", 1, |cx, _, args| has_integrity(cx, args.at(0), Integrity::Sealed)),
        Member::method("keys", 1, keys),
        Member::method("preventExtensions", 1, |_, _, args| restrict(args.at(0), Integrity::NonExtensible)),
        Member::method("seal", 1, |_, _, args| restrict(args.at(0), Integrity::Sealed)),
        Member::method("values", 1, |cx, _, args| list(cx, args.at(0), View::Values)),
        Member::Unsupported("defineProperties"),
        Member::Unsupported("defineProperty"),
        Member::Unsupported("getOwnPropertyDescriptor"),
        Member::Unsupported("getOwnPropertyDescriptors"),
        Member::Unsupported("setPrototypeOf"),
    ],
);

pub static PROTOTYPE: Builtin = Builtin {
    path: "Object.prototype",
    inherits: None,
    role: Role::Object,
    members: &[
        Member::builtin("constructor", &CONSTRUCTOR),
        Member::method("hasOwnProperty", 1, |cx, this, args| Ok(own_property(cx, this, args)?.is_some().into())),
        Member::method("isPrototypeOf", 1, is_prototype_of),
        Member::method("propertyIsEnumerable", 1, property_is_enumerable),
        Member::method("toLocaleString", 0, |cx, this, _| this.invoke(cx, "toString", &[])),
        Member::method("toString", 0, to_string),
        Member::method("valueOf", 0, |cx, this, _| this.to_object(cx).map(Value::from)),
        Member::Accessor {
            key: MemberKey::Name("__proto__"),
            get: Native { name: "get __proto__", length: 0, run: |cx, this, _| prototype_of(cx, this) },
            set: Some(Native { name: "set __proto__", length: 1, run: set_prototype }),
        },
        Member::Unsupported("__defineGetter__"),
        Member::Unsupported("__defineSetter__"),
        Member::Unsupported("__lookupGetter__"),
        Member::Unsupported("__lookupSetter__"),
    ],
};

fn coerce(cx: &Cx, value: &Value) -> Result<Value> {
    Ok(if value.is_nullish() { Object::new(cx) } else { value.to_object(cx)? }.into())
}

fn construct(cx: &Cx, args: &[Value], new_target: &Object) -> Result<Value> {
    if *new_target == CONSTRUCTOR.object() {
        return coerce(cx, args.at(0));
    }
    Object::instance_for(cx, new_target, &PROTOTYPE, Kind::Ordinary).map(Value::from)
}

fn assign(cx: &Cx, _: &Value, args: &[Value]) -> Result<Value> {
    let target = args.at(0).to_object(cx)?;
    for source in args.rest(1).iter().filter(|source| !source.is_nullish()) {
        let source = source.to_object(cx)?;
        for key in source.own_keys(cx)? {
            cx.work(4)?;
            if let Some(value) = source.get_enumerable(cx, &key)? {
                target.set(cx, key, value)?;
            }
        }
    }
    Ok(target.into())
}

fn create(cx: &Cx, _: &Value, args: &[Value]) -> Result<Value> {
    let prototype = match args.at(0) {
        Value::Object(prototype) => Some(prototype.clone()),
        Value::Null => None,
        other => {
            let shown = other.describe(cx);
            return Err(cx.type_error(format!("Object prototype may only be an Object or null: {shown}")));
        }
    };
    if !args.at(1).is_undefined() {
        let descriptors = args.at(1).to_object(cx)?;
        for key in descriptors.own_keys(cx)? {
            if descriptors.get_enumerable(cx, &key)?.is_some() {
                return Err(cx.unsupported("Object.create with property descriptors"));
            }
        }
    }
    Ok(Object::with_prototype(cx, prototype, Kind::Ordinary).into())
}

fn array_of_keys(cx: &Cx, keys: impl IntoIterator<Item = Key>) -> Result<Value> {
    let names = keys.into_iter().map(|key| cx.work(2).map(|()| Value::from(key)));
    Ok(Object::array(cx, names.collect::<Result<Vec<_>>>()?).into())
}

fn keys(cx: &Cx, _: &Value, args: &[Value]) -> Result<Value> {
    array_of_keys(cx, args.at(0).to_object(cx)?.enumerable_keys(cx)?)
}

fn own_names(cx: &Cx, _: &Value, args: &[Value]) -> Result<Value> {
    // The built-in globals are no true properties of it, and differ from any other engine's.
    if args.at(0).as_object().and_then(Object::prototype) == Some(super::GLOBALS.object()) {
        return Err(cx.unsupported("Object.getOwnPropertyNames(globalThis)"));
    }
    own_keys(cx, args.at(0), |key| !key.is_symbol())
}

fn own_keys(cx: &Cx, value: &Value, keep: fn(&Key) -> bool) -> Result<Value> {
    array_of_keys(cx, value.to_object(cx)?.own_keys(cx)?.into_iter().filter(keep))
}

fn list(cx: &Cx, value: &Value, view: View) -> Result<Value> {
    let object = value.to_object(cx)?;
    let keys = object.enumerable_keys(cx)?;
    let mut items = Output::plain(cx, keys.len() as u64)?;
    for key in keys {
        if let Some(value) = object.get_enumerable(cx, &key)? {
            items.push(cx, view.item(cx, key.into(), value))?;
        }
    }
    items.finish(cx)
}

fn from_entries(cx: &Cx, _: &Value, args: &[Value]) -> Result<Value> {
    let object = Object::new(cx);
    for_each_entry(cx, args.at(0), |key, value| object.create(cx, key.to_key(cx)?, value))?;
    Ok(object.into())
}

fn group(cx: &Cx, _: &Value, args: &[Value]) -> Result<Value> {
    let groups = Object::with_prototype(cx, None, Kind::Ordinary);
    group_by(cx, args, |name| {
        let key = name.to_key(cx)?;
        if !groups.has(cx, &key)? {
            groups.create(cx, &key, Object::empty_array(cx).into())?;
        }
        groups.get(cx, key)
    })?;
    Ok(groups.into())
}

fn has_own(cx: &Cx, _: &Value, args: &[Value]) -> Result<Value> {
    let object = args.at(0).to_object(cx)?;
    Ok(object.own_property(cx, &args.at(1).to_key(cx)?).is_some().into())
}

fn is(cx: &Cx, _: &Value, args: &[Value]) -> Result<Value> {
    Ok(Value::Bool(match (args.at(0), args.at(1)) {
        (Value::Number(a), Value::Number(b)) => a.to_bits() == b.to_bits() || a.is_nan() && b.is_nan(),
        (a, b) => operators::strict_equals(cx, a, b)?,
    }))
}

fn restrict(value: &Value, integrity: Integrity) -> Result<Value> {
    if let Value::Object(object) = value {
        object.restrict(integrity);
    }
    Ok(value.clone())
}

fn is_extensible(_: &Cx, _: &Value, args: &[Value]) -> Result<Value> {
    Ok(args.at(0).as_object().is_some_and(|object| object.integrity() == Integrity::Open).into())
}

fn has_integrity(cx: &Cx, value: &Value, integrity: Integrity) -> Result<Value> {
    let Some(object) = value.as_object().filter(|object| object.integrity() < integrity) else {
        return Ok(true.into());
    };
    // A weaker restriction amounts to a stronger one if no property is left that could be changed.
    let is_fixed = |property: Property| match property {
        Property::Data(_, flags) if flags.writable && integrity == Integrity::Frozen => false,
        _ => !property.flags().configurable,
    };
    let is_closed = object.integrity() != Integrity::Open;
    Ok((is_closed && object.own_keys(cx)?.iter().filter_map(|key| object.own_property(cx, key)).all(is_fixed)).into())
}

fn prototype_of(cx: &Cx, value: &Value) -> Result<Value> {
    Ok(value.to_object(cx)?.prototype().map_or(Value::Null, Value::from))
}

fn set_prototype(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let (object, prototype) = (this.to_object(cx)?, args.at(0).as_object().cloned());
    if !matches!(args.at(0), Value::Object(_) | Value::Null) || prototype == object.prototype() {
        return Ok(Value::Undefined);
    }
    if object.integrity() != Integrity::Open {
        return Err(cx.type_error(format!("{} is not extensible", this.describe(cx))));
    }
    if let Some(prototype) = &prototype
        && (*prototype == object || prototype.inherits_from(cx, &object)?)
    {
        return Err(cx.type_error("Cyclic __proto__ value"));
    }
    object.set_prototype(prototype);
    Ok(Value::Undefined)
}

fn own_property(cx: &Cx, this: &Value, args: &[Value]) -> Result<Option<Property>> {
    let key = args.at(0).to_key(cx)?;
    Ok(this.to_object(cx)?.own_property(cx, &key))
}

fn property_is_enumerable(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    Ok(own_property(cx, this, args)?.is_some_and(|property| property.flags().enumerable).into())
}

fn is_prototype_of(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let Value::Object(descendant) = args.at(0) else { return Ok(false.into()) };
    descendant.inherits_from(cx, &this.to_object(cx)?).map(Value::from)
}

pub fn to_string(cx: &Cx, this: &Value, _: &[Value]) -> Result<Value> {
    let object = match this {
        Value::Undefined => return Ok("[object Undefined]".into()),
        Value::Null => return Ok("[object Null]".into()),
        _ => this.to_object(cx)?,
    };
    if let Value::String(tag) = object.get(cx, WellKnown::ToStringTag)? {
        return JsString::from("[object ").concat(cx, &tag)?.concat(cx, &"]".into()).map(Value::from);
    }
    let class = match &*object.kind() {
        Kind::Array(_) => "Array",
        Kind::Arguments => "Arguments",
        Kind::Function(_) => "Function",
        Kind::Error(_) => "Error",
        Kind::Primitive(Value::Bool(_)) => "Boolean",
        Kind::Primitive(Value::Number(_)) => "Number",
        Kind::Primitive(Value::String(_)) => "String",
        _ if date::is_date(&object) => "Date",
        _ if regexp::is_regexp(&object) => "RegExp",
        _ => "Object",
    };
    Ok(format!("[object {class}]").into())
}
