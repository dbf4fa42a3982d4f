//! One agent on any kind of back end: its worktree, its turn to start, and its retries.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::sleep;

use super::Provider;
use super::engine::Agent;
use super::fault::{Fault, LONGEST_RETRY_AFTER, Severity};
use super::link::Link;
use super::worktree::Isolation;
use crate::backend::{AgentRequest, Answer, BoxFuture, Conversation, Feedback, Progress, Rejection, Reporter, Turn};

const RETRIES: u32 = 6;
const FIRST_PAUSE_MS: u64 = 500;
const LONGEST_BACKOFF: Duration = Duration::from_secs(60);

pub(super) struct Session<'a> {
    provider: &'a Provider,
    request: Arc<AgentRequest>,
    link: Link,
    isolation: Option<Isolation>,
    agent: Option<Box<dyn Agent + 'a>>,
}

impl<'a> Session<'a> {
    pub(super) fn new(provider: &'a Provider, request: Arc<AgentRequest>, reporter: Reporter) -> Self {
        let secrets = provider.secrets.clone();
        let reporter = Reporter::new(move |mut progress| {
            secrets.hide_in_progress(&mut progress);
            reporter.report(progress);
        });
        let link = Link { reporter, throttle: provider.throttle.clone(), ticket: None };
        Self { provider, request, link, isolation: None, agent: None }
    }

    async fn start(&mut self) -> Result<Box<dyn Agent + 'a>, Rejection> {
        let (provider, reporter) = (self.provider, &self.link.reporter);
        let (mut task, notices) = provider.plan(self.request.clone())?;
        notices.into_iter().for_each(|notice| provider.tell_once(&self.request.run_id, notice, reporter));
        if task.isolated {
            let _busy = reporter.busy("worktree");
            let isolation = self.isolation.insert(Isolation::begin(provider.host.clone(), &self.request));
            let failed = |cause| Rejection::isolation(format!("agent(): cannot make a worktree: {cause}"));
            task.folder = isolation.folder().await.map_err(failed)?;
        }
        self.link.ticket = provider.stagger.enter(&task, reporter).await;
        Ok(provider.engine.agent(task))
    }

    async fn answer(&mut self, feedback: Option<Feedback>) -> Result<Answer, Rejection> {
        let agent = match self.agent.take() {
            Some(agent) => agent,
            None => self.start().await?,
        };
        let agent = self.agent.insert(agent);
        feedback.into_iter().for_each(|feedback| agent.hear(feedback));
        let mut faults = 0;
        loop {
            match round(&mut **agent, &self.link).await {
                Ok(Some(answer)) => return Ok(answer),
                Ok(None) => faults = 0,
                Err(fault) => {
                    if let Err(answer) = recover(self.provider, &self.link, fault, faults).await {
                        return Ok(answer);
                    }
                    faults += 1;
                }
            }
        }
    }
}

async fn round(agent: &mut dyn Agent, link: &Link) -> Result<Option<Answer>, Fault> {
    agent.prepare(link).await?;
    let _permit = link.throttle.admit(&link.reporter).await;
    agent.exchange(link).await
}

/// Waits until it is time to try again, or gives the answer that ends the turn.
async fn recover(provider: &Provider, link: &Link, fault: Fault, retries: u32) -> Result<(), Answer> {
    let (Fault { severity, message, retry_after }, settings) = (fault, &provider.settings);
    match (severity, retry_after) {
        (Severity::Final, _) => return Err(Answer::Failed(message)),
        (Severity::Blocking, _) => return Err(Answer::Suspend(message)),
        (_, Some(pause)) if pause > LONGEST_RETRY_AFTER => {
            return Err(Answer::Suspend(format!("asked to wait {} minutes: {message}", pause.as_secs() / 60)));
        }
        _ => {}
    }
    let first = Duration::from_millis(settings.retry_delay_ms.unwrap_or(FIRST_PAUSE_MS));
    let backoff = first.saturating_mul(2_u32.saturating_pow(retries)).min(LONGEST_BACKOFF);
    let pause = retry_after.unwrap_or_default().max(backoff / 2);
    if (severity == Severity::Crowded || retry_after.is_some()) && link.throttle.cool_down(pause) {
        link.reporter.notice(format!("all agents wait {:.1} s: {message}", pause.as_secs_f64()));
    }
    if retries >= settings.retries.unwrap_or(RETRIES) {
        return Err(Answer::Failed(format!("gave up after {retries} retries: {message}")));
    }
    let _busy = link.reporter.busy(format!("retry {}: {message}", retries + 1));
    sleep(pause + (backoff / 2).mul_f64(fastrand::f64())).await;
    Ok(())
}

impl Conversation for Session<'_> {
    fn turn(&mut self, feedback: Option<Feedback>) -> BoxFuture<'_, Turn> {
        Box::pin(async move {
            let mut answer = self.answer(feedback).await.unwrap_or_else(Answer::Rejected);
            self.provider.secrets.hide_in_answer(&mut answer);
            answer.into()
        })
    }

    fn close(&mut self) -> BoxFuture<'_, ()> {
        Box::pin(async move {
            self.link.ticket = None;
            if let Some(mut agent) = self.agent.take() {
                agent.close().await;
            }
            if let Some(isolation) = self.isolation.take()
                && let Some(kept) = isolation.end().await
            {
                self.link.reporter.report(Progress::Worktree(kept));
            }
        })
    }
}
