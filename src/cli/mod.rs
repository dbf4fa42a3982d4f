//! The command line: one command a file, on the public API alone.

mod check;
mod common;
mod compile;
mod completions;
mod config;
mod conform;
mod exit;
mod list;
mod lsp;
mod mcp;
mod new;
mod plan;
mod resume;
mod run;
mod runs;
mod save;
mod test;
mod transpile;
mod trust;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Run, check and test dynamic workflows.
#[derive(Parser)]
#[command(name = "rhaiflow", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Run a workflow
    Run(run::Args),
    /// Continue a stored run without paying again for what finished
    Resume(resume::Args),
    /// Find mistakes in scripts without running them
    Check(check::Args),
    /// Search a workflow for failures, and run its written tests
    Test(test::Args),
    /// Forecast the phases, models and agents of a run
    Plan(plan::Args),
    /// Print a JavaScript workflow as Rhai source
    Transpile(transpile::Args),
    /// Write a workflow as a bytecode file
    Compile(compile::Args),
    /// Test an engine against the specification
    Conform(conform::Args),
    /// List, inspect and remove stored runs
    Runs(runs::Args),
    /// List the saved workflows
    List(list::Args),
    /// Write a starter workflow with a test
    New(new::Args),
    /// Save a script so that it runs by name
    Save(save::Args),
    /// Let this project's configuration start programs and choose endpoints
    Trust(trust::Args),
    /// Offer workflows to a model, as an MCP server on stdio
    Mcp(mcp::Args),
    /// Show diagnostics in an editor, as a language server on stdio
    Lsp(lsp::Args),
    /// Print shell completions
    Completions(completions::Args),
}

pub fn main() -> ExitCode {
    exit::finish(match Cli::parse().command {
        Command::Run(args) => run::main(args),
        Command::Resume(args) => resume::main(args),
        Command::Check(args) => check::main(args),
        Command::Test(args) => test::main(args),
        Command::Plan(args) => plan::main(args),
        Command::Transpile(args) => transpile::main(args),
        Command::Compile(args) => compile::main(args),
        Command::Conform(args) => conform::main(args),
        Command::Runs(args) => runs::main(args),
        Command::List(args) => list::main(args),
        Command::New(args) => new::main(args),
        Command::Save(args) => save::main(args),
        Command::Trust(args) => trust::main(args),
        Command::Mcp(args) => mcp::main(args),
        Command::Lsp(args) => lsp::main(args),
        Command::Completions(args) => completions::main(args),
    })
}
