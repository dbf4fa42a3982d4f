//! Values, helpers, and the places where Grain alone would go wrong.

use std::sync::Arc;

use rhaiflow::runtime::ChildRef;
use rhaiflow::{RunOptions, Source, Workflow};
use serde_json::json;

use crate::{compile, failure, result, result_of, run, simulate};

#[test]
fn args_and_budget_are_seen_everywhere() {
    let workflow = compile(
        "fn first() { args.files[0] }
         let copy = [args];
         copy[0].n = 0;
         agent(\"a\");
         [first(), parallel([|| args.n / 2, || budget.remaining()]), args.share, budget.total, budget.spent()]",
    );
    let args = Some(json!({ "files": ["a.rs"], "n": 7, "share": 0.5 }));
    let options = RunOptions { args, budget: Some(100), ..RunOptions::default() };
    assert_eq!(result_of(simulate(&workflow, options)), json!(["a.rs", [3, 90], 0.5, 100, 10]));
    assert_eq!(result("[args, args?.x ?? 1, budget.total, budget.remaining() > 5000]"), json!([null, 1, null, true]));
}

#[test]
fn values_cross_a_fan_out_unchanged() {
    let body = "let made = parallel([|| 2.0, || 9007199254740993, || 'c', || 0..3, || |x| x + 1]);
                [made[0] / 4, made[1] % 10, made.map(|value| type_of(value)), pipeline([2.0], |x| x, |x| x / 4)]";
    assert_eq!(result(body), json!([0.5, 3, ["f64", "i64", "char", "range", "Fn"], [0.5]]));
}

#[test]
fn what_json_cannot_hold_does_not_leave() {
    assert!(failure("9007199254740993").message.contains("too large to leave the script exactly"));
    assert!(failure("[0..3]").message.contains("is not data"));
    assert!(failure("|| 1").message.contains("cannot be a function"));
}

#[test]
fn a_stage_is_any_function_of_up_to_three_parameters() {
    let body = "const STEP = 10;
                fn raise(n) { n + global::STEP }
                fn tag(mark, n, item) { `${mark}${n}/${item}` }
                pipeline([1, 2], raise, Fn(\"tag\").curry(\"n\"), Fn(\"agent\"), |text, item, index| [text, item, index])";
    assert_eq!(result(body), json!([["N11/1", 1, 0], ["N12/2", 2, 1]]));
    assert_eq!(result("const ITEMS = [1]; ITEMS.pipeline(|| 5)"), json!([5]));
    assert!(run("pipeline([1], |a, b, c, d| a)").notices[0].contains("at most (previous, item, index)"));
    assert!(run("parallel([|a| a])").notices[0].contains("without parameters"));
}

#[test]
fn the_cap_on_arrays_holds_inside_results() {
    let error = failure("parallel([|| { let long = []; long.pad(4097, 0); #{ long: long } }])");
    assert!(error.message.contains("array length 4097 exceeds the maximum of 4096"), "{error}");
}

#[test]
fn json_is_json() {
    assert_eq!(result(r#"#{ b: [1, 2.5, ()], a: "é\u0001" }.to_json()"#), r#"{"a":"é\u0001","b":[1,2.5,null]}"#);
    assert_eq!(result("to_json([1], 2)"), "[\n  1\n]");
    assert_eq!(result(r#"parse_json("[7, null, \"\\/\"]").map(|x| type_of(x))"#), json!(["i64", "()", "string"]));
    assert_eq!(failure(r#"parse_json("{a: 1}")"#).name, "SyntaxError");
}

#[test]
fn arrays_can_be_compacted_flattened_and_joined() {
    let body = r#"const A = [[1, [2]], (), false]; [A.compact(), A.flatten(), ["a", 1, 2.5].join("-"), [].join("-")]"#;
    assert_eq!(result(body), json!([[[1, [2]], false], [1, [2], null, false], "a-1-2.5", ""]));
}

#[test]
fn the_bounded_functions_do_what_rhais_own_do() {
    let engine = rhai::Engine::new();
    for expression in [
        r#"let s = "ab"; s.pad(5, 'é'); s.pad(8, "xy"); s.pad(2, "z"); s.pad(-1, "z"); s.pad(20, ""); s"#,
        r#"let s = "a-b-"; s.replace("-", "++"); s.replace('a', "z"); s.replace("", "."); s"#,
        r#"let s = ""; s.replace("", "x"); s"#,
        "let a = [1]; a.pad(3, [0]); a.pad(1, 9); a.pad(-4, 9); a",
        r#"const A = [3, 4]; [A.map(|x| x * 2), A.map(|x, i| x * i), A.map(|| this + 1), A.map(Fn("to_string"))]"#,
    ] {
        let shown = format!("to_debug({{ {expression} }})");
        assert_eq!(result(&shown), engine.eval::<String>(&shown).unwrap());
    }
}

#[test]
fn print_and_log_write_log_lines() {
    assert_eq!(run(r#"print([1]); debug("b"); log(1.5); log(2); log(());"#).logs, ["[1]", "\"b\"", "1.5", "2", "null"]);
}

#[test]
fn null_in_a_prompt_gets_a_notice() {
    let report = run("let draft = ();\nlog(`${draft}`); agent(\"fine\");\nagent(`Check ${draft}`)");
    assert_eq!(report.notices.len(), 1);
    assert!(report.notices[0].contains("`null` was put into a prompt") && report.notices[0].contains(":4"));
}

#[test]
fn continue_in_a_do_loop_tests_the_condition() {
    assert_eq!(result("let i = 0; do { i += 1; if i < 10 { continue; } } while i < 3; i"), 3);
    assert_eq!(result("let i = 0; do { i += 1; if i < 10 { continue; } } until i == 4; i"), 4);
}

#[test]
fn a_loop_gives_its_value_after_an_inner_loop() {
    assert_eq!(result("[1, loop { if true { for x in [1] {} break 5; } }]"), json!([1, 5]));
    assert_eq!(result("let sum = 0; for x in [1, (), 3] { let y = x ?? continue; sum += y; } sum"), 4);
}

#[test]
fn recursion_through_callbacks_is_not_exponential() {
    assert_eq!(
        result("fn depth(n) { if n == 0 { 0 } else { [n].reduce(|sum, x| depth(x - 1) + 1) } } depth(200)"),
        200
    );
}

#[test]
fn each_language_calls_the_other() {
    let javascript = "export const meta = { name: 'js', description: 'Either side' }
                      return args ? { js: await agent(args.word) } : workflow('rhai', { word: 'b' })";
    let javascript = Workflow::compile(Source::new("either.js", javascript)).unwrap();
    let rhai = compile(r#"if args == () { workflow("js", #{ word: "a" }) } else { #{ rhai: agent(args.word) } }"#);
    for (parent, child, expected) in
        [(&rhai, javascript.clone(), json!({ "js": "A" })), (&javascript, rhai.clone(), json!({ "rhai": "B" }))]
    {
        let children = Arc::new(move |_: &ChildRef| Ok(child.clone()));
        assert_eq!(
            result_of(simulate(parent, RunOptions { children: Some(children), ..Default::default() })),
            expected
        );
    }
}

#[test]
fn a_script_means_the_same_however_it_was_saved() {
    let text = "#!/usr/bin/env rhaiflow\nlet meta = #{ name: `é`, description: \"d\" };\nagent(`one\ntwo → ${1}`)";
    for text in [text.to_owned(), format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
        let workflow = Workflow::compile(Source::new("a b.RHAI", text)).unwrap();
        assert_eq!(result_of(simulate(&workflow, RunOptions::default())), "ONE\nTWO → 1");
    }
}
