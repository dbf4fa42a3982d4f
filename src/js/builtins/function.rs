//! `Function` and `eval`.

use std::any::Any;
use std::rc::Rc;

use super::array::ArrayLike;
use super::object;
use super::table::{class, symbol_method};
use crate::js::{
    Args, Builtin, Callable, Charge, Cx, ErrorKind, Function, JsString, Kind, Member, MemberKey, Native, Object,
    Result, Role, Value, WellKnown, operators,
};

pub static CONSTRUCTOR: Builtin = compiler("Function", &[Member::builtin("prototype", &PROTOTYPE)]);

pub static PROTOTYPE: Builtin = Builtin {
    path: "Function.prototype",
    inherits: Some(&object::PROTOTYPE),
    role: Role::Function(Native { name: "", length: 0, run: |_, _, _| Ok(Value::Undefined) }),
    members: &[
        Member::builtin("constructor", &CONSTRUCTOR),
        Member::method("apply", 2, apply),
        Member::method("bind", 1, bind),
        Member::method("call", 1, |cx, this, args| this.call(cx, args.at(0), args.rest(1))),
        Member::method("toString", 0, to_string),
        restricted("arguments"),
        restricted("caller"),
        symbol_method(WellKnown::HasInstance, "[Symbol.hasInstance]", 1, has_instance),
    ],
};

/// `Function` or one of its kin, which would compile a string (J3).
pub const fn compiler(name: &'static str, members: &'static [Member]) -> Builtin {
    class(name, 1, |cx, _, args| refuse_to_compile(cx, args), |cx, args, _| refuse_to_compile(cx, args), members)
}

pub fn eval(cx: &Cx, _: &Value, args: &[Value]) -> Result<Value> {
    match args.at(0) {
        Value::String(_) => refuse_to_compile(cx, &[]),
        other => Ok(other.clone()),
    }
}

fn refuse_to_compile(cx: &Cx, parts: &[Value]) -> Result<Value> {
    parts.iter().try_for_each(|part| part.to_js_string(cx).map(drop))?;
    Err(cx.error(ErrorKind::Eval, "Code generation from strings disallowed for this context"))
}

const fn restricted(name: &'static str) -> Member {
    const MESSAGE: &str = "'caller', 'callee', and 'arguments' properties may not be accessed on strict mode \
        functions or the arguments objects for calls to them";
    const THROWER: Native = Native { name: "", length: 0, run: |cx, _, _| Err(cx.type_error(MESSAGE)) };
    Member::Accessor { key: MemberKey::Name(name), get: THROWER, set: Some(THROWER) }
}

fn apply(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let function = this.expect_function(cx)?;
    let list = match args.at(1) {
        Value::Undefined | Value::Null => return function.call(cx, args.at(0), &[]),
        list @ Value::Object(_) => ArrayLike::new(cx, list)?,
        _ => return Err(cx.type_error("CreateListFromArrayLike called on non-object")),
    };
    let _charge = Charge::new(list.reserve_copy(cx)?);
    let list = (0..list.length).map(|index| list.get(cx, index)).collect::<Result<Vec<_>>>()?;
    function.call(cx, args.at(0), &list)
}

fn to_string(cx: &Cx, this: &Value, _: &[Value]) -> Result<Value> {
    let Some(function) = this.as_object().and_then(Object::as_callable) else {
        return Err(cx.type_error("Function.prototype.toString requires that 'this' be a Function"));
    };
    match function {
        Function::Made(made) => Ok(made.source_text(cx)?.unwrap_or("function () { [native code] }".into()).into()),
        _ => Ok(this.describe(cx).into()),
    }
}

fn has_instance(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let Some(class) = this.as_function() else { return Ok(false.into()) };
    if let Some(Function::Made(callable)) = class.as_callable()
        && let Ok(bound) = (callable as Rc<dyn Any>).downcast::<Bound>()
    {
        return operators::instance_of(cx, args.at(0), &(&bound.target).into()).map(Value::from);
    }
    operators::descends_from(cx, args.at(0), class).map(Value::from)
}

fn bind(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let target = this.as_function().ok_or_else(|| cx.type_error("Bind must be called on a function"))?;
    let leading = args.rest(1);
    let length = match target.own_property(cx, &"length".into()).map(|own| own.read(cx, || this.clone())).transpose()? {
        Some(length @ Value::Number(_)) => (length.to_integer(cx)? - leading.len() as f64).max(0.0),
        _ => 0.0,
    };
    let name = match target.get(cx, "name")? {
        Value::String(name) => JsString::from("bound ").concat(cx, &name)?,
        _ => "bound ".into(),
    };
    let bound = Bound {
        target: target.clone(),
        this: args.at(0).clone(),
        leading: leading.into(),
        is_constructor: target.is_constructor(),
        name,
        length,
    };
    Ok(Object::with_prototype(cx, target.prototype(), Kind::Function(Function::Made(Rc::new(bound)))).into())
}

struct Bound {
    target: Object,
    this: Value,
    leading: Box<[Value]>,
    is_constructor: bool,
    name: JsString,
    length: f64,
}

impl Bound {
    fn with_arguments(&self, cx: &Cx, args: &[Value], run: impl FnOnce(&[Value]) -> Result<Value>) -> Result<Value> {
        let _charge = Charge::new(size_of_val(&*self.leading) + size_of_val(args));
        cx.work(self.leading.len() + args.len())?;
        run(&[&self.leading, args].concat())
    }
}

impl Callable for Bound {
    fn call(&self, cx: &Cx, _: &Object, _: &Value, args: &[Value]) -> Result<Value> {
        self.with_arguments(cx, args, |args| self.target.call(cx, &self.this, args))
    }

    fn is_constructor(&self) -> bool {
        self.is_constructor
    }

    fn construct(&self, cx: &Cx, callee: &Object, args: &[Value], new_target: &Object) -> Result<Value> {
        let new_target = if new_target == callee { &self.target } else { new_target };
        self.with_arguments(cx, args, |args| self.target.construct(cx, args, new_target))
    }

    fn name(&self) -> JsString {
        self.name.clone()
    }

    fn length(&self) -> f64 {
        self.length
    }

    fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.leading)
    }
}
