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

#[test]
fn eating_a_text_from_either_end_takes_linear_work() {
    for word in ["abc ", "é🙂 "] {
        for bite in [
            "rest.slice(4)",
            "rest.substring(0, rest.length - 4)",
            "rest.slice(rest.indexOf(' ')).trimStart()",
            "rest.substr(/^\\S+ /.exec(rest)[0].length)",
            "rest[3] === ' ' && rest.slice(4)",
        ] {
            let body = format!("let rest = '{word}'.repeat(5000), n = 0; for (; rest; n++) rest = {bite}; return n");
            assert_eq!(run_within(150_000, &body).output::<u32>().expect(&body), 5000, "{body}");
        }
    }
}

#[test]
fn a_short_part_does_not_keep_its_text() {
    let body = "return Array.from({ length: 50 }, (_, n) => `${n}`.padEnd(1e6).slice(1).slice(0, 300)).length";
    assert_eq!(run_within(10_000_000, body).error, None);
}

#[test]
fn parts_of_parts_have_the_units_of_a_copy() {
    let body = "
        const same = (text, units) => text.length === units.length && text === units.join('') &&
          text.split('').every((unit, at) => unit === units[at]) && `${text}!`.at(-2) === units.at(-1)
        const wrong = []
        for (const word of ['abc', 'aé日🙂']) for (let head = 0; head < 6; head++) for (let tail = 1; tail < 6; tail++) {
          let text = word.repeat(150), units = text.split('')
          for (let round = 0; round < 3; round++) {
            text = text.slice(head, -tail), units = units.slice(head, -tail)
            if (!same(text, units)) wrong.push([word, head, tail, round])
          }
        }
        return wrong";
    assert_eq!(run_within(10_000_000, body).result, Some(serde_json::json!([])));
}
