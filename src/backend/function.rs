//! A closure as a back end.

use std::sync::Arc;

use super::{AgentRequest, Backend, BoxFuture, Conversation, Feedback, Reporter, Turn};

/// Makes a back end of an async closure that answers one request.
///
/// A closure has no memory, so after an invalid or missing submission it is called again with the [`Feedback`] added
/// to the prompt. It reports no progress either, so each call must end within the request's `stall` time.
pub fn from_fn<F, Work>(answer: F) -> FnBackend<F>
where
    F: Fn(Arc<AgentRequest>) -> Work + Send + Sync,
    Work: Future<Output: Into<Turn>> + Send + 'static,
{
    FnBackend(answer)
}

/// The back end that [`from_fn`] makes.
#[derive(Clone, Debug)]
pub struct FnBackend<F>(F);

impl<F, Work> Backend for FnBackend<F>
where
    F: Fn(Arc<AgentRequest>) -> Work + Send + Sync,
    Work: Future<Output: Into<Turn>> + Send + 'static,
{
    fn open(&self, request: Arc<AgentRequest>, _: Reporter) -> Box<dyn Conversation + '_> {
        Box::new(Calls { answer: &self.0, request })
    }
}

struct Calls<'a, F> {
    answer: &'a F,
    request: Arc<AgentRequest>,
}

impl<F, Work> Conversation for Calls<'_, F>
where
    F: Fn(Arc<AgentRequest>) -> Work + Sync,
    Work: Future<Output: Into<Turn>> + Send + 'static,
{
    fn turn(&mut self, feedback: Option<Feedback>) -> BoxFuture<'_, Turn> {
        let mut request = self.request.clone();
        if let Some(feedback) = feedback {
            let prompt = format!("{}\n\nAbout your last try: {feedback}", request.prompt);
            Arc::make_mut(&mut request).prompt = prompt.into();
        }
        let work = (self.answer)(request);
        Box::pin(async move { work.await.into() })
    }
}
