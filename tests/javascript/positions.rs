//! Errors point into the JavaScript.

use rhaiflow::RunOptions;
use rhaiflow::runtime::{Limits, ScriptError};

use crate::{compile, run_with};

fn error(body: &str) -> ScriptError {
    run_with(&compile(&format!("\n{body}")), RunOptions::default()).error.unwrap()
}

#[test]
fn a_fused_operation_blames_the_part_that_failed() {
    let bodies = [
        ("const a = { b: null }\na.b\n  .c.d", (4, 4)),
        ("const a = { b: null }\nlog(`${a.b}\n${a.b.c}`)", (4, 7)),
        ("const a = {}\nlog(a.list.map(Boolean))", (3, 12)),
        ("log(1)\n  throw 'text'", (3, 3)),
    ];
    for (body, (line, column)) in bodies {
        let error = error(body);
        assert_eq!((error.line, error.column), (Some(line), Some(column)), "{body}");
    }
}

#[test]
fn a_limit_blames_an_empty_loop() {
    let limits = Limits { steps: 1000, ..Limits::default() };
    let report = run_with(&compile("log(1)\nwhile (true) {}"), RunOptions { limits, ..RunOptions::default() });
    assert_eq!(report.error.unwrap().line, Some(2));
}

#[test]
fn a_long_line_keeps_its_positions() {
    let error = error(&format!("const a = null\nlog(['{}', a.b])", "é".repeat(70_000)));
    assert_eq!((error.line, error.column), (Some(3), Some(70_012)));
}

#[test]
fn a_stack_reaches_across_await() {
    let error =
        error("async function inner() { await agent('x'); null.y }\nconst outer = async () => inner()\nawait outer()");
    let expected = "TypeError: Cannot read properties of null (reading 'y')
    at inner (test.js:2:49)
    at outer (test.js:3:27)
    at test.js:4:7";
    assert_eq!(error.stack, expected);
}
