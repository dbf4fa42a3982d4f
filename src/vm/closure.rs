//! A script's function: how it is called, constructed and resumed.

use std::any::Any;
use std::cell::OnceCell;
use std::iter::repeat_n;
use std::rc::Rc;

use rhai::Dynamic;
use smallvec::SmallVec;

use super::bridge::{Locals, malformed, wrap};
use super::class::Class;
use super::loaded::{Instance, Unit};
use super::program::{Form, Header, Input};
use crate::js::builtins::{self, generator};
use crate::js::{
    Args, AsyncGenerator, Callable, Charge, Coroutine, Cx, ErrorKind, Flags, Function, Generator, JsString, Key, Kind,
    Object, Property, Result, Resume, Step, Throw, Value, WellKnown, run_async,
};

/// The first variables of a function that waits: the wait to go on from (0 at the start), and how and with what.
pub const RESUME_VARIABLES: [&str; 3] = ["at", "how", "sent"];
pub const RESUME_THROW: rhai::INT = 1;
pub const RESUME_RETURN: rhai::INT = 2;

/// What a variable holds on the heap, on average.
const VARIABLE_BYTES: usize = 48;

/// What a function returns in place of a value when it stops to wait.
#[derive(Clone)]
pub struct Suspension {
    pub step: fn(Value) -> Step,
    pub value: Value,
    pub locals: Locals,
}

pub struct Closure {
    instance: Rc<Instance>,
    unit: Rc<Unit>,
    captures: SmallVec<[Dynamic; 2]>,
    /// The object that a method was defined on. `super` is its prototype.
    pub home: OnceCell<Object>,
    pub class: OnceCell<Rc<Class>>,
}

impl Closure {
    pub fn new(instance: Rc<Instance>, unit: Rc<Unit>, captures: SmallVec<[Dynamic; 2]>) -> Self {
        Self { instance, unit, captures, home: OnceCell::new(), class: OnceCell::new() }
    }

    pub fn into_object(self, cx: &Cx) -> Object {
        let prototype = match self.header().form {
            Form::Async => &generator::ASYNC_FUNCTION_PROTOTYPE,
            Form::Generator => &generator::FUNCTION_PROTOTYPE,
            Form::AsyncGenerator => &generator::ASYNC_GENERATOR_FUNCTION_PROTOTYPE,
            _ => &builtins::function::PROTOTYPE,
        };
        Object::instance(cx, prototype, Kind::Function(Function::Made(Rc::new(self))))
    }

    pub fn of(function: &Value) -> Option<Rc<Self>> {
        let Function::Made(callable) = function.as_object()?.as_callable()? else { return None };
        (callable as Rc<dyn Any>).downcast().ok()
    }

    fn header(&self) -> &Header {
        &self.unit.code().header
    }

    /// The `fn`'s parameters after the resume variables.
    fn variables<'a>(&'a self, cx: &'a Cx, call: &'a Invocation) -> impl Iterator<Item = Dynamic> + 'a {
        let header = self.header();
        let parameters = (0..header.parameters.into()).map(|index| wrap(call.args.at(index).clone()));
        let inputs = header.inputs.iter().map(|input| match (input, call.this) {
            (Input::This, This::Bound(this)) => wrap(this.clone()),
            (Input::This, This::Pending(cell)) => cell.clone(),
            (Input::NewTarget, _) => wrap(call.new_target.map(Value::from).unwrap_or_default()),
            (Input::Callee, _) => wrap(call.callee),
            (Input::Arguments, _) => wrap(arguments_object(cx, call.args)),
            (Input::Rest, _) => wrap(Object::array(cx, call.args.rest(header.parameters.into()).iter().cloned())),
        });
        let locals = repeat_n((), header.locals.into()).map(Dynamic::from);
        self.captures.iter().cloned().chain(parameters).chain(inputs).chain(locals)
    }

    fn run(&self, cx: &Cx, call: &Invocation) -> Result<Value> {
        self.instance.run(cx, &self.unit, self.variables(cx, call)).map(|result| self.instance.unwrap(&result))
    }

    fn coroutine(&self, cx: &Cx, call: &Invocation) -> Waiting {
        let resume_variables = repeat_n(Dynamic::from_int(0), RESUME_VARIABLES.len());
        let variables: Vec<_> = resume_variables.chain(self.variables(cx, call)).collect();
        let _charge = Charge::new(variables.len() * VARIABLE_BYTES);
        Waiting { instance: self.instance.clone(), unit: self.unit.clone(), variables, _charge }
    }

    fn start_generator(&self, cx: &Cx, call: &Invocation) -> Result<Value> {
        let mut body = Box::new(self.coroutine(cx, call));
        // It binds its parameters and yields.
        body.resume(cx, Resume::Next(Value::Undefined))?;
        let (prototype, state): (_, Rc<dyn Any>) = match self.header().form {
            Form::Generator => (&generator::PROTOTYPE, Rc::new(Generator::new(body))),
            _ => (&generator::ASYNC_PROTOTYPE, Rc::new(AsyncGenerator::new(body))),
        };
        Object::instance_for(cx, call.callee, prototype, Kind::Internal(state)).map(Value::from)
    }
}

struct Invocation<'a> {
    callee: &'a Object,
    this: This<'a>,
    args: &'a [Value],
    new_target: Option<&'a Object>,
}

#[derive(Clone, Copy)]
enum This<'a> {
    Bound(&'a Value),
    /// A shared variable that `super()` will fill.
    Pending(&'a Dynamic),
}

impl Callable for Closure {
    fn call(&self, cx: &Cx, callee: &Object, this: &Value, args: &[Value]) -> Result<Value> {
        let call = Invocation { callee, this: This::Bound(this), args, new_target: None };
        match self.header().form {
            Form::Plain | Form::Constructor => self.run(cx, &call),
            Form::Async => run_async(cx, self.coroutine(cx, &call)).map(Value::from),
            Form::Generator | Form::AsyncGenerator => self.start_generator(cx, &call),
            Form::Class | Form::DerivedClass => {
                Err(cx.type_error(format!("Class constructor {} cannot be invoked without 'new'", self.header().name)))
            }
        }
    }

    fn is_constructor(&self) -> bool {
        matches!(self.header().form, Form::Constructor | Form::Class | Form::DerivedClass)
    }

    fn construct(&self, cx: &Cx, callee: &Object, args: &[Value], new_target: &Object) -> Result<Value> {
        let run = |this| self.run(cx, &Invocation { callee, this, args, new_target: Some(new_target) });
        if self.header().form != Form::DerivedClass {
            let this = Object::instance_for(cx, new_target, &builtins::object::PROTOTYPE, Kind::Ordinary)?.into();
            self.class.get().map_or(Ok(()), |class| class.initialize_instance(cx, &this))?;
            let result = run(This::Bound(&this))?;
            return Ok(if result.as_object().is_some() { result } else { this });
        }
        let this = Dynamic::UNIT.into_shared();
        match run(This::Pending(&this))? {
            result @ Value::Object(_) => Ok(result),
            Value::Undefined if this.is_unit() => Err(missing_super_call(cx)),
            Value::Undefined => Ok(self.instance.unwrap(&this.flatten_clone())),
            _ => Err(cx.type_error("Derived constructors may only return object or undefined")),
        }
    }

    fn name(&self) -> JsString {
        self.header().name.as_str().into()
    }

    fn length(&self) -> f64 {
        self.header().length.into()
    }

    fn make_prototype(&self, cx: &Cx, callee: &Object) -> Option<Object> {
        match self.header().form {
            Form::Generator => Some(Object::instance(cx, &generator::PROTOTYPE, Kind::Ordinary)),
            Form::AsyncGenerator => Some(Object::instance(cx, &generator::ASYNC_PROTOTYPE, Kind::Ordinary)),
            Form::Constructor => {
                let prototype = Object::new(cx);
                prototype.put(cx, "constructor", Property::Data(callee.into(), Flags::HIDDEN));
                Some(prototype)
            }
            _ => None,
        }
    }

    fn source_text(&self, cx: &Cx) -> Result<Option<JsString>> {
        let text = self.unit.text().ok_or_else(|| cx.unsupported("the text of a function in a transpiled script"))?;
        Ok(Some(text.into()))
    }

    fn bytes(&self) -> usize {
        size_of::<Self>() + self.captures.len() * VARIABLE_BYTES
    }
}

pub fn missing_super_call(cx: &Cx) -> Throw {
    let message =
        "Must call super constructor in derived class before accessing 'this' or returning from derived constructor";
    cx.error(ErrorKind::Reference, message)
}

fn arguments_object(cx: &Cx, args: &[Value]) -> Object {
    let object = Object::instance(cx, &builtins::object::PROTOTYPE, Kind::Arguments);
    args.iter().enumerate().for_each(|(index, value)| object.put(cx, index, Property::plain(value.clone())));
    object.put(cx, "length", Property::Data(args.len().into(), Flags::HIDDEN));
    // Strict mode poisons `callee` as it does `caller` on functions.
    let inherited: [(Key, _, Key); 2] = [
        ("callee".into(), &builtins::function::PROTOTYPE, "caller".into()),
        (WellKnown::Iterator.into(), &builtins::array::PROTOTYPE, WellKnown::Iterator.into()),
    ];
    for (key, holder, original) in inherited {
        if let Some(property) = holder.object().own_property(cx, &original) {
            object.put(cx, key, property);
        }
    }
    object
}

/// A call that can wait. Its `fn` is called again with the same variables, and finds its way back by `at`.
struct Waiting {
    instance: Rc<Instance>,
    unit: Rc<Unit>,
    variables: Vec<Dynamic>,
    _charge: Charge,
}

impl Coroutine for Waiting {
    fn resume(&mut self, cx: &Cx, resume: Resume) -> Result<Step> {
        let mut variables = std::mem::take(&mut self.variables);
        let [_, how, sent, ..] = &mut variables[..] else { return Err(malformed(cx, "it lost its variables")) };
        (*how, *sent) = match resume {
            Resume::Next(value) => (Dynamic::from_int(0), wrap(value)),
            Resume::Throw(value) => (RESUME_THROW.into(), wrap(value)),
            Resume::Return(value) => (RESUME_RETURN.into(), wrap(value)),
        };
        cx.work(variables.len() * 4)?;
        Ok(match self.instance.run(cx, &self.unit, variables.into_iter())?.try_cast_result::<Suspension>() {
            Ok(Suspension { step, value, locals }) => {
                self.variables = locals.0;
                step(value)
            }
            Err(result) => Step::Done(self.instance.unwrap(&result)),
        })
    }
}
