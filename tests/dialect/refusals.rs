//! The S rules in their Rhai form.

use rhaiflow::{Source, Workflow};

use crate::{compile, result, source};

/// The rule and the line of each reason.
#[track_caller]
fn reasons(source: Source) -> Vec<(&'static str, u32)> {
    let refusal = Workflow::compile(source.clone()).expect_err("it was accepted");
    refusal.diagnostics().iter().map(|reason| (reason.rule, source.line_of(reason.span.start))).collect()
}

#[test]
fn meta_is_a_literal_and_comes_first() {
    let fine = r#"#{ name: "n", description: "d" }"#;
    for (text, expected) in [
        (String::new(), vec![("meta-first", 1)]),
        (format!("let x = 1;\nlet meta = {fine};"), vec![("meta-first", 2)]),
        (format!("fn f() {{}}\nlet meta = {fine};"), vec![("meta-first", 2)]),
        (format!("export const meta = {fine};"), vec![("meta-first", 1)]),
        ("let meta = 5;".into(), vec![("meta-literal", 1)]),
        (
            "let meta = #{ name: \"a\" + \"b\",\n description: `${1}`,\n more: [|| 1] };".into(),
            (1..=3).map(|line| ("meta-literal", line)).collect(),
        ),
        (r#"let meta = #{ name: "", description: 1 };"#.into(), vec![("meta-fields", 1); 2]),
    ] {
        assert_eq!(reasons(Source::new("test.rhai", &text)), expected, "{text}");
    }
}

#[test]
fn meta_is_read_like_javascripts() {
    let text = r#"// A comment.
        const meta = #{ name: "n", description: "d", whenToUse: "w", other: -1.5, phases: [#{ title: "A" }, #{}] };"#;
    let workflow = Workflow::compile(Source::new("test.rhai", text)).unwrap();
    assert_eq!(workflow.meta().when_to_use.as_deref(), Some("w"));
    assert_eq!(workflow.meta().phases.iter().map(|phase| &phase.title).collect::<Vec<_>>(), ["A"]);
}

#[test]
fn every_forbidden_thing_is_reported_at_once() {
    let body =
        "import \"m\" as m;\nfn dead() { eval(\"1\") }\nlet f = || timestamp();\nif false { 5.sleep(); }\nexit(1);";
    let expected = [("no-import", 2), ("no-import", 3), ("nondeterminism", 4), ("nondeterminism", 5), ("syntax", 6)];
    assert_eq!(reasons(source(body)), expected);
}

#[test]
fn strings_and_the_scripts_own_functions_do_not_count() {
    assert_eq!(result("fn timestamp() { \"sleep(1)\" } // eval(1)\ntimestamp()"), "sleep(1)");
}

#[test]
fn a_jump_out_of_an_unfinished_expression_is_refused() {
    assert_eq!(reasons(source("for x in [1] {\n  log(1 + if true { continue } else { 2 });\n}")), [("syntax", 3)]);
}

#[test]
fn deep_source_is_refused_and_ordinary_depth_is_not() {
    let deep = |open: &str, close: &str, depth| format!("let a = 1; {}a{}", open.repeat(depth), close.repeat(depth));
    for (open, close) in [
        ("(", ")"),
        ("[", "]"),
        ("{", "}"),
        ("|| ", ""),
        ("- ", ""),
        ("", "+a"),
        ("", ".b"),
        ("", "[0]"),
        ("`${", "}`"),
    ] {
        assert_eq!(reasons(source(&deep(open, close, 50_000))), [("syntax", 2)], "{open}{close}");
        compile(&deep(open, close, 60));
    }
}

#[test]
fn a_script_over_the_size_limit_is_refused() {
    assert_eq!(reasons(source(&" ".repeat(600_000))), [("source-text", 1)]);
}
