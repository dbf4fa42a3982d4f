//! Runs on tokio, and their handles.

use std::future::pending;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use rhaiflow::backend::{self, AgentId};
use rhaiflow::runtime::{EventKind, Limits, Outcome, OutputError, RunHandle, RunOptions, Status};
use serde::{Deserialize, Serialize};
use serde_json::json;
use tokio::sync::{Semaphore, mpsc};

use crate::workflow;

async fn until(run: &mut RunHandle, wanted: impl Fn(&EventKind) -> bool) {
    while !wanted(&run.next_event().await.expect("the run ended first").kind) {}
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn one_workflow_serves_spawned_runs_with_serde_types() {
    #[derive(Serialize)]
    struct Question {
        number: u32,
    }
    #[derive(Debug, PartialEq, Deserialize)]
    struct Answer {
        double: u32,
    }
    let doubling = workflow("return agent(`${args.number}`, { schema: { type: 'object', required: ['double'] } })");
    let agent =
        backend::from_fn(|request| async move { request.prompt.parse().map(|n: u32| json!({ "double": 2 * n })) });
    let start = |number| tokio::spawn(doubling.run(agent.clone(), RunOptions::with_args(Question { number }).unwrap()));
    for (number, run) in (0..).zip((0..50).map(start).collect::<Vec<_>>()) {
        assert_eq!(run.await.unwrap().output::<Answer>().unwrap(), Answer { double: 2 * number });
    }
}

#[tokio::test]
async fn errors_are_typed() {
    let output =
        async |body| workflow(body).run(backend::from_fn(|_| async { "" }), RunOptions::default()).await.output::<u8>();
    assert!(matches!(output("return 'text'").await, Err(OutputError::Shape(_))));
    assert!(matches!(output("\nnull.x").await, Err(OutputError::Failed(error)) if error.line == Some(3)));
}

#[tokio::test]
async fn a_busy_script_holds_up_neither_the_host_nor_other_runs_and_obeys_a_stop() {
    let limits = Limits { steps: u64::MAX, compute_ms: u64::MAX, ..Limits::default() };
    let echo = backend::from_fn(|request| async move { request.prompt.to_string() });
    let busy = workflow("await agent('go'); for (;;) try { for (;;) {} } catch {}");
    let run = busy.start(echo.clone(), RunOptions { limits, ..RunOptions::default() });
    tokio::time::sleep(Duration::from_millis(50)).await;

    let other = workflow("return agent('meanwhile')").run(echo, RunOptions::default()).await;
    assert_eq!(other.output::<String>().unwrap(), "meanwhile");
    run.control().stop();
    assert_eq!(run.report().await.status, Status::Stopped);
}

#[tokio::test]
async fn a_pause_lets_agents_in_flight_finish_and_no_other_start() {
    let (gate, started) = (Arc::new(Semaphore::new(0)), Arc::new(AtomicUsize::new(0)));
    let (waiting, counter) = (gate.clone(), started.clone());
    let agent = backend::from_fn(move |_| {
        counter.fetch_add(1, SeqCst);
        let gate = waiting.clone();
        async move { gate.acquire().await.map(|_| "done") }
    });
    let mut run = workflow("await agent('a'); const b = agent('b'); setTimeout(() => log('later'), 20); return b")
        .start(agent, RunOptions::default());
    until(&mut run, |event| matches!(event, EventKind::AgentStarted { .. })).await;
    run.control().pause();
    until(&mut run, |event| *event == EventKind::Paused).await;
    gate.add_permits(1);
    until(&mut run, |event| matches!(event, EventKind::Log { .. })).await;
    assert_eq!(started.load(SeqCst), 1);

    run.control().unpause();
    assert_eq!(run.report().await.output::<String>().unwrap(), "done");
}

#[tokio::test]
async fn an_agent_can_be_restarted_and_skipped() {
    let tries = AtomicUsize::new(0);
    let agent = backend::from_fn(move |request| {
        let answers = &*request.prompt == "flaky" && tries.fetch_add(1, SeqCst) > 0;
        async move { if answers { "second try" } else { pending().await } }
    });
    let options = RunOptions { concurrency: Some(2), ..RunOptions::default() };
    let mut run =
        workflow("return parallel(['flaky', 'stuck', 'queued'].map(p => () => agent(p)))").start(agent, options);
    until(&mut run, |event| matches!(event, EventKind::AgentStarted { agent: AgentId(1), .. })).await;
    run.control().skip(AgentId(2));
    run.control().skip(AgentId(99));
    until(&mut run, |event| matches!(event, EventKind::AgentEnded { .. })).await;
    run.control().restart(AgentId(0));
    run.control().skip(AgentId(1));

    let report = run.report().await;
    assert_eq!(report.result, Some(json!(["second try", null, null])));
    let calls: Vec<_> = report.calls.iter().map(|call| (call.outcome, call.attempts)).collect();
    assert_eq!(calls, [(Outcome::Ok, 2), (Outcome::Skipped, 1), (Outcome::Skipped, 0)]);
}

#[tokio::test]
async fn dropping_the_handle_stops_the_agents_and_frees_the_back_end() {
    let (alive, mut signs) = mpsc::unbounded_channel();
    let agent = backend::from_fn(move |_| {
        let alive = alive.clone();
        async move {
            alive.send(()).unwrap();
            pending::<String>().await
        }
    });
    let run = workflow("await agent('forever')").start(agent, RunOptions::default());
    assert_eq!(signs.recv().await, Some(()));
    drop(run);
    assert_eq!(signs.recv().await, None);
}

#[tokio::test]
async fn a_panic_in_the_back_end_fails_that_agent_only() {
    let agent = backend::from_fn(|request| {
        assert_ne!(&*request.prompt, "early");
        async move {
            assert_ne!(&*request.prompt, "late");
            "fine"
        }
    });
    let script = workflow("return parallel(['early', 'late', 'sound'].map(p => () => agent(p)))");
    for report in
        [script.simulate(&agent, RunOptions::default()), script.run(agent.clone(), RunOptions::default()).await]
    {
        assert_eq!(report.result, Some(json!([null, null, "fine"])));
        assert!(report.calls[1].reason.as_ref().unwrap().contains("panicked"));
    }
}

#[tokio::test]
async fn tokens_spent_beforehand_count_against_the_budget() {
    let options = RunOptions { budget: Some(100), spent: 100, ..RunOptions::default() };
    let script = workflow("return agent('a').catch(error => [budget.spent(), error.name])");
    let report = script.run(backend::from_fn(|_| async { "" }), options).await;
    assert_eq!(report.result, Some(json!([100, "WorkflowBudgetExceededError"])));
}
