//! Built-ins stay within the run's limits, and honest work is counted as linear.

use rhaiflow::runtime::Limits;
use rhaiflow::{Report, RunOptions};

use crate::{compile, run};

fn run_within(steps: u64, body: &str) -> Report {
    let limits = Limits { steps, memory: 2 << 20, depth: 200, ..Limits::default() };
    run(&compile(body), RunOptions { limits, ..RunOptions::default() })
}

#[test]
fn no_array_method_outruns_the_limits() {
    let methods =
        "copyWithin(0, 1); every(Boolean); fill(0); filter(Boolean); find(Boolean); findLast(Boolean); flat();
        flatMap(Boolean); forEach(Boolean); includes(1); join(''); lastIndexOf(1); map(Boolean); reduce(Boolean, 0);
        reverse(); shift(); slice(); sort(); splice(0); toReversed(); toSorted(); toSpliced(); unshift(0); with(0, 0)";
    let calls = methods.split(';').map(|call| format!("Array(2 ** 32 - 2).{}", call.trim()));
    let others = [
        "[].concat(Array(2 ** 32 - 2))",
        "Array.from({ length: 2 ** 32 - 2 })",
        "await Array.fromAsync({ length: 2 ** 32 - 2 })",
        "Boolean.apply(null, { length: 2 ** 32 - 2 })",
        "JSON.stringify(Array(2 ** 32 - 2))",
        "JSON.stringify({}, Array(2 ** 32 - 2))",
        "new Set(Array(2 ** 32 - 2).keys())",
        "Promise.all(Array(2 ** 32 - 2).keys())",
        "Object.groupBy(Array(2 ** 32 - 2).keys(), Boolean)",
        "JSON.stringify(doubled)",
        "doubled.flat(Infinity)",
        "doubled.join()",
        "return doubled",
    ];
    for body in calls.chain(others.map(String::from)) {
        let setup = "const doubled = Array(60).fill().reduce(half => [half, half], 'x')";
        let report = run_within(5_000, &format!("{setup}; try {{ {body} }} catch {{}}"));
        assert_eq!(report.error.expect(&body).name, "WorkflowLimitError", "{body}");
    }
}

#[test]
fn recursion_in_a_built_in_is_a_range_error() {
    for expression in [
        "deep.flat(Infinity)",
        "String(deep)",
        "JSON.parse('['.repeat(1000))",
        "JSON.parse('[1,2]', function (key, value) { this[1] = [1, 2]; return value })",
        "Array(1000).fill().reduce(f => f.bind(), Boolean)()",
    ] {
        let body = format!("const deep = Array(1000).fill().reduce(inner => [inner], []); {expression}");
        assert_eq!(run_within(1_000_000, &body).error.expect(expression).name, "RangeError", "{expression}");
    }
}

#[test]
fn queues_and_caches_take_linear_work_and_free_their_memory() {
    for (setup, turn) in [
        ("Array.from(Array(5000).keys())", "it.push(it.shift())"),
        ("Array.from(Array(5000).keys())", "it.unshift(...it.splice(0, 1))"),
        ("new Set(Array(5000).keys())", "it.delete(it.values().next().value); it.add(-n)"),
        ("new WeakMap()", "it.set({}, Array(100).fill(n))"),
    ] {
        let report = run_within(400_000, &format!("const it = {setup}; for (let n = 1; n < 5000; n++) {{ {turn} }}"));
        assert_eq!(report.error, None, "{turn}");
    }
}
