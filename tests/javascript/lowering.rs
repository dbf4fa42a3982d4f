//! JavaScript beside its lowered form, and what happens to a listing that was edited.

use rhaiflow::{RunOptions, Source, Workflow};

use crate::{compile, run_with, source};

#[test]
fn lowered_forms() {
    for entry in std::fs::read_dir("tests/javascript/lowering").unwrap() {
        let path = entry.unwrap().path();
        let workflow = Workflow::read(&path).unwrap();
        let rhai = workflow.to_rhai().unwrap();
        let (_version, rhai) = rhai.split_once('\n').unwrap();
        insta::assert_snapshot!(workflow.meta().name.as_str(), format!("{}\n---{rhai}", workflow.source().text()));
    }
}

fn edited(from: &str, to: &str) -> Result<Workflow, String> {
    let listing = compile("return 1").to_rhai().unwrap();
    assert!(listing.contains(from));
    Workflow::compile(Source::new("test.rhai", listing.replace(from, to))).map_err(|refusal| refusal.to_string())
}

#[test]
fn a_broken_listing_is_refused() {
    assert!(edited("return 1.0", "return (").unwrap_err().contains("Unexpected"));
    assert!(edited(env!("CARGO_PKG_VERSION"), "0.0.0").unwrap_err().contains("another version"));
    assert!(edited("\"form\"", "\"from\"").unwrap_err().contains("bad header"));
}

#[test]
fn a_listing_with_code_of_its_own_is_refused() {
    let edits = [
        ("closure(missing_9)", "no such function"),
        ("let s = \"ab\"; loop { s += s; }", "writes nothing like this"),
        ("body_0(at, how, sent)", "no operation `body_0`"),
        ("return nobody", "no `nobody`"),
    ];
    for (edit, cause) in edits {
        assert!(edited("return 1.0", edit).unwrap_err().contains(cause), "{edit}");
    }
}

#[test]
fn an_edited_listing_cannot_take_the_host_down() {
    for edit in
        ["next(1.0)", "invoke_method()", "advance(1.0, iterate(array(2.0)))", "add_all(get_global(\"Math\"), object())"]
    {
        let report = run_with(&edited("return 1.0", edit).unwrap(), RunOptions::default());
        assert_eq!(report.error.unwrap().name, "LoweringError", "{edit}");
    }
}

#[test]
fn source_that_trips_the_parser_is_refused() {
    for body in [
        "(a, 1 => 2)",
        "(a, b.c => 2)",
        "(a, f() => 2)",
        "(a, [b] => 2)",
        "(a, b = c.d => 2)",
        "async(a, [b] => 2)",
        "(1 => )",
    ] {
        assert!(Workflow::compile(source(body)).is_err(), "{body}");
    }
}

#[test]
fn what_is_left_out_is_refused_where_it_can_be_seen() {
    let uses =
        [("1n", "BigInt"), ("if (0) new Proxy({}, {})", "Proxy"), ("Object.defineProperty()", "Object.defineProperty")];
    for (body, feature) in uses {
        let refusal = Workflow::compile(source(body)).unwrap_err().to_string();
        assert!(refusal.contains(&format!("does not support {feature}")), "{refusal}");
    }
    compile("const Proxy = 1; return Proxy");
}

#[test]
fn what_is_left_out_fails_past_catch_otherwise() {
    let workflow = compile("try { globalThis['Pro' + 'xy'] } catch { return 'caught' } finally { log('finally') }");
    let report = run_with(&workflow, RunOptions::default());
    assert_eq!(report.error.unwrap().message, "rhaiflow does not support Proxy");
    assert!(report.logs.is_empty());
}
