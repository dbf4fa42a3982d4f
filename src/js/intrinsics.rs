//! Built-ins as static tables, and the objects that are made from them.
//!
//! Built-ins are frozen (J4), so all runs of a thread share one set, and each part is made when it is first used.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::object::{Data, Registry};
use super::{Cx, Flags, Function, Integrity, Key, Kind, Object, Property, Result, Value, WellKnown, builtins};

/// The one signature of built-in functions: the context, `this` and the arguments.
pub type NativeFn = fn(&Cx, &Value, &[Value]) -> Result<Value>;
/// What `new` runs: the context, the arguments and `new.target`.
pub type ConstructFn = fn(&Cx, &[Value], &Object) -> Result<Value>;

pub struct Native {
    pub name: &'static str,
    pub length: u8,
    pub run: NativeFn,
}

/// A namespace, a constructor or a prototype. It must be a `static`, since its address is its identity.
pub struct Builtin {
    /// As a user would write it: `Array.prototype`.
    pub path: &'static str,
    pub inherits: Option<&'static Builtin>,
    pub role: Role,
    pub members: &'static [Member],
}

pub enum Role {
    Object,
    /// An object with internal state, as `Array.prototype` is itself an array.
    Exotic(fn() -> Kind),
    Function(Native),
    Constructor(Native, ConstructFn),
}

#[derive(Clone, Copy)]
pub enum MemberKey {
    Name(&'static str),
    Symbol(WellKnown),
}

#[derive(Clone, Copy)]
pub enum Constant {
    Undefined,
    Number(f64),
    String(&'static str),
    Symbol(WellKnown),
    Builtin(&'static Builtin),
}

pub enum Member {
    Method(MemberKey, Native),
    Accessor {
        key: MemberKey,
        get: Native,
        set: Option<Native>,
    },
    Constant(MemberKey, Constant),
    /// The same function as an earlier member, as `Set.prototype.keys` is `values`.
    Alias(MemberKey, &'static str),
    /// Left out by J1. Reading it ends the run.
    Unsupported(&'static str),
}

impl Member {
    pub const fn method(name: &'static str, length: u8, run: NativeFn) -> Self {
        Self::Method(MemberKey::Name(name), Native { name, length, run })
    }

    /// `function_name` is `get ` and the name.
    pub const fn getter(function_name: &'static str, run: NativeFn) -> Self {
        let key = MemberKey::Name(function_name.split_at("get ".len()).1);
        Self::Accessor { key, get: Native { name: function_name, length: 0, run }, set: None }
    }

    pub const fn constant(name: &'static str, value: Constant) -> Self {
        Self::Constant(MemberKey::Name(name), value)
    }

    pub const fn builtin(name: &'static str, builtin: &'static Builtin) -> Self {
        Self::constant(name, Constant::Builtin(builtin))
    }

    /// `Symbol.toStringTag`
    pub const fn tag(tag: &'static str) -> Self {
        Self::Constant(MemberKey::Symbol(WellKnown::ToStringTag), Constant::String(tag))
    }

    pub const fn key(&self) -> MemberKey {
        match self {
            Self::Method(key, _) | Self::Accessor { key, .. } | Self::Constant(key, _) | Self::Alias(key, _) => *key,
            Self::Unsupported(name) => MemberKey::Name(name),
        }
    }
}

impl From<MemberKey> for Key {
    fn from(key: MemberKey) -> Self {
        match key {
            MemberKey::Name(name) => name.into(),
            MemberKey::Symbol(symbol) => symbol.into(),
        }
    }
}

#[derive(Default)]
struct Intrinsics {
    objects: RefCell<FxHashMap<*const Builtin, Object>>,
    registry: Registry,
}

thread_local! {
    static INTRINSICS: Intrinsics = Intrinsics::default();
}

fn frozen(prototype: Option<&'static Builtin>, kind: Kind) -> Object {
    let prototype = prototype.map(Builtin::object);
    let data = Data { prototype, kind, integrity: Integrity::Frozen, lazy: true, intrinsic: true, ..Data::default() };
    INTRINSICS.with(|intrinsics| intrinsics.registry.add(data))
}

fn frozen_function(function: Function) -> Object {
    frozen(Some(&builtins::function::PROTOTYPE), Kind::Function(function))
}

impl Builtin {
    #[inline]
    pub fn object(&'static self) -> Object {
        let known = INTRINSICS.with(|intrinsics| intrinsics.objects.borrow().get(&std::ptr::from_ref(self)).cloned());
        known.unwrap_or_else(|| self.make_object())
    }

    #[cold]
    fn make_object(&'static self) -> Object {
        let kind = match self.role {
            Role::Object | Role::Exotic(_) => Kind::Builtin(self),
            Role::Function(_) | Role::Constructor(..) => Kind::Function(Function::Builtin(self)),
        };
        let object = frozen(self.inherits, kind);
        INTRINSICS.with(|intrinsics| intrinsics.objects.borrow_mut().insert(self, object.clone()));
        if let Role::Exotic(make_kind) = self.role {
            object.add_builtin_members();
            object.edit(|data| (data.kind, data.lazy) = (make_kind(), false));
        }
        object
    }

    #[cfg(feature = "javascript")]
    pub fn member(&self, name: &str) -> Option<&'static Member> {
        self.members.iter().find(|member| matches!(member.key(), MemberKey::Name(own) if own == name))
    }

    /// How an error names a member.
    pub fn path_of(&'static self, member: &str) -> String {
        if std::ptr::eq(self, &builtins::GLOBALS) { member.into() } else { format!("{}.{member}", self.path) }
    }
}

struct Missing(&'static Builtin, &'static str);

impl super::Callable for Missing {
    fn call(&self, cx: &Cx, _: &Object, _: &Value, _: &[Value]) -> Result<Value> {
        Err(cx.unsupported(self.0.path_of(self.1)))
    }

    fn name(&self) -> super::JsString {
        self.1.into()
    }

    fn length(&self) -> f64 {
        0.0
    }
}

impl Object {
    pub(super) fn add_builtin_members(&self) {
        let (builtin, native) = match *self.kind() {
            Kind::Function(Function::Method(native)) => (None, Some(native)),
            Kind::Builtin(builtin) | Kind::Function(Function::Builtin(builtin)) => match &builtin.role {
                Role::Function(native) | Role::Constructor(native, _) => (Some(builtin), Some(native)),
                Role::Object | Role::Exotic(_) => (Some(builtin), None),
            },
            _ => return,
        };
        let mut properties = super::OrderedMap::with_capacity(builtin.map_or(0, |builtin| builtin.members.len()) + 2);
        if let Some(native) = native {
            properties.push("length".into(), Property::Data(f64::from(native.length).into(), Flags::READ_ONLY));
            properties.push("name".into(), Property::Data(native.name.into(), Flags::READ_ONLY));
        }
        let function = |native| frozen_function(Function::Method(native));
        for (builtin, member) in
            builtin.iter().flat_map(|&builtin| builtin.members.iter().map(move |member| (builtin, member)))
        {
            let property = match member {
                Member::Method(_, native) => Property::Data(function(native).into(), Flags::HIDDEN),
                Member::Accessor { get, set, .. } => Property::Accessor {
                    get: Some(function(get)),
                    set: set.as_ref().map(function),
                    flags: Flags::HIDDEN,
                },
                Member::Constant(_, constant) => match *constant {
                    Constant::Undefined => Property::Data(Value::Undefined, Flags::FIXED),
                    Constant::Number(number) => Property::Data(number.into(), Flags::FIXED),
                    Constant::Symbol(symbol) => Property::Data(symbol.symbol().into(), Flags::FIXED),
                    Constant::String(text) => Property::Data(text.into(), Flags::HIDDEN),
                    Constant::Builtin(builtin) => Property::Data(builtin.object().into(), Flags::HIDDEN),
                },
                Member::Alias(_, original) => {
                    properties.get(&(*original).into()).cloned().expect("an alias follows its original")
                }
                Member::Unsupported(name) => {
                    let missing = frozen_function(Function::Made(std::rc::Rc::new(Missing(builtin, name))));
                    Property::Accessor { get: Some(missing.clone()), set: Some(missing), flags: Flags::HIDDEN }
                }
            };
            properties.push(member.key().into(), property);
        }
        self.edit(|data| data.properties = properties);
    }

    /// A script's `globalThis`: room for its own globals, above the built-in ones.
    pub fn globals(cx: &Cx) -> Self {
        let globals = Self::instance(cx, &builtins::GLOBALS, Kind::Ordinary);
        globals.put(cx, "globalThis", Property::Data((&globals).into(), Flags::HIDDEN));
        globals
    }
}
