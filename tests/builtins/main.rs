//! The built-ins, other than those for text, numbers and dates.
#![cfg(feature = "javascript")]

mod containment;
mod json;
mod manual;

use rhaiflow::simulation::{Mock, Simulator};
use rhaiflow::{Report, RunOptions, Source, Workflow};

fn compile(body: &str) -> Workflow {
    let script = format!("export const meta = {{ name: 'case', description: 'case' }};\n{body}");
    Workflow::compile(Source::new("case.js", script)).unwrap_or_else(|refusal| panic!("{}", refusal.render(false)))
}

fn run(workflow: &Workflow, options: RunOptions) -> Report {
    workflow.simulate(&Simulator::new(Mock::new(0)), options)
}

#[test]
fn expressions_have_their_values() {
    let lines: Vec<_> = include_str!("values.txt").lines().filter(|line| !line.starts_with('#')).collect();
    let lines: Vec<_> = lines.into_iter().filter(|line| !line.is_empty()).collect();
    let mut wrong = Vec::new();
    for case in lines.chunks(2) {
        let (expression, expected) = (case[0], case[1].strip_prefix("  => ").expect("a value follows each expression"));
        let workflow = compile(&format!("{}\nreturn outcome(() => ({expression}))", include_str!("prelude.js")));
        let actual = run(&workflow, RunOptions::default()).output::<String>().unwrap_or_else(|error| error.to_string());
        if actual != expected {
            wrong.push(format!("{expression}\n  expected {expected}\n  got      {actual}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn what_is_left_out_fails_by_name_past_catch() {
    for (expression, feature) in [
        ("[].values().map(n => n)", "Iterator.prototype.map"),
        ("(function* () {})().toArray()", "Iterator.prototype.toArray"),
        ("({}).constructor.defineProperty", "Object.defineProperty"),
        ("Object.create(null, { a: { value: 1 } })", "Object.create with property descriptors"),
        ("JSON.parse('1', (key, value, { source }) => source)", "a JSON reviver's context.source"),
    ] {
        let report = run(&compile(&format!("try {{ {expression} }} catch {{}}")), RunOptions::default());
        assert_eq!(report.error.expect(expression).message, format!("rhaiflow does not support {feature}"));
    }
}
