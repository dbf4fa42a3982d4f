//! Starting a run on tokio, watching it and steering it.

use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll};

use futures_core::Stream;
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};
use tokio::task::JoinHandle;

use super::driver::{Launch, broken, drive};
use super::{Event, Input, Report, RunId, RunOptions, Workflow};
use crate::backend::{AgentId, Backend};
use crate::scheduler::STOPPED_BY_HOST;

impl Workflow {
    /// Runs the workflow to its end. Dropping the future stops the run.
    ///
    /// It must be awaited on a tokio runtime with time enabled. The script computes on another thread.
    pub fn run<B: Backend + 'static>(&self, backend: B, options: RunOptions) -> impl Future<Output = Report> + use<B> {
        let workflow = self.clone();
        async move { workflow.launch(Arc::new(backend), options, None).wait().await }
    }

    /// Starts the workflow, and gives a handle with its events.
    ///
    /// # Panics
    ///
    /// Outside a tokio runtime.
    pub fn start(&self, backend: impl Backend + 'static, options: RunOptions) -> RunHandle {
        let (sender, receiver) = mpsc::unbounded_channel();
        RunHandle { events: receiver, run: self.launch(Arc::new(backend), options, Some(sender)) }
    }

    fn launch(
        &self,
        backend: Arc<dyn Backend>,
        options: RunOptions,
        events: Option<UnboundedSender<Event>>,
    ) -> Running {
        let run_id = options.run_id.clone().unwrap_or_else(RunId::generate);
        let (inputs, inbox) = mpsc::unbounded_channel();
        let interrupt = Arc::new(AtomicBool::new(false));
        let control = Control { run_id: run_id.clone(), inputs: inputs.clone(), interrupt: interrupt.clone() };
        let launch = Launch { workflow: self.clone(), backend, options, run_id, interrupt, inputs, inbox, events };
        Running { control, task: tokio::spawn(drive(Box::new(launch))) }
    }
}

/// Stops its run when it is dropped.
#[derive(Debug)]
struct Running {
    control: Control,
    task: JoinHandle<Report>,
}

impl Running {
    async fn wait(mut self) -> Report {
        (&mut self.task).await.unwrap_or_else(|error| broken(self.control.run_id.clone(), error.to_string()))
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.control.stop();
    }
}

/// A run that is under way. It is a [`Stream`] of the run's events. Dropping it stops the run and frees everything.
#[derive(Debug)]
#[must_use = "dropping the handle stops the run"]
pub struct RunHandle {
    events: UnboundedReceiver<Event>,
    run: Running,
}

impl RunHandle {
    /// What steers the run. Clone it to do so from another task.
    pub fn control(&self) -> &Control {
        &self.run.control
    }

    /// The next event, or `None` after the last. Events are kept until they are read. This is cancel safe.
    pub async fn next_event(&mut self) -> Option<Event> {
        self.events.recv().await
    }

    /// Waits for the end of the run, and ignores the events that have not been read.
    pub async fn report(self) -> Report {
        drop(self.events);
        self.run.wait().await
    }
}

impl Stream for RunHandle {
    type Item = Event;

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Event>> {
        self.events.poll_recv(context)
    }
}

/// Steers a run, from any thread. Once the run has ended, nothing has any effect.
#[derive(Clone, Debug)]
pub struct Control {
    run_id: RunId,
    inputs: UnboundedSender<Input>,
    interrupt: Arc<AtomicBool>,
}

impl Control {
    /// The run's id.
    pub fn run_id(&self) -> &RunId {
        &self.run_id
    }

    /// Lets no further agent start. Those in flight go on, and their results reach the script.
    pub fn pause(&self) {
        self.send(Input::Pause);
    }

    /// Ends a pause.
    pub fn unpause(&self) {
        self.send(Input::Continue);
    }

    /// Gives up on a running or queued agent. Its call gives `null`.
    pub fn skip(&self, agent: AgentId) {
        self.send(Input::Skip(agent));
    }

    /// Starts a running agent afresh.
    pub fn restart(&self, agent: AgentId) {
        self.send(Input::Restart(agent));
    }

    /// Stops the run and its agents, even while the script computes.
    pub fn stop(&self) {
        self.send(Input::Stop(STOPPED_BY_HOST.to_owned()));
        self.interrupt.store(true, Ordering::Relaxed);
    }

    fn send(&self, input: Input) {
        drop(self.inputs.send(input));
    }
}
