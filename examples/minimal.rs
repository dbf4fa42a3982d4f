//! The least that it takes to run a workflow with an agent of your own: `cargo run --example minimal`.

use rhaiflow::backend;
use rhaiflow::runtime::{RunOptions, Workflow};
use rhaiflow::source::Source;

const SCRIPT: &str = "
export const meta = { name: 'greet', description: 'Greet each guest' }

return parallel(args.map(guest => () => agent(`Greet ${guest}.`)))
";

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let workflow = Workflow::compile(Source::new("greet.js", SCRIPT))?;
    // This is where you would ask a model.
    let agent = backend::from_fn(|request| async move { request.prompt.replace("Greet", "Welcome,") });
    let report = workflow.run(agent, RunOptions::with_args(["Ada", "Grace"])?).await;
    println!("{:#?}", report.output::<Vec<String>>()?);
    Ok(())
}
