//! Any text as the body of a script, from the parser to the report.
#![no_main]

use rhaiflow::runtime::Limits;
use rhaiflow::simulation::{Mock, Simulator};
use rhaiflow::{RunOptions, Source, Workflow};

libfuzzer_sys::fuzz_target!(|body: &str| {
    let source = Source::new("fuzz.js", format!("export const meta = {{ name: 'f', description: 'f' }};\n{body}"));
    match Workflow::compile(source) {
        Ok(workflow) => {
            let limits = Limits { steps: 20_000, memory: 8 << 20, depth: 200, timers: 100, ..Limits::default() };
            let options = RunOptions { limits, max_agents: Some(20), ..RunOptions::default() };
            let report = workflow.simulate(&Simulator::new(Mock::new(0)), options);
            // The lowering must never write Rhai that does not run.
            assert!(report.error.as_ref().is_none_or(|error| error.name != "LoweringError"), "{:?}", report.error);
        }
        Err(refusal) => drop(refusal.render(false)),
    }
});
