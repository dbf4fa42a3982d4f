//! `rhaiflow resume`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use rhaiflow::backend::Backend;
use rhaiflow::diagnostic::printable;
use rhaiflow::journal::store::{ActiveRun, Settings, StoreError, StoredRun};
use rhaiflow::journal::{Record, Resume, Rule};
use rhaiflow::runtime::{RunOptions, Status, Workflow};

use super::common::output::{print_json, say, to_stdout};
use super::exit::{Exit, UsageError};
use super::run::flags::Flags;
use super::run::launch::{self, Launch, Recorder};
use super::run::{approval, script, summary};

const EXAMPLES: &str = "\
Examples:
  rhaiflow resume last
  rhaiflow resume wf_5c20 --script audit.js --dry-run
  rhaiflow resume wf_5c20 --from 'write the report'

The stored args, caps, limits and back end hold unless a flag says otherwise.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The run's id, the start of it, or `last`
    #[arg(value_name = "RUN_ID")]
    run: String,
    /// Run this file instead of the saved copy of the script, and look its children up anew
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// Keep every call that did not wait for a fresh result, or only those before the first that runs again
    #[arg(long, default_value = "independent", value_parser = rules())]
    rule: Rule,
    /// Throw away the results with this label, and what followed from them
    #[arg(long, value_name = "LABEL")]
    from: Vec<String>,
    /// Keep results although the back end, the model or an agent's definition has changed
    #[arg(long)]
    keep_across_models: bool,
    /// Show what would be reused, and start no agent
    #[arg(long)]
    dry_run: bool,
    /// Work in this directory instead of the one in which the run began
    #[arg(long)]
    here: bool,
    #[command(flatten)]
    flags: Flags,
}

fn rules() -> impl TypedValueParser<Value = Rule> {
    PossibleValuesParser::new(["independent", "prefix"])
        .map(|name| if name == "prefix" { Rule::Prefix } else { Rule::Independent })
}

pub fn main(mut args: Args) -> Result<Exit, UsageError> {
    let stored = args.flags.store.open()?.find(&args.run)?;
    let mut run = stored.lock()?;
    let loaded = args.script.as_ref().map_or_else(|| stored.workflow(), |path| Ok(Workflow::read(path)?));
    let workflow = match loaded {
        Err(StoreError::Script(error)) => return script::refuse(&error, args.flags.json),
        loaded => loaded?,
    };
    check_labels(&args.from, run.records())?;
    let mut settings = args.flags.applied_to(stored.settings()?)?;
    say_which_script(&run, args.script.as_deref())?;
    // From here on, a relative path would mean something else.
    let origin = args.script.as_deref().and_then(|path| std::path::absolute(path).ok());
    args.flags.make_paths_absolute();
    enter_working_dir(&mut settings, args.here)?;
    let is_new_to_real_agents = origin.is_some() || settings.simulated;
    let backend = args.flags.backend.build(&mut settings)?;

    let resume = Resume {
        records: Vec::new(),
        rule: args.rule,
        discard: args.from,
        keep_across_models: args.keep_across_models,
    };
    if args.dry_run {
        let resume = Some(Resume { records: run.records().to_vec(), ..resume });
        let options = RunOptions { resume, run_id: Some(stored.id().clone()), ..settings.into_options() };
        return preview(&workflow, &*backend, options, origin.is_none().then_some(&stored), args.flags.json);
    }
    if is_new_to_real_agents && !approval::is_approved(&workflow, &settings, &args.flags)? {
        return approval::cancel(args.flags.json);
    }
    let recorder = Recorder::open(&args.flags, || {
        run.relaunch(&settings, origin.as_deref().map(|origin| (&workflow, Some(origin))))?;
        Ok(Some(run))
    })?;
    let options = RunOptions { resume: Some(resume), ..settings.into_options() };
    Launch { workflow, backend, options, recorder, flags: &args.flags }.go()
}

fn check_labels(labels: &[String], records: &[Record]) -> Result<(), UsageError> {
    let has_result =
        |wanted: &str| records.iter().any(|it| matches!(it, Record::Result { label, .. } if &**label == wanted));
    let unknown = labels.iter().find(|label| !has_result(label));
    unknown
        .map_or(Ok(()), |label| Err(UsageError::new(format!("--from: no result of this run has the label {label:?}"))))
}

fn say_which_script(run: &ActiveRun, replacement: Option<&Path>) -> Result<(), UsageError> {
    let stored = run.stored();
    let shown = |path: &Path| printable(&path.display().to_string()).into_owned();
    if let Some(path) = replacement {
        say(format!("Resuming {} with {}.", stored.id(), shown(path)));
        return Ok(());
    }
    say(format!("Resuming {} with its saved script, {}.", stored.id(), shown(&run.script_path())));
    let scripts = std::iter::once(stored.summary()?.script).chain(stored.saved_children()?);
    for changed in scripts.filter(|script| script.original_has_changed()).filter_map(|script| script.origin) {
        say(format!(
            "{} has changed since it was saved. To use the files as they are now, pass --script.",
            shown(&changed)
        ));
    }
    Ok(())
}

fn enter_working_dir(settings: &mut Settings, here: bool) -> Result<(), UsageError> {
    match (!here).then(|| std::env::set_current_dir(&settings.working_dir)) {
        Some(Ok(())) => {}
        Some(Err(cause)) if !settings.simulated => {
            let folder = settings.working_dir.display();
            return Err(UsageError::new(format!(
                "cannot enter {folder}, where the run began: {cause}. Pass --here to go on in this directory"
            )));
        }
        _ => settings.working_dir = launch::working_dir()?,
    }
    Ok(())
}

/// `saved` is the run whose copies of the children count, if any do.
fn preview(
    workflow: &Workflow,
    backend: &dyn Backend,
    mut options: RunOptions,
    saved: Option<&StoredRun>,
    json: bool,
) -> Result<Exit, UsageError> {
    options.children = Some(match saved {
        Some(stored) => Arc::new(stored.children(Some(script::children()))?),
        None => script::children(),
    });
    let report = workflow.preview(backend, options);
    if json {
        return print_json(&report).map(|()| Exit::Success);
    }
    to_stdout(|stdout| {
        for call in &report.calls {
            match call.rerun.as_ref().or(call.reason.as_ref()) {
                Some(why) => writeln!(stdout, "run    {}: {}", printable(&call.label), printable(why))?,
                None => writeln!(stdout, "reuse  {}", printable(&call.label))?,
            }
        }
        summary::reuse(&report).iter().try_for_each(|line| writeln!(stdout, "{line}"))?;
        match &report.error {
            Some(error) => writeln!(stdout, "The script would fail: {}", printable(&error.to_string())),
            None if report.status == Status::Completed => {
                writeln!(stdout, "The script would complete with no new agent.")
            }
            None => writeln!(stdout, "Whatever the script calls after a fresh result would run too."),
        }
    })?;
    Ok(Exit::Success)
}
