//! The state of a generator object.

use std::cell::Cell;

use super::{Coroutine, Cx, Object, Result, Resume, Step, Value};

#[derive(Default)]
enum State {
    Suspended(Box<dyn Coroutine>),
    #[default]
    Running,
    Ended,
}

pub struct Generator(Cell<State>);

impl Generator {
    /// `body` has bound its parameters, and waits at its start.
    pub fn new(body: Box<dyn Coroutine>) -> Self {
        Self(Cell::new(State::Suspended(body)))
    }

    /// `next`, `throw` or `return`.
    pub fn resume(&self, cx: &Cx, how: Resume) -> Result<Value> {
        let last = match self.0.take() {
            State::Running => return Err(cx.type_error("Generator is already running")),
            State::Ended => how.after_end(),
            State::Suspended(mut body) => match body.resume(cx, how) {
                Ok(Step::Done(value)) => Ok(value),
                Err(throw) => Err(throw),
                Ok(Step::Relay(result)) => {
                    self.0.set(State::Suspended(body));
                    return Ok(result);
                }
                Ok(Step::Yield(value) | Step::Await(value)) => {
                    self.0.set(State::Suspended(body));
                    return Ok(Object::iterator_result(cx, value, false));
                }
            },
        };
        self.0.set(State::Ended);
        Ok(Object::iterator_result(cx, last?, true))
    }
}
