//! `setTimeout` and `clearTimeout` (clause J7).

use std::rc::Rc;
use std::time::Duration;

use super::errors::Reason;
use super::{Host, Scope, past_limit};
use crate::js::{Args, Charge, Cx, Result, Trace, Value};
use crate::ledger::Lane;
use crate::report::IncidentKind;

/// What the scheduler and the host hold for a timer that is set.
const TIMER_BYTES: usize = 400;

pub(super) struct Timer {
    callback: Value,
    lane: Lane,
    set_at: Trace,
    _charge: Charge,
}

/// Negative numbers and NaN give no time at all.
pub(super) fn milliseconds(amount: f64) -> Duration {
    Duration::from_nanos((amount * 1e6) as u64)
}

pub(super) fn set_timeout(cx: &Cx, scope: &Rc<Scope>, args: &[Value]) -> Result<Value> {
    let (host, delay) = (&scope.host, milliseconds(args.at(1).to_number(cx)?));
    let id = host.scheduler().set_timer(delay, cx.lane());
    if id > host.limits.timers {
        return Err(past_limit(cx, format!("timer limit ({} timers)", host.limits.timers)));
    }
    let timer =
        Timer { callback: args.at(0).clone(), lane: cx.lane(), set_at: cx.trace(), _charge: Charge::new(TIMER_BYTES) };
    host.timers.borrow_mut().insert(id, timer);
    Ok(id.into())
}

pub(super) fn clear_timeout(_: &Cx, scope: &Rc<Scope>, args: &[Value]) -> Result<Value> {
    if let Value::Number(id) = *args.at(0)
        && id.fract() == 0.0
    {
        scope.host.scheduler().clear_timer(id as u64);
        scope.host.timers.borrow_mut().remove(&(id as u64));
    }
    Ok(Value::Undefined)
}

pub(super) fn fire(cx: &Cx, host: &Host, id: u64) -> Result<()> {
    let Some(timer) = host.timers.borrow_mut().remove(&id) else { return Ok(()) };
    cx.set_lane(timer.lane);
    let Err(throw) = cx.on_behalf_of(&timer.set_at, || timer.callback.call(cx, &Value::Undefined, &[])) else {
        return Ok(());
    };
    let reason = Reason::of(cx, &throw.catch()?)?;
    host.swallow(cx, IncidentKind::TimerFailed, "a setTimeout callback failed", reason, &timer.set_at)
}
