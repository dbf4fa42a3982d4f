//! `rhaiflow runs`.

mod list;
mod remove;
mod show;
mod watch;
mod worktrees;

use super::common::store::StoreFlag;
use super::exit::{Exit, UsageError};

const EXAMPLES: &str = "\
Examples:
  rhaiflow runs list
  rhaiflow runs show last
  rhaiflow runs prune --older-than 30d";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    store: StoreFlag,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    /// List the stored runs, the latest first
    #[command(after_help = "Example:\n  rhaiflow runs list --json")]
    List,
    /// Show each agent of a run with its prompt, result, attempts and tokens, also while the run goes on
    Show(show::Args),
    /// Follow a run that another process drives
    Watch(watch::Args),
    /// Delete runs
    Rm(remove::RmArgs),
    /// Delete old runs that have completed
    Prune(remove::PruneArgs),
    /// List the worktrees that agents have left, or remove them
    Worktrees(worktrees::Args),
}

pub fn main(Args { command, store: flag, json }: Args) -> Result<Exit, UsageError> {
    let store = flag.open()?;
    match command.unwrap_or(Command::List) {
        Command::List => list::main(&store, json),
        Command::Show(args) => show::main(&store, &args, json),
        Command::Watch(args) => watch::main(&flag, &args, json),
        Command::Rm(args) => remove::rm(&store, &args, json),
        Command::Prune(args) => remove::prune(&store, &args, json),
        Command::Worktrees(args) => worktrees::main(&store, &args, json),
    }
}
