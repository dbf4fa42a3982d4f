//! Promises, with the standard order of jobs.

use std::cell::Cell;
use std::rc::Rc;

use super::{Args, Cx, Kind, Object, Result, Throw, Value, builtins, key};

/// A promise's value, or the reason for its rejection.
pub type Settled = std::result::Result<Value, Value>;

type Callback = Box<dyn FnOnce(&Cx, Settled) -> Result<()>>;

struct Reaction {
    lane: u32,
    callback: Callback,
}

#[derive(Default)]
pub struct PromiseState {
    settled: Option<Settled>,
    reactions: smallvec::SmallVec<[Reaction; 1]>,
    handled: bool,
}

impl PromiseState {
    pub(super) fn bytes(&self) -> usize {
        const TYPICAL_CALLBACK: usize = 48;
        size_of::<Self>() + self.reactions.capacity() * (size_of::<Reaction>() + TYPICAL_CALLBACK)
    }
}

/// An object that is known to be a promise.
#[derive(Clone)]
pub struct Promise(Object);

impl Promise {
    pub fn new(cx: &Cx) -> Self {
        Self(Object::instance(cx, &builtins::promise::PROTOTYPE, Kind::Promise(Box::default())))
    }

    /// A pending promise of the class `new_target`.
    pub fn for_class(cx: &Cx, new_target: &Object) -> Result<Self> {
        Object::instance_for(cx, new_target, &builtins::promise::PROTOTYPE, Kind::Promise(Box::default())).map(Self)
    }

    pub fn cast(value: &Value) -> Option<Self> {
        value.as_object().filter(|object| matches!(*object.kind(), Kind::Promise(_))).cloned().map(Self)
    }

    /// `Promise.resolve(value)`
    pub fn of(cx: &Cx, value: Value) -> Result<Self> {
        if let Some(promise) = Self::cast(&value)
            && (promise.is_plain()
                || value.get(cx, "constructor")?.as_object() == Some(&builtins::promise::CONSTRUCTOR.object()))
        {
            return Ok(promise);
        }
        let promise = Self::new(cx);
        promise.resolve(cx, value)?;
        Ok(promise)
    }

    /// Whether its `then` and `constructor` are sure to be the built-in ones.
    pub fn is_plain(&self) -> bool {
        let data = self.0.0.data.borrow();
        data.properties.len() == 0 && data.prototype == Some(builtins::promise::PROTOTYPE.object())
    }

    fn edit<T>(&self, change: impl FnOnce(&mut PromiseState) -> T) -> Option<T> {
        self.0.edit(|data| match &mut data.kind {
            Kind::Promise(state) => Some(change(state)),
            _ => None,
        })
    }

    pub fn settled(&self) -> Option<Settled> {
        self.edit(|state| state.settled.clone())?
    }

    /// Fulfils the promise, or has it follow a thenable. It fails only if the run is halted.
    pub fn resolve(&self, cx: &Cx, value: Value) -> Result<()> {
        let follower = self.clone();
        match &value {
            Value::Object(object) if *object == self.0 => {
                return self.complete(cx, Err(cx.type_error("Chaining cycle detected for promise #<Promise>")));
            }
            Value::Object(_) if let Some(leader) = Self::cast(&value).filter(Self::is_plain) => cx.enqueue(move |cx| {
                leader.on_settled(cx, move |cx, settled| follower.complete(cx, settled.map_err(Throw::Value)));
                Ok(())
            }),
            Value::Object(object) => match object.get(cx, key!("then")) {
                Ok(Value::Object(then)) if then.is_function() => {
                    cx.enqueue(move |cx| follower.run_executor(cx, &then, &value));
                }
                Ok(_) => self.settle(cx, Ok(value)),
                Err(throw) => self.reject(cx, throw.catch()?),
            },
            _ => self.settle(cx, Ok(value)),
        }
        Ok(())
    }

    pub fn reject(&self, cx: &Cx, reason: Value) {
        self.settle(cx, Err(reason));
    }

    /// Resolves with a value or rejects with what was thrown, and passes a halt on.
    pub fn complete(&self, cx: &Cx, outcome: Result<Value>) -> Result<()> {
        match outcome {
            Ok(value) => self.resolve(cx, value),
            Err(throw) => throw.catch().map(|reason| self.reject(cx, reason)),
        }
    }

    fn settle(&self, cx: &Cx, settled: Settled) {
        let waiting = self.edit(|state| {
            let is_first = state.settled.is_none();
            state.settled.get_or_insert_with(|| settled.clone());
            is_first.then(|| std::mem::take(&mut state.reactions))
        });
        let Some(reactions) = waiting.flatten() else { return };
        if reactions.is_empty() && settled.is_err() {
            cx.note_rejection(self.clone());
        }
        for Reaction { lane, callback } in reactions {
            let settled = settled.clone();
            cx.enqueue_in(lane, move |cx| callback(cx, settled));
        }
    }

    /// Runs `callback` as a job once the promise has settled: `then`, without a derived promise.
    pub fn on_settled(&self, cx: &Cx, callback: impl FnOnce(&Cx, Settled) -> Result<()> + 'static) {
        self.edit(|state| {
            state.handled = true;
            match state.settled.clone() {
                Some(settled) => cx.enqueue(move |cx| callback(cx, settled)),
                None => state.reactions.push(Reaction { lane: cx.lane(), callback: Box::new(callback) }),
            }
        });
    }

    /// Continues as `await value` would. It throws what `await` would throw at once.
    pub fn after(cx: &Cx, value: Value, callback: impl FnOnce(&Cx, Settled) -> Result<()> + 'static) -> Result<()> {
        match value {
            Value::Object(_) => Self::of(cx, value)?.on_settled(cx, callback),
            _ => cx.enqueue(move |cx| callback(cx, Ok(value))),
        }
        Ok(())
    }

    /// `resolve` and `reject`, of which only the first call counts.
    pub fn resolving_functions(&self, cx: &Cx) -> [Value; 2] {
        let unresolved = Rc::new(Cell::new(Some(self.clone())));
        [Ok, |reason| Err(Throw::Value(reason))].map(|outcome: fn(Value) -> Result<Value>| {
            let unresolved = unresolved.clone();
            let settle = move |cx: &Cx, _: &Value, args: &[Value]| {
                unresolved.take().map_or(Ok(()), |promise| promise.complete(cx, outcome(args.at(0).clone())))?;
                Ok(Value::Undefined)
            };
            Object::native(cx, "", 1, settle).into()
        })
    }

    /// Calls `executor` with the resolving functions, and rejects if it throws.
    pub fn run_executor(&self, cx: &Cx, executor: &Object, this: &Value) -> Result<()> {
        let functions = self.resolving_functions(cx);
        if let Err(throw) = executor.call(cx, this, &functions) {
            functions[1].call(cx, &Value::Undefined, &[throw.catch()?])?;
        }
        Ok(())
    }

    fn is_unhandled(&self) -> bool {
        self.edit(|state| !state.handled).unwrap_or(false)
    }
}

impl From<Promise> for Value {
    fn from(promise: Promise) -> Self {
        Self::Object(promise.0)
    }
}

impl Cx {
    fn note_rejection(&self, promise: Promise) {
        let mut rejected = self.rejected.borrow_mut();
        if rejected.len() == rejected.capacity() {
            rejected.retain(Promise::is_unhandled);
            let room = rejected.len();
            rejected.reserve(room);
        }
        rejected.push(promise);
    }

    /// The reasons of the rejected promises that nothing has looked at so far.
    pub fn take_unhandled_rejections(&self) -> Vec<Value> {
        let rejected = self.rejected.take().into_iter().filter(Promise::is_unhandled);
        rejected.filter_map(|promise| promise.settled()?.err()).collect()
    }
}
