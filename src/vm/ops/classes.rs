//! Classes, methods, `super` and private names.

use std::rc::Rc;

use super::{Call, Entry, done, fusible, instruction, nothing};
use crate::js::builtins::object;
use crate::js::{Args, ErrorKind, Flags, Key, Kind, Object, Property, Result, Symbol, Value};
use crate::vm::bridge::malformed;
use crate::vm::class::{Class, Element, name_function};
use crate::vm::closure::{Closure, missing_super_call};
use crate::vm::instruction::Operand;

pub const OPS: &[Entry] = &[
    instruction("class", |call| make_class(call, Some(object::PROTOTYPE.object()))),
    instruction("subclass", make_subclass),
    instruction("add_element", add_element),
    instruction("run_statics", |call| call.class(0)?.initialize_statics(call.cx, call.value(0)).map(nothing)),
    instruction("add_method", |call| {
        let object = call.unfinished_object(0)?;
        add_method(call, &object, &object, call.word(3), Flags::PLAIN).and_then(|_| done(object))
    }),
    instruction("named", |call| {
        name_function(call.cx, call.value(0), "", &call.key(1)?);
        Ok(call.value(0).clone())
    }),
    instruction("parent_class", |call| {
        done(call.value(0).to_object(call.cx)?.prototype().map_or(Value::Null, Value::from))
    }),
    // The operands are the parent class, `new.target` and the arguments.
    instruction("construct_parent", |call| construct_parent(call, call.values.rest(2))),
    instruction("construct_parent_spread", |call| construct_parent(call, &call.spread(2)?)),
    instruction("bind_this", |call| match call.operation.operands.get(1) {
        Some(&Operand::Variable(this)) if call.frame.read(call.scope, this).is_none() => Ok(call.value(0).clone()),
        _ => Err(call.cx.error(ErrorKind::Reference, "Super constructor may only be called once")),
    }),
    instruction("run_fields", |call| {
        call.class(1)?.initialize_instance(call.cx, call.value(0))?;
        Ok(call.value(0).clone())
    }),
    fusible("this_before_super", |call| Err(missing_super_call(call.cx))),
    // The operands of these two are `this`, the key, and the method that says `super`.
    instruction("get_super", |call| {
        let (key, parent) = (call.key(1)?, call.super_of(2)?);
        match parent.as_object() {
            Some(parent) => done(parent.get_for(call.cx, &key, || call.value(0).clone())?),
            None => done(parent.property(call.cx, &key)?),
        }
    }),
    instruction("set_super", |call| {
        call.super_of(2)?.to_object(call.cx)?.set_for(call.cx, call.key(1)?, call.value(3).clone(), call.value(0))?;
        Ok(call.value(3).clone())
    }),
    instruction("remove_super", |call| Err(call.cx.error(ErrorKind::Reference, "Unsupported reference to 'super'"))),
    instruction("private_name", |call| done(Symbol::private(call.value(0).to_js_string(call.cx)?))),
    instruction("has_private", |call| match call.value(1) {
        Value::Object(object) => done(object.own_property(call.cx, &call.key(0)?).is_some()),
        other => done(crate::js::operators::contains(call.cx, call.value(0), other)?),
    }),
    instruction("get_private", |call| match call.private("read", "from")? {
        (name, Property::Accessor { get: None, .. }) => {
            Err(call.cx.type_error(format!("'{name}' was defined without a getter")))
        }
        (_, property) => done(property.read(call.cx, || call.value(0).clone())?),
    }),
    instruction("set_private", set_private),
];

impl Call<'_, '_> {
    fn closure(&self, index: usize) -> Result<Rc<Closure>> {
        self.value(index)
            .as_object()
            .and_then(Closure::of)
            .ok_or_else(|| malformed(self.cx, "an operand is no closure"))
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

fn construct_parent(call: &Call, arguments: &[Value]) -> Result<Value> {
    match call.value(0) {
        Value::Object(parent) if parent.is_constructor() => {
            parent.construct(call.cx, arguments, &call.value(1).to_object(call.cx)?)
        }
        other => Err(call.cx.type_error(format!("Super constructor {} is not a constructor", other.describe(call.cx)))),
    }
}

fn set_private(call: &mut Call) -> Result<Value> {
    let (cx, this, value) = (call.cx, call.value(0), call.value(2).clone());
    match call.private("write", "to")? {
        (name, Property::Data(_, flags)) if flags.writable => this.to_object(cx)?.put(cx, name, Property::plain(value)),
        (_, Property::Accessor { set: Some(setter), .. }) => drop(setter.call(cx, this, &[value])?),
        (name, Property::Accessor { .. }) => {
            return Err(cx.type_error(format!("'{name}' was defined without a setter")));
        }
        (name, Property::Data(..)) => return Err(cx.type_error(format!("Private method '{name}' is not writable"))),
    }
    Ok(call.value(2).clone())
}

fn make_class(call: &Call, parent_prototype: Option<Object>) -> Result<Value> {
    let (class, prototype) =
        (call.unfinished_object(0)?, Object::with_prototype(call.cx, parent_prototype, Kind::Ordinary));
    prototype.put(call.cx, "constructor", Property::Data((&class).into(), Flags::HIDDEN));
    class.put(call.cx, "prototype", Property::Data((&prototype).into(), Flags::FIXED));
    call.closure(0)?.home.get_or_init(|| prototype);
    done(class)
}

fn make_subclass(call: &mut Call) -> Result<Value> {
    let refuse = |problem: &str, value: Value| {
        Err(call.cx.type_error(format!("Class extends value {}", problem.replace('%', &value.describe(call.cx)))))
    };
    let parent = match call.value(1).clone() {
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
fn add_element(call: &mut Call) -> Result<Value> {
    let (constructor, class, key) = (call.unfinished_object(0)?, call.class(0)?, call.key(1)?);
    let kind = call.word(3);
    let (is_static, kind) = kind.strip_prefix("static ").map_or((false, kind), |kind| (true, kind));
    let home =
        if is_static { constructor.clone() } else { constructor.get(call.cx, "prototype")?.to_object(call.cx)? };
    let element = match kind {
        "block" => Element::Block(call.value(2).clone()),
        "field" | "naming field" => {
            Element::Field { key, initializer: call.value(2).clone(), names_value: kind != "field" }
        }
        _ if !key.is_private() => return add_method(call, &home, &home, kind, Flags::HIDDEN),
        _ if is_static => return add_method(call, &home, &home, kind, Flags::READ_ONLY),
        _ => {
            if class.private_methods.own_private(&key).is_none() {
                class.private_names.borrow_mut().push(key);
            }
            return add_method(call, &class.private_methods, &home, kind, Flags::READ_ONLY);
        }
    };
    if let Some(initializer) = call.value(2).as_object().and_then(Closure::of) {
        initializer.home.get_or_init(|| home);
    }
    if is_static { &class.statics } else { &class.fields }.borrow_mut().push(element);
    Ok(Value::Undefined)
}

/// Defines the third operand under the second, as a `method`, `get` or `set`.
fn add_method(call: &Call, holder: &Object, home: &Object, kind: &str, flags: Flags) -> Result<Value> {
    let (key, function) = (call.key(1)?, call.value(2).clone());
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
    holder.define(call.cx, key, property).map(nothing)
}
