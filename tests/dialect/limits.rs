//! Scripts that would not stop, or would take the process with them.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use rhaiflow::RunOptions;
use rhaiflow::runtime::{Limits, ScriptError, Status};

use crate::{compile, failure, result, result_of, simulate};

#[track_caller]
fn past(limits: Limits, body: &str) -> ScriptError {
    let report = simulate(&compile(body), RunOptions { limits, ..RunOptions::default() });
    let error = report.error.unwrap_or_else(|| panic!("{body} completed"));
    assert_eq!(error.name, "WorkflowLimitError", "{body}: {error}");
    error
}

#[test]
fn no_catch_stops_the_step_limit() {
    for body in [
        "loop {}",
        "agent(\"a\"); loop { try { loop {} } catch {} }",
        "try { [1].filter(|x| loop {}) } catch {}",
        "[1, 2].dedup(|a, b| loop {}); 1",
        "parallel([|| loop {}])",
    ] {
        let error = past(Limits { steps: 10_000, ..Limits::default() }, body);
        assert!(error.message.contains("step limit"), "{body}: {error}");
    }
    assert_eq!(past(Limits { steps: 1000, ..Limits::default() }, "let n = 0;\nloop {\n  n += 1;\n}").line, Some(4));
}

#[test]
fn the_stop_flag_ends_a_busy_script() {
    let options = RunOptions { interrupt: Some(Arc::new(AtomicBool::new(true))), ..RunOptions::default() };
    assert_eq!(simulate(&compile("loop {}"), options).status, Status::Stopped);
}

#[test]
fn the_time_limit_holds_when_steps_are_slow() {
    let limits = Limits { compute_ms: 20, steps: 1000, ..Limits::default() };
    let error =
        past(limits, "let a = []; a.pad(2000, [0]); let b = [a, a, a, a, a]; loop { let c = [b, b, b, b, b]; }");
    assert!(error.message.contains("compute time limit"), "{error}");
}

#[test]
fn memory_is_limited() {
    for body in [
        r#"let s = "x"; loop { s += s; }"#,
        "let a = [1]; loop { a = [a, a]; }",
        "let a = []; let grow = || loop { a.push(#{ n: 1 }); }; parallel([grow])",
        "let all = []; loop { let a = []; all.push(|| a); a.pad(10_000, 0); }",
        "let hold = |n| { let a = []; let f = || a; a.pad(30_000, 0); agent(`a`); loop {} }; pipeline([1, 2, 3], hold)",
        "let a = []; a.pad(100_000_000_000, 0);",
        r#"let s = ""; s.pad(100_000_000_000, 'x');"#,
        r#"let s = ""; s.pad(100_000, 'x'); s.replace("x", s);"#,
        r#"let s = ""; s.pad(100_000, 'x'); let a = []; a.pad(10_000, s); a.join("")"#,
        "let a = []; a.pad(20_000, 0); a.map(|x| a)",
        "let a = []; a.pad(20_000, 0); a.zip(a, |x, y| a)",
        "let a = []; a.pad(5000, 0); let m = #{}; for n in 0..99 { m[`${n}`] = n; } m.map(|key| a)",
        "let a = []; for n in 0..4000 { a.push(#{ n: n }); }",
        "fn grow() { loop { this += this; } } let a = [1]; a.grow()",
        r#"let s = ""; s.pad(100_000, 'x'); s.split("").len()"#,
        r#"let s = ""; s.pad(100_000, 'x'); s.to_chars().len()"#,
        r#"let s = ""; s.pad(100_000, 'x'); let all = []; loop { all.push(s.chars()); }"#,
        "fn hoard(a) { let own = a; own.push(1); hoard(own) } let a = []; a.pad(20_000, 0); hoard(a)",
    ] {
        let error = past(Limits { memory: 1 << 20, ..Limits::default() }, body);
        assert!(error.message.contains("memory limit"), "{body}: {error}");
    }
}

#[test]
fn the_memory_limit_holds_within_one_statement() {
    let values = r#"let a = []; a.pad(6000, 0); let m = #{ a: a }; let get = || a; let s = ""; s.pad(100_000, 'x');"#;
    let limits = Limits { memory: 1 << 20, ..Limits::default() };
    let once = compile(&format!("{values} [a, m.a, s + s].len()"));
    assert_eq!(result_of(simulate(&once, RunOptions { limits, ..RunOptions::default() })), 3);
    let twenty = |part: &str, gap: &str| [part; 20].join(gap);
    for statement in [
        format!("[{}].len()", twenty("a", ", ")),
        format!("[{}].len()", twenty("m.a", ", ")),
        format!("[{}].len()", twenty("get.call()", ", ")),
        format!("[{}].len()", twenty("if a.len() > 0 { let b = 1; a } else { [] }", ", ")),
        format!("({}).len()", twenty("s", " + ")),
        format!("`{}`.len()", twenty("${s}", "")),
        "let f; f = |n| if n == 20 { 0 } else { for x in a { return f.call(n + 1); } }; f.call(0)".to_owned(),
        "let f; f = |n| if n == 20 { 0 } else { find_map(a, |x| f.call(n + 1)) }; f.call(0)".to_owned(),
    ] {
        let error = past(limits, &format!("{values} {statement}"));
        assert!(error.message.contains("memory limit"), "{statement}: {error}");
    }
}

#[test]
fn a_text_is_refused_before_it_doubles_past_the_limit() {
    let workflow = compile(r#"let s = "x"; loop { s += s; log(`${s.bytes()}`); }"#);
    let limits = Limits { memory: 3 << 20, ..Limits::default() };
    let report = simulate(&workflow, RunOptions { limits, ..RunOptions::default() });
    assert_eq!(report.logs.last(), Some(&(2 << 20).to_string()));
}

#[test]
fn what_is_captured_or_freed_is_not_counted_again() {
    let body = r#"let text = ""; text.pad(1_000_000, 'x');
                  fn size(value) { value.len() }
                  for turn in 0..20 { let scratch = []; scratch.pad(300_000, turn); scratch.push(1); }
                  let turns = 0;
                  while size(text) > 0 && turns < 20 { turns += 1; }
                  let items = []; items.pad(200, 0);
                  pipeline(items, |item| { agent("a"); text.bytes() + items.len() }).len()"#;
    let options = RunOptions { limits: Limits { memory: 8 << 20, ..Limits::default() }, ..RunOptions::default() };
    assert_eq!(result_of(simulate(&compile(body), options)), 200);
}

#[test]
fn the_functions_that_stand_in_for_rhais_own_give_the_same() {
    let engine = rhai::Engine::new();
    let mut calls = ["split()", "to_chars()"].map(str::to_owned).to_vec();
    for arguments in ["' '", r#""""#, r#"" b""#, "'z'", "' ', 2", r#"" ", 0"#, r#""", 3"#, "' ', -1"] {
        calls.extend(["split", "split_rev"].map(|name| format!("{name}({arguments})")));
    }
    calls.extend(
        ["", "()", "(2)", "(-2)", "(9)", "(1, 2)", "(-9, 2)", "(1, 0)", "(1..3)", "(1..=9)"]
            .map(|it| format!("chars{it}")),
    );
    let of_texts =
        [r#""""#, r#""a bé c""#].into_iter().flat_map(|text| calls.iter().map(move |it| format!("{text}.{it}")));
    let others = ["[1, 2].zip([3, 4, 5], |a, b, at| a * b + at)", "#{ a: 1, b: 2 }.map(|key, n| key + n).values()"];
    for expression in of_texts.chain(others.map(str::to_owned)) {
        let body = format!("let all = []; for part in {expression} {{ all.push(part); }} all.to_string()");
        assert_eq!(result(&body), engine.eval::<String>(&body).unwrap(), "{expression}");
    }
}

#[test]
fn a_value_cannot_be_nested_without_end() {
    for body in ["let a = []; loop { a = [take(a)]; }", "let f = || 1; loop { let g = f; f = || g; }"] {
        assert!(past(Limits::default(), body).message.contains("nesting limit"), "{body}");
    }
}

#[test]
fn deep_recursion_is_a_range_error() {
    assert_eq!(result("fn sum(n) { if n == 0 { 0 } else { n + sum(n - 1) } } sum(9000)"), 40_504_500);
    assert_eq!(result("fn f() { f() } try { f() } catch (error) { return error.name; }"), "RangeError");
    assert_eq!(failure("fn f() { [1].filter(|x| f()) } f()").name, "RangeError");
    let unlimited = Limits { depth: u32::MAX, ..Limits::default() };
    let report = simulate(&compile("fn f() { f() } f()"), RunOptions { limits: unlimited, ..RunOptions::default() });
    assert_eq!(report.error.unwrap().name, "RangeError");
}

#[test]
fn a_computed_name_reaches_no_clock() {
    assert!(failure(r#"Fn("sle" + "ep").call(100)"#).message.contains("cannot call `sleep`"));
    assert!(failure(r#"Fn("time" + "stamp").call()"#).message.contains("Function not found"));
}
