//! Classes, methods, `super` and private names.

use std::rc::Rc;

use rhai::Dynamic;

use super::{Call, Op, done};
use crate::js::builtins::object;
use crate::js::{ErrorKind, Flags, Key, Kind, Object, Property, Result, Symbol, Value};
use crate::vm::bridge::malformed;
use crate::vm::class::{Class, Element, name_function};
use crate::vm::closure::{Closure, missing_super_call};

pub const OPS: &[Op] = &[
    Op::new("class", 1, |call| make_class(call, Some(object::PROTOTYPE.object()))),
    Op::new("class", 2, make_subclass),
    Op::new("add_element", 4, add_element),
    Op::new("run_statics", 1, |call| call.class(0)?.initialize_statics(call.cx, &call.value(0)).map(Dynamic::from)),
    Op::new("add_method", 4, |call| {
        let object = call.unfinished_object(0)?;
        add_method(call, &object, &object, &call.literal(3)?, Flags::PLAIN).and_then(|_| done(object))
    }),
    Op::new("named", 2, |call| {
        name_function(call.cx, &call.value(0), "", &call.key(1)?);
        done(call.value(0))
    }),
    Op::new("parent_class", 1, |call| {
        done(call.value(0).to_object(call.cx)?.prototype().map_or(Value::Null, Value::from))
    }),
    Op::listing("construct_parent", 2, |call| match call.value(0) {
        Value::Object(parent) if parent.is_constructor() => {
            done(parent.construct(call.cx, &call.values(2), &call.value(1).to_object(call.cx)?)?)
        }
        other => Err(call.cx.type_error(format!("Super constructor {} is not a constructor", other.describe(call.cx)))),
    }),
    Op::new("bind_this", 2, |call| match call.operands[1].is_unit() {
        true => done(call.value(0)),
        false => Err(call.cx.error(ErrorKind::Reference, "Super constructor may only be called once")),
    }),
    Op::new("run_fields", 2, |call| {
        call.class(1)?.initialize_instance(call.cx, &call.value(0))?;
        done(call.value(0))
    }),
    Op::new("this_before_super", 0, |call| Err(missing_super_call(call.cx))),
    // The operands of these two are `this`, the key, and the method that says `super`.
    Op::new("get_super", 3, |call| {
        let (key, parent) = (call.key(1)?, call.super_of(2)?);
        match parent.as_object() {
            Some(parent) => done(parent.get_for(call.cx, &key, || call.value(0))?),
            None => done(parent.property(call.cx, &key)?),
        }
    }),
    Op::new("set_super", 4, |call| {
        call.super_of(2)?.to_object(call.cx)?.set_for(call.cx, call.key(1)?, call.value(3), &call.value(0))?;
        done(call.value(3))
    }),
    Op::new("remove_super", 0, |call| Err(call.cx.error(ErrorKind::Reference, "Unsupported reference to 'super'"))),
    Op::new("private_name", 1, |call| done(Symbol::private(call.value(0).to_js_string(call.cx)?))),
    Op::new("has_private", 2, |call| match call.value(1) {
        Value::Object(object) => done(object.own_property(call.cx, &call.key(0)?).is_some()),
        other => done(crate::js::operators::contains(call.cx, &call.value(0), &other)?),
    }),
    Op::new("get_private", 2, |call| match call.private("read", "from")? {
        (name, Property::Accessor { get: None, .. }) => {
            Err(call.cx.type_error(format!("'{name}' was defined without a getter")))
        }
        (_, property) => done(property.read(call.cx, || call.value(0))?),
    }),
    Op::new("set_private", 3, set_private),
];

impl Call<'_, '_> {
    fn closure(&self, index: usize) -> Result<Rc<Closure>> {
        Closure::of(&self.value(index)).ok_or_else(|| malformed(self.cx, "an operand is no closure"))
    }

    fn class(&self, index: usize) -> Result<Rc<Class>> {
        Ok(self.closure(index)?.class.get_or_init(|| Rc::new(Class::new(self.cx))).clone())
    }

    fn super_of(&self, method: usize) -> Result<Value> {
        Ok(self.closure(method)?.home.get().and_then(Object::prototype).map_or(Value::Null, Value::from))
    }

    /// The private member of the first operand that the second names.
    fn private(&self, verb: &str, preposition: &str) -> Result<(Key, Property)> {
        let (object, name) = (self.value(0), self.key(1)?);
        if object.is_nullish() {
            object.property(self.cx, &name)?;
        }
        let property = object.as_object().and_then(|object| object.own_private(&name)).ok_or_else(|| {
            let message =
                format!("Cannot {verb} private member {name} {preposition} an object whose class did not declare it");
            self.cx.type_error(message)
        })?;
        Ok((name, property))
    }
}

fn set_private(call: &mut Call) -> Result<Dynamic> {
    let (cx, this, value) = (call.cx, call.value(0), call.value(2));
    match call.private("write", "to")? {
        (name, Property::Data(_, flags)) if flags.writable => this.to_object(cx)?.put(cx, name, Property::plain(value)),
        (_, Property::Accessor { set: Some(setter), .. }) => drop(setter.call(cx, &this, &[value])?),
        (name, Property::Accessor { .. }) => {
            return Err(cx.type_error(format!("'{name}' was defined without a setter")));
        }
        (name, Property::Data(..)) => return Err(cx.type_error(format!("Private method '{name}' is not writable"))),
    }
    done(call.value(2))
}

fn make_class(call: &Call, parent_prototype: Option<Object>) -> Result<Dynamic> {
    let (class, prototype) =
        (call.unfinished_object(0)?, Object::with_prototype(call.cx, parent_prototype, Kind::Ordinary));
    prototype.put(call.cx, "constructor", Property::Data((&class).into(), Flags::HIDDEN));
    class.put(call.cx, "prototype", Property::Data((&prototype).into(), Flags::FIXED));
    call.closure(0)?.home.get_or_init(|| prototype);
    done(class)
}

fn make_subclass(call: &mut Call) -> Result<Dynamic> {
    let refuse = |problem: &str, value: Value| {
        Err(call.cx.type_error(format!("Class extends value {}", problem.replace('%', &value.describe(call.cx)))))
    };
    let parent = match call.value(1) {
        Value::Null => return make_class(call, None),
        Value::Object(parent) if parent.is_constructor() => parent,
        other => return refuse("% is not a constructor or null", other),
    };
    let prototype = match parent.get(call.cx, "prototype")? {
        Value::Object(prototype) => Some(prototype),
        Value::Null => None,
        other => return refuse("does not have valid prototype property %", other),
    };
    let class = call.unfinished_object(0)?;
    if parent == class || parent.inherits_from(call.cx, &class)? {
        return Err(malformed(call.cx, "a class extends itself"));
    }
    class.set_prototype(Some(parent));
    make_class(call, prototype)
}

/// The operands are the class, the key, the function and a kind such as `static get`.
fn add_element(call: &mut Call) -> Result<Dynamic> {
    let (constructor, class, key) = (call.unfinished_object(0)?, call.class(0)?, call.key(1)?);
    let kind = call.literal(3)?;
    let (is_static, kind) = kind.strip_prefix("static ").map_or((false, kind.as_str()), |kind| (true, kind));
    let home =
        if is_static { constructor.clone() } else { constructor.get(call.cx, "prototype")?.to_object(call.cx)? };
    let element = match kind {
        "block" => Element::Block(call.value(2)),
        "field" | "naming field" => Element::Field { key, initializer: call.value(2), names_value: kind != "field" },
        _ if !key.is_private() => return add_method(call, &home, &home, kind, Flags::HIDDEN),
        _ if is_static => return add_method(call, &home, &home, kind, Flags::READ_ONLY),
        _ => {
            if class.private_methods.own_private(&key).is_none() {
                class.private_names.borrow_mut().push(key);
            }
            return add_method(call, &class.private_methods, &home, kind, Flags::READ_ONLY);
        }
    };
    if let Some(initializer) = Closure::of(&call.value(2)) {
        initializer.home.get_or_init(|| home);
    }
    if is_static { &class.statics } else { &class.fields }.borrow_mut().push(element);
    Ok(Dynamic::UNIT)
}

/// Defines the third operand under the second, as a `method`, `get` or `set`.
fn add_method(call: &Call, holder: &Object, home: &Object, kind: &str, flags: Flags) -> Result<Dynamic> {
    let (key, function) = (call.key(1)?, call.value(2));
    call.closure(2)?.home.get_or_init(|| home.clone());
    name_function(call.cx, &function, if kind == "method" { "" } else { kind }, &key);
    let (get, set) = match holder.own_property(call.cx, &key) {
        Some(Property::Accessor { get, set, .. }) => (get, set),
        _ => (None, None),
    };
    let property = match kind {
        "get" => Property::Accessor { get: function.as_object().cloned(), set, flags },
        "set" => Property::Accessor { get, set: function.as_object().cloned(), flags },
        _ => Property::Data(function, flags),
    };
    holder.define(call.cx, key, property).map(Dynamic::from)
}
