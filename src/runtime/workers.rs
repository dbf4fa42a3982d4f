//! The threads on which the scripts of async runs compute.
//!
//! A [`Machine`] cannot leave its thread, and a busy script must not hold up the host's tasks. So a few threads,
//! shared by all runs of the process, keep the machines, and each driver sends its own the work to do.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex, PoisonError, mpsc};
use std::thread;

use rustc_hash::FxHashMap;
use tokio::sync::oneshot;

use super::conversation::panic_message;
use super::{Machine, Report};

/// Scripts recurse on the native stack. Only the pages that are touched cost memory.
const STACK_BYTES: usize = 64 << 20;

type Machines = FxHashMap<u64, Machine>;
type Job = Box<dyn FnOnce(&mut Machines) + Send>;

struct Worker {
    jobs: mpsc::Sender<Job>,
    /// Jobs that have been sent and have not finished.
    backlog: AtomicUsize,
}

impl Worker {
    fn spawn() -> io::Result<Arc<Self>> {
        let (jobs, inbox) = mpsc::channel::<Job>();
        let worker = Arc::new(Self { jobs, backlog: AtomicUsize::new(0) });
        let this = worker.clone();
        thread::Builder::new().name("rhaiflow-script".to_owned()).stack_size(STACK_BYTES).spawn(move || {
            let mut machines = Machines::default();
            for job in inbox {
                job(&mut machines);
                this.backlog.fetch_sub(1, Relaxed);
            }
        })?;
        Ok(worker)
    }

    /// The worker with the least to do, or a new one while all are busy and there is room for more.
    fn choose() -> io::Result<Arc<Self>> {
        static WORKERS: Mutex<Vec<Arc<Worker>>> = Mutex::new(Vec::new());
        static MOST: LazyLock<usize> =
            LazyLock::new(|| thread::available_parallelism().map_or(0, usize::from).clamp(4, 16));
        let mut workers = WORKERS.lock().unwrap_or_else(PoisonError::into_inner);
        let idlest = workers.iter().min_by_key(|worker| (worker.backlog.load(Relaxed), Arc::strong_count(worker)));
        match idlest {
            Some(worker) if worker.backlog.load(Relaxed) == 0 || workers.len() >= *MOST => Ok(worker.clone()),
            _ => Self::spawn().inspect(|worker| workers.push(worker.clone())),
        }
    }

    fn send(&self, job: impl FnOnce(&mut Machines) + Send + 'static) {
        self.backlog.fetch_add(1, Relaxed);
        // If the thread is gone, the dropped job tells its sender so.
        drop(self.jobs.send(Box::new(job)));
    }

    async fn ask<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Machines) -> Option<T> + Send + 'static,
    ) -> Result<T, String> {
        let (reply, answer) = oneshot::channel();
        self.send(move |machines| {
            let done = catch_unwind(AssertUnwindSafe(|| work(machines)));
            drop(reply.send(done.map_err(|payload| format!("the run panicked: {}", panic_message(&*payload)))));
        });
        answer.await.unwrap_or(Ok(None))?.ok_or_else(|| "the thread of the run has ended".to_owned())
    }
}

/// A machine on a worker. Dropping this frees it.
pub(super) struct Remote {
    worker: Arc<Worker>,
    id: u64,
}

impl Remote {
    pub(super) async fn new(make: impl FnOnce() -> Machine + Send + 'static) -> Result<Self, String> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let worker = Worker::choose().map_err(|cause| format!("cannot start a thread for the run: {cause}"))?;
        let id = NEXT_ID.fetch_add(1, Relaxed);
        // It exists before the machine does, so that the machine is freed even if this future is dropped.
        let remote = Self { worker, id };
        let install = move |machines: &mut Machines| {
            machines.insert(id, make());
            Some(())
        };
        remote.worker.ask(install).await?;
        Ok(remote)
    }

    pub(super) async fn with<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Machine) -> T + Send + 'static,
    ) -> Result<T, String> {
        let id = self.id;
        self.worker.ask(move |machines| machines.get_mut(&id).map(work)).await
    }

    pub(super) async fn finish(self) -> Result<Report, String> {
        let id = self.id;
        self.worker.ask(move |machines| machines.remove(&id).map(Machine::finish)).await
    }
}

impl Drop for Remote {
    fn drop(&mut self) {
        let id = self.id;
        self.worker.send(move |machines| drop(machines.remove(&id)));
    }
}
