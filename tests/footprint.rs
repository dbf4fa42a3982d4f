//! The heap that runs take. This is a binary of its own with one test at a time, since it counts every allocation.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use rhaiflow::backend::{self, AgentRequest, Backend, Turn};
use rhaiflow::runtime::{RunOptions, Status, Workflow};
use rhaiflow::simulation::Mock;
use tokio::sync::{Mutex, Semaphore};

struct Counting;

static HELD: AtomicUsize = AtomicUsize::new(0);
static ONE_AT_A_TIME: Mutex<()> = Mutex::const_new(());

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every request goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        HELD.fetch_add(layout.size(), Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HELD.fetch_sub(layout.size(), Relaxed);
        unsafe { System.dealloc(pointer, layout) }
    }
}

fn audit() -> Workflow {
    Workflow::read(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/audit.js")).unwrap()
}

/// Invents its answers. From each run's second agent on it waits at `gate`, and counts the runs that do.
fn gated(gate: Arc<Semaphore>, arrived: Arc<Semaphore>) -> Arc<dyn Backend> {
    Arc::new(backend::from_fn(move |request: Arc<AgentRequest>| {
        let (gate, arrived) = (gate.clone(), arrived.clone());
        async move {
            if request.agent.0 > 0 {
                arrived.add_permits(usize::from(request.agent.0 == 1));
                drop(gate.acquire().await);
            }
            let reply = Mock::new(0).steered_reply(&request, &mut ());
            reply.value.map_or_else(|| Turn::from(reply.text.unwrap()), Turn::from)
        }
    }))
}

/// Bytes for each of `count` runs that wait for their agents at once.
async fn waiting(count: u32) -> usize {
    let _turn = ONE_AT_A_TIME.lock().await;
    let (workflow, gate, arrived) = (audit(), Arc::new(Semaphore::new(0)), Arc::new(Semaphore::new(0)));
    let (agents, before) = (gated(gate.clone(), arrived.clone()), HELD.load(Relaxed));
    let options = RunOptions { concurrency: Some(16), ..RunOptions::default() };
    let runs: Vec<_> = (0..count).map(|_| tokio::spawn(workflow.run(agents.clone(), options.clone()))).collect();
    drop(arrived.acquire_many(count).await);
    let each = (HELD.load(Relaxed) - before) / count as usize;
    gate.close();
    for run in runs {
        assert_eq!(run.await.unwrap().status, Status::Completed);
    }
    each
}

/// By how many bytes the heap grows over `count` runs in a row, of which half are dropped while they wait.
async fn growth(count: u32) -> isize {
    let _turn = ONE_AT_A_TIME.lock().await;
    let (workflow, arrived) = (audit(), Arc::new(Semaphore::new(0)));
    let [open, shut] = [100, 0].map(|permits| gated(Arc::new(Semaphore::new(permits)), arrived.clone()));
    let held_after = async |count: u32| {
        for _ in 0..count / 2 {
            let abandoned = workflow.start(shut.clone(), RunOptions::default());
            assert_eq!(workflow.run(open.clone(), RunOptions::default()).await.status, Status::Completed);
            arrived.acquire_many(2).await.unwrap().forget();
            drop(abandoned);
        }
        while Arc::strong_count(&shut) > 1 {
            tokio::time::sleep(Duration::from_millis(1)).await;
        }
        HELD.load(Relaxed) as isize
    };
    // Each worker thread compiles the script's functions for itself once, so all of them must have had their turn.
    let crowd: Vec<_> = (0..32).map(|_| tokio::spawn(workflow.run(open.clone(), RunOptions::default()))).collect();
    for run in crowd {
        run.await.unwrap();
    }
    arrived.forget_permits(usize::MAX);
    let warm = held_after(20).await;
    held_after(count).await - warm
}

#[tokio::test]
async fn a_waiting_run_is_small() {
    let each = waiting(100).await;
    assert!(each < 97 << 10, "{each} bytes");
}

#[tokio::test]
async fn runs_in_a_row_leave_nothing_behind() {
    let bytes = growth(200).await;
    assert!(bytes < 300 << 10, "{bytes} bytes");
}

#[tokio::test]
#[ignore = "takes minutes in a debug build"]
async fn at_full_size() {
    let (each, bytes) = (waiting(10_000).await, growth(100_000).await);
    println!("10,000 waiting runs take {each} bytes each. 100,000 runs in a row leave {bytes} bytes.");
    assert!(each < 97 << 10 && bytes < 300 << 10);
}
