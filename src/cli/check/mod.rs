//! `rhaiflow check`.

pub mod files;
pub mod formats;
mod sarif;

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rhaiflow::catalog::Catalog;
use rhaiflow::diagnostic::{Diagnostic, Severity, printable, rule};
use rhaiflow::lint::{self, Settings};
use rhaiflow::runtime::{ChildRef, Lookup, LookupError, Workflow};
use rhaiflow::source::{Source, SourceError, Span};

use self::files::Input;
use self::formats::Format;
use super::common::output::{has_color, say, to_stdout};
use super::common::units::plural;
use super::config::Config;
use super::exit::{Exit, UsageError};

const EXAMPLES: &str = "Examples:
  rhaiflow check
  rhaiflow check review.js --fix
  rhaiflow check . --format github --deny-warnings
  rhaiflow check --explain null-result";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Scripts, folders to search for workflows, or `-` for stdin [default: the project's .claude/workflows]
    paths: Vec<PathBuf>,
    /// How findings are written
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Make the safe fixes. A script from stdin is written to stdout, and its findings to stderr
    #[arg(long)]
    fix: bool,
    /// Exit with 1 on a warning too
    #[arg(long)]
    deny_warnings: bool,
    /// Leave hints out
    #[arg(long)]
    no_hints: bool,
    /// The path that stdin stands for, which decides its language and settings
    #[arg(long, value_name = "PATH", default_value = "<stdin>")]
    stdin_filename: PathBuf,
    /// Say what a rule finds and why, or list the rules
    #[arg(long, value_name = "RULE", exclusive = true)]
    explain: Option<Option<String>>,
}

/// A script, and what was found in it.
pub struct Checked {
    source: Source,
    found: Vec<Diagnostic>,
    fixes: usize,
}

pub fn main(args: Args) -> Result<Exit, UsageError> {
    if let Some(id) = &args.explain {
        return explain(id.as_deref());
    }
    let inputs = files::collect(&args.paths, &args.stdin_filename)?;
    let fixes_stdin = args.fix && inputs.iter().any(|input| input.is_stdin);
    if fixes_stdin && inputs.len() > 1 {
        return Err(UsageError::new("`--fix` takes either stdin or paths, not both"));
    }
    let mut settings = BTreeMap::new();
    for folder in inputs.iter().map(Input::folder) {
        if !settings.contains_key(folder) {
            settings.insert(folder, settings_for(folder)?);
        }
    }
    let outcomes = in_parallel(&inputs, |input| check(input, &settings[input.folder()], &args));
    let mut checked = Vec::new();
    let mut has_failed = false;
    for outcome in outcomes {
        match outcome {
            Ok(script) => checked.extend(script),
            Err(cause) => {
                say(format_args!("error: {}", printable(&cause)));
                has_failed = true;
            }
        }
    }
    if checked.is_empty() {
        return if has_failed { Ok(Exit::Refused) } else { Err(files::none_found(&args.paths)) };
    }

    if fixes_stdin {
        let color = has_color(&io::stderr());
        // With stderr closed there is nowhere left to complain.
        let _ = args.format.write(&checked, color, &mut io::stderr().lock());
    } else {
        to_stdout(|stdout| args.format.write(&checked, has_color(&io::stdout()), stdout))?;
    }
    if matches!(args.format, Format::Text | Format::Github) {
        say(summary(&checked));
    }
    let threshold = if args.deny_warnings { Severity::Warning } else { Severity::Error };
    let has_findings = checked.iter().flat_map(|script| &script.found).any(|found| found.severity >= threshold);
    Ok(match (has_failed, has_findings) {
        (true, _) => Exit::Refused,
        (_, true) => Exit::Failure,
        _ => Exit::Success,
    })
}

/// The settings for the scripts in a folder.
pub fn settings_for(folder: &Path) -> Result<Settings, UsageError> {
    let config = Config::load(folder)?;
    let mut settings = Settings::default();
    for (id, level) in &config.lint {
        settings.set_level(id, level).map_err(|error| {
            let files: Vec<_> = config.files.iter().map(|file| file.display().to_string()).collect();
            UsageError::new(format!("{}: [lint]: {error}", printable(&files.join(" or "))))
        })?;
    }
    let folder = std::path::absolute(folder).map_err(UsageError::new)?;
    settings.set_lookup(Arc::new(move |child: &ChildRef| find_child(child, &folder)));
    Ok(settings)
}

/// Where a run will be started is not known, so a relative path may start at any folder above the script.
fn find_child(child: &ChildRef, folder: &Path) -> Result<Workflow, LookupError> {
    match child {
        ChildRef::Name(_) => Catalog::new(folder, dirs::home_dir()).find(child),
        ChildRef::Path(path) => {
            let found = folder.ancestors().map(|start| start.join(path)).find(|path| path.is_file());
            Ok(Workflow::read(found.as_ref().unwrap_or(path))?)
        }
    }
}

/// `None` for a file that a search came across, and that is no workflow.
fn check(input: &Input, settings: &Settings, args: &Args) -> Result<Option<Checked>, String> {
    let source = match input.read() {
        Ok(source) if input.is_certain || files::is_workflow(&source) => source,
        Err(SourceError::NotUtf8 { .. } | SourceError::TooLarge { .. }) if !input.is_certain => return Ok(None),
        // A broken script is a finding, but stdin could not be handed back after `--fix`.
        Err(error @ (SourceError::NotUtf8 { .. } | SourceError::TooLarge { .. })) if !(args.fix && input.is_stdin) => {
            let found = vec![Diagnostic::error(rule::SOURCE_TEXT, Span::empty(0), error.to_string())];
            return Ok(Some(Checked { source: Source::new(input.path.display().to_string(), ""), found, fixes: 0 }));
        }
        Err(error) => return Err(error.to_string()),
        Ok(_) => return Ok(None),
    };
    let mut checked = if args.fix {
        let fixed = lint::fix(&source, settings);
        if input.is_stdin || fixed.count > 0 {
            input.write(fixed.source.original()).map_err(|cause| format!("cannot write {}: {cause}", source.name()))?;
        }
        Checked { source: fixed.source, found: fixed.remaining, fixes: fixed.count }
    } else {
        Checked { found: lint::check(&source, settings), source, fixes: 0 }
    };
    checked.found.retain(|found| !args.no_hints || found.severity > Severity::Hint);
    Ok(Some(checked))
}

/// Maps `inputs` on all cores, and keeps their order.
fn in_parallel<T: Send>(inputs: &[Input], work: impl Fn(&Input) -> T + Sync) -> Vec<T> {
    let next = AtomicUsize::new(0);
    let take_turns = || {
        let turns = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        turns.map_while(|index| Some((index, work(inputs.get(index)?)))).collect::<Vec<_>>()
    };
    let cores = if inputs.len() > 1 { std::thread::available_parallelism().map_or(1, usize::from) } else { 1 };
    let mut results = std::thread::scope(|scope| {
        let helpers: Vec<_> = (1..cores.min(inputs.len())).map(|_| scope.spawn(take_turns)).collect();
        let mut results = take_turns();
        for helper in helpers {
            results.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}

fn summary(checked: &[Checked]) -> String {
    let found = || checked.iter().flat_map(|script| &script.found);
    let counts = [Severity::Error, Severity::Warning, Severity::Hint].into_iter().filter_map(|severity| {
        let count = found().filter(|found| found.severity == severity).count();
        (count > 0).then(|| plural(count, &severity.to_string()))
    });
    let counts: Vec<String> = counts.collect();
    let counts = if counts.is_empty() { "nothing found".into() } else { counts.join(", ") };
    let fixed = match checked.iter().map(|script| script.fixes).sum() {
        0 => String::new(),
        fixes => format!(" and fixed {}", plural(fixes, "problem")),
    };
    let fixable = match found().filter(|found| found.fix.is_some()).count() {
        0 => String::new(),
        fixable => format!(" `--fix` mends {fixable}."),
    };
    format!("Checked {}{fixed}: {counts}.{fixable}", plural(checked.len(), "script"))
}

fn explain(id: Option<&str>) -> Result<Exit, UsageError> {
    let rule = id.map(lint::rule).transpose().map_err(UsageError::new)?;
    to_stdout(|stdout| match rule {
        Some(rule) => write!(stdout, "# {} ({})\n\n{}", rule.id, rule.severity, rule.explanation()),
        None => {
            lint::rules().try_for_each(|rule| writeln!(stdout, "{:25} {:8} {}", rule.id, rule.severity, rule.summary()))
        }
    })?;
    Ok(Exit::Success)
}
