//! The deep copy of own data that values undergo at a boundary (clause V2).

use rustc_hash::FxHashMap;

use super::errors::reject;
use crate::backend::check_length;
use crate::js::{Cx, Object, Result, Value};

pub(super) fn copy(cx: &Cx, value: &Value) -> Result<Value> {
    Copier { cx, copies: FxHashMap::default(), has_met_getter: false }.value(value)
}

/// The elements of an array that is within the cap of clause C2.
pub(super) fn elements(cx: &Cx, array: &Object) -> Result<Vec<Value>> {
    let length = array.length(cx)? as usize;
    check_length(length).map_err(|reason| reject(cx, reason))?;
    cx.work(length)?;
    let plain = array.read_elements(|elements| elements.iter().map(|item| item.clone().unwrap_or_default()).collect());
    plain.map_or_else(|| (0..length).map(|index| array.get(cx, index)).collect(), Ok)
}

struct Copier<'a> {
    cx: &'a Cx,
    copies: FxHashMap<Object, Object>,
    /// Whether script code may have run, and changed what is being copied.
    has_met_getter: bool,
}

impl Copier<'_> {
    fn value(&mut self, value: &Value) -> Result<Value> {
        let Value::Object(object) = value else { return Ok(value.clone()) };
        if object.is_function() {
            return Ok(Value::Undefined);
        }
        if let Some(copy) = self.copies.get(object) {
            return Ok(copy.into());
        }
        self.cx.descend(|| if object.is_array() { self.array(object) } else { self.object(object) }).map(Value::from)
    }

    fn array(&mut self, array: &Object) -> Result<Object> {
        let copy = Object::empty_array(self.cx);
        self.copies.insert(array.clone(), copy.clone());
        self.has_met_getter |= array.read_elements(|_| ()).is_none();
        let mut items = elements(self.cx, array)?;
        for item in &mut items {
            *item = self.value(item)?;
        }
        copy.edit_elements(|elements| *elements = items.into_iter().map(Some).collect());
        Ok(copy)
    }

    fn object(&mut self, object: &Object) -> Result<Object> {
        let mut fields = match object.plain_fields(self.cx) {
            Some(fields) => fields,
            None => {
                self.has_met_getter = true;
                object.enumerable_keys(self.cx)?.into_iter().map(|key| (key, Value::Undefined)).collect()
            }
        };
        self.cx.work(fields.len())?;
        let copy = Object::with_capacity(self.cx, fields.len());
        self.copies.insert(object.clone(), copy.clone());
        for (key, value) in fields.drain(..) {
            let value = if self.has_met_getter { object.get_enumerable(self.cx, &key)? } else { Some(value) };
            if let Some(value) = value.filter(|value| value.as_function().is_none()) {
                copy.put_all(self.cx, std::iter::once((key, self.value(&value)?)));
            }
        }
        Ok(copy)
    }
}
