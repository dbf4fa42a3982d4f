//! The state of an async generator object, with its queue of requests.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use super::{Coroutine, Cx, Object, Promise, Result, Resume, Step, Throw, Value};

pub struct AsyncGenerator {
    /// `None` while it runs, and once it has ended.
    body: Cell<Option<Box<dyn Coroutine>>>,
    started: Cell<bool>,
    /// The first one is being served.
    requests: RefCell<VecDeque<(Resume, Promise)>>,
    busy: Cell<bool>,
}

impl AsyncGenerator {
    /// `body` has bound its parameters, and waits at its start.
    pub fn new(body: Box<dyn Coroutine>) -> Self {
        Self {
            body: Cell::new(Some(body)),
            started: Cell::new(false),
            requests: RefCell::default(),
            busy: Cell::new(false),
        }
    }

    /// `next`, `throw` or `return`.
    pub fn request(self: &Rc<Self>, cx: &Cx, how: Resume) -> Result<Promise> {
        let promise = Promise::new(cx);
        self.requests.borrow_mut().push_back((how, promise.clone()));
        self.serve(cx)?;
        Ok(promise)
    }

    fn serve(self: &Rc<Self>, cx: &Cx) -> Result<()> {
        while !self.busy.get() {
            let Some(how) = self.requests.borrow().front().map(|(how, _)| how.clone()) else { break };
            self.busy.set(true);
            // Throwing or returning before the start ends it without running any of it.
            let may_run = self.started.replace(true) || matches!(how, Resume::Next(_));
            match (self.body.take().filter(|_| may_run), how) {
                (Some(body), how) => self.advance(cx, body, how)?,
                (None, Resume::Return(value)) => {
                    let generator = self.clone();
                    let waiting = Promise::after(cx, value, move |cx, settled| {
                        generator.answer(cx, settled.map_err(Throw::Value), true)?;
                        generator.serve(cx)
                    });
                    waiting.or_else(|throw| self.answer(cx, Err(throw), true))?;
                }
                (None, how) => self.answer(cx, how.after_end(), true)?,
            }
        }
        Ok(())
    }

    fn advance(self: &Rc<Self>, cx: &Cx, mut body: Box<dyn Coroutine>, mut how: Resume) -> Result<()> {
        let awaited = loop {
            match body.resume(cx, how) {
                Ok(Step::Await(value)) => match Promise::of(cx, value) {
                    Ok(promise) => break promise,
                    Err(throw) => how = Resume::Throw(throw.catch()?),
                },
                Ok(Step::Yield(value) | Step::Relay(value)) => {
                    self.body.set(Some(body));
                    return self.answer(cx, Ok(value), false);
                }
                Ok(Step::Done(value)) => return self.answer(cx, Ok(value), true),
                Err(throw) => return self.answer(cx, Err(throw), true),
            }
        };
        let generator = self.clone();
        awaited.on_settled(cx, move |cx, settled| {
            generator.advance(cx, body, settled.into())?;
            generator.serve(cx)
        });
        Ok(())
    }

    fn answer(&self, cx: &Cx, outcome: Result<Value>, done: bool) -> Result<()> {
        let request = self.requests.borrow_mut().pop_front();
        if let Some((_, promise)) = request {
            promise.complete(cx, outcome.map(|value| Object::iterator_result(cx, value, done)))?;
        }
        self.busy.set(false);
        Ok(())
    }
}
