//! The library as a host uses it.

mod backends;
mod handle;
mod mock;
mod replay;
mod replay_property;

use rhaiflow::runtime::Workflow;
use rhaiflow::source::Source;

fn workflow(body: &str) -> Workflow {
    let text = format!("export const meta = {{ name: 'trial', description: 'A test' }}\n{body}");
    Workflow::compile(Source::new("trial.js", text)).unwrap_or_else(|refusal| panic!("{refusal}"))
}
