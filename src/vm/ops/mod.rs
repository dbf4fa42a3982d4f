//! The operations that lowered code calls.
//!
//! A trip through Rhai's dispatch costs more than most operations do, so they are few and fat: a whole property path,
//! template, literal or method call is one.

mod access;
mod calls;
mod classes;
mod control;
mod literals;
mod operators;

use std::any::{Any, TypeId};
use std::ops::RangeInclusive;
use std::rc::Rc;

use rhai::{Dynamic, Engine, ImmutableString, NativeCallContext, Token};
use smallvec::SmallVec;

use super::bridge::{self, malformed, wrap};
use super::constants::Segment;
use super::loaded::Instance;
use super::program::Mark;
use crate::js::{Cx, Key, Result, Value};

/// A list of up to this many values ends an operation's operands. A longer one is passed as an array, because Rhai's
/// search for a function is exponential in its number of parameters.
pub const INLINE_LIST: usize = 3;

type Run = fn(&mut Call) -> Result<Dynamic>;

struct Op {
    name: &'static str,
    operands: RangeInclusive<usize>,
    run: Run,
}

impl Op {
    const fn new(name: &'static str, operands: usize, run: Run) -> Self {
        Self { name, operands: operands..=operands, run }
    }

    /// One whose `operands` are followed by a list.
    const fn listing(name: &'static str, operands: usize, run: Run) -> Self {
        Self { name, operands: operands..=operands + INLINE_LIST, run }
    }
}

/// Rhai dispatches a symbol faster than a name, but Grain can store only its own symbols. So ours are read as four that
/// Rhai knows for integers alone, which no JavaScript value is.
static SYMBOLS: [(&str, &str); 4] = [("->", ".."), ("@", "..="), ("===", "<<"), ("!==", ">>")];

fn stand_in(symbol: &str) -> Option<&'static str> {
    SYMBOLS.iter().find(|(own, _)| *own == symbol).map(|(_, known)| *known)
}

const INFIX: [&[Op]; 2] = [operators::INFIX, access::INFIX];
const OTHERS: [&[Op]; 6] = [operators::OPS, access::OPS, calls::OPS, literals::OPS, control::OPS, classes::OPS];

#[cfg(feature = "javascript")]
pub fn is_operator(name: &str) -> bool {
    INFIX.into_iter().flatten().any(|op| op.name == name)
}

pub fn register(engine: &mut Engine) {
    // Lowered code puts each operator in parentheses.
    const PRECEDENCE: u8 = 100;
    for op in INFIX.into_iter().flatten() {
        engine.register_custom_operator(op.name, PRECEDENCE).expect("Rhai leaves these words and symbols free");
    }
    #[expect(deprecated, reason = "Rhai marks its volatile interfaces so")]
    engine.on_parse_token(|token, _, _| match &token {
        Token::Custom(symbol) => stand_in(symbol).and_then(Token::lookup_symbol_from_syntax).unwrap_or(token),
        _ => token,
    });
    let any_types = [TypeId::of::<Dynamic>(); 2 + INLINE_LIST];
    for op in INFIX.into_iter().chain(OTHERS).flatten() {
        for count in op.operands.clone() {
            let (name, run) = (stand_in(op.name).unwrap_or(op.name), op.run);
            engine
                .register_raw_fn(name, &any_types[..count], move |context, operands| dispatch(run, &context, operands));
        }
    }
}

fn dispatch(run: Run, context: &NativeCallContext, operands: &mut [&mut Dynamic]) -> bridge::RhaiResult {
    let (Some(cx), Some(instance)) = (Cx::current(), Instance::current()) else { return Ok(Dynamic::UNIT) };
    let position = context.call_position();
    let mark = Mark::new(position.line().unwrap_or(0) as u32, position.position().unwrap_or(0) as u32);
    cx.set_mark(mark.0);
    run(&mut Call { cx: &cx, instance: &instance, operands, mark, step: 0 }).map_err(bridge::to_rhai_error)
}

fn done(value: impl Into<Value>) -> Result<Dynamic> {
    Ok(wrap(value))
}

/// Arguments that were spread.
#[derive(Clone)]
struct Spread(Rc<[Value]>);

/// One use of an operation.
struct Call<'a, 'b> {
    cx: &'a Cx,
    instance: &'a Instance,
    operands: &'a mut [&'b mut Dynamic],
    mark: Mark,
    step: usize,
}

impl Call<'_, '_> {
    #[inline]
    fn value(&self, index: usize) -> Value {
        self.instance.unwrap(self.operands[index])
    }

    fn number(&self, index: usize) -> Result<f64> {
        self.value(index).to_number(self.cx)
    }

    fn key(&self, index: usize) -> Result<Key> {
        self.value(index).to_key(self.cx)
    }

    /// An operand that is one of the VM's own types.
    #[inline]
    fn inner<T: Any + Clone>(&self, index: usize) -> Result<rhai::DynamicReadLock<'_, T>> {
        self.operands[index].read_lock().ok_or_else(|| malformed(self.cx, "an operand has the wrong type"))
    }

    #[inline]
    fn literal(&self, index: usize) -> Result<rhai::DynamicReadLock<'_, ImmutableString>> {
        self.inner(index)
    }

    #[inline]
    fn path(&self, index: usize) -> Result<Rc<[Segment]>> {
        Ok(self.instance.constants().path(&*self.literal(index)?))
    }

    /// The list that starts at operand `start`, with `None` for a hole.
    #[inline]
    fn list<T, C: FromIterator<T>>(&self, start: usize, item: impl Fn(Option<Value>) -> T) -> C {
        let item = |operand: &Dynamic| item((!operand.is_unit()).then(|| self.instance.unwrap(operand)));
        match &self.operands[start..] {
            [array] if let Ok(array) = array.as_array_ref() => array.iter().map(item).collect(),
            inline => inline.iter().map(|operand| item(operand)).collect(),
        }
    }

    #[inline]
    fn values(&self, start: usize) -> SmallVec<[Value; 4]> {
        match self.operands.get(start).and_then(|operand| operand.read_lock::<Spread>()) {
            Some(spread) => spread.0.iter().cloned().collect(),
            None => self.list(start, Option::unwrap_or_default),
        }
    }

    /// Moves to the operation's next place in the JavaScript. The first call moves to the first.
    #[inline]
    fn next_step(&mut self) {
        self.cx.set_mark(self.mark.step(self.step).0);
        self.step += 1;
    }

    /// Lets errors quote the current step's subject.
    fn quote_subject(&self) {
        self.cx.set_mark(self.mark.step(self.step.saturating_sub(1)).0 | Mark::QUOTING);
    }

    /// Reads a path, with one step for each name.
    #[inline]
    fn follow(&mut self, mut value: Value, path: &[Segment]) -> Result<Value> {
        let end = self.step + path.len();
        for segment in path {
            if segment.optional && value.is_nullish() {
                self.step = end;
                return Ok(Value::Undefined);
            }
            self.next_step();
            value = value.property(self.cx, &segment.key)?;
        }
        Ok(value)
    }

    /// Stores `item` in the variable that is the first operand, and tells whether there was one.
    fn deliver(&mut self, item: Option<Value>) -> Result<Dynamic> {
        Ok(item.map(|item| *self.operands[0] = wrap(item)).is_some().into())
    }
}
