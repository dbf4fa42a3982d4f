//! Errors on their way into Rhai and out of it.

use std::any::Any;
use std::cell::Cell;
use std::rc::Rc;

use rhai::{Dynamic, EvalAltResult, Map, Position};

use super::script::CLOSURE_PREFIX;
use super::{Task, values};
use crate::dialect::position::offset_of;
use crate::js::{Code, Cx, ErrorKind, Throw, Value};
use crate::source::Source;

/// More than a stack trace shows.
const MAX_FRAMES: usize = 12;

/// A function on the call stack. A mark is a line and a column.
pub struct Frame {
    source: Source,
    name: String,
    /// Stands in for a mark without a position. A step does not know its own, but the next probe puts it in the error.
    failed_at: Cell<Position>,
}

impl Frame {
    pub fn new(source: &Source, name: &str, origin: Position) -> Rc<Self> {
        Rc::new(Self { source: source.clone(), name: name.to_owned(), failed_at: Cell::new(origin) })
    }

    pub fn mark(position: Position) -> u32 {
        (position.line().unwrap_or(0) << 16 | position.position().unwrap_or(0)) as u32
    }

    pub fn position(mark: u32) -> Position {
        match (mark >> 16) as u16 {
            0 => Position::NONE,
            line => Position::new(line, mark as u16),
        }
    }
}

impl Code for Frame {
    fn name(&self) -> &str {
        &self.name
    }

    fn source(&self) -> &Source {
        &self.source
    }

    fn offset(&self, mark: u32) -> u32 {
        offset_of(&self.source, Self::position(mark).or_else(self.failed_at.get()))
    }
}

/// Leaves a script whose run is over. A `catch` gains nothing, since the next probe fails too.
pub fn halted() -> Box<EvalAltResult> {
    "the run has ended".into()
}

/// Throws a JavaScript error at a script, as a map.
pub fn deliver(cx: &Cx, task: &Task, throw: Throw) -> Box<EvalAltResult> {
    let Throw::Value(reason) = throw else { return halted() };
    let error = as_map(cx, &reason);
    task.rejection.replace(Some(reason));
    EvalAltResult::ErrorRuntime(error.into(), Position::NONE).into()
}

fn as_map(cx: &Cx, reason: &Value) -> Map {
    let field = |key: &str| match reason.get(cx, key) {
        Ok(Value::String(text)) => (key.into(), text.to_lossy().as_ref().into()),
        _ => (key.into(), Dynamic::UNIT),
    };
    Map::from(["name", "message"].map(field))
}

fn text_at(map: &Map, key: &str) -> Option<String> {
    Some(map.get(key)?.as_immutable_string_ref().ok()?.to_string())
}

/// Gives what `catch` got a `name` and a plain `message`, if it is an error of Rhai's own.
pub fn complete(cx: &Cx, task: &Task, mut caught: Dynamic) -> Dynamic {
    if let Ok(mut map) = caught.as_map_mut()
        && text_at(&map, "error").is_some_and(|variant| variant.starts_with("Error"))
        && !map.contains_key("name")
        && let Some(message) = text_at(&map, "message")
        && let Throw::Value(error) = from_engine(cx, task, &message)
    {
        map.extend(as_map(cx, &error));
    }
    caught
}

/// It goes by the text, which is all that `catch` is told of an error inside a call.
fn from_engine(cx: &Cx, task: &Task, text: &str) -> Throw {
    let message = text.lines().next().unwrap_or_default();
    let message = message.rsplit_once(" (line ").map_or(message, |(message, _)| message);
    if let Some(variable) = message.strip_prefix("Data race detected on variable ") {
        return locked(cx, variable);
    }
    if message.starts_with("Data race detected") {
        // Rhai refuses a callback that has captured a locked variable, and does not say which.
        let suspects: Vec<String> = task.instance.locked.borrow().iter().map(|name| format!("'{name}'")).collect();
        return locked(cx, &suspects.join(" or "));
    }
    let starts_with = |starts: &[&str]| starts.iter().any(|start| message.starts_with(start));
    let kind = if starts_with(&["Variable not found", "Function not found"]) {
        ErrorKind::Reference
    } else if starts_with(&["Array index", "String index", "Division by zero"]) || message.contains(" overflow") {
        ErrorKind::Range
    } else {
        ErrorKind::Type
    };
    cx.error(kind, message)
}

pub fn locked(cx: &Cx, variable: &str) -> Throw {
    cx.type_error(format!(
        "{variable} is locked by a method call on it that has not returned. Call that method on a copy, \
         as in `let copy = items; copy.retain(…)`, or call a function, as in `call(tools.review, file)`"
    ))
}

/// What a task throws when its Rhai code has failed.
pub fn raise(cx: &Cx, task: &Task, mut error: EvalAltResult) -> Throw {
    let (mut calls, mut function) = (Vec::new(), String::new());
    while let EvalAltResult::ErrorInFunctionCall(callee, _, inner, position) = error {
        calls.push((std::mem::replace(&mut function, callee), position));
        error = *inner;
    }
    calls.push((function, error.take_position()));
    calls.retain(|(name, position)| !position.is_none() && (name.is_empty() || task.instance.script.defines(name)));
    task.frame.failed_at.update(|origin| calls.last().map_or(origin, |(_, position)| *position));
    if cx.work(0).is_err() {
        return Throw::Halt;
    }
    let innermost = &calls[calls.len().saturating_sub(MAX_FRAMES)..];
    within(cx, task.frame.source(), innermost, || match error {
        EvalAltResult::ErrorRuntime(thrown, _) => rethrown(cx, task, &thrown).map_or_else(
            || values::to_js(cx, &thrown).map_or_else(|throw| throw, |value| cx.throw(value)),
            Throw::Value,
        ),
        other => from_engine(cx, task, &other.to_string()),
    })
}

/// Does `work` with `calls` on the stack. The task's own frame is there already, and serves as the first.
fn within(cx: &Cx, source: &Source, calls: &[(String, Position)], work: impl FnOnce() -> Throw) -> Throw {
    let Some(((_, position), inner)) = calls.split_first() else { return work() };
    cx.set_mark(Frame::mark(*position));
    let Some((name, _)) = inner.first() else { return work() };
    cx.in_frame(Frame::new(source, if name.starts_with(CLOSURE_PREFIX) { "" } else { name }, *position), || {
        within(cx, source, inner, work)
    })
}

/// The rejection that `thrown` was made from, which knows its agent and its place.
fn rethrown(cx: &Cx, task: &Task, thrown: &Dynamic) -> Option<Value> {
    let (thrown, reason) = (thrown.as_map_ref().ok()?, task.rejection.take()?);
    let given = as_map(cx, &reason);
    given.keys().all(|key| text_at(&given, key) == text_at(&thrown, key)).then_some(reason)
}

pub fn from_panic(cx: &Cx, panic: &(dyn Any + Send)) -> Throw {
    let cause = panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref::<&str>().copied());
    cx.type_error(format!("Rhai could not run this: {}", cause.unwrap_or("it gave no reason")))
}
