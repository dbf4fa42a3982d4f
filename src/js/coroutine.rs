//! Functions that can wait, and the driver of an async one.

use super::{Cx, Promise, Result, Settled, Throw, Trace, Value};

/// How a waiting function goes on.
#[derive(Clone)]
pub enum Resume {
    Next(Value),
    Throw(Value),
    Return(Value),
}

impl From<Settled> for Resume {
    fn from(settled: Settled) -> Self {
        settled.map_or_else(Self::Throw, Self::Next)
    }
}

impl Resume {
    /// What a generator that has ended makes of it.
    pub(super) fn after_end(self) -> Result<Value> {
        match self {
            Self::Next(_) => Ok(Value::Undefined),
            Self::Return(value) => Ok(value),
            Self::Throw(reason) => Err(Throw::Value(reason)),
        }
    }
}

/// Why it stopped.
pub enum Step {
    Await(Value),
    Yield(Value),
    /// `yield*` hands on the inner iterator's result object as it is.
    Relay(Value),
    Done(Value),
}

/// The body of an async function or a generator, part of the way through.
pub trait Coroutine {
    /// It is not called again after `Done` or an error.
    fn resume(&mut self, cx: &Cx, how: Resume) -> Result<Step>;
}

/// Runs an async function up to its first `await`, and gives the promise of its result.
pub fn run_async(cx: &Cx, body: impl Coroutine + 'static) -> Result<Promise> {
    let promise = Promise::new(cx);
    AsyncCall { body, promise: promise.clone(), callers: None }.advance(cx, Resume::Next(Value::Undefined))?;
    Ok(promise)
}

struct AsyncCall<C> {
    body: C,
    promise: Promise,
    callers: Option<Trace>,
}

impl<C: Coroutine + 'static> AsyncCall<C> {
    fn advance(mut self, cx: &Cx, mut how: Resume) -> Result<()> {
        let awaited = loop {
            let step = match &self.callers {
                Some(callers) => cx.on_behalf_of(callers, || self.body.resume(cx, how)),
                None => self.body.resume(cx, how),
            };
            match step {
                Ok(Step::Await(value @ Value::Object(_))) => match Promise::of(cx, value) {
                    Ok(promise) => break promise.into(),
                    Err(throw) => how = Resume::Throw(throw.catch()?),
                },
                Ok(Step::Await(value) | Step::Yield(value) | Step::Relay(value)) => break value,
                Ok(Step::Done(value)) => return self.promise.resolve(cx, value),
                Err(throw) => return self.promise.complete(cx, Err(throw)),
            }
        };
        self.callers.get_or_insert_with(|| cx.trace());
        let go_on = move |cx: &Cx, settled: Settled| self.advance(cx, settled.into());
        match Promise::cast(&awaited) {
            Some(promise) => promise.on_settled(cx, go_on),
            None => cx.enqueue(move |cx| go_on(cx, Ok(awaited))),
        }
        Ok(())
    }
}
