//! `Array.fromAsync`, as the async function that the standard describes.

use super::access::{ArrayLike, Output};
use super::create::mapper;
use crate::js::{Args, Coroutine, Cx, Iter, Object, Promise, Result, Resume, Step, Throw, Value, WellKnown, run_async};

pub fn from_async(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let promise = match Collecting::new(cx, this, args) {
        Ok(collecting) => run_async(cx, collecting)?,
        Err(throw) => {
            let refusal = Promise::new(cx);
            refusal.reject(cx, throw.catch()?);
            refusal
        }
    };
    Ok(promise.into())
}

enum Source {
    Iterator(Iter),
    ArrayLike(ArrayLike),
}

/// What the last `await` was for.
enum Awaiting {
    Nothing,
    Item,
    Mapped,
    /// The iterator's `return`, after this error.
    Closing(Value),
}

struct Collecting {
    source: Source,
    /// `None` once it was handed over.
    output: Option<Output>,
    mapper: Option<Object>,
    mapper_this: Value,
    awaiting: Awaiting,
}

impl Collecting {
    fn new(cx: &Cx, class: &Value, args: &[Value]) -> Result<Self> {
        let (items, mapper) = (args.at(0), mapper(cx, args)?.cloned());
        let has = |symbol: WellKnown| items.method(cx, symbol).map(|method| method.is_some());
        let (output, source) = if has(WellKnown::AsyncIterator)? || has(WellKnown::Iterator)? {
            (Output::of_class(cx, class, None)?, Source::Iterator(Iter::new_async(cx, items)?))
        } else {
            let source = ArrayLike::new(cx, items)?;
            (Output::of_class(cx, class, Some(source.length))?, Source::ArrayLike(source))
        };
        Ok(Self { source, output: Some(output), mapper, mapper_this: args.at(2).clone(), awaiting: Awaiting::Nothing })
    }

    fn index(&self) -> u64 {
        self.output.as_ref().map_or(0, Output::length)
    }

    fn wait(&mut self, awaiting: Awaiting, value: Value) -> Result<Step> {
        self.awaiting = awaiting;
        Ok(Step::Await(value))
    }

    fn request(&mut self, cx: &Cx) -> Result<Step> {
        let next = match &self.source {
            Source::Iterator(iterator) => iterator.request(cx)?,
            Source::ArrayLike(source) if self.index() < source.length => source.get(cx, self.index())?,
            Source::ArrayLike(_) => return self.finish(cx),
        };
        self.wait(Awaiting::Item, next)
    }

    fn receive(&mut self, cx: &Cx, arrived: Value) -> Result<Step> {
        let item = match &self.source {
            Source::Iterator(iterator) => iterator.accept(cx, &arrived)?,
            Source::ArrayLike(_) => Some(arrived),
        };
        match (item, &self.mapper) {
            (None, _) => self.finish(cx),
            (Some(item), None) => self.store(cx, item),
            (Some(item), Some(mapper)) => {
                let mapped = mapper.call(cx, &self.mapper_this, &[item, self.index().into()])?;
                self.wait(Awaiting::Mapped, mapped)
            }
        }
    }

    fn store(&mut self, cx: &Cx, item: Value) -> Result<Step> {
        self.output.as_mut().map_or(Ok(()), |output| output.push(cx, item))?;
        self.request(cx)
    }

    fn finish(&mut self, cx: &Cx) -> Result<Step> {
        self.output.take().map_or(Ok(Value::Undefined), |output| output.finish(cx)).map(Step::Done)
    }

    /// Closes an iterator that did not itself fail. `error` wins over whatever that throws.
    fn fail(&mut self, cx: &Cx, error: Value) -> Result<Step> {
        let Source::Iterator(iterator) = &self.source else { return Err(Throw::Value(error)) };
        match iterator.begin_close(cx) {
            Ok(Some(closing)) => self.wait(Awaiting::Closing(error), closing),
            Err(Throw::Halt) => Err(Throw::Halt),
            _ => Err(Throw::Value(error)),
        }
    }
}

impl Coroutine for Collecting {
    fn resume(&mut self, cx: &Cx, how: Resume) -> Result<Step> {
        let step = match (std::mem::replace(&mut self.awaiting, Awaiting::Nothing), how) {
            (Awaiting::Closing(error), _) => return Err(Throw::Value(error)),
            (_, Resume::Throw(error) | Resume::Return(error)) => Err(Throw::Value(error)),
            (Awaiting::Nothing, Resume::Next(_)) => self.request(cx),
            (Awaiting::Item, Resume::Next(arrived)) => self.receive(cx, arrived),
            (Awaiting::Mapped, Resume::Next(mapped)) => self.store(cx, mapped),
        };
        step.or_else(|throw| self.fail(cx, throw.catch()?))
    }
}
