//! The iterator protocol, from the side of whoever iterates.

use std::cell::Cell;
use std::rc::Rc;

use super::{Cx, Function, Key, Kind, Object, Promise, Result, Resume, Throw, Value, WellKnown, builtins, key};

/// The state of a built-in iterator. Loops step it directly, without result objects.
pub trait NativeIterator: std::any::Any {
    fn next(&self, cx: &Cx) -> Result<Option<Value>>;
}

enum Feed {
    Array(Object, Cell<u32>),
    Native(Rc<dyn NativeIterator>),
    Protocol { iterator: Value, next: Value },
}

/// An iteration in progress.
pub struct Iter {
    feed: Feed,
    /// It has ended or has thrown, so it is not to be closed.
    done: Cell<bool>,
    /// A synchronous iterator under `for await`.
    adapted: bool,
}

impl Object {
    /// `{ value, done }`
    pub fn iterator_result(cx: &Cx, value: Value, done: bool) -> Value {
        Self::from_entries(cx, [(key!("value"), value), (key!("done"), done.into())]).into()
    }

    /// Whether it has no properties of its own, and inherits from a built-in alone.
    pub fn is_untouched(&self) -> bool {
        let data = self.0.data.borrow();
        !data.lazy && data.properties.len() == 0 && data.prototype.as_ref().is_some_and(Self::is_intrinsic)
    }
}

impl Iter {
    pub fn new(cx: &Cx, iterable: &Value) -> Result<Self> {
        if let Some(array) = iterable.as_array()
            && array.is_untouched()
            && array.prototype() == Some(builtins::array::PROTOTYPE.object())
        {
            return Ok(Self::of(Feed::Array(array.clone(), Cell::new(0))));
        }
        Self::from_method(cx, iterable, &Self::factory(cx, iterable, WellKnown::Iterator, "iterable")?)
    }

    /// For a caller that has already looked up `Symbol.iterator`.
    pub fn from_method(cx: &Cx, iterable: &Value, method: &Object) -> Result<Self> {
        let iterator = method.call(cx, iterable, &[])?;
        if let Some(object) = iterator.as_object().filter(|object| object.is_untouched())
            && matches!(method.as_callable(), Some(Function::Method(_)))
            && let Kind::Iterator(native) = &*object.kind()
        {
            return Ok(Self::of(Feed::Native(native.clone())));
        }
        Self::over(cx, iterator)
    }

    /// Iterates an object that has `next`, always through its methods.
    pub fn over(cx: &Cx, iterator: Value) -> Result<Self> {
        if iterator.as_object().is_none() {
            return Err(cx.type_error("Result of the Symbol.iterator method is not an object"));
        }
        Ok(Self::of(Feed::Protocol { next: iterator.get(cx, "next")?, iterator }))
    }

    /// An iteration for [`Self::forward`], as `yield*` needs.
    pub fn delegated(cx: &Cx, iterable: &Value) -> Result<Self> {
        Self::over(cx, Self::factory(cx, iterable, WellKnown::Iterator, "iterable")?.call(cx, iterable, &[])?)
    }

    /// An iteration for [`Self::forward`] whose results are to be awaited, as `for await` needs.
    pub fn new_async(cx: &Cx, iterable: &Value) -> Result<Self> {
        let method = if iterable.is_nullish() { None } else { iterable.method(cx, WellKnown::AsyncIterator)? };
        let adapted = method.is_none();
        let method = method.map_or_else(|| Self::factory(cx, iterable, WellKnown::Iterator, "async iterable"), Ok)?;
        Ok(Self { adapted, ..Self::over(cx, method.call(cx, iterable, &[])?)? })
    }

    fn of(feed: Feed) -> Self {
        Self { feed, done: Cell::new(false), adapted: false }
    }

    fn factory(cx: &Cx, iterable: &Value, symbol: WellKnown, expected: &str) -> Result<Object> {
        let method = if iterable.is_nullish() { Value::Undefined } else { iterable.get(cx, symbol)? };
        method.as_function().cloned().ok_or_else(|| cx.not_a(iterable, expected))
    }

    pub fn next(&self, cx: &Cx) -> Result<Option<Value>> {
        self.advance(cx, true)
    }

    /// Steps without reading the value, as a hole in a pattern does.
    pub fn skip(&self, cx: &Cx) -> Result<()> {
        self.advance(cx, false).map(drop)
    }

    fn advance(&self, cx: &Cx, wants_value: bool) -> Result<Option<Value>> {
        if self.done.replace(true) {
            return Ok(None);
        }
        cx.work(2)?;
        let item = match &self.feed {
            Feed::Array(array, index) if u64::from(index.get()) >= array.length(cx)? => None,
            Feed::Array(array, index) => Some(array.get(cx, Key::Index(index.replace(index.get() + 1)))?),
            Feed::Native(native) => native.next(cx)?,
            Feed::Protocol { iterator, next } => {
                let result = next.call(cx, iterator, &[])?;
                match Self::is_last(cx, &result)? {
                    true => None,
                    false if wants_value => Some(result.get(cx, key!("value"))?),
                    false => Some(Value::Undefined),
                }
            }
        };
        self.done.set(item.is_none());
        Ok(item)
    }

    pub fn expect_result<'a>(cx: &Cx, result: &'a Value) -> Result<&'a Object> {
        result
            .as_object()
            .ok_or_else(|| cx.type_error(format!("Iterator result {} is not an object", result.describe(cx))))
    }

    /// The `done` of what an iterator gave.
    pub fn is_last(cx: &Cx, result: &Value) -> Result<bool> {
        Ok(Self::expect_result(cx, result)?.get(cx, key!("done"))?.is_truthy())
    }

    /// Tells an iterator that is left early.
    pub fn close(&self, cx: &Cx) -> Result<()> {
        self.begin_close(cx)?.map_or(Ok(()), |result| Self::expect_result(cx, &result).map(drop))
    }

    /// Closes because of `throw`, which wins over whatever closing throws.
    pub fn abandon(&self, cx: &Cx, throw: Throw) -> Throw {
        match throw {
            Throw::Value(_) if !matches!(self.close(cx), Err(Throw::Halt)) => throw,
            _ => Throw::Halt,
        }
    }

    /// Calls `return` if it is due, and gives its unchecked result.
    pub fn begin_close(&self, cx: &Cx) -> Result<Option<Value>> {
        if self.done.replace(true) { Ok(None) } else { self.send(cx, "return", &[]) }
    }

    /// Visits each item, and closes the iterator if `visit` throws.
    pub fn for_each(&self, cx: &Cx, mut visit: impl FnMut(Value) -> Result<()>) -> Result<()> {
        while let Some(item) = self.next(cx)? {
            visit(item).map_err(|throw| self.abandon(cx, throw))?;
        }
        Ok(())
    }

    /// Appends the items that are left to an array.
    pub fn drain_into(&self, cx: &Cx, array: &Object) -> Result<()> {
        self.for_each(cx, |item| array.push(cx, item))
    }

    /// Calls `next()` for `for await`. The iteration counts as ended until [`Self::accept`] has an item.
    pub fn request(&self, cx: &Cx) -> Result<Value> {
        self.done.set(true);
        Ok(self.send(cx, "next", &[])?.unwrap_or_default())
    }

    /// Reads the awaited result of [`Self::request`].
    pub fn accept(&self, cx: &Cx, result: &Value) -> Result<Option<Value>> {
        let item = if Self::is_last(cx, result)? { None } else { Some(result.get(cx, key!("value"))?) };
        self.done.set(item.is_none());
        Ok(item)
    }

    /// Passes a generator's resumption on. It gives `None` if the iterator has no such method.
    pub fn forward(&self, cx: &Cx, how: Resume) -> Result<Option<Value>> {
        match how {
            Resume::Next(value) => self.send(cx, "next", &[value]),
            Resume::Throw(value) => self.send(cx, "throw", &[value]),
            Resume::Return(value) => self.send(cx, "return", &[value]),
        }
    }

    fn send(&self, cx: &Cx, name: &str, args: &[Value]) -> Result<Option<Value>> {
        let Feed::Protocol { iterator, next } = &self.feed else { return Ok(None) };
        let result = match name {
            "next" => next.call(cx, iterator, args).map(Some),
            _ => iterator
                .method(cx, name)
                .and_then(|method| method.map(|method| method.call(cx, iterator, args)).transpose()),
        };
        if !self.adapted {
            return result;
        }
        let sent = || args.first().cloned().unwrap_or_default();
        let result = match (result.transpose(), name) {
            (Some(result), _) => result,
            (None, "return") => return Ok(Some(Object::iterator_result(cx, sent(), true))),
            (None, _) => Err(Throw::Value(sent())),
        };
        await_value_of(cx, result).map(|promise| Some(promise.into()))
    }
}

/// Turns a synchronous iterator's result into the promise that an async one would have given.
fn await_value_of(cx: &Cx, result: Result<Value>) -> Result<Promise> {
    let promise = Promise::new(cx);
    let waiting = result.and_then(|result| {
        let (done, promise) = (Iter::is_last(cx, &result)?, promise.clone());
        Promise::after(cx, result.get(cx, key!("value"))?, move |cx, settled| {
            promise.complete(cx, settled.map(|value| Object::iterator_result(cx, value, done)).map_err(Throw::Value))
        })
    });
    waiting.or_else(|throw| promise.complete(cx, Err(throw)))?;
    Ok(promise)
}
