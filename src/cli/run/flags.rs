//! The flags that `run` and `resume` share.

use std::path::PathBuf;

use clap::builder::RangedU64ValueParser;
use rhaiflow::journal::store::Settings;
use rhaiflow::runtime::Limits;

use super::backend::BackendFlags;
use crate::cli::common::args::ArgsFlags;
use crate::cli::common::store::StoreFlag;
use crate::cli::common::units::{parse_bytes, parse_count};
use crate::cli::exit::UsageError;

#[derive(clap::Args)]
pub struct Flags {
    #[command(flatten)]
    args: ArgsFlags,
    /// Print the report as one JSON object, whatever the outcome
    #[arg(long)]
    pub json: bool,
    /// Write the run's events to a file as they happen, one JSON object a line
    #[arg(long, value_name = "FILE")]
    pub events: Option<PathBuf>,
    /// Start real agents without asking
    #[arg(long, short)]
    pub yes: bool,
    /// Print one line an event instead of the panel, even on a terminal
    #[arg(long)]
    pub plain: bool,
    /// Exit with 0 instead of 3 when the run completes although agents or slots failed
    #[arg(long)]
    pub allow_failures: bool,
    #[command(flatten)]
    pub store: StoreFlag,
    #[command(flatten)]
    pub backend: BackendFlags,
    #[command(flatten)]
    caps: CapFlags,
    #[command(flatten)]
    limits: LimitFlags,
}

impl Flags {
    /// `settings`, changed by the flags that were given.
    pub fn applied_to(&self, settings: Settings) -> Result<Settings, UsageError> {
        let args = self.args.read()?.or(settings.args);
        Ok(self.caps.applied_to(Settings { args, limits: self.limits.applied_to(settings.limits), ..settings }))
    }

    /// Prepares for a change of the working directory.
    pub fn make_paths_absolute(&mut self) {
        let paths = [&mut self.events, &mut self.store.store, &mut self.backend.replies];
        for path in paths.into_iter().flatten().filter(|path| *path != "-") {
            *path = std::path::absolute(&*path).unwrap_or_else(|_| path.clone());
        }
    }
}

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Caps on agents")]
pub struct CapFlags {
    /// The script's `budget.total`, in output tokens, such as 500k
    #[arg(long, value_name = "TOKENS", value_parser = parse_count)]
    budget: Option<u64>,
    /// The most agents that run at once [default: two fewer than the CPUs, from 2 to 16]
    #[arg(long, value_name = "1..1000", env = "CLAUDE_CODE_WORKFLOW_MAX_CONCURRENT_AGENTS")]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=1000))]
    concurrency: Option<usize>,
    /// Suspend the run rather than start more agents than this in one launch
    #[arg(long, value_name = "COUNT")]
    max_agents: Option<usize>,
    /// Suspend the run once one launch has consumed this many tokens of all kinds
    #[arg(long, value_name = "TOKENS", value_parser = parse_count)]
    max_total_tokens: Option<u64>,
    /// How many invalid values an agent may submit before its call rejects [default: 5]
    #[arg(long, value_name = "1..100", env = "MAX_STRUCTURED_OUTPUT_RETRIES")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=100))]
    max_submissions: Option<u32>,
}

impl CapFlags {
    pub fn applied_to(&self, settings: Settings) -> Settings {
        Settings {
            budget: self.budget.or(settings.budget),
            concurrency: self.concurrency.or(settings.concurrency),
            max_agents: self.max_agents.or(settings.max_agents),
            max_total_tokens: self.max_total_tokens.or(settings.max_total_tokens),
            submissions: self.max_submissions.or(settings.submissions),
            ..settings
        }
    }
}

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Limits on the script")]
pub struct LimitFlags {
    /// Steps of computation
    #[arg(long, value_name = "COUNT", value_parser = parse_count)]
    max_steps: Option<u64>,
    /// Milliseconds spent computing, not waiting
    #[arg(long, value_name = "MS", value_parser = parse_count)]
    max_compute_ms: Option<u64>,
    /// Memory for values, prompts and logs, such as 64M
    #[arg(long, value_name = "SIZE", value_parser = parse_bytes)]
    max_memory: Option<usize>,
    /// Nested calls
    #[arg(long, value_name = "COUNT")]
    max_depth: Option<u32>,
    /// Calls of setTimeout
    #[arg(long, value_name = "COUNT", value_parser = parse_count)]
    max_timers: Option<u64>,
    /// Slots of fan-outs and child workflows that wait at once
    #[arg(long, value_name = "COUNT")]
    max_waiting: Option<usize>,
}

impl LimitFlags {
    pub fn applied_to(&self, limits: Limits) -> Limits {
        Limits {
            steps: self.max_steps.unwrap_or(limits.steps),
            compute_ms: self.max_compute_ms.unwrap_or(limits.compute_ms),
            memory: self.max_memory.unwrap_or(limits.memory),
            depth: self.max_depth.unwrap_or(limits.depth),
            timers: self.max_timers.unwrap_or(limits.timers),
            waiting: self.max_waiting.unwrap_or(limits.waiting),
        }
    }
}
