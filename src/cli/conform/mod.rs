//! `rhaiflow conform`.

mod adapter;
mod known;
mod output;
mod verdict;

use std::io;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use rhaiflow::cases::{self, Case, CaseFile, Profile, Request};

use self::adapter::Adapter;
use self::known::KnownFailures;
use self::output::{Format, Progress};
use self::verdict::{Judged, Tally, Verdict};
use super::common::output::{print_json, to_stdout};
use super::exit::{Exit, UsageError};
use super::run::launch;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  rhaiflow conform --profile rhaiflow
  rhaiflow conform --adapter 'node adapter.mjs' --filter P,L4 --known-failures known.txt")]
pub struct Args {
    /// Case files to run in place of the built-in suite
    files: Vec<PathBuf>,
    /// A shell command that reads one case as JSON and prints a report [default: test rhaiflow itself]
    #[arg(long, value_name = "COMMAND")]
    adapter: Option<String>,
    /// Which cases to run
    #[arg(long, value_enum, default_value_t)]
    profile: Profile,
    /// Run only the cases of these clauses or groups, such as L4 or P
    #[arg(long, value_name = "CLAUSE", value_delimiter = ',')]
    filter: Vec<String>,
    /// Run only the cases whose name contains this
    #[arg(long, value_name = "TEXT")]
    case: Option<String>,
    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// A file that names the cases that may fail, one a line
    #[arg(long, value_name = "FILE")]
    known_failures: Option<PathBuf>,
    /// Add new failures to that file, and remove its stale entries
    #[arg(long, requires = "known_failures")]
    update_known_failures: bool,
    /// How long the adapter may take for one case
    #[arg(long, value_name = "SECONDS", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
    /// How many adapters run at once [default: the number of CPUs]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Print each case as an adapter reads it, one a line, and run nothing
    #[arg(long)]
    print_requests: bool,
    /// Be rhaiflow's own adapter: read one case from stdin and print its report
    #[arg(long, exclusive = true)]
    as_adapter: bool,
}

pub fn main(args: Args) -> Result<Exit, UsageError> {
    if args.as_adapter {
        return be_adapter();
    }
    let all = args.cases()?;
    let chosen: Vec<&Case> = all.iter().filter(|case| args.chooses(case)).collect();
    if chosen.is_empty() {
        return Err(UsageError::new("no case of this profile matches"));
    }
    let requests = chosen.iter().map(|case| case.request()).collect::<Result<Vec<_>, _>>().map_err(UsageError::new)?;
    if args.print_requests {
        requests.iter().try_for_each(print_json)?;
        return Ok(Exit::Success);
    }
    let known = args.known_failures.as_deref().map(|path| KnownFailures::read(path, args.update_known_failures));
    let mut known = known.transpose()?.unwrap_or_default();

    let Some(verdicts) = args.judge(&chosen, &requests)? else { return Ok(Exit::Stopped) };
    let mut results: Vec<Judged> = chosen.into_iter().zip(verdicts).map(Judged::from).collect();
    if args.update_known_failures {
        known.update(&all, &results)?;
    }
    for result in &mut results {
        result.known = result.verdict.is_failure() && known.lists(result.name);
    }
    let stale = known.stale(&all, &results);
    to_stdout(|stdout| stdout.write_all(args.format.render(&results, &stale).as_bytes()))?;

    let tally = Tally::of(&results);
    let is_clean = tally.passed > 0 && tally.failures() == tally.known && stale.is_empty();
    Ok(if is_clean { Exit::Success } else { Exit::Failure })
}

impl Args {
    fn cases(&self) -> Result<Vec<Case>, UsageError> {
        let read = |path: &PathBuf| {
            CaseFile::read(path).map_err(|error| UsageError::new(format!("{}: {error}", path.display())))
        };
        let files: Vec<CaseFile> = match self.files.as_slice() {
            [] => cases::suite().map(|(_, file)| file).collect(),
            paths => paths.iter().map(read).collect::<Result<_, _>>()?,
        };
        let all: Vec<Case> = files.into_iter().flat_map(|file| file.cases).collect();
        // A mistyped clause beside a good one would otherwise go untested without a word.
        match self.filter.iter().find(|wanted| !all.iter().any(|case| cites(case, wanted))) {
            Some(unknown) => Err(UsageError::new(format!("no case tests the clause or group {unknown:?}"))),
            None => Ok(all),
        }
    }

    fn chooses(&self, case: &Case) -> bool {
        self.profile.includes(case)
            && (self.filter.is_empty() || self.filter.iter().any(|wanted| cites(case, wanted)))
            && self.case.as_ref().is_none_or(|part| case.name.contains(part))
    }

    /// A verdict on each case, or `None` if the user interrupted.
    fn judge(&self, cases: &[&Case], requests: &[Request]) -> Result<Option<Vec<Verdict>>, UsageError> {
        let work = cases.iter().copied().zip(requests);
        let Some(command) = &self.adapter else {
            let own = |(case, request)| cases::run(request, None).map(|runs| Verdict::on(case, &runs.observation()));
            return work.map(own).collect::<Result<_, _>>().map(Some).map_err(UsageError::new);
        };
        let jobs = self.jobs.or_else(|| std::thread::available_parallelism().ok()).map_or(1, usize::from);
        let adapter = Adapter { command, timeout: Duration::from_secs(self.timeout.into()) };
        let mut progress = Progress::new(cases.len());
        let verdicts = launch::runtime()?.block_on(adapter.judge_all(work, jobs, || progress.advance()));
        verdicts.map_err(|error| UsageError::new(format!("cannot run the adapter: {error}")))
    }
}

fn cites(case: &Case, wanted: &str) -> bool {
    let mut names = case.clauses.iter().flat_map(|clause| [clause.as_str(), verdict::group_of(clause)]);
    names.any(|name| name.eq_ignore_ascii_case(wanted))
}

fn be_adapter() -> Result<Exit, UsageError> {
    let request: Request = serde_json::from_reader(io::stdin().lock())
        .map_err(|error| UsageError::new(format!("stdin holds no case: {error}")))?;
    let runs = cases::run(&request, None).map_err(UsageError::new)?;
    print_json(&runs.observation())?;
    Ok(Exit::Success)
}
