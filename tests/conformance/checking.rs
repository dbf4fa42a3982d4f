//! Reading case files, and holding reports against them.

use std::fs;

use rhaiflow::cases::{Case, CaseFile, Profile, run, suite};
use serde_json::{Value, json};

fn case(fields: &str) -> Case {
    CaseFile::parse(&format!("cases: [{{ name: a, body: '', {fields} }}]")).unwrap().cases.remove(0)
}

/// The fields in which `report`, by default that of a completed run, falls short of `expect`.
fn differing(expect: &str, mut report: Value) -> Vec<String> {
    report.as_object_mut().unwrap().entry("status").or_insert(json!("completed"));
    let differences = case(&format!("expect: {expect}")).check(&serde_json::from_value(report).unwrap());
    differences.into_iter().map(|difference| difference.field).collect()
}

#[test]
fn each_expectation_accepts_the_right_report_and_no_other() {
    let error = |error: Value| json!({ "error": error });
    let call = |field: &str, value: Value| {
        let mut call = json!({ "prompt": "p", "attempts": 1 });
        call[field] = value;
        json!({ "calls": [call] })
    };
    let journal = |key: &str| json!({ "journal": [{ "type": "own" }, { "type": "started", "key": key, "own": 1 }] });
    let table = [
        ("{ status: stopped }", "status", json!({ "status": "stopped" }), json!({})),
        (
            "{ result: { a: 1, b: 2 } }",
            "result",
            json!({ "result": { "b": 2, "a": 1.0 } }),
            json!({ "result": { "a": 1 } }),
        ),
        ("{ result: [no] }", "result", json!({ "result": ["no"] }), json!({ "result": ["no", "no"] })),
        ("{ noFindings: true }", "status", json!({ "status": "failed" }), json!({ "status": "refused" })),
        ("{ result: null }", "result", json!({ "result": null }), json!({})),
        ("{ noResult: true }", "result", json!({}), json!({ "result": null })),
        ("{ error: { name: A } }", "error.name", error(json!({ "name": "A" })), error(json!({ "name": "B" }))),
        ("{ error: { contains: b } }", "error.message", error(json!({ "message": "abc" })), error(json!({}))),
        ("{ error: { line: 2 } }", "error.line", error(json!({ "line": 2 })), error(json!({ "line": 3 }))),
        ("{ logs: [] }", "logs", json!({ "logs": [] }), json!({})),
        ("{ notices: [b] }", "notices", json!({ "notices": ["x", "abc"] }), json!({ "notices": ["x"] })),
        ("{ phases: [a, b] }", "phases", json!({ "phases": ["a", "b"] }), json!({ "phases": ["b", "a"] })),
        ("{ ran: [] }", "ran", call("attempts", json!(0)), call("attempts", json!(1))),
        ("{ calls: [{}] }", "calls", call("label", json!("l")), json!({ "calls": [] })),
        ("{ calls: [{ contains: b }] }", "calls[0].prompt", call("prompt", json!("abc")), call("prompt", json!("a"))),
        ("{ calls: [{ model: null }] }", "calls[0].model", call("model", json!(null)), call("model", json!("m"))),
        ("{ calls: [{ cached: true }] }", "calls[0].cached", call("cached", json!(true)), call("cached", json!(false))),
        ("{ durationMs: 5 }", "durationMs", json!({ "durationMs": 5 }), json!({ "durationMs": 6 })),
        (
            "{ peakConcurrency: { min: 1, max: 2 } }",
            "peakConcurrency",
            json!({ "peakConcurrency": 2 }),
            json!({ "peakConcurrency": 3 }),
        ),
        ("{ journal: [{ key: k }] }", "journal", journal("k"), journal("other")),
    ];
    for (expect, field, right, wrong) in table {
        assert_eq!(differing(expect, right), [""; 0], "{expect}");
        assert_eq!(differing(expect, wrong), [field], "{expect}");
    }
}

#[test]
fn a_refusal_after_an_agent_has_run_is_none() {
    let report = json!({ "status": "refused", "calls": [{ "prompt": "p", "attempts": 1 }] });
    assert_eq!(differing("{ status: refused }", report), ["ran"]);
}

#[test]
fn a_second_run_is_checked_too() {
    let case = case("resume: { expect: { result: 1 } }");
    let field = |report| case.check(&serde_json::from_value(report).unwrap()).remove(0).field;
    assert_eq!(field(json!({ "status": "completed" })), "resume");
    assert_eq!(field(json!({ "status": "completed", "resumed": { "status": "completed" } })), "resume.result");
}

#[test]
fn a_faulty_case_file_is_refused_with_its_cause() {
    let table = [
        ("cases: [{ name: a, body: '', expect: { reslt: 1 } }]", "reslt"),
        ("cases: [{ name: a }]", "exactly one of `body`, `script` and `workflow`"),
        ("cases: [{ name: a, body: '' }, { name: a, body: '' }]", "another case has this name"),
        ("cases: [{ name: a, body: '', replies: [{ prompt: p }] }]", "reply 1 needs"),
        ("cases: [{ name: a, body: '', resume: { replies: [{}] } }]", "in `resume`, reply 1 needs"),
        ("cases: [{ name: a, body: '', options: { concurrency: 0 } }]", "at least 1"),
        ("cases: [{ name: a, body: '', padTo: 99999999999 }]", "`padTo` is above"),
        ("cases:\n  - name: a\n    body: [", "line 3"),
    ];
    for (text, cause) in table {
        let error = CaseFile::parse(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
}

#[test]
fn a_case_cannot_write_outside_its_project() {
    let outside = tempfile::tempdir().unwrap();
    let target = outside.path().join("escaped");
    for path in ["../escaped", "~/../escaped", target.to_str().unwrap()] {
        let request = case(&format!("files: {{ {}: text }}", json!(path))).request().unwrap();
        assert!(run(&request, None).unwrap_err().to_string().contains("leads out of"), "{path}");
    }
    assert!(!target.exists());
}

#[test]
fn a_workflow_is_found_beside_a_file_saved_on_windows() {
    let folder = tempfile::Builder::new().prefix("mes tâches ").tempdir().unwrap();
    let script = "export const meta = { name: 'n', description: 'd' }\nreturn agent('p')";
    let cases = "\u{feff}cases:\n- name: a\n  workflow: w.js\n  replies:\n  - text: |\n      one\n      two\n";
    fs::write(folder.path().join("w.js"), script).unwrap();
    fs::write(folder.path().join("w.test.yaml"), cases.replace('\n', "\r\n")).unwrap();
    let file = CaseFile::read(&folder.path().join("w.test.yaml")).unwrap();
    let runs = run(&file.cases[0].request().unwrap(), None).unwrap();
    assert_eq!(runs.first.report.result, Some(json!("one\ntwo\n")));
}

#[test]
fn a_case_file_reads_back_as_it_was_written() {
    for (name, file) in suite() {
        assert_eq!(CaseFile::parse(&file.to_yaml().unwrap()).unwrap(), file, "{name}");
    }
}

#[test]
fn profiles_choose_by_basis() {
    let profiles =
        |fields| [Profile::Documented, Profile::Reference, Profile::Rhaiflow].map(|it| it.includes(&case(fields)));
    assert_eq!(profiles("basis: doc"), [true, true, true]);
    assert_eq!(profiles("basis: doc, superseded: true"), [true, false, true]);
    assert_eq!(profiles("basis: ref"), [false, true, true]);
    assert_eq!(profiles("basis: ours"), [false, false, true]);
}
