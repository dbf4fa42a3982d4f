//! The flags that `test` and `plan` share.

use rhaiflow::explore::{Args, Options};

use crate::cli::common::args::ArgsFlags;
use crate::cli::common::units::parse_count;
use crate::cli::exit::UsageError;
use crate::cli::run::script;

#[derive(clap::Args)]
#[command(next_help_heading = "The simulated runs")]
pub struct SearchFlags {
    #[command(flatten)]
    args: ArgsFlags,
    /// Leave `args` undefined, instead of making them up from how the script uses them
    #[arg(long, conflicts_with = "ArgsFlags")]
    no_args: bool,
    /// The script's `budget.total`, in output tokens, such as 500k
    #[arg(long, value_name = "TOKENS", value_parser = parse_count)]
    budget: Option<u64>,
    /// Search for this many runs [default: until nothing new turns up]
    #[arg(long, value_name = "COUNT", value_parser = parse_runs)]
    runs: Option<usize>,
    /// The seed of the search
    #[arg(long, value_name = "NUMBER", default_value_t)]
    seed: u64,
}

fn parse_runs(text: &str) -> Result<usize, String> {
    let runs = parse_count(text)?.try_into().ok();
    runs.filter(|&runs| runs > 0).ok_or_else(|| "expected at least 1".to_owned())
}

impl SearchFlags {
    pub fn options(&self) -> Result<Options, UsageError> {
        let given = self.args.read()?;
        let args = if given.is_some() || self.no_args { Args::Given(given) } else { Args::Inferred };
        Ok(Options { args, budget: self.budget, seed: self.seed, runs: self.runs, children: Some(script::children()) })
    }
}
