//! Calling and constructing.

use std::rc::Rc;

use super::{Builtin, Cx, Flags, JsString, Kind, Native, Object, Property, Result, Role, Value, builtins};

/// A function that is made during a run: a script's closure, a bound function, a promise's `resolve`.
pub trait Callable: std::any::Any {
    fn call(&self, cx: &Cx, callee: &Object, this: &Value, args: &[Value]) -> Result<Value>;

    fn is_constructor(&self) -> bool {
        false
    }

    /// Only called if [`Self::is_constructor`].
    fn construct(&self, cx: &Cx, callee: &Object, _args: &[Value], _new_target: &Object) -> Result<Value> {
        Err(cx.not_a(&callee.into(), "a constructor"))
    }

    fn name(&self) -> JsString;

    fn length(&self) -> f64;

    /// Makes the `prototype` property, when the function's properties are first looked at.
    fn make_prototype(&self, _cx: &Cx, _callee: &Object) -> Option<Object> {
        None
    }

    /// What `toString` gives, unless this is native code.
    fn source_text(&self, _cx: &Cx) -> Result<Option<JsString>> {
        Ok(None)
    }

    fn bytes(&self) -> usize {
        size_of_val(self)
    }
}

#[derive(Clone)]
pub enum Function {
    Method(&'static Native),
    /// A built-in that has members of its own, such as `Array`.
    Builtin(&'static Builtin),
    Made(Rc<dyn Callable>),
}

impl Function {
    pub(super) fn bytes(&self) -> usize {
        match self {
            Self::Made(callable) => callable.bytes(),
            _ => 0,
        }
    }
}

/// Arguments as JavaScript sees them: a missing one is `undefined`.
pub trait Args {
    fn at(&self, index: usize) -> &Value;
    fn rest(&self, start: usize) -> &[Value];
}

impl Args for [Value] {
    fn at(&self, index: usize) -> &Value {
        const UNDEFINED: &Value = &Value::Undefined;
        self.get(index).unwrap_or(UNDEFINED)
    }

    fn rest(&self, start: usize) -> &[Value] {
        self.get(start..).unwrap_or_default()
    }
}

struct RustClosure<F> {
    name: &'static str,
    length: u8,
    run: F,
}

impl<F: Fn(&Cx, &Value, &[Value]) -> Result<Value> + 'static> Callable for RustClosure<F> {
    fn call(&self, cx: &Cx, _: &Object, this: &Value, args: &[Value]) -> Result<Value> {
        (self.run)(cx, this, args)
    }

    fn name(&self) -> JsString {
        self.name.into()
    }

    fn length(&self) -> f64 {
        self.length.into()
    }
}

impl Object {
    pub fn function(cx: &Cx, callable: Rc<dyn Callable>) -> Self {
        Self::instance(cx, &builtins::function::PROTOTYPE, Kind::Function(Function::Made(callable)))
    }

    /// A function from a Rust closure that takes the context, `this` and the arguments.
    pub fn native(
        cx: &Cx,
        name: &'static str,
        length: u8,
        run: impl Fn(&Cx, &Value, &[Value]) -> Result<Value> + 'static,
    ) -> Self {
        Self::function(cx, Rc::new(RustClosure { name, length, run }))
    }

    #[inline]
    pub fn is_function(&self) -> bool {
        matches!(*self.kind(), Kind::Function(_))
    }

    #[inline]
    pub fn as_callable(&self) -> Option<Function> {
        match &*self.kind() {
            Kind::Function(function) => Some(function.clone()),
            _ => None,
        }
    }

    pub fn is_constructor(&self) -> bool {
        match &*self.kind() {
            Kind::Function(Function::Builtin(builtin)) => matches!(builtin.role, Role::Constructor(..)),
            Kind::Function(Function::Made(callable)) => callable.is_constructor(),
            _ => false,
        }
    }

    pub fn call(&self, cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
        cx.descend(|| match self.as_callable() {
            Some(Function::Made(callable)) => callable.call(cx, self, this, args),
            Some(
                Function::Method(native)
                | Function::Builtin(Builtin { role: Role::Function(native) | Role::Constructor(native, _), .. }),
            ) => (native.run)(cx, this, args),
            _ => Err(cx.not_a(&self.into(), "a function")),
        })
    }

    /// `new`, where `new_target` is the class that was named: this function, or one derived from it.
    pub fn construct(&self, cx: &Cx, args: &[Value], new_target: &Self) -> Result<Value> {
        cx.descend(|| match self.as_callable() {
            Some(Function::Made(callable)) if callable.is_constructor() => {
                callable.construct(cx, self, args, new_target)
            }
            Some(Function::Builtin(Builtin { role: Role::Constructor(_, construct), .. })) => {
                construct(cx, args, new_target)
            }
            _ => Err(cx.not_a(&self.into(), "a constructor")),
        })
    }

    /// The object that `new new_target` starts from.
    pub fn instance_for(cx: &Cx, new_target: &Self, default_prototype: &'static Builtin, kind: Kind) -> Result<Self> {
        let prototype = match new_target.get(cx, "prototype")? {
            Value::Object(prototype) => prototype,
            _ => default_prototype.object(),
        };
        Ok(Self::with_prototype(cx, Some(prototype), kind))
    }

    pub(super) fn add_function_members(&self, cx: &Cx) {
        let Some(Function::Made(callable)) = self.as_callable() else { return };
        self.put(cx, "length", Property::Data(callable.length().into(), Flags::READ_ONLY));
        self.put(cx, "name", Property::Data(callable.name().into(), Flags::READ_ONLY));
        if let Some(prototype) = callable.make_prototype(cx, self) {
            self.put(cx, "prototype", Property::Data(prototype.into(), Flags::PERMANENT));
        }
    }
}

impl Value {
    /// For a callback that was passed to a built-in.
    pub fn expect_function(&self, cx: &Cx) -> Result<&Object> {
        self.as_function().ok_or_else(|| cx.type_error(format!("{} is not a function", self.quote(cx))))
    }

    pub fn call(&self, cx: &Cx, this: &Self, args: &[Self]) -> Result<Self> {
        self.expect_function(cx)?.call(cx, this, args)
    }
}
