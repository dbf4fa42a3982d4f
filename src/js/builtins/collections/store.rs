//! The entries of a collection, and cursors that stay valid while it changes.

use std::cell::{Cell, RefCell};
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use super::Class;
use crate::js::{Charge, Cx, Kind, Object, OrderedMap, Result, Value};

/// A weak collection is not swept before it has this many entries.
const FIRST_SWEEP: usize = 64;

/// A value as a key: NaN equals itself, and there is no -0.
struct Keyed(Value);

impl Keyed {
    fn new(cx: &Cx, value: &Value) -> Result<Self> {
        cx.work(2)?;
        Ok(Self(match value {
            Value::Number(number) if number.is_nan() => f64::NAN.into(),
            Value::Number(number) => (number + 0.0).into(),
            Value::String(text) => text.scan(cx).map(|()| value.clone())?,
            _ => value.clone(),
        }))
    }
}

impl PartialEq for Keyed {
    fn eq(&self, other: &Self) -> bool {
        self.0.same_value_zero(&other.0)
    }
}

impl Eq for Keyed {}

impl Hash for Keyed {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match &self.0 {
            // Whole numbers differ only in their high bits.
            Value::Number(number) => (number.to_bits() ^ number.to_bits() >> 32).hash(state),
            Value::String(text) => text.hash(state),
            Value::Symbol(symbol) => symbol.hash(state),
            Value::Object(object) => object.hash(state),
            Value::Undefined | Value::Null | Value::Bool(_) => {}
        }
    }
}

pub struct Store {
    pub(super) class: Class,
    /// A set's values are all `undefined`.
    entries: RefCell<OrderedMap<Keyed, Value>>,
    cursors: Cell<usize>,
    next_sweep: Cell<usize>,
    charge: Charge,
}

impl Store {
    pub(super) fn new(class: Class) -> Rc<Self> {
        Rc::new(Self {
            class,
            entries: RefCell::default(),
            cursors: Cell::new(0),
            next_sweep: Cell::new(FIRST_SWEEP),
            charge: Charge::new(size_of::<Self>()),
        })
    }

    pub fn into_value(self: Rc<Self>, cx: &Cx) -> Value {
        Object::instance(cx, self.class.prototype(), Kind::Internal(self)).into()
    }

    pub fn len(&self) -> usize {
        self.entries.borrow().len()
    }

    pub fn has(&self, cx: &Cx, key: &Value) -> Result<bool> {
        Ok(self.get(cx, key)?.is_some())
    }

    pub fn get(&self, cx: &Cx, key: &Value) -> Result<Option<Value>> {
        let key = Keyed::new(cx, key)?;
        Ok(self.entries.borrow().get(&key).cloned())
    }

    pub fn add(&self, cx: &Cx, key: &Value) -> Result<()> {
        self.insert(cx, key, Value::Undefined)
    }

    pub fn insert(&self, cx: &Cx, key: &Value, value: Value) -> Result<()> {
        let key = self.admit(cx, key)?;
        self.edit(|entries| entries.insert(key, value));
        Ok(())
    }

    pub fn get_or_insert(&self, cx: &Cx, key: &Value, make: impl FnOnce(Value) -> Result<Value>) -> Result<Value> {
        if let Some(value) = self.get(cx, key)? {
            return Ok(value);
        }
        let value = make(self.admit(cx, key)?.0)?;
        self.insert(cx, key, value.clone())?;
        Ok(value)
    }

    pub fn remove(&self, cx: &Cx, key: &Value) -> Result<bool> {
        let key = Keyed::new(cx, key)?;
        Ok(self.edit(|entries| entries.remove(&key)).is_some())
    }

    pub fn clear(&self) {
        self.edit(OrderedMap::clear);
    }

    pub fn cursor(self: Rc<Self>) -> Cursor {
        self.cursors.update(|cursors| cursors + 1);
        Cursor { store: RefCell::new(Some(self)), at: Cell::new(0) }
    }

    fn edit<T>(&self, change: impl FnOnce(&mut OrderedMap<Keyed, Value>) -> T) -> T {
        let mut entries = self.entries.borrow_mut();
        let result = change(&mut entries);
        if self.cursors.get() == 0 {
            entries.compact_if_sparse();
        }
        self.charge.set(size_of::<Self>() + entries.bytes());
        result
    }

    /// Checks a key that is about to be stored.
    fn admit(&self, cx: &Cx, key: &Value) -> Result<Keyed> {
        let role = match self.class {
            Class::Map | Class::Set => return Keyed::new(cx, key),
            Class::WeakMap => "as weak map key",
            Class::WeakSet => "in weak set",
        };
        if self.len() >= self.next_sweep.get() {
            self.sweep();
        }
        match key {
            Value::Object(_) => Keyed::new(cx, key),
            Value::Symbol(symbol) if !symbol.is_registered() => Keyed::new(cx, key),
            _ => Err(cx.type_error(format!("Invalid value used {role}"))),
        }
    }

    /// Drops the entries whose key nothing else refers to, which no script could tell.
    fn sweep(&self) {
        self.edit(|entries| {
            let keys = entries.iter().filter_map(|(key, _)| key.0.as_object());
            let dead: Vec<_> = keys.filter(|key| Rc::strong_count(&key.0) == 1).map(|key| Keyed(key.into())).collect();
            dead.iter().for_each(|key| drop(entries.remove(key)));
        });
        self.next_sweep.set(FIRST_SWEEP.max(self.len() * 2));
    }
}

/// A place among the entries. While there is one, no entry moves.
pub struct Cursor {
    /// `None` once it has reached the end.
    store: RefCell<Option<Rc<Store>>>,
    at: Cell<usize>,
}

impl Cursor {
    /// The next key and value. A set's value is its key.
    pub fn next(&self, cx: &Cx) -> Result<Option<(Value, Value)>> {
        let (from, mut at) = (self.at.get(), self.at.get());
        let entry = self.store.borrow().as_ref().and_then(|store| {
            let entries = store.entries.borrow();
            let (Keyed(key), value) = entries.advance(&mut at)?;
            Some((key.clone(), if store.class == Class::Set { key } else { value }.clone()))
        });
        self.at.set(at);
        if entry.is_none() {
            self.release();
        }
        // Removed entries are stepped over one by one, except before the first that is left.
        cx.work(if from == 0 { 1 } else { 1 + (at - from) / 8 })?;
        Ok(entry)
    }

    fn release(&self) {
        if let Some(store) = self.store.take() {
            store.cursors.update(|cursors| cursors - 1);
        }
    }
}

impl Drop for Cursor {
    fn drop(&mut self) {
        self.release();
    }
}
