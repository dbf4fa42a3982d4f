//! Reading, writing, listing and deleting properties, as strict mode does.

use smallvec::SmallVec;

use super::object::Data;
use super::{Cx, Integrity, Key, Kind, Object, Result, Value, builtins};

/// An object may have its own one of these although its built-in prototype is frozen (J4).
const OVERRIDABLE: [&str; 5] = ["constructor", "message", "name", "toString", "valueOf"];

#[derive(Clone, Copy)]
pub struct Flags {
    pub writable: bool,
    pub enumerable: bool,
    pub configurable: bool,
}

impl Flags {
    pub const PLAIN: Self = Self { writable: true, enumerable: true, configurable: true };
    /// As for a method.
    pub const HIDDEN: Self = Self { enumerable: false, ..Self::PLAIN };
    /// As for a function's `name`.
    pub const READ_ONLY: Self = Self { writable: false, ..Self::HIDDEN };
    /// As for an array's `length`.
    pub const PERMANENT: Self = Self { configurable: false, ..Self::HIDDEN };
    pub const FIXED: Self = Self { writable: false, ..Self::PERMANENT };
}

#[derive(Clone)]
pub enum Property {
    Data(Value, Flags),
    Accessor { get: Option<Object>, set: Option<Object>, flags: Flags },
}

impl Property {
    pub fn plain(value: Value) -> Self {
        Self::Data(value, Flags::PLAIN)
    }

    pub fn flags(&self) -> Flags {
        match self {
            Self::Data(_, flags) | Self::Accessor { flags, .. } => *flags,
        }
    }

    fn restricted(mut self, integrity: Integrity) -> Self {
        let (Self::Data(_, flags) | Self::Accessor { flags, .. }) = &mut self;
        flags.configurable &= integrity < Integrity::Sealed;
        flags.writable &= integrity < Integrity::Frozen;
        self
    }

    /// Its value, with `receiver` as the `this` of a getter.
    #[inline]
    pub fn read(self, cx: &Cx, receiver: impl FnOnce() -> Value) -> Result<Value> {
        match self {
            Self::Data(value, _) => Ok(value),
            Self::Accessor { get: Some(getter), .. } => getter.call(cx, &receiver(), &[]),
            Self::Accessor { get: None, .. } => Ok(Value::Undefined),
        }
    }
}

fn string_property(text: &super::JsString, key: &Key) -> Option<Property> {
    match *key {
        Key::Index(index) if (index as usize) < text.len() => {
            let unit = text.slice(index as usize..index as usize + 1);
            Some(Property::Data(unit.into(), Flags { enumerable: true, ..Flags::FIXED }))
        }
        _ if key.is("length") => Some(Property::Data(text.len().into(), Flags::FIXED)),
        _ => None,
    }
}

impl Data {
    /// The value of an own property that an assignment would simply replace.
    #[inline]
    fn writable_value(&mut self, key: &Key) -> Option<&mut Value> {
        match (&mut self.kind, key) {
            _ if self.integrity == Integrity::Frozen => None,
            (Kind::Array(elements), &Key::Index(index)) => elements.dense.get_mut(index as usize)?.as_mut(),
            _ => match self.properties.get_mut(key)? {
                Property::Data(value, Flags { writable: true, .. }) => Some(value),
                _ => None,
            },
        }
    }

    #[inline]
    fn own(&self, key: &Key) -> Option<Property> {
        match (&self.kind, key) {
            (Kind::Array(elements), &Key::Index(index)) if (index as usize) < elements.dense.len() => {
                elements.dense[index as usize].clone().map(Property::plain)
            }
            (Kind::Array(elements), _) if key.is("length") => {
                Some(Property::Data(elements.length.into(), Flags::PERMANENT))
            }
            (Kind::Primitive(Value::String(text)), _) => {
                string_property(text, key).or_else(|| self.properties.get(key).cloned())
            }
            _ => self.properties.get(key).cloned(),
        }
    }
}

impl Object {
    #[inline]
    pub fn own_property(&self, cx: &Cx, key: &Key) -> Option<Property> {
        self.materialize(cx);
        let data = self.0.data.borrow();
        data.own(key).or_else(|| self.built_in_global(cx, key)).map(|property| property.restricted(data.integrity))
    }

    /// `globalThis` inherits the built-in globals so that a run need not copy them, but they count as its own.
    fn built_in_global(&self, cx: &Cx, key: &Key) -> Option<Property> {
        let data = self.0.data.borrow();
        let globals = data.prototype.as_ref()?;
        matches!(*globals.kind(), Kind::Builtin(builtin) if std::ptr::eq(builtin, &builtins::GLOBALS)).then(|| {
            globals.materialize(cx);
            globals.0.data.borrow().own(key)
        })?
    }

    /// A `#name`, which freezing leaves alone.
    pub fn own_private(&self, name: &Key) -> Option<Property> {
        self.0.data.borrow().properties.get(name).cloned()
    }

    /// Most reads end at a stored value, or at none, within a few prototypes. This gives `None` for any other.
    #[inline]
    fn quick_read(&self, key: &Key) -> Option<Value> {
        const MAX_PROTOTYPES: u8 = 3;
        self.quick_read_within(key, MAX_PROTOTYPES)
    }

    fn quick_read_within(&self, key: &Key, prototypes: u8) -> Option<Value> {
        let data = self.0.data.borrow();
        match (&data.kind, key) {
            (Kind::Array(elements), &Key::Index(index)) => return elements.dense.get(index as usize)?.clone(),
            (Kind::Array(elements), _) if key.is("length") => return Some(elements.length.into()),
            _ => {}
        }
        let stored = match key {
            Key::Name(name) => data.properties.find(key, |own| matches!(own, Key::Name(own) if own == name)),
            _ => data.properties.get(key),
        };
        match (stored, &data.prototype) {
            (Some(Property::Data(value, _)), _) => Some(value.clone()),
            (Some(Property::Accessor { .. }), _) => None,
            (None, _) if data.lazy || matches!(data.kind, Kind::Primitive(_)) => None,
            (None, Some(prototype)) => prototype.quick_read_within(key, prototypes.checked_sub(1)?),
            (None, None) => Some(Value::Undefined),
        }
    }

    /// What `found` makes of a property, and of the object in the prototype chain that has it.
    #[inline]
    fn find<T>(&self, cx: &Cx, key: &Key, found: impl FnOnce(Property, &Self) -> T) -> Result<Option<T>> {
        let mut ancestor = None;
        loop {
            let holder = ancestor.as_ref().unwrap_or(self);
            holder.materialize(cx);
            if let Some(property) = holder.0.data.borrow().own(key) {
                return Ok(Some(found(property, holder)));
            }
            let Some(prototype) = holder.prototype() else { return Ok(None) };
            cx.work(1)?;
            ancestor = Some(prototype);
        }
    }

    #[inline]
    fn lookup(&self, cx: &Cx, key: &Key) -> Result<Option<Property>> {
        self.find(cx, key, |property, _| property)
    }

    pub fn has(&self, cx: &Cx, key: impl Into<Key>) -> Result<bool> {
        Ok(self.lookup(cx, &key.into())?.is_some())
    }

    pub fn get(&self, cx: &Cx, key: impl Into<Key>) -> Result<Value> {
        let key = key.into();
        self.quick_read(&key).map_or_else(|| self.get_for(cx, &key, || self.into()), Ok)
    }

    /// Like [`Self::get`], but tells a missing property from `undefined`.
    pub fn get_if_present(&self, cx: &Cx, key: impl Into<Key>) -> Result<Option<Value>> {
        let key = key.into();
        match self.quick_read(&key) {
            None | Some(Value::Undefined) => {
                self.lookup(cx, &key)?.map(|property| property.read(cx, || self.into())).transpose()
            }
            value => Ok(value),
        }
    }

    #[inline]
    pub fn get_for(&self, cx: &Cx, key: &Key, receiver: impl FnOnce() -> Value) -> Result<Value> {
        self.lookup(cx, key)?.map_or(Ok(Value::Undefined), |property| property.read(cx, receiver))
    }

    /// `object[key] = value`
    pub fn set(&self, cx: &Cx, key: impl Into<Key>, value: Value) -> Result<()> {
        self.set_for(cx, key.into(), value, &self.into())
    }

    pub fn set_for(&self, cx: &Cx, key: Key, value: Value, receiver: &Value) -> Result<()> {
        let read_only = |key: &Key| {
            let (kind, shown) = (receiver.type_of(), receiver.describe(cx));
            cx.type_error(format!("Cannot assign to read only property '{key}' of {kind} '{shown}'"))
        };
        match self.find(cx, &key, |property, holder| (property.restricted(holder.integrity()), holder.clone()))? {
            Some((Property::Accessor { set: Some(setter), .. }, _)) => {
                return setter.call(cx, receiver, &[value]).map(drop);
            }
            Some((Property::Accessor { .. }, _)) => {
                let shown = receiver.describe(cx);
                return Err(cx.type_error(format!("Cannot set property {key} of {shown} which has only a getter")));
            }
            Some((Property::Data(_, flags), holder))
                if !(flags.writable || holder.is_intrinsic() && holder.may_be_overridden(&key)) =>
            {
                return Err(read_only(&key));
            }
            _ => {}
        }
        let Value::Object(target) = receiver else {
            let (kind, shown) = (receiver.type_of(), receiver.describe(cx));
            return Err(cx.type_error(format!("Cannot create property '{key}' on {kind} '{shown}'")));
        };
        match target.own_property(cx, &key) {
            Some(Property::Data(_, flags)) if flags.writable => match target.is_array() && key.is("length") {
                true => target.set_array_length(cx, &value),
                false => {
                    target.put(cx, key, Property::Data(value, flags));
                    Ok(())
                }
            },
            Some(_) => Err(read_only(&key)),
            None => target.create(cx, key, value),
        }
    }

    /// The global names are no more than defaults for a script's own.
    fn may_be_overridden(&self, key: &Key) -> bool {
        let data = self.0.data.borrow();
        let writable_unless_frozen = data.own(key).is_some_and(|property| property.flags().writable);
        writable_unless_frozen && (OVERRIDABLE.iter().any(|name| key.is(name)) || *self == builtins::GLOBALS.object())
    }

    /// Defines a plain property without running a setter, as a literal or a class field does.
    pub fn create(&self, cx: &Cx, key: impl Into<Key>, value: Value) -> Result<()> {
        self.define(cx, key.into(), Property::plain(value))
    }

    pub fn define(&self, cx: &Cx, key: Key, property: Property) -> Result<()> {
        match self.own_property(cx, &key) {
            Some(old) if !old.flags().configurable => Err(cx.type_error(format!("Cannot redefine property: {key}"))),
            None if self.integrity() != Integrity::Open => {
                Err(cx.type_error(format!("Cannot add property {key}, object is not extensible")))
            }
            _ => {
                self.put(cx, key, property);
                Ok(())
            }
        }
    }

    /// Stores a property with no check, for an object that the caller has made. An array's elements are always plain.
    pub fn put(&self, cx: &Cx, key: impl Into<Key>, property: Property) {
        self.materialize(cx);
        let key = key.into();
        self.edit(|data| {
            let property = match (&mut data.kind, &key, property) {
                (Kind::Array(elements), &Key::Index(index), Property::Data(value, _)) => {
                    Property::plain(elements.store(index, value)?)
                }
                (_, _, property) => property,
            };
            data.properties.insert(key, property)
        });
    }

    pub fn delete(&self, cx: &Cx, key: impl Into<Key>) -> Result<()> {
        let key = key.into();
        if self.own_property(cx, &key).is_some_and(|property| !property.flags().configurable) {
            let shown = Value::from(self).describe(cx);
            return Err(cx.type_error(format!("Cannot delete property '{key}' of {shown}")));
        }
        if self.built_in_global(cx, &key).is_some() {
            return Err(cx.unsupported("deleting a built-in global"));
        }
        self.edit(|data| match (&mut data.kind, &key) {
            (Kind::Array(elements), &Key::Index(index)) if (index as usize) < elements.dense.len() => {
                elements.dense[index as usize] = None;
            }
            _ => {
                data.properties.remove(&key);
                data.properties.compact_if_sparse();
            }
        });
        Ok(())
    }

    /// Indices in ascending order, then names and then symbols in the order of their creation.
    pub fn own_keys(&self, cx: &Cx) -> Result<Vec<Key>> {
        self.keys_where(cx, |_, _| true)
    }

    /// What `Object.keys` lists.
    pub fn enumerable_keys(&self, cx: &Cx) -> Result<Vec<Key>> {
        self.keys_where(cx, |key, flags| flags.enumerable && !key.is_symbol())
    }

    fn keys_where(&self, cx: &Cx, keep: impl Fn(&Key, Flags) -> bool) -> Result<Vec<Key>> {
        self.materialize(cx);
        let data = self.0.data.borrow();
        let indices = match &data.kind {
            Kind::Array(elements) => Some(elements.dense.len()),
            Kind::Primitive(Value::String(text)) => Some(text.len()),
            _ => None,
        };
        let count = indices.unwrap_or(0) + data.properties.len();
        cx.work(count)?;
        cx.reserve(count * size_of::<Key>())?;

        let mut keys = Vec::with_capacity(count);
        if let Some(indices) = indices {
            let is_hole = |index: usize| matches!(&data.kind, Kind::Array(elements) if elements.dense[index].is_none());
            keys.extend((0..indices).filter(|&index| !is_hole(index)).map(Key::from));
            keys.extend(Some(Key::from("length")).filter(|key| keep(key, Flags::PERMANENT)));
        }
        let mut are_all_names = indices.is_none();
        for (key, property) in data.properties.iter() {
            if keep(key, property.flags()) && !key.is_private() {
                are_all_names &= matches!(key, Key::Name(_));
                keys.push(key.clone());
            }
        }
        let rank = |key: &Key| match key {
            Key::Index(index) => (0, *index),
            Key::Name(_) => (1, 0),
            Key::Symbol(_) => (2, 0),
        };
        if !are_all_names && !keys.is_sorted_by_key(rank) {
            keys.sort_by_key(rank);
        }
        Ok(keys)
    }

    /// The fast path of what goes through an object's entries: `None` unless all are named and hold a value.
    pub fn plain_fields(&self, cx: &Cx) -> Option<SmallVec<[(Key, Value); 8]>> {
        self.materialize(cx);
        let (data, mut fields) = (self.0.data.borrow(), SmallVec::new());
        for (key, property) in data.properties.iter() {
            let (Key::Name(_), Property::Data(value, Flags { enumerable: true, .. })) = (key, property) else {
                return None;
            };
            fields.push((key.clone(), value.clone()));
        }
        matches!(data.kind, Kind::Ordinary).then_some(fields)
    }

    /// The value of an own enumerable property. A getter may have removed one that was listed a moment ago.
    pub fn get_enumerable(&self, cx: &Cx, key: &Key) -> Result<Option<Value>> {
        let property = self.own_property(cx, key).filter(|property| property.flags().enumerable);
        property.map(|property| property.read(cx, || self.into())).transpose()
    }
}

impl Value {
    /// `value[key]`
    pub fn get(&self, cx: &Cx, key: impl Into<Key>) -> Result<Self> {
        self.property(cx, &key.into())
    }

    #[inline(always)]
    pub fn property(&self, cx: &Cx, key: &Key) -> Result<Self> {
        let quick = match self {
            Self::Object(object) => object.quick_read(key),
            primitive => primitive.quick_read(key),
        };
        quick.map_or_else(|| self.search_property(cx, key), Ok)
    }

    fn quick_read(&self, key: &Key) -> Option<Self> {
        match self {
            Self::String(text) if let Some(Property::Data(value, _)) = string_property(text, key) => Some(value),
            _ => self.primitive_prototype()?.quick_read(key),
        }
    }

    fn search_property(&self, cx: &Cx, key: &Key) -> Result<Self> {
        match self.as_object().cloned().or_else(|| self.primitive_prototype()) {
            Some(holder) => holder.get_for(cx, key, || self.clone()),
            None => Err(cx.type_error(format!("Cannot read properties of {} (reading '{key}')", self.describe(cx)))),
        }
    }

    /// `value[key] = new`
    pub fn set_property(&self, cx: &Cx, key: Key, new: Self) -> Result<()> {
        if self.is_nullish() {
            return Err(cx.type_error(format!("Cannot set properties of {} (setting '{key}')", self.describe(cx))));
        }
        if let Self::Object(object) = self
            && let Some(stored) = object.0.data.borrow_mut().writable_value(&key)
        {
            *stored = new;
            return Ok(());
        }
        self.to_object(cx)?.set_for(cx, key, new, self)
    }

    /// A method that may be absent, but is a function if it is there.
    pub fn method(&self, cx: &Cx, key: impl Into<Key>) -> Result<Option<Object>> {
        let method = self.get(cx, key)?;
        if method.is_nullish() { Ok(None) } else { method.expect_function(cx).cloned().map(Some) }
    }

    /// `value[key](...args)`
    pub fn invoke(&self, cx: &Cx, key: impl Into<Key>, args: &[Self]) -> Result<Self> {
        self.get(cx, key)?.call(cx, self, args)
    }

    pub(super) fn primitive_prototype(&self) -> Option<Object> {
        let prototype = match self {
            Self::String(_) => &builtins::string::PROTOTYPE,
            Self::Number(_) => &builtins::number::PROTOTYPE,
            Self::Bool(_) => &builtins::boolean::PROTOTYPE,
            Self::Symbol(_) => &builtins::symbol::PROTOTYPE,
            Self::Undefined | Self::Null | Self::Object(_) => return None,
        };
        Some(prototype.object())
    }
}
