//! Clauses S1 to S8, as the front end applies and words them.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rhaiflow::diagnostic::Severity;
use rhaiflow::source::{MAX_SOURCE_BYTES, Source, SourceError};

use crate::{META, check, rendered, rules_of, script};

fn errors(source: &Source) -> Vec<&'static str> {
    check(source).iter().filter(|found| found.severity == Severity::Error).map(|found| found.rule).collect()
}

fn shown(text: &str) -> String {
    rendered(&script(text), &check(&script(text)))
}

#[test]
fn every_problem_is_reported_at_once() {
    insta::assert_snapshot!(shown(
        "const title = 'review'\nexport const meta = { name: title, description: 'd' }\nexport default Math.random()\nlet a, a\nreturn (1 +"
    ));
}

#[test]
fn a_stray_backtick_leads_back_to_the_start_of_its_template() {
    insta::assert_snapshot!(shown("return agent(`Check the build.\nThen run `npm test` and report.`)"));
    for prompt in ["Answer so:\n```\nOK\n```", "Run `./build` now", "See ${a} and `b` too"] {
        assert!(shown(&format!("return agent(`{prompt}`)")).contains("the template opens here"), "{prompt}");
    }
    assert!(!shown("return f(`a`.trim(), 1 2)").contains("template"));
}

#[test]
fn meta_is_a_pure_literal() {
    let with =
        |value: &str| errors(&script(&format!("export const meta = {{ name: 'n', description: 'd', x: {value} }}")));
    for pure in ["-1", "true", "null", "/a/g", "`t`", "('s')", "[1, [2]]", "{ 'a b': 1, 2: 3 }"] {
        assert_eq!(with(pure), [""; 0], "{pure}");
    }
    let impure = [
        "undefined",
        "NaN",
        "+1",
        "'a' + 'b'",
        "`${1}`",
        "f()",
        "() => 1",
        "[, 1]",
        "[...[]]",
        "{ a }",
        "{ ...{} }",
        "{ m() {} }",
        "{ get g() {} }",
        "{ ['k']: 1 }",
        "{ a: { constructor: 1 } }",
        "{ '__proto__': 1 }",
    ];
    for value in impure {
        assert_eq!(with(value), ["meta-literal"], "{value}");
    }
}

#[test]
fn early_errors_are_refused() {
    let invalid = [
        "let a; { var a }",
        "{ function f() {} function f() {} }",
        "function f(a, a) {}",
        "(a = 1) => { let a }",
        "try {} catch (e) { let e }",
        "try {} catch ([e]) { var e }",
        "for (let i; ; ) { var i }",
        "break",
        "a: { continue a }",
        "a: for (;;) { () => { break a } }",
        "class C { m() { this.#x } }",
        "class C { #x; #x }",
        "class C { #x; m() { delete this.#x } }",
        "class C { constructor() { super() } }",
        "function f() { super.x }",
        "class C { static prototype() {} }",
        "class C { static { return } }",
        "class C { x = () => arguments }",
        "({ __proto__: 1, __proto__: 2 })",
        "({ a = 1 })",
        "({ eval } = {})",
        "delete (a)",
        "1 = 2",
        "a?.b = 1",
        "/(/",
        "/a/gg",
        "'\\8'",
        "'\\u{1_0}'",
        "010",
        "with (a) {}",
        "var \\u0069f",
        "for (a; b) {}",
        "if (a) async function f() {}",
        "function f() { await 1 }",
        "function f() { return await (1) }",
        "function f(a = 1) { 'use strict' }",
        "var await",
        "(await => 1)",
        "function await() {}",
        "async function f() { var \\u0061wait }",
        "function f() { var await; async () => { await: ; } }",
        "function f() { var await } } {",
    ];
    for body in invalid {
        assert_eq!(errors(&script(body)), ["syntax"], "{body}");
    }
    let valid = [
        "var a; var a; function a() {} function a() {}",
        "try {} catch (e) { var e }",
        "(a = 1) => { var a }",
        "a: b: for (;;) continue a",
        "class C extends Object { get #x() {} set #x(v) {} constructor() { () => super(#x in this) } }",
        "({ __proto__: a, __proto__: b } = {})",
        "return [new.target, arguments]",
        "for await (const a of []);",
        "await 1; function f(await) { await: for (;;) break await; return await(1) }",
        "(function await() {}); () => { let await }",
        "String.raw`\\8`",
        "'\\\\8'",
        "const Date = {}; Date.now",
        "return 'Date.now()' // Math.random()",
        "new Date(0)",
    ];
    for body in valid {
        assert_eq!(errors(&script(body)), [""; 0], "{body}");
    }
}

#[test]
fn modules_and_clocks_are_refused_in_dead_code_too() {
    let found = errors(&script("if (false) { import('a'); import.meta; Date.now; new Date }\nimport b from 'b'"));
    assert_eq!(found, ["no-import", "no-import", "nondeterminism", "nondeterminism", "no-import"]);
}

#[test]
fn only_typescript_is_called_typescript() {
    for typed in
        ["const a: string = ''", "interface A {}", "return args as const", "function f(a?) {}", "return args!.a"]
    {
        assert_eq!(errors(&script(typed)), ["no-typescript"], "{typed}");
    }
    for broken in ["const a: = 1", "function f(a)", "with (a) {}"] {
        assert_eq!(errors(&script(broken)), ["syntax"], "{broken}");
    }
}

#[test]
fn a_script_means_the_same_however_it_was_saved() {
    let text = format!("#!/usr/bin/env rhaiflow\n// →\n{META}const a = await agent(`one\ntwo`)\nreturn '→' + a.length");
    let saved = Source::new("test.js", format!("\u{feff}{}", text.replace('\n', "\r\n")));
    assert_eq!(rules_of(&check(&saved)), ["null-result"]);
    assert_eq!(rendered(&saved, &check(&saved)), shown(&text));
    assert_eq!(saved.position(check(&saved)[0].span.start).to_string(), "6:14");
}

#[test]
fn the_size_limit_is_exact() {
    let of_size = |size: usize| format!("{META}{}", " ".repeat(size - META.len()));
    assert_eq!(errors(&script(&of_size(MAX_SOURCE_BYTES))), [""; 0]);
    assert_eq!(errors(&script(&of_size(MAX_SOURCE_BYTES + 1))), ["source-text"]);
    assert!(matches!(Source::from_reader("endless", std::io::repeat(b' ')), Err(SourceError::TooLarge { .. })));
    assert!(matches!(Source::from_reader("latin", &b"a\n\xe9"[..]), Err(SourceError::NotUtf8 { line: 2, .. })));
}

#[test]
fn a_huge_line_is_cut_and_control_characters_are_shown() {
    let padding = "0,".repeat(50_000);
    insta::assert_snapshot!(shown(&format!("return [{padding} '\u{1b}[2J', Math.random(), {padding}]")));
    assert!(!shown("return agent('a', { '\u{1b}[2J\u{9b}': 1 })").contains(['\u{1b}', '\u{9b}']));
}

const PIECES: &str = "( ) [ ] { } ` ${ ' \" / \\ \\u => ?. ... , ; : ? = + * < > ! # . é 🙂 \n \r \u{2028} /* // a 1 1n await async \
    yield function class if else for of let const export import new return agent( parallel( .map( null schema as";

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_gets_diagnostics_that_lie_within_it(pieces in prop::collection::vec(prop::sample::select(PIECES.split(' ').collect::<Vec<_>>()), 0..12)) {
        let source = script(&pieces.join(" "));
        for found in check(&source) {
            prop_assert!(source.text().get(found.span.range()).is_some());
            prop_assert!(found.render(&source, false).contains("test.js:"));
        }
    }
}

#[test]
fn a_forgotten_async_is_not_taken_for_a_function_named_await() {
    let found = check(&script("args.map(file => { await (agent(file)) })"));
    assert_eq!(found[0].message, "`await` is used in a function that is not async");
}
