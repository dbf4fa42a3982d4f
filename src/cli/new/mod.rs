//! `rhaiflow new`.

use std::fs::File;
use std::io::Write;

use rhaiflow::catalog::{self, SaveError};
use rhaiflow::diagnostic::printable;
use rhaiflow::{Source, Workflow};

use super::common::output::say;
use super::exit::{Exit, UsageError};
use super::save::Place;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  rhaiflow new review-docs && rhaiflow run review-docs --mock")]
pub struct Args {
    /// The workflow's name
    name: String,
    /// Write it in the Rhai dialect instead of JavaScript
    #[arg(long)]
    rhai: bool,
    #[command(flatten)]
    place: Place,
}

pub fn main(args: Args) -> Result<Exit, UsageError> {
    // A name that passes needs no escapes in any of the three files.
    let name = catalog::file_stem(&args.name).map_err(UsageError::new)?;
    let (extension, starter) =
        if args.rhai { ("rhai", include_str!("starter.rhai")) } else { ("js", include_str!("starter.js")) };
    let (folder, file) = (args.place.folder()?, format!("{name}.{extension}"));
    let tests = folder.join(format!("{name}.test.yaml"));
    if tests.exists() {
        return Err(UsageError::new(SaveError::Exists(tests)));
    }

    let workflow = Workflow::compile(Source::new(&file, starter.replace("starter", name))).map_err(UsageError::new)?;
    let script = catalog::save(&workflow, &folder, false).map_err(UsageError::new)?;
    File::create_new(&tests)
        .and_then(|mut out| out.write_all(include_str!("starter.test.yaml").replace("starter.js", &file).as_bytes()))
        .map_err(|cause| UsageError::new(SaveError::Write(tests.clone(), cause)))?;
    say(printable(&format!("Wrote {} and {}", script.display(), tests.display())));
    say(format!("Try it with `rhaiflow run {name} --mock` and `rhaiflow test {name}`."));
    Ok(Exit::Success)
}
