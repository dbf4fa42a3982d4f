//! A script's function: how it is called, constructed and resumed.

use std::any::Any;
use std::cell::OnceCell;
use std::rc::Rc;

use rhai::Dynamic;
use smallvec::SmallVec;

use super::bridge::{malformed, unwrap, wrap};
use super::class::Class;
use super::frame::{Arguments, Frame, Suspension};
use super::instruction::Place;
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

pub type Captures = SmallVec<[Dynamic; 2]>;

pub struct Closure {
    pub instance: Rc<Instance>,
    pub unit: Rc<Unit>,
    pub captures: Captures,
    /// The object that a method was defined on. `super` is its prototype.
    pub home: OnceCell<Object>,
    pub class: OnceCell<Rc<Class>>,
}

impl Closure {
    /// The function object of the program's function `number`.
    pub fn make(cx: &Cx, instance: Rc<Instance>, number: usize, captures: Captures) -> Result<Object> {
        let unit = instance.unit(number).ok_or_else(|| malformed(cx, "there is no such function"))?;
        let prototype = match unit.code().header.form {
            Form::Async => &generator::ASYNC_FUNCTION_PROTOTYPE,
            Form::Generator => &generator::FUNCTION_PROTOTYPE,
            Form::AsyncGenerator => &generator::ASYNC_GENERATOR_FUNCTION_PROTOTYPE,
            _ => &builtins::function::PROTOTYPE,
        };
        let closure = Self { instance, unit, captures, home: OnceCell::new(), class: OnceCell::new() };
        Ok(Object::instance(cx, prototype, Kind::Function(Function::Made(Rc::new(closure)))))
    }

    #[inline]
    pub fn of(function: &Object) -> Option<Rc<Self>> {
        let Function::Made(callable) = function.as_callable()? else { return None };
        (callable as Rc<dyn Any>).downcast().ok()
    }

    #[inline]
    fn header(&self) -> &Header {
        &self.unit.code().header
    }

    #[inline]
    fn frame(&self, cx: &Cx, call: &Invocation) -> Result<Frame> {
        let (header, mut arguments) = (self.header(), Arguments::new());
        for index in 0..header.parameters.into() {
            arguments.push(call.args.at(index).clone());
        }
        for input in &header.inputs {
            arguments.push(match input {
                Input::This => call.this.clone(),
                Input::NewTarget => call.new_target.map(Value::from).unwrap_or_default(),
                Input::Callee => call.callee.into(),
                Input::Arguments => arguments_object(cx, call.args).into(),
                Input::Rest => Object::array(cx, call.args.rest(header.parameters.into()).iter().cloned()).into(),
            });
        }
        Frame::new(cx, Self::of(call.callee).ok_or_else(|| malformed(cx, "it is no closure"))?, arguments)
    }

    #[inline]
    fn run(&self, cx: &Cx, call: &Invocation) -> Result<Value> {
        let frame = self.frame(cx, call)?;
        frame.run(frame.first_variables())
    }

    /// `this` is a shared variable, which `super()` fills.
    fn run_derived(&self, cx: &Cx, call: &Invocation) -> Result<Value> {
        let (frame, header, this) = (self.frame(cx, call)?, self.header(), Dynamic::UNIT.into_shared());
        let input = header.inputs.iter().position(|input| *input == Input::This);
        let is_this =
            |index: u16| input.is_some_and(|input| input + usize::from(header.parameters) == usize::from(index));
        let variables = frame.first_variables().zip(&frame.linked.variables).map(|(value, variable)| {
            if matches!(variable.source, Some(Place::Argument(index)) if is_this(index)) { this.clone() } else { value }
        });
        match frame.run(variables)? {
            result @ Value::Object(_) => Ok(result),
            Value::Undefined => unwrap(&this).ok_or_else(|| missing_super_call(cx)),
            _ => Err(cx.type_error("Derived constructors may only return object or undefined")),
        }
    }

    fn coroutine(&self, cx: &Cx, call: &Invocation) -> Result<Waiting> {
        let frame = self.frame(cx, call)?;
        let mut variables: Vec<_> = frame.first_variables().collect();
        variables.iter_mut().take(1).for_each(|at| *at = Dynamic::from_int(0));
        let _charge = Charge::new((variables.len() + frame.arguments.len()) * VARIABLE_BYTES);
        Ok(Waiting { closure: frame.closure, arguments: frame.arguments, variables, _charge })
    }

    fn start_generator(&self, cx: &Cx, call: &Invocation) -> Result<Value> {
        let mut body = Box::new(self.coroutine(cx, call)?);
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
    this: &'a Value,
    args: &'a [Value],
    new_target: Option<&'a Object>,
}

impl Callable for Closure {
    fn call(&self, cx: &Cx, callee: &Object, this: &Value, args: &[Value]) -> Result<Value> {
        let call = Invocation { callee, this, args, new_target: None };
        match self.header().form {
            Form::Plain | Form::Constructor => self.run(cx, &call),
            Form::Async => run_async(cx, self.coroutine(cx, &call)?).map(Value::from),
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
        let call = Invocation { callee, this: &Value::Undefined, args, new_target: Some(new_target) };
        if self.header().form == Form::DerivedClass {
            return self.run_derived(cx, &call);
        }
        let this = Object::instance_for(cx, new_target, &builtins::object::PROTOTYPE, Kind::Ordinary)?.into();
        self.class.get().map_or(Ok(()), |class| class.initialize_instance(cx, &this))?;
        let result = self.run(cx, &Invocation { this: &this, ..call })?;
        Ok(if result.as_object().is_some() { result } else { this })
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
    closure: Rc<Closure>,
    arguments: Arguments,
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
        let frame = Frame::new(cx, self.closure.clone(), std::mem::take(&mut self.arguments))?;
        let value = frame.run(variables.into_iter())?;
        let Some(Suspension { step, variables }) = frame.suspension.take() else { return Ok(Step::Done(value)) };
        (self.arguments, self.variables) = (frame.arguments, variables);
        Ok(step(value))
    }
}
