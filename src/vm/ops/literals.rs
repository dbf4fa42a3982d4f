//! Arrays, objects, templates and regexes.

use rhai::Dynamic;

use super::{Call, Op, done};
use crate::js::builtins::regexp;
use crate::js::{Flags, Integrity, Iter, JsString, Object, Property, Result, StringBuilder, Value};

/// A template's gap is expected to take about this many bytes.
const GAP_BYTES: usize = 24;
/// A longer first gap is linked, not copied, so that `` s = `${s}x` `` stays linear.
const LINKED_LENGTH: usize = 4096;

pub const OPS: &[Op] = &[
    Op::new("constant", 1, |call| {
        let json = call.literal(0)?;
        call.cx.work(json.len() / 2)?;
        done(call.instance.constants().tree(&json).build(call.cx))
    }),
    Op::listing("array", 0, |call| done(Object::array(call.cx, call.list::<_, Vec<_>>(0, |item| item)))),
    Op::listing("append", 1, |call| {
        let array = call.value(0).to_object(call.cx)?;
        array.edit_elements(|items| items.extend(call.list::<_, Vec<_>>(1, |item| item)));
        done(array)
    }),
    Op::new("append_all", 2, |call| {
        let array = call.value(0).to_object(call.cx)?;
        call.quote_subject();
        Iter::new(call.cx, &call.value(1))?.drain_into(call.cx, &array)?;
        done(array)
    }),
    Op::new("object", 0, |call| done(Object::new(call.cx))),
    Op::listing("object", 1, |call| {
        let keys = call.instance.constants().keys(&*call.literal(0)?);
        done(Object::from_entries(call.cx, keys.iter().zip(call.values(1))))
    }),
    Op::listing("add_fields", 2, |call| {
        let (object, keys) = (call.value(0).to_object(call.cx)?, call.instance.constants().keys(&*call.literal(1)?));
        keys.iter().zip(call.values(2)).try_for_each(|(key, value)| object.create(call.cx, key, value))?;
        done(object)
    }),
    Op::new("add_field", 3, |call| {
        let object = call.value(0).to_object(call.cx)?;
        object.create(call.cx, call.key(1)?, call.value(2))?;
        done(object)
    }),
    Op::new("add_all", 2, |call| {
        let object = call.unfinished_object(0)?;
        call.copy_fields(&call.value(1), &object, &[])?;
        done(object)
    }),
    Op::new("inherit", 2, |call| {
        let object = call.unfinished_object(0)?;
        match call.value(1) {
            Value::Object(parent) if parent != object && !parent.inherits_from(call.cx, &object)? => {
                object.set_prototype(Some(parent));
            }
            Value::Null => object.set_prototype(None),
            _ => {}
        }
        done(object)
    }),
    Op::listing("text", 1, text),
    Op::new("utf16", 1, |call| {
        let units: Vec<u16> =
            call.literal(0)?.split(' ').filter_map(|unit| u16::from_str_radix(unit, 16).ok()).collect();
        done(JsString::from_units(&units))
    }),
    Op::new("regexp", 2, |call| {
        let (pattern, flags) = (call.value(0).to_js_string(call.cx)?, call.value(1).to_js_string(call.cx)?);
        done(regexp::create(call.cx, &pattern, &flags)?)
    }),
    Op::new("template_object", 3, template_object),
];

impl Call<'_, '_> {
    /// An object that lowered code is still filling, and so may change without checks.
    pub(super) fn unfinished_object(&self, index: usize) -> Result<Object> {
        match self.value(index) {
            Value::Object(object) if object.integrity() == Integrity::Open => Ok(object),
            _ => Err(crate::vm::bridge::malformed(self.cx, "it changes an object that it did not make")),
        }
    }
}

fn text(call: &mut Call) -> Result<Dynamic> {
    let template = call.instance.constants().template(&*call.literal(0)?);
    let mut text = StringBuilder::with_capacity(call.cx, template.bytes + template.gaps.len() * GAP_BYTES);
    let mut head = None;
    for (index, ((before, path), root)) in template.gaps.iter().zip(call.values(1)).enumerate() {
        text.push_str(before)?;
        let value = call.follow(root, path)?;
        call.next_step();
        match value {
            Value::String(long) if index == 0 && before.is_empty() && long.len() > LINKED_LENGTH => head = Some(long),
            value => text.push_value(&value)?,
        }
    }
    text.push_str(&template.tail)?;
    let text = text.finish()?;
    done(head.map_or_else(|| Ok(text.clone()), |head| head.concat(call.cx, &text))?)
}

/// The operands are a number for the template, and its cooked and its raw strings.
fn template_object(call: &mut Call) -> Result<Dynamic> {
    let (cooked, raw) = (call.unfinished_object(1)?, call.unfinished_object(2)?);
    raw.restrict(Integrity::Frozen);
    cooked.put(call.cx, "raw", Property::Data(raw.into(), Flags::FIXED));
    cooked.restrict(Integrity::Frozen);
    done(&*call.instance.template_objects.borrow_mut().entry(*call.inner(0)?).or_insert(cooked))
}
