//! Runaway scripts end with a report that names the limit.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use rhaiflow::RunOptions;
use rhaiflow::runtime::{Limits, Status};

use crate::{compile, outcome, run_with};

fn small() -> Limits {
    Limits { steps: 50_000, memory: 2 << 20, ..Limits::default() }
}

fn assert_ends_by(limit: &str, limits: Limits, bodies: &[&str]) {
    for body in bodies {
        let guarded = format!("try {{ {body} }} catch {{ return 'caught' }} finally {{ log('finally') }}");
        let report = run_with(&compile(&guarded), RunOptions { limits, ..RunOptions::default() });
        let message = report.error.map(|error| error.message).unwrap_or_default();
        assert!(message.contains(limit), "{body}: {message:?} {:?}", report.result);
        assert!(!report.logs.contains(&"finally".into()), "{body}");
    }
}

#[test]
fn endless_work_ends() {
    let bodies = [
        "for (;;);",
        "await agent('x'); for (;;) try { for (;;) {} } catch {}",
        "for (;;) await null",
        "const again = () => { Promise.resolve().then(again) }; again(); await agent('x')",
        "for (const _ of { [Symbol.iterator]: () => ({ next: () => ({}) }) });",
        "Array(2 ** 32 - 1).indexOf(1)",
        "/(a+)+$/.test('a'.repeat(60) + 'b')",
        "const fork = n => { try { fork(n) } catch { fork(n) } }; fork(0)",
    ];
    assert_ends_by("step limit", Limits { depth: 100, ..small() }, &bodies);
}

#[test]
fn time_backs_up_the_steps() {
    assert_ends_by("compute time limit", Limits { steps: u64::MAX, compute_ms: 1, ..small() }, &["for (;;);"]);
}

#[test]
fn memory_is_bounded() {
    let bodies = [
        "Array(2 ** 32 - 1).fill(0)",
        "'x'.repeat(2 ** 30)",
        "for (let s = 'x'; ; ) s += s",
        "for (let s = 'x'; ; ) s = `(${s}${s})`",
        "for (let list = [0]; ; ) list = [...list, ...list]",
        "for (let node = null; ; ) node = { node }",
        "for (let f = null; ; ) { const last = f; f = () => last }",
        "for (;;) log('x'.repeat(1000))",
        "for (const map = new Map(); ; ) map.set(map.size, 0)",
    ];
    assert_ends_by("memory limit", Limits { steps: u64::MAX, ..small() }, &bodies);
}

#[test]
fn garbage_is_freed_during_a_run() {
    let workflow = compile(
        "for (let i = 0; i < 2000; i++) { const row = { text: 'x'.repeat(10_000) }; await (() => row)() } return 1",
    );
    let limits = Limits { steps: u64::MAX, ..small() };
    assert_eq!(run_with(&workflow, RunOptions { limits, ..RunOptions::default() }).status, Status::Completed);
}

#[test]
fn a_stop_signal_ends_a_busy_script() {
    let interrupt = Some(Arc::new(AtomicBool::new(true)));
    assert_eq!(
        run_with(&compile("for (;;);"), RunOptions { interrupt, ..RunOptions::default() }).status,
        Status::Stopped
    );
}

#[test]
fn depth_does_not_depend_on_the_native_stack() {
    let workflow =
        compile("let depth = 0; const down = () => { depth++; down() }; try { down() } catch {} return depth");
    let on_a_small_stack = std::thread::Builder::new().stack_size(128 << 10).spawn(move || outcome(&workflow));
    // The script's body is the first level.
    assert_eq!(on_a_small_stack.unwrap().join().unwrap(), Ok((Limits::default().depth - 1).into()));
}

#[test]
fn long_chains_are_dropped_without_recursion() {
    let body = "let list = null, text = 'x'.repeat(300), promise = new Promise(() => {}), first = promise
        for (let i = 0; i < 30_000; i++) { list = { list }; text += 'y'; promise = promise.then() }
        list = text = promise = first = null
        return 1";
    assert_eq!(outcome(&compile(body)), Ok(1.into()));
}
