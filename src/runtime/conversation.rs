//! Calling into a back end, which may panic, from either driver.

use std::any::Any;
use std::future::poll_fn;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::pin;
use std::task::Poll;

use crate::backend::{self, Admission, AgentRequest, Answer, Backend, Rejection, Turn};

/// What a panic said.
pub(super) fn panic_message(payload: &(dyn Any + Send)) -> &str {
    let owned = payload.downcast_ref::<String>().map(String::as_str);
    owned.or_else(|| payload.downcast_ref::<&str>().copied()).unwrap_or("no message")
}

/// Calls `work`, and turns a panic into a reason.
pub(super) fn guard<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work))
        .map_err(|payload| format!("the back end panicked: {}", panic_message(&*payload)))
}

/// Awaits `work`, and turns a panic into a reason.
pub(super) async fn guard_async<T>(work: impl Future<Output = T>) -> Result<T, String> {
    let mut work = pin!(work);
    poll_fn(|context| match guard(|| work.as_mut().poll(context)) {
        Ok(poll) => poll.map(Ok),
        Err(reason) => Poll::Ready(Err(reason)),
    })
    .await
}

pub(super) fn failed(reason: String) -> Turn {
    Answer::Failed(reason).into()
}

pub(super) fn admit(backend: &dyn Backend, request: &AgentRequest) -> Result<Admission, Rejection> {
    guard(|| backend::admit(backend, request)).map_err(Rejection::new)?
}
