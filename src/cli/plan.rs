//! `rhaiflow plan`.

use std::path::PathBuf;

use rhaiflow::diagnostic::printable;
use rhaiflow::explore::plan;

use super::common::output::{print_json, to_stdout};
use super::common::units::plural;
use super::exit::{Exit, UsageError};
use super::run::script;
use super::test::flags::SearchFlags;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  rhaiflow plan examples/tournament.js
  rhaiflow plan audit.js --args '{\"folder\": \"src\"}' --format mermaid")]
pub struct Args {
    /// A script, or the name of a saved workflow
    #[arg(value_name = "SCRIPT|NAME")]
    script: PathBuf,
    /// How to print the plan
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    #[command(flatten)]
    search: SearchFlags,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Mermaid,
}

pub fn main(args: Args) -> Result<Exit, UsageError> {
    let format = if args.json { Format::Json } else { args.format };
    let options = args.search.options()?;
    let workflow = match script::load(&args.script) {
        Ok((workflow, _)) => workflow,
        Err(error) => return script::refuse(&error, format == Format::Json),
    };
    let plan = plan(&workflow, &options);
    match format {
        Format::Json => print_json(&plan),
        Format::Mermaid => to_stdout(|stdout| stdout.write_all(plan.to_mermaid().as_bytes())),
        Format::Text => to_stdout(|stdout| {
            writeln!(stdout, "{}: {}\n\n{plan}\n", printable(&plan.name), printable(&workflow.meta().description))?;
            let runs = plural(plan.runs, "simulated run");
            writeln!(
                stdout,
                "The least is for a run in which every agent answers. Observed figures come from {runs}."
            )?;
            plan.inferred_args.iter().try_for_each(|args| {
                writeln!(stdout, "Those had made-up args, so pass --args for yours: {}", printable(&args.to_string()))
            })
        }),
    }?;
    Ok(Exit::Success)
}
