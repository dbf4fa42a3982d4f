//! One call of a function, from its entry until it returns or waits, and how it runs an instruction.

use std::cell::Cell;
use std::rc::Rc;

use rhai::{Dynamic, Scope};
use smallvec::SmallVec;

use super::bridge::{malformed, unwrap, unwrap_error, wrap};
use super::closure::Closure;
use super::instruction::{Destination, Linked, Operand, Operation, Place, ShortCircuit};
use super::machine;
use super::ops::Call;
use super::program::FrameMark;
use super::registers::Registers;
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
    registers: Registers,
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
        Ok(self.registers.take(0))
    }

    /// Runs one instruction, and gives what goes on Rhai's stack.
    #[inline(always)]
    pub fn execute(&self, scope: &mut Scope, number: u32) -> Result<Dynamic> {
        let operation = self.operation(number)?;
        let result = self.evaluate(scope, operation, number, 0)?;
        Ok(match operation.destination {
            Destination::Nowhere => Dynamic::UNIT,
            Destination::Register(register) => {
                self.registers.set(register, result);
                Dynamic::UNIT
            }
            Destination::Stack => wrap(result),
            Destination::Truth(wanted) => (result.is_truthy() == wanted).into(),
            Destination::LeftOf(operator, register) => {
                let goes_on = operator.needs_right(&result);
                self.registers.set(register, result);
                goes_on.into()
            }
        })
    }

    #[inline(always)]
    fn operation(&self, number: u32) -> Result<&Operation> {
        self.linked.operations.get(number as usize).ok_or_else(|| malformed(&self.cx, "there is no such operation"))
    }

    fn evaluate(&self, scope: &mut Scope, operation: &Operation, number: u32, depth: u8) -> Result<Value> {
        self.cx.step()?;
        // Most operations have two operands, and an array of that size is cheapest to fill and to drop.
        if let [left, right] = *operation.operands {
            let values = [self.operand(scope, left, depth)?, self.operand(scope, right, depth)?];
            return self.apply(scope, operation, number, &values);
        }
        self.cx.work(operation.operands.len())?;
        let mut values = SmallVec::<[Value; 8]>::new();
        for &operand in &operation.operands {
            values.push(self.operand(scope, operand, depth)?);
        }
        self.apply(scope, operation, number, &values)
    }

    #[inline(always)]
    fn apply(&self, scope: &mut Scope, operation: &Operation, number: u32, values: &[Value]) -> Result<Value> {
        let mark = FrameMark::of(number);
        self.cx.set_mark(mark.0);
        operation.op.run(&mut Call { cx: &self.cx, frame: self, scope, operation, values, mark, step: 0 })
    }

    #[inline(always)]
    fn operand(&self, scope: &mut Scope, operand: Operand, depth: u8) -> Result<Value> {
        Ok(match operand {
            Operand::Undefined | Operand::Hole | Operand::Cell(_) | Operand::Literal(_) => Value::Undefined,
            Operand::Null => Value::Null,
            Operand::Bool(value) => value.into(),
            Operand::Number(number) => number.into(),
            Operand::Text(number) => self.closure.instance.text(number).into(),
            Operand::Variable(place) => self.read(scope, place).unwrap_or_default(),
            Operand::Register(register) => self.registers.take(register),
            Operand::Checked(place, _) if let Some(value) = self.read(scope, place) => value,
            Operand::Checked(_, number) | Operand::Fused(number) => return self.fused(scope, number, depth),
        })
    }

    #[inline]
    fn fused(&self, scope: &mut Scope, number: u32, depth: u8) -> Result<Value> {
        if depth == MAX_FUSION {
            return Err(malformed(&self.cx, "its operands nest"));
        }
        self.evaluate(scope, self.operation(number)?, number, depth + 1)
    }

    /// `None` if the variable is not initialised.
    #[inline(always)]
    pub fn read(&self, scope: &Scope, place: Place) -> Option<Value> {
        match place {
            Place::Argument(index) => self.arguments.get(usize::from(index)).cloned(),
            _ => self.read_cell(scope, place),
        }
    }

    fn read_cell(&self, scope: &Scope, place: Place) -> Option<Value> {
        unwrap(self.cell(scope, place)?)
    }

    /// The variable itself, unless it is an argument.
    #[inline]
    pub fn cell<'a>(&'a self, scope: &'a Scope, place: Place) -> Option<&'a Dynamic> {
        match place {
            // Rhai's scope can only be searched: by name from its end, or by counting from its start.
            Place::Local(slot) => match self.linked.variables.get(usize::from(slot)) {
                Some(declared) if usize::from(slot) * 3 > scope.len() * 2 => scope.get(&declared.name),
                _ => scope.iter_raw().nth(slot.into()).map(|(_, _, variable)| variable),
            },
            Place::Capture(index) => self.closure.captures.get(usize::from(index)),
            Place::Argument(_) => None,
        }
    }
}

impl ShortCircuit {
    #[inline]
    pub fn needs_right(self, left: &Value) -> bool {
        match self {
            Self::And => left.is_truthy(),
            Self::Or => !left.is_truthy(),
            Self::Nullish => left.is_nullish(),
        }
    }
}
