//! `rhaiflow check`.

pub mod files;
mod formats;
pub mod message;
mod report;
mod sarif;
mod settings;

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;

use rhaiflow::diagnostic::{Diagnostic, Severity, printable, rule};
use rhaiflow::lint::{self, Settings};
use rhaiflow::source::{Source, SourceError, Span};

use self::files::Input;
use self::formats::Format;
use self::report::Report;
pub use self::settings::settings_for;
use super::common::output::{has_color, say, to_stdout};
use super::common::parallel;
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
struct Checked {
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
    let color = if fixes_stdin { has_color(&io::stderr()) } else { has_color(&io::stdout()) };
    let outcomes = parallel::map(&inputs, |input| {
        let checked = check(input, &settings[input.folder()], &args)?;
        Ok::<_, String>(checked.map(|script| Report::of(&script, args.format, color)))
    });
    let mut report = Report::default();
    let mut has_failed = false;
    for outcome in outcomes {
        match outcome {
            Ok(script) => script.into_iter().for_each(|script| report.add(script)),
            Err(cause) => {
                say(format_args!("error: {}", printable(&cause)));
                has_failed = true;
            }
        }
    }
    if report.is_empty() {
        return if has_failed { Ok(Exit::Refused) } else { Err(files::none_found(&args.paths)) };
    }

    let entries = std::mem::take(&mut report.entries);
    if fixes_stdin {
        // With stderr closed there is nowhere left to complain.
        let _ = args.format.write(entries, &mut io::BufWriter::new(io::stderr().lock()));
    } else {
        to_stdout(|stdout| args.format.write(entries, stdout))?;
    }
    if matches!(args.format, Format::Text | Format::Github) {
        say(report.summary());
    }
    let threshold = if args.deny_warnings { Severity::Warning } else { Severity::Error };
    Ok(match (has_failed, report.has_any(threshold)) {
        (true, _) => Exit::Refused,
        (_, true) => Exit::Failure,
        _ => Exit::Success,
    })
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
