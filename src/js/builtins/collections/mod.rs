//! `Map`, `Set` and their weak kin, which share one storage.

pub mod map;
pub mod set;
mod store;
pub mod weak;

use std::rc::Rc;

use super::table::incompatible;
use crate::js::{Args, Builtin, Cx, Iter, Kind, Object, Result, Value};
use store::Store;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Class {
    Map,
    Set,
    WeakMap,
    WeakSet,
}

impl Class {
    fn prototype(self) -> &'static Builtin {
        match self {
            Self::Map => &map::PROTOTYPE,
            Self::Set => &set::PROTOTYPE,
            Self::WeakMap => &weak::MAP_PROTOTYPE,
            Self::WeakSet => &weak::SET_PROTOTYPE,
        }
    }

    fn construct(self, cx: &Cx, args: &[Value], new_target: &Object) -> Result<Value> {
        let collection = Object::instance_for(cx, new_target, self.prototype(), Kind::Internal(Store::new(self)))?;
        let (collection, items) = (Value::from(collection), args.at(0));
        if items.is_nullish() {
            return Ok(collection);
        }
        let is_map = matches!(self, Self::Map | Self::WeakMap);
        let add = collection.get(cx, if is_map { "set" } else { "add" })?;
        let add = add.expect_function(cx)?;
        match is_map {
            true => for_each_entry(cx, items, |key, value| add.call(cx, &collection, &[key, value]).map(drop))?,
            false => Iter::new(cx, items)?.for_each(cx, |item| add.call(cx, &collection, &[item]).map(drop))?,
        }
        Ok(collection)
    }

    /// The storage of a method's receiver.
    fn store(self, cx: &Cx, this: &Value, method: &str) -> Result<Rc<Store>> {
        let store = this.as_object().and_then(Object::internal::<Store>).filter(|store| store.class == self);
        store.ok_or_else(|| incompatible(cx, &self.prototype().path_of(method), this))
    }

    fn has(self, cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
        self.store(cx, this, "has")?.has(cx, args.at(0)).map(Value::from)
    }

    fn get(self, cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
        Ok(self.store(cx, this, "get")?.get(cx, args.at(0))?.unwrap_or_default())
    }

    fn set(self, cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
        self.store(cx, this, "set")?.insert(cx, args.at(0), args.at(1).clone())?;
        Ok(this.clone())
    }

    fn add(self, cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
        self.store(cx, this, "add")?.add(cx, args.at(0))?;
        Ok(this.clone())
    }

    fn delete(self, cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
        self.store(cx, this, "delete")?.remove(cx, args.at(0)).map(Value::from)
    }

    fn clear(self, cx: &Cx, this: &Value) -> Result<Value> {
        self.store(cx, this, "clear")?.clear();
        Ok(Value::Undefined)
    }

    fn get_or_insert(self, cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
        self.store(cx, this, "getOrInsert")?.get_or_insert(cx, args.at(0), |_| Ok(args.at(1).clone()))
    }

    fn get_or_compute(self, cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
        let (store, compute) = (self.store(cx, this, "getOrInsertComputed")?, args.at(1).expect_function(cx)?);
        store.get_or_insert(cx, args.at(0), |key| compute.call(cx, &Value::Undefined, &[key]))
    }

    fn for_each(self, cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
        let (cursor, visit) = (self.store(cx, this, "forEach")?.cursor(), args.at(0).expect_function(cx)?);
        while let Some((key, value)) = cursor.next(cx)? {
            visit.call(cx, args.at(1), &[value, key, this.clone()])?;
        }
        Ok(Value::Undefined)
    }
}

/// Visits an iterable of `[key, value]` pairs.
pub fn for_each_entry(cx: &Cx, entries: &Value, mut visit: impl FnMut(Value, Value) -> Result<()>) -> Result<()> {
    Iter::new(cx, entries)?.for_each(cx, |entry| match &entry {
        Value::Object(entry) => visit(entry.get(cx, 0_u64)?, entry.get(cx, 1_u64)?),
        _ => Err(cx.type_error(format!("Iterator value {} is not an entry object", entry.describe(cx)))),
    })
}

/// The loop of both `groupBy`s. `group_of` gives the array for what the script's callback returned.
pub fn group_by(cx: &Cx, args: &[Value], group_of: impl Fn(Value) -> Result<Value>) -> Result<()> {
    let classify = args.at(1).expect_function(cx)?;
    let mut indices = 0_u64..;
    Iter::new(cx, args.at(0))?.for_each(cx, |item| {
        let name = classify.call(cx, &Value::Undefined, &[item.clone(), indices.next().unwrap_or_default().into()])?;
        group_of(name)?.to_object(cx)?.push(cx, item)
    })
}
