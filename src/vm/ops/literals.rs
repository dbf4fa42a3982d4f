//! Arrays, objects, templates and regexes.

use super::{Call, Entry, done, fusible};
use crate::js::builtins::regexp;
use crate::js::{Args, Flags, Integrity, Iter, JsString, Key, Object, Property, Result, StringBuilder, Value};
use crate::vm::bridge::malformed;
use crate::vm::instruction::Operand;
use crate::vm::literals::{Constant, Keys, Template};

/// A template's gap is expected to take about this many bytes.
const GAP_BYTES: usize = 24;
/// A longer first gap is linked, not copied, so that `` s = `${s}x` `` stays linear.
const LINKED_LENGTH: usize = 4096;

pub const OPS: &[Entry] = &[
    fusible("constant", |call| call.literal::<Constant>().build(call.cx)).reading(0),
    fusible("array", |call| done(Object::array(call.cx, call.elements(0)))),
    fusible("append", |call| {
        let array = call.value(0).to_object(call.cx)?;
        array.edit_elements(|items| items.extend(call.elements(1)));
        done(array)
    }),
    fusible("append_all", |call| {
        let array = call.value(0).to_object(call.cx)?;
        call.quote_subject();
        Iter::new(call.cx, call.value(1))?.drain_into(call.cx, &array)?;
        done(array)
    }),
    fusible("object", |call| done(Object::from_entries(call.cx, call.fields(0)))).reading(0),
    fusible("add_fields", |call| {
        let object = call.value(0).to_object(call.cx)?;
        call.fields(1).try_for_each(|(key, value)| object.create(call.cx, key, value))?;
        done(object)
    })
    .reading(1),
    fusible("add_field", |call| {
        let object = call.value(0).to_object(call.cx)?;
        object.create(call.cx, call.key(1)?, call.value(2).clone())?;
        done(object)
    }),
    fusible("add_all", |call| {
        let object = call.unfinished_object(0)?;
        call.copy_fields(call.value(1), &object, &[])?;
        done(object)
    }),
    fusible("inherit", |call| {
        let object = call.unfinished_object(0)?;
        match call.value(1) {
            Value::Object(parent) if *parent != object && !parent.inherits_from(call.cx, &object)? => {
                object.set_prototype(Some(parent.clone()));
            }
            Value::Null => object.set_prototype(None),
            _ => {}
        }
        done(object)
    }),
    fusible("text", text).reading(0),
    fusible("utf16", |call| {
        let units: Vec<u16> = call.word(0).split(' ').filter_map(|unit| u16::from_str_radix(unit, 16).ok()).collect();
        done(JsString::from_units(&units))
    }),
    fusible("regexp", |call| {
        let (pattern, flags) = (call.value(0).to_js_string(call.cx)?, call.value(1).to_js_string(call.cx)?);
        done(regexp::create(call.cx, &pattern, &flags)?)
    }),
    fusible("template_object", template_object),
];

impl Call<'_, '_> {
    /// The operands from `start` on, with `None` for a hole.
    fn elements(&self, start: usize) -> impl Iterator<Item = Option<Value>> {
        let operands = self.operation.operands.iter().zip(self.values).skip(start);
        operands.map(|(operand, value)| (!matches!(operand, Operand::Hole)).then(|| value.clone()))
    }

    /// The keys that are operand `start`, each with its value from those that follow.
    fn fields(&self, start: usize) -> impl Iterator<Item = (&Key, Value)> {
        self.literal::<Keys>().0.iter().zip(self.values.rest(start + 1).iter().cloned())
    }

    /// An object that lowered code is still filling, and so may change without checks.
    pub(super) fn unfinished_object(&self, index: usize) -> Result<Object> {
        match self.value(index) {
            Value::Object(object) if object.integrity() == Integrity::Open => Ok(object.clone()),
            _ => Err(malformed(self.cx, "it changes an object that it did not make")),
        }
    }
}

fn text(call: &mut Call) -> Result<Value> {
    let template = call.literal::<Template>();
    let mut text = StringBuilder::with_capacity(call.cx, template.bytes + template.gaps.len() * GAP_BYTES);
    let mut head = None;
    for (index, ((before, path), root)) in template.gaps.iter().zip(call.values.rest(1)).enumerate() {
        text.push(before)?;
        let value = call.follow(root, &path.0)?;
        call.next_step();
        match value {
            Value::String(long) if index == 0 && before.is_empty() && long.len() > LINKED_LENGTH => head = Some(long),
            value => text.push_value(&value)?,
        }
    }
    text.push(&template.tail)?;
    let text = text.finish()?;
    done(head.map_or_else(|| Ok(text.clone()), |head| head.concat(call.cx, &text))?)
}

/// The operands are a number for the template, and its cooked and its raw strings.
fn template_object(call: &mut Call) -> Result<Value> {
    let (cooked, raw) = (call.unfinished_object(1)?, call.unfinished_object(2)?);
    raw.restrict(Integrity::Frozen);
    cooked.put(call.cx, "raw", Property::Data(raw.into(), Flags::FIXED));
    cooked.restrict(Integrity::Frozen);
    done(&*call.frame.closure.instance.template_objects.borrow_mut().entry(call.number(0)? as u32).or_insert(cooked))
}
