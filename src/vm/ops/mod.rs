//! The operations that lowered code calls.
//!
//! An instruction costs more than most operations do, so they are few and fat: a whole property path, template, literal
//! or method call is one.

mod access;
mod calls;
mod classes;
mod control;
mod literals;
mod operators;

use std::any::Any;
use std::rc::Rc;
use std::sync::LazyLock;

use rhai::Scope;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::bridge::{malformed, wrap};
use super::frame::Frame;
use super::instruction::{Operand, Operation, Place};
use super::literals::{Literal, Path, Segment};
use super::program::FrameMark;
use crate::js::{Args, Cx, Key, Kind, Object, Result, Value};

type Run = fn(&mut Call) -> Result<Value>;

struct Entry {
    name: &'static str,
    role: Role,
    /// Which operand is a [`Literal`].
    literal: Option<usize>,
    run: Run,
}

#[derive(PartialEq)]
enum Role {
    /// It reads or makes a value, and may be part of the instruction that takes the value.
    Fusible,
    /// It calls, waits or iterates.
    Instruction,
    /// It may have nothing to give, so it stores its result in its first operand and tells whether it did.
    Assigning,
}

const fn fusible(name: &'static str, run: Run) -> Entry {
    Entry { name, role: Role::Fusible, literal: None, run }
}

const fn instruction(name: &'static str, run: Run) -> Entry {
    Entry { name, role: Role::Instruction, literal: None, run }
}

const fn assigning(name: &'static str, run: Run) -> Entry {
    Entry { name, role: Role::Assigning, literal: None, run }
}

impl Entry {
    const fn reading(self, operand: usize) -> Self {
        Self { literal: Some(operand), ..self }
    }
}

const INFIX: [&[Entry]; 2] = [operators::INFIX, access::INFIX];
const OTHERS: [&[Entry]; 6] = [operators::OPS, access::OPS, calls::OPS, literals::OPS, control::OPS, classes::OPS];

/// The operators that Rhai lacks.
pub fn infix_names() -> impl Iterator<Item = &'static str> {
    INFIX.into_iter().flatten().map(|entry| entry.name)
}

/// The operation that gives its operand.
pub fn now() -> Op {
    Op(&access::NOW)
}

#[derive(Clone, Copy)]
pub struct Op(&'static Entry);

impl Op {
    pub fn named(name: &str) -> Option<Self> {
        static BY_NAME: LazyLock<FxHashMap<&str, Op>> =
            LazyLock::new(|| INFIX.into_iter().chain(OTHERS).flatten().map(|entry| (entry.name, Op(entry))).collect());
        BY_NAME.get(name).copied()
    }

    pub fn is_fusible(self) -> bool {
        self.0.role == Role::Fusible
    }

    pub fn reads_literal(self, operand: usize) -> bool {
        self.0.literal == Some(operand)
    }

    pub fn assigns(self) -> bool {
        self.0.role == Role::Assigning
    }

    #[inline]
    pub fn run(self, call: &mut Call) -> Result<Value> {
        (self.0.run)(call)
    }
}

impl Serialize for Op {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        self.0.name.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Op {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        Self::named(<&str>::deserialize(deserializer)?).ok_or_else(|| de::Error::custom("unknown operation"))
    }
}

#[inline]
fn done(value: impl Into<Value>) -> Result<Value> {
    Ok(value.into())
}

fn nothing((): ()) -> Value {
    Value::Undefined
}

/// One use of an operation.
pub struct Call<'a, 'b> {
    pub cx: &'a Cx,
    pub frame: &'a Frame,
    pub scope: &'a mut Scope<'b>,
    pub operation: &'a Operation,
    /// Those of its operands.
    pub values: &'a [Value],
    pub mark: FrameMark,
    pub step: usize,
}

impl<'a> Call<'a, '_> {
    #[inline]
    fn value(&self, index: usize) -> &'a Value {
        self.values.at(index)
    }

    #[inline]
    fn number(&self, index: usize) -> Result<f64> {
        self.value(index).to_number(self.cx)
    }

    fn key(&self, index: usize) -> Result<Key> {
        self.value(index).to_key(self.cx)
    }

    fn word(&self, index: usize) -> &'a str {
        if let Value::String(word) = self.value(index) { word.as_str().unwrap_or_default() } else { "" }
    }

    /// The operand that [`Entry::reading`] names.
    #[inline]
    fn literal<T: Literal>(&self) -> &'a T {
        let read = || {
            let text = self.operation.operands.iter().find_map(|operand| match operand {
                Operand::Literal(number) => self.frame.closure.instance.spelling(*number),
                _ => None,
            });
            Box::new(T::read(text.unwrap_or_default())) as Box<dyn Any>
        };
        self.operation.reading.get_or_init(read).downcast_ref().expect("an operation has one kind of literal")
    }

    #[inline]
    fn path(&self) -> &'a [Segment] {
        &self.literal::<Path>().0
    }

    /// State of the VM's own, as a value that a variable can hold. No script gets to see it.
    fn hide(&self, state: impl Any) -> Result<Value> {
        done(Object::with_prototype(self.cx, None, Kind::Internal(Rc::new(state))))
    }

    fn hidden<T: Any>(&self, index: usize) -> Result<Rc<T>> {
        let state = self.value(index).as_object().and_then(Object::internal);
        state.ok_or_else(|| malformed(self.cx, "an operand has the wrong type"))
    }

    /// Moves to the operation's next place in the JavaScript. The first call moves to the first.
    #[inline]
    fn next_step(&mut self) {
        self.cx.set_mark(self.mark.at_step(self.step).0);
        self.step += 1;
    }

    /// Lets errors quote the current step's subject.
    fn quote_subject(&self) {
        self.cx.set_mark(self.mark.at_step(self.step.saturating_sub(1)).quoting().0);
    }

    /// Reads a path, with one step for each name.
    #[inline(always)]
    fn follow(&mut self, root: &Value, path: &[Segment]) -> Result<Value> {
        let (end, mut reached) = (self.step + path.len(), None);
        for segment in path {
            let value = reached.as_ref().unwrap_or(root);
            if segment.optional && value.is_nullish() {
                self.step = end;
                return Ok(Value::Undefined);
            }
            self.next_step();
            reached = Some(value.property(self.cx, &segment.key)?);
        }
        Ok(reached.unwrap_or_else(|| root.clone()))
    }

    /// Stores `item` in the variable that is the first operand, and tells whether there was one.
    fn deliver(&mut self, item: Option<Value>) -> Result<Value> {
        let Some(item) = item else { return done(false) };
        let declared = match self.operation.operands.first() {
            Some(&Operand::Cell(Place::Local(slot))) => self.frame.linked.variables.get(usize::from(slot)),
            _ => None,
        };
        let variable = declared.and_then(|declared| self.scope.get_mut(&declared.name));
        *variable.ok_or_else(|| malformed(self.cx, "an operand is no variable"))? = wrap(item);
        done(true)
    }
}
