//! An object's storage and lifetime.

use std::any::Any;
use std::cell::{Cell, Ref, RefCell};
use std::hash::{Hash, Hasher};
use std::rc::{Rc, Weak};

use super::array::Elements;
use super::promise::PromiseState;
use super::{
    Builtin, Charge, Cx, Deferred, Function, Key, NativeIterator, OrderedMap, Property, Trace, Value, builtins,
};

/// A reference to an object. Equality is identity.
#[derive(Clone)]
pub struct Object(pub(super) Rc<Shared>);

pub(super) struct Shared {
    pub data: RefCell<Data>,
}

#[derive(Default)]
pub(super) struct Data {
    pub prototype: Option<Object>,
    pub properties: OrderedMap<Key, Property>,
    pub kind: Kind,
    pub integrity: Integrity,
    /// Its first properties are not made until someone looks. Most functions and built-ins never need theirs.
    pub lazy: bool,
    /// A built-in, which all runs of a thread share.
    pub intrinsic: bool,
    /// An error that the runtime made, not the script.
    pub raised: bool,
    pub charge: Charge,
}

/// What an object holds besides its properties.
#[derive(Default)]
pub enum Kind {
    #[default]
    Ordinary,
    /// It becomes ordinary when its properties are first looked at.
    Deferred(Rc<dyn Deferred>),
    Array(Elements),
    Function(Function),
    Promise(Box<PromiseState>),
    /// With the place where it was made.
    Error(Trace),
    Arguments,
    /// `new String("a")` and its like.
    Primitive(Value),
    Iterator(Rc<dyn NativeIterator>),
    /// A namespace or a prototype.
    Builtin(&'static Builtin),
    /// State whose type only its built-in knows, such as a Map's. It counts its own memory with a [`Charge`].
    Internal(Rc<dyn Any>),
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Integrity {
    #[default]
    Open,
    NonExtensible,
    Sealed,
    Frozen,
}

impl Object {
    /// `{}`
    pub fn new(cx: &Cx) -> Self {
        Self::with_capacity(cx, 0)
    }

    pub fn with_capacity(cx: &Cx, properties: usize) -> Self {
        let prototype = Some(builtins::object::PROTOTYPE.object());
        cx.objects.add(Data { prototype, properties: OrderedMap::with_capacity(properties), ..Data::default() })
    }

    /// `{ key: value, ... }`
    pub fn from_entries<K: Into<Key>>(cx: &Cx, entries: impl IntoIterator<Item = (K, Value)>) -> Self {
        let entries = entries.into_iter();
        let mut properties = OrderedMap::with_capacity(entries.size_hint().0);
        entries.for_each(|(key, value)| drop(properties.insert(key.into(), Property::plain(value))));
        cx.objects.add(Data { prototype: Some(builtins::object::PROTOTYPE.object()), properties, ..Data::default() })
    }

    /// Stores plain properties with no check, in an ordinary object that the caller has made.
    pub fn put_all(&self, cx: &Cx, entries: impl Iterator<Item = (Key, Value)>) {
        self.materialize(cx);
        self.edit(|data| {
            data.properties.reserve(entries.size_hint().0);
            entries.for_each(|(key, value)| drop(data.properties.insert(key, Property::plain(value))));
        });
    }

    pub fn with_prototype(cx: &Cx, prototype: Option<Self>, kind: Kind) -> Self {
        let lazy = matches!(kind, Kind::Function(_));
        cx.objects.add(Data { prototype, kind, lazy, ..Data::default() })
    }

    /// An instance of a built-in class.
    pub fn instance(cx: &Cx, prototype: &'static Builtin, kind: Kind) -> Self {
        Self::with_prototype(cx, Some(prototype.object()), kind)
    }

    /// Script code must not run while this is held.
    pub fn kind(&self) -> Ref<'_, Kind> {
        Ref::map(self.0.data.borrow(), |data| &data.kind)
    }

    pub fn internal<T: Any>(&self) -> Option<Rc<T>> {
        match &*self.kind() {
            Kind::Internal(state) => state.clone().downcast().ok(),
            _ => None,
        }
    }

    pub fn prototype(&self) -> Option<Self> {
        self.0.data.borrow().prototype.clone()
    }

    /// The caller rules out a cycle.
    pub fn set_prototype(&self, prototype: Option<Self>) {
        self.0.data.borrow_mut().prototype = prototype;
    }

    pub fn inherits_from(&self, cx: &Cx, ancestor: &Self) -> super::Result<bool> {
        for prototype in std::iter::successors(self.prototype(), Self::prototype) {
            cx.work(1)?;
            if prototype == *ancestor {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn is_intrinsic(&self) -> bool {
        self.0.data.borrow().intrinsic
    }

    pub fn integrity(&self) -> Integrity {
        self.0.data.borrow().integrity
    }

    /// `preventExtensions`, `seal` or `freeze`.
    pub fn restrict(&self, integrity: Integrity) {
        let mut data = self.0.data.borrow_mut();
        data.integrity = data.integrity.max(integrity);
    }

    /// Changes the storage, and counts its new size. Script code must not run inside.
    pub(super) fn edit<T>(&self, change: impl FnOnce(&mut Data) -> T) -> T {
        let mut data = self.0.data.borrow_mut();
        let result = change(&mut data);
        data.charge.set(data.bytes());
        result
    }
}

impl Data {
    fn bytes(&self) -> usize {
        let own = match &self.kind {
            Kind::Array(elements) => elements.bytes(),
            Kind::Promise(state) => state.bytes(),
            Kind::Function(function) => function.bytes(),
            _ => 0,
        };
        size_of::<Shared>() + 3 * size_of::<usize>() + self.properties.bytes() + own
    }
}

impl PartialEq for Object {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Object {}

impl Hash for Object {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Rc::as_ptr(&self.0).hash(state);
    }
}

impl Drop for Shared {
    /// Past a small depth, contents are set aside for the outermost drop, so a long list cannot overflow the stack.
    fn drop(&mut self) {
        const MAX_DEPTH: u32 = 32;
        thread_local! {
            static DEPTH: Cell<u32> = const { Cell::new(0) };
            // Without a destructor, it still works while the thread's other state is torn down.
            static SET_ASIDE: RefCell<std::mem::ManuallyDrop<Vec<Data>>> =
                const { RefCell::new(std::mem::ManuallyDrop::new(Vec::new())) };
        }
        let data = std::mem::take(self.data.get_mut());
        let depth = DEPTH.get();
        if depth >= MAX_DEPTH {
            return SET_ASIDE.with_borrow_mut(|pending| pending.push(data));
        }
        DEPTH.set(depth + 1);
        drop(data);
        while depth == 0 && SET_ASIDE.with_borrow(|pending| !pending.is_empty()) {
            drop(SET_ASIDE.with_borrow_mut(|pending| std::mem::take(&mut **pending)));
        }
        DEPTH.set(depth);
    }
}

/// Knows a set of objects, and empties those that are left when it is dropped. That breaks their cycles.
#[derive(Default)]
pub(super) struct Registry(RefCell<Vec<Weak<Shared>>>);

impl Registry {
    #[inline]
    pub fn add(&self, data: Data) -> Object {
        data.charge.set(data.bytes());
        let object = Object(Rc::new(Shared { data: RefCell::new(data) }));
        let mut known = self.0.borrow_mut();
        if known.len() == known.capacity() {
            known.retain(|object| object.strong_count() > 0);
            let room = known.len().max(32);
            known.reserve(room);
        }
        known.push(Rc::downgrade(&object.0));
        object
    }
}

impl Drop for Registry {
    fn drop(&mut self) {
        for shared in self.0.take().into_iter().filter_map(|object| object.upgrade()) {
            drop(shared.data.take());
        }
    }
}
