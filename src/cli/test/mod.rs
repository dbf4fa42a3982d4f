//! `rhaiflow test`.

mod case_files;
pub mod flags;
mod output;
mod targets;
mod written;

use std::path::{Path, PathBuf};

use rhaiflow::explore::{Exploration, Options, explore};
use rhaiflow::runtime::{LoadError, Workflow};

use self::flags::SearchFlags;
use self::output::{Format, Printer};
use self::targets::Targets;
use super::common::output::say;
use super::common::store::StoreFlag;
use super::common::units::plural;
use super::exit::{Exit, UsageError};
use super::run::script;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  rhaiflow test audit.js                       Explore it, and run audit.test.yaml if there is one
  rhaiflow test audit.js --save                Keep each finding as a test
  rhaiflow test .claude/workflows --format junit
  rhaiflow test --from-run wf_5c20e7d1-a93     Make a test of a stored run")]
pub struct Args {
    /// Scripts, names of saved workflows, case files, or folders [default: the project's .claude/workflows]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Add a test for each finding to the script's NAME.test.yaml
    #[arg(long, conflicts_with_all = ["no_explore", "from_run"])]
    save: bool,
    /// Run only the written tests
    #[arg(long)]
    no_explore: bool,
    /// Write the snapshots of the written tests, instead of comparing with them
    #[arg(long)]
    update: bool,
    /// Add a test that replays a stored run to the tests of its script, or of PATH
    #[arg(long, value_name = "RUN_ID")]
    from_run: Option<String>,
    #[command(flatten)]
    store: StoreFlag,
    #[command(flatten)]
    search: SearchFlags,
}

pub fn main(args: Args) -> Result<Exit, UsageError> {
    let options = args.search.options()?;
    let targets = match &args.from_run {
        Some(id) => Targets::of_case_file(case_files::export(&args.store.open()?.find(id)?, &args.paths, &options)?),
        None => Targets::find(&args.paths)?,
    };
    if args.no_explore && targets.case_files.is_empty() {
        return Err(UsageError::new("there are no written tests: those of NAME.js are in NAME.test.yaml beside it"));
    }
    let mut printer = Printer::new(if args.json { Format::Json } else { args.format });
    for path in &targets.case_files {
        printer.tests(path, written::run(path, &options, args.update))?;
    }
    for path in targets.scripts.iter().filter(|_| !args.no_explore) {
        match explore_script(path, &options) {
            Ok((workflow, file, exploration)) => {
                let saved = args.save.then(|| save(&exploration, file.as_deref())).transpose();
                printer.exploration(workflow.source(), exploration)?;
                saved?.flatten().into_iter().for_each(say);
            }
            Err(error) => printer.refusal(path, &error),
        }
    }
    printer.finish()
}

fn explore_script(path: &Path, options: &Options) -> Result<(Workflow, Option<PathBuf>, Exploration), LoadError> {
    let (workflow, file) = script::load(path)?;
    let exploration = explore(&workflow, options);
    Ok((workflow, file, exploration))
}

/// Gives what to tell the user.
fn save(exploration: &Exploration, script: Option<&Path>) -> Result<Option<String>, UsageError> {
    if exploration.findings.is_empty() {
        return Ok(None);
    }
    let script = script.ok_or_else(|| UsageError::new("a built-in workflow has no folder to save tests in"))?;
    let cases = exploration.findings.iter().map(|finding| finding.to_case(case_files::name_of(script)));
    let file = case_files::beside(script);
    let added = case_files::add(&file, cases)?;
    Ok(Some(format!("saved {} in {}", plural(added, "new test"), targets::shown(&file))))
}
