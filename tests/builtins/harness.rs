//! Runs short scripts and tables of expressions, for these tests and those of `tests/text`.

use rhaiflow::simulation::{Mock, Simulator};
use rhaiflow::{Report, RunOptions, Source, Workflow};

pub fn compile(body: &str) -> Workflow {
    let script = format!("export const meta = {{ name: 'case', description: 'case' }};\n{body}");
    Workflow::compile(Source::new("case.js", script)).unwrap_or_else(|refusal| panic!("{}", refusal.render(false)))
}

pub fn run(workflow: &Workflow, options: RunOptions) -> Report {
    workflow.simulate(&Simulator::new(Mock::new(0)), options)
}

/// In `table`, each expression is followed by a line with its outcome.
pub fn assert_values(table: &str) {
    let lines: Vec<_> = table.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).collect();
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

/// Each expression ends the run past a `catch`, with the name of its feature.
pub fn assert_left_out(cases: &[(&str, &str)]) {
    for (expression, feature) in cases {
        let report = run(&compile(&format!("try {{ {expression} }} catch {{}}")), RunOptions::default());
        assert_eq!(report.error.expect(expression).message, format!("rhaiflow does not support {feature}"));
    }
}
