//! Properties, globals and the checks on variables.

use rhai::Dynamic;

use super::{Call, Op, done};
use crate::js::{ErrorKind, Key, Object, Property, Result, Throw, Value};
use crate::vm::bridge::wrap;
use crate::vm::constants::Segment;

pub const INFIX: &[Op] = &[
    Op::new("->", 2, |call| {
        let path = call.path(1)?;
        done(call.follow(call.value(0), &path)?)
    }),
    Op::new("@", 2, |call| done(call.item()?)),
];

pub const OPS: &[Op] = &[
    Op::new("set", 3, set),
    Op::new("remove", 2, |call| {
        call.value(0).to_object(call.cx)?.delete(call.cx, call.key(1)?)?;
        done(true)
    }),
    Op::new("to_key", 1, |call| done(call.key(0)?)),
    Op::new("get_global", 1, |call| {
        let path = call.path(0)?;
        done(call.follow_global(&path)?)
    }),
    Op::new("find_global", 1, |call| done(call.instance.globals.get(call.cx, call.key(0)?)?)),
    Op::new("set_global", 2, set_global),
    Op::new("uninitialized", 1, |call| {
        let message = format!("Cannot access '{}' before initialization", call.key(0)?);
        Err(call.cx.error(ErrorKind::Reference, message))
    }),
    Op::new("assign_to_constant", 0, |call| Err(call.cx.type_error("Assignment to constant variable."))),
    // A function with very many variables keeps the later ones in an array, where a hole is not initialised.
    Op::new("slot", 2, |call| {
        Ok(call.value(0).to_object(call.cx)?.get_if_present(call.cx, call.key(1)?)?.map_or(Dynamic::UNIT, wrap))
    }),
    Op::new("unpack", 2, |call| {
        let key = call.key(1)?;
        done(destructurable(call, Some(&key))?.property(call.cx, &key)?)
    }),
    Op::new("unpackable", 1, |call| done(destructurable(call, None)?)),
    Op::listing("remaining_fields", 1, |call| {
        let taken = call.values(1).iter().map(|key| key.to_key(call.cx)).collect::<Result<Vec<_>>>()?;
        let rest = Object::new(call.cx);
        call.copy_fields(&call.value(0), &rest, &taken)?;
        done(rest)
    }),
];

impl Call<'_, '_> {
    /// `object[key]` of the first two operands.
    pub(super) fn item(&self) -> Result<Value> {
        let object = self.value(0);
        object.property(self.cx, &self.key_for(&object)?)
    }

    /// The second operand as a key. If reading `object` is about to fail, no script code converts it first.
    fn key_for(&self, object: &Value) -> Result<Key> {
        match self.value(1) {
            key @ Value::Object(_) if object.is_nullish() => Ok(key.describe(self.cx).as_str().into()),
            key => key.to_key(self.cx),
        }
    }

    pub(super) fn follow_global(&mut self, path: &[Segment]) -> Result<Value> {
        let Some((name, path)) = path.split_first() else { return Ok(Value::Undefined) };
        self.next_step();
        let root = self.instance.globals.get_if_present(self.cx, &name.key)?;
        let root = root.ok_or_else(|| self.not_defined(&name.key))?;
        self.follow(root, path)
    }

    fn not_defined(&self, name: &Key) -> Throw {
        self.cx.error(ErrorKind::Reference, format!("{name} is not defined"))
    }

    /// `{ ...from }`, into an object that the script has not seen yet.
    pub(super) fn copy_fields(&self, from: &Value, to: &Object, except: &[Key]) -> Result<()> {
        if from.is_nullish() {
            return Ok(());
        }
        let from = from.to_object(self.cx)?;
        for key in from.own_keys(self.cx)?.into_iter().filter(|key| !except.contains(key)) {
            self.cx.work(4 + except.len())?;
            if let Some(value) = from.get_enumerable(self.cx, &key)? {
                to.put(self.cx, key, Property::plain(value));
            }
        }
        Ok(())
    }
}

fn set(call: &mut Call) -> Result<Dynamic> {
    let object = call.value(0);
    object.set_property(call.cx, call.key_for(&object)?, call.value(2))?;
    Ok(call.operands[2].take())
}

fn set_global(call: &mut Call) -> Result<Dynamic> {
    let (name, globals) = (call.key(0)?, &call.instance.globals);
    if !globals.has(call.cx, &name)? {
        return Err(call.not_defined(&name));
    }
    globals.set(call.cx, name, call.value(1))?;
    Ok(call.operands[1].take())
}

fn destructurable(call: &Call, first_key: Option<&Key>) -> Result<Value> {
    let value = call.value(0);
    if !value.is_nullish() {
        return Ok(value);
    }
    call.quote_subject();
    let nothing = value.describe(call.cx);
    let subject =
        call.cx.subject().unwrap_or_else(|| if value.is_undefined() { "undefined" } else { "object null" }.into());
    let property = first_key.map(|key| format!("property '{key}' of ")).unwrap_or_default();
    Err(call.cx.type_error(format!("Cannot destructure {property}'{subject}' as it is {nothing}.")))
}
