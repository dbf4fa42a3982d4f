//! Properties, globals and the checks on variables.

use super::{Call, Entry, done, fusible, instruction};
use crate::js::{Args, ErrorKind, Key, Object, Property, Result, Throw, Value};
use crate::vm::literals::Segment;

pub const INFIX: &[Entry] =
    &[fusible("->", |call| call.follow(call.value(0), call.path())).reading(1), fusible("@", |call| call.item())];

/// An operation reads a variable when it runs. This reads one that a later operand may change.
pub const NOW: Entry = fusible("now", |call| Ok(call.value(0).clone()));

pub const OPS: &[Entry] = &[
    NOW,
    instruction("set", set),
    instruction("remove", |call| {
        call.value(0).to_object(call.cx)?.delete(call.cx, call.key(1)?)?;
        done(true)
    }),
    fusible("to_key", |call| done(call.key(0)?)),
    fusible("get_global", |call| call.follow_global(call.path())).reading(0),
    fusible("find_global", |call| done(call.frame.closure.instance.globals.get(call.cx, call.key(0)?)?)),
    instruction("set_global", set_global),
    fusible("uninitialized", |call| Err(uninitialized(call, call.word(0)))),
    fusible("assign_to_constant", |call| Err(call.cx.type_error("Assignment to constant variable."))),
    // A function with very many variables keeps the later ones in an array, where a hole is not initialised. That is an
    // error if the third operand names the variable.
    fusible("slot", |call| match call.value(0).to_object(call.cx)?.get_if_present(call.cx, call.key(1)?)? {
        None if call.values.len() > 2 => Err(uninitialized(call, call.word(2))),
        value => Ok(value.unwrap_or_default()),
    }),
    fusible("unpack", |call| {
        let key = call.key(1)?;
        destructurable(call, Some(&key))?.property(call.cx, &key)
    }),
    fusible("unpackable", |call| destructurable(call, None).cloned()),
    fusible("remaining_fields", |call| {
        let taken = call.values.rest(1).iter().map(|key| key.to_key(call.cx)).collect::<Result<Vec<_>>>()?;
        let rest = Object::new(call.cx);
        call.copy_fields(call.value(0), &rest, &taken)?;
        done(rest)
    }),
];

impl Call<'_, '_> {
    /// `object[key]` of the first two operands.
    pub(super) fn item(&self) -> Result<Value> {
        let object = self.value(0);
        object.property(self.cx, &self.key_for(object)?)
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
        let root = self.frame.closure.instance.globals.get_if_present(self.cx, &name.key)?;
        let root = root.ok_or_else(|| self.not_defined(&name.key))?;
        if path.is_empty() { Ok(root) } else { self.follow(&root, path) }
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
        if let Some(fields) = from.plain_fields(self.cx).filter(|_| except.is_empty()) {
            self.cx.work(4 * fields.len())?;
            to.put_all(self.cx, fields.into_iter());
            return Ok(());
        }
        for key in from.own_keys(self.cx)?.into_iter().filter(|key| !except.contains(key)) {
            self.cx.work(4 + except.len())?;
            if let Some(value) = from.get_enumerable(self.cx, &key)? {
                to.put(self.cx, key, Property::plain(value));
            }
        }
        Ok(())
    }
}

fn set(call: &mut Call) -> Result<Value> {
    let object = call.value(0);
    object.set_property(call.cx, call.key_for(object)?, call.value(2).clone())?;
    Ok(call.value(2).clone())
}

fn set_global(call: &mut Call) -> Result<Value> {
    let (name, globals) = (call.key(0)?, &call.frame.closure.instance.globals);
    if !globals.has(call.cx, &name)? {
        return Err(call.not_defined(&name));
    }
    globals.set(call.cx, name, call.value(1).clone())?;
    Ok(call.value(1).clone())
}

fn uninitialized(call: &Call, name: &str) -> Throw {
    call.cx.error(ErrorKind::Reference, format!("Cannot access '{name}' before initialization"))
}

fn destructurable<'a>(call: &Call<'a, '_>, first_key: Option<&Key>) -> Result<&'a Value> {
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
