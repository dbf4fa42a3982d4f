//! Rejections as a script sees them (clause V1), and thrown values as a host does (clause V4).

use std::rc::Rc;

use super::Host;
use crate::backend::{AgentId, Rejection, Site};
use crate::js::builtins::json;
use crate::js::{Cx, Integrity, Kind, Object, Promise, Property, Result, Throw, Trace, Value};
use crate::report::{ErrorKind, Incident, IncidentKind, ScriptError};
use crate::scheduler::Fault;

/// What an error says, whatever kind of value it is.
#[derive(Clone)]
pub(super) struct Reason {
    pub(super) fault: Fault,
    pub(super) trace: Trace,
    /// The call that it is the rejection of.
    pub(super) agent: Option<AgentId>,
}

impl Reason {
    /// Reads a thrown value. It fails only if the run is halted.
    pub(super) fn of(cx: &Cx, thrown: &Value) -> Result<Self> {
        if let Some(reason) = thrown.as_object().and_then(Object::internal::<Self>) {
            return Ok(Self::clone(&reason));
        }
        let (trace, was_thrown) = (cx.origin_of(thrown).unwrap_or_default(), cx.was_thrown_by_script(thrown));
        let name = text_property(cx, thrown, "name")?.unwrap_or_else(|| "Error".to_owned());
        let message = match (text_property(cx, thrown, "message")?, thrown) {
            (Some(message), _) => message,
            (None, Value::String(text)) => text.to_lossy().into_owned(),
            (None, Value::Object(_)) if let Some(text) = as_json(cx, thrown)? => text,
            (None, _) => thrown.describe(cx),
        };
        let is_error = thrown.as_object().is_some_and(|object| matches!(*object.kind(), Kind::Error(_)));
        let kind = if is_error && !was_thrown && name != "Error" { ErrorKind::Runtime } else { ErrorKind::Thrown };
        Ok(Self { fault: Fault { reason: Rejection::named(name, message), kind }, trace, agent: None })
    }

    /// A frozen object that is no `Error`, and yet reads like one.
    pub(super) fn into_value(self, cx: &Cx) -> Value {
        let Rejection { name, message } = &self.fault.reason;
        let text = Value::from(self.fault.reason.to_string());
        let properties = [
            ("name", (&**name).into()),
            ("message", message.as_str().into()),
            ("stack", format!("{name}: {message}{}", self.trace).into()),
            ("toString", Object::native(cx, "toString", 0, move |_, _, _| Ok(text.clone())).into()),
        ];
        let reason = Object::with_prototype(cx, None, Kind::Internal(Rc::new(self)));
        properties.into_iter().for_each(|(key, value)| reason.put(cx, key, Property::plain(value)));
        reason.restrict(Integrity::Frozen);
        reason.into()
    }

    pub(super) fn into_error(self) -> ScriptError {
        let Fault { reason, kind } = self.fault;
        traced(ScriptError::new(kind, reason.name, reason.message), &self.trace)
    }
}

pub(super) fn traced(error: ScriptError, trace: &Trace) -> ScriptError {
    let stack = format!("{}{trace}", error.stack);
    ScriptError { stack, ..error.at(trace.site().map(Site::from)) }
}

/// A property that is a string. A getter that throws counts as none.
fn text_property(cx: &Cx, holder: &Value, name: &str) -> Result<Option<String>> {
    match holder.as_object().map(|object| object.get(cx, name)) {
        Some(Ok(Value::String(text))) => Ok(Some(text.to_lossy().into_owned())),
        Some(Err(throw)) => throw.catch().map(|_| None),
        _ => Ok(None),
    }
}

/// `None` for a value that `JSON.stringify` leaves out or throws on.
pub(super) fn as_json(cx: &Cx, value: &Value) -> Result<Option<String>> {
    let text = json::stringify(cx, value).or_else(|throw| throw.catch().map(|_| None))?;
    Ok(text.map(|text| text.to_lossy().into_owned()))
}

/// A rejection that arises at the current place.
pub(super) fn reject(cx: &Cx, fault: impl Into<Fault>) -> Throw {
    Throw::Value(Reason { fault: fault.into(), trace: cx.trace(), agent: None }.into_value(cx))
}

pub(super) fn reject_type(cx: &Cx, message: &str) -> Throw {
    reject(cx, Rejection::named("TypeError", message))
}

/// Settles a primitive's promise. Whatever was thrown on the way becomes a reason.
pub(super) fn settle(cx: &Cx, promise: &Promise, outcome: Result<Value>) -> Result<()> {
    match outcome {
        Ok(value) => promise.resolve(cx, value),
        Err(throw) => Reason::of(cx, &throw.catch()?).map(|reason| promise.reject(cx, reason.into_value(cx))),
    }
}

/// A primitive never throws: it gives a promise that has rejected.
pub(super) fn as_promise(cx: &Cx, outcome: Result<Promise>) -> Result<Value> {
    let rejected = |throw| {
        let promise = Promise::new(cx);
        settle(cx, &promise, Err(throw)).map(|()| promise)
    };
    outcome.or_else(rejected).map(Value::from)
}

impl Host {
    /// Reports an error that does not end the run. `what` starts the line, and `place` stands in if it has no trace.
    pub(super) fn swallow(&self, cx: &Cx, kind: IncidentKind, what: &str, reason: Reason, place: &Trace) -> Result<()> {
        let (agent, error) = (reason.agent, reason.into_error());
        let site = error.site().or_else(|| place.site().map(Site::from));
        let message = format!("{what}: {}", error.message);
        let bytes = 6 * message.len() + error.stack.len();
        let mistake = (error.kind == ErrorKind::Runtime).then(|| (error.to_string(), site.clone()));
        let output = &mut self.scheduler().output;
        if !output.incident(Incident { kind, message: message.clone(), site, error: Some(error), agent }) {
            return cx.work(bytes / 32);
        }
        // Slots that are dropped for budget get one line for their whole fan-out.
        if kind != IncidentKind::SlotDropped {
            output.notice(message);
        }
        // The line above is worded as scripts know it, and so does not say where to look.
        if let Some((mistake, site)) = mistake {
            output.notice_once(&mistake, site.as_ref());
        }
        self.keep(cx, bytes)
    }
}
