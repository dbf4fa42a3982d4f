//! Text stays within the run's limits, and honest work is counted as linear.

use rhaiflow::runtime::Limits;
use rhaiflow::{Report, RunOptions};

use crate::harness::{compile, run};

fn run_within(steps: u64, body: &str) -> Report {
    let limits = Limits { steps, memory: 4 << 20, ..Limits::default() };
    run(&compile(body), RunOptions { limits, ..RunOptions::default() })
}

fn assert_stopped_by(limit: &str, steps: u64, bodies: &[&str]) {
    for body in bodies {
        let error = run_within(steps, &format!("try {{ {body} }} catch {{}}")).error.expect(body);
        assert!(error.message.contains(limit), "{body}: {}", error.message);
    }
}

#[test]
fn endless_work_ends_by_the_step_limit() {
    assert_stopped_by(
        "step limit",
        10_000,
        &[
            "/(a+)+$/.test('a'.repeat(60) + 'b')",
            "/(?=(é*)*x)/u.test('é'.repeat(60))",
            "/(?<=x(a|a)*)$/.test('a'.repeat(60))",
            "/(a*)\\1*b/i.test('a'.repeat(1e5))",
            "/\\s*?x/.test(' '.repeat(1e5))",
            "/(?:(?:){1000000}){1000000}/.test('')",
            "String.raw({ raw: { length: 2 ** 50 } })",
        ],
    );
}

#[test]
fn huge_results_end_by_the_memory_limit() {
    assert_stopped_by(
        "memory limit",
        10_000_000,
        &[
            "'x'.repeat(2 ** 28)",
            "'x'.padStart(2 ** 28, 'é')",
            "'x'.repeat(1e5).replaceAll('x', \"$'\")",
            "'x'.repeat(1e5).replace(/x/g, 'y'.repeat(1e5))",
            "'x'.repeat(1e6).split('')",
            "'x'.repeat(1e6).match(/x/g)",
            "/(?:(x)|y)*/.test('x'.repeat(1e6))",
        ],
    );
}

#[test]
fn loops_over_long_text_take_linear_work() {
    for body in [
        "for (let at = 0; at < text.length; at++) text.charCodeAt(at)",
        "for (let at = 0; at < text.length; at += 4) text.slice(at, at + 4)",
        "for (let at = 0; (at = text.indexOf('b', at) + 1); ) text.startsWith(' ', at)",
        "for (let at = text.length; at > 3; ) at = text.lastIndexOf('b', at - 1)",
        "for (const word = /\\S+/g; word.exec(text); );",
        "for (const word of text.matchAll(/\\p{L}+/gu));",
        "text.replaceAll('b', (_, at) => at).split(/\\s/)",
        "text.includes(text.slice(0, 5000) + '\\ud800')",
    ] {
        assert_eq!(run_within(200_000, &format!("const text = 'é日b '.repeat(3000); {body}")).error, None, "{body}");
    }
}
