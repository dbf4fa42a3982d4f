//! One call of a function, from its entry until it returns or waits, and how it runs an instruction.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rhai::{Dynamic, Scope};
use smallvec::SmallVec;

use super::bridge::{malformed, unwrap, unwrap_error, wrap};
use super::closure::Closure;
use super::instruction::{Destination, Linked, Operand, Operation, Place, ShortCircuit};
use super::machine;
use super::ops::Call;
use super::program::FrameMark;
use crate::js::{Args, Cx, Result, Step, Value};

/// An instruction's operand may be fused, and one of that operation's may be checked.
const MAX_FUSION: u8 = 2;

scoped_tls::scoped_thread_local!(static CURRENT: Frame);

/// A call's parameters, and then its inputs.
pub type Arguments = SmallVec<[Value; 4]>;

pub struct Frame {
    pub cx: Rc<Cx>,
    pub closure: Rc<Closure>,
    pub linked: Rc<Linked>,
    pub arguments: Arguments,
    registers: RefCell<SmallVec<[Value; 4]>>,
    /// Set by an operation that makes the function wait.
    pub suspension: Cell<Option<Suspension>>,
}

pub struct Suspension {
    pub step: fn(Value) -> Step,
    pub variables: Vec<Dynamic>,
}

impl Frame {
    #[inline]
    pub fn new(cx: &Cx, closure: Rc<Closure>, arguments: Arguments) -> Result<Self> {
        let linked = closure.unit.linked().map_err(|cause| malformed(cx, cause))?.clone();
        let (registers, suspension) = Default::default();
        Ok(Self { cx: cx.share(), closure, linked, arguments, registers, suspension })
    }

    /// The frame whose bytecode is running.
    #[inline]
    pub fn with_current<T>(work: impl FnOnce(&Self) -> T) -> T {
        CURRENT.with(work)
    }

    /// What the bytecode's variables hold when the function is called.
    pub fn first_variables(&self) -> impl Iterator<Item = Dynamic> {
        self.linked.variables.iter().map(|variable| match variable.source {
            Some(Place::Argument(index)) => wrap(self.arguments.at(index.into()).clone()),
            Some(Place::Capture(index)) => self.closure.captures.get(usize::from(index)).cloned().unwrap_or_default(),
            Some(Place::Local(_)) | None => Dynamic::UNIT,
        })
    }

    /// Runs the bytecode, and gives what it returns or waits for.
    #[inline]
    pub fn run(&self, variables: impl Iterator<Item = Dynamic>) -> Result<Value> {
        let run = || CURRENT.set(self, || machine::call(&self.linked, variables));
        self.cx.in_frame(self.closure.unit.clone(), || run().map_err(|error| unwrap_error(&self.cx, &error)))?;
        Ok(self.take_register(0))
    }

    /// Runs one instruction, and gives what goes on Rhai's stack.
    #[inline]
    pub fn execute(&self, scope: &mut Scope, number: u32) -> Result<Dynamic> {
        self.cx.step()?;
        let operation = self.operation(number)?;
        let result = self.evaluate(scope, operation, number, 0)?;
        Ok(match operation.destination {
            Destination::Nowhere => Dynamic::UNIT,
            Destination::Register(register) => {
                self.set_register(register, result);
                Dynamic::UNIT
            }
            Destination::Stack => wrap(result),
            Destination::Truth(wanted) => (result.is_truthy() == wanted).into(),
            Destination::LeftOf(operator, register) => {
                let goes_on = operator.needs_right(&result);
                self.set_register(register, result);
                goes_on.into()
            }
        })
    }

    #[inline]
    fn operation(&self, number: u32) -> Result<&Operation> {
        self.linked.operations.get(number as usize).ok_or_else(|| malformed(&self.cx, "there is no such operation"))
    }

    fn evaluate(&self, scope: &mut Scope, operation: &Operation, number: u32, depth: u8) -> Result<Value> {
        let mut values = SmallVec::<[Value; 6]>::new();
        for &operand in &operation.operands {
            values.push(match operand {
                Operand::Undefined | Operand::Hole | Operand::Cell(_) => Value::Undefined,
                Operand::Null => Value::Null,
                Operand::Bool(value) => value.into(),
                Operand::Number(number) => number.into(),
                Operand::Text(number) => self.closure.instance.text(number).into(),
                Operand::Variable(place) => self.read(scope, place).unwrap_or_default(),
                Operand::Register(register) => self.take_register(register),
                Operand::Checked(place, _) if let Some(value) = self.read(scope, place) => value,
                Operand::Checked(_, number) | Operand::Fused(number) if depth < MAX_FUSION => {
                    self.evaluate(scope, self.operation(number)?, number, depth + 1)?
                }
                Operand::Checked(..) | Operand::Fused(_) => return Err(malformed(&self.cx, "its operands nest")),
            });
        }
        let mark = FrameMark::of(number);
        self.cx.set_mark(mark.0);
        operation.op.run(&mut Call { cx: &self.cx, frame: self, scope, operation, values: &values, mark, step: 0 })
    }

    /// `None` if the variable is not initialised.
    #[inline]
    pub fn read(&self, scope: &Scope, place: Place) -> Option<Value> {
        match place {
            Place::Argument(index) => self.arguments.get(usize::from(index)).cloned(),
            _ => unwrap(self.cell(scope, place)?),
        }
    }

    /// The variable itself, unless it is an argument.
    #[inline]
    pub fn cell<'a>(&'a self, scope: &'a Scope, place: Place) -> Option<&'a Dynamic> {
        match place {
            Place::Local(slot) => scope.iter_raw().nth(slot.into()).map(|(_, _, variable)| variable),
            Place::Capture(index) => self.closure.captures.get(usize::from(index)),
            Place::Argument(_) => None,
        }
    }

    #[inline]
    fn set_register(&self, register: u16, value: Value) {
        let mut registers = self.registers.borrow_mut();
        while registers.len() < register.into() {
            registers.push(Value::Undefined);
        }
        match registers.get_mut(usize::from(register)) {
            Some(held) => *held = value,
            None => registers.push(value),
        }
    }

    #[inline]
    fn take_register(&self, register: u16) -> Value {
        self.registers.borrow_mut().get_mut(usize::from(register)).map(std::mem::take).unwrap_or_default()
    }
}

impl ShortCircuit {
    #[inline]
    pub fn needs_right(self, left: &Value) -> bool {
        match self {
            Self::And => left.is_truthy(),
            Self::Or => !left.is_truthy(),
            Self::OrIfNullish => left.is_nullish(),
        }
    }
}
