//! `rhaiflow test` and `rhaiflow plan`.

mod args;
mod command;
mod findings;
mod plan;

use rhaiflow::runtime::Workflow;
use rhaiflow::source::Source;

/// `body` begins on line 2.
fn script(body: &str) -> String {
    format!("export const meta = {{ name: 'case', description: 'A test' }}\n{body}")
}

fn workflow(body: &str) -> Workflow {
    Workflow::compile(Source::new("case.js", script(body))).unwrap()
}

fn rhai_workflow(body: &str) -> Workflow {
    let text = format!("let meta = #{{ name: \"case\", description: \"A test\" }};\n{body}");
    Workflow::compile(Source::new("case.rhai", text)).unwrap()
}

fn example(name: &str) -> Workflow {
    Workflow::read(format!("{}/examples/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}
