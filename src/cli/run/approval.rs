//! Asking the person at the terminal before real agents start (clause H3).

use std::io::{self, Write};

use rhaiflow::diagnostic::printable;
use rhaiflow::explore::{self, Args, Options};
use rhaiflow::journal::store::Settings;
use rhaiflow::runtime::{ErrorKind, Report, ScriptError, Workflow};

use super::flags::Flags;
use super::{progress, script};
use crate::cli::common::output::{print_json, printable_lines, say};
use crate::cli::config::consent::Consent;
use crate::cli::exit::{Exit, UsageError};

const QUESTION: &str = "Run it? [y]es, [a]lways in this project, [v]iew the script, [n]o: ";

/// Whether the run may start. Nothing is asked about a simulation, or with nobody there.
pub fn is_approved(workflow: &Workflow, settings: &Settings, flags: &Flags) -> Result<bool, UsageError> {
    if settings.simulated || flags.yes || !progress::is_attended() {
        return Ok(true);
    }
    let consent = consent(workflow);
    if consent.is_given() {
        return Ok(true);
    }
    describe(workflow, settings);
    loop {
        match ask().as_deref() {
            Some("y" | "yes") => return Ok(true),
            Some("a" | "always") => return consent.give().map(|()| true),
            Some("v" | "view") => show_script(workflow),
            Some("n" | "no") | None => return Ok(false),
            // Not even Enter alone is a yes, since it may have been typed ahead.
            Some(_) => {}
        }
    }
}

/// Ends a command whose run was not approved.
pub fn cancel(json: bool) -> Result<Exit, UsageError> {
    if json {
        print_json(&Report::not_started(ScriptError::new(ErrorKind::Refused, "Error", "the run was not approved")))?;
    }
    say("Cancelled. No agent was started.");
    Ok(Exit::Refused)
}

fn consent(workflow: &Workflow) -> Consent {
    let project = script::catalog().project_folder();
    let subject = [project.as_os_str().as_encoded_bytes(), workflow.meta().name.as_bytes()].join(&0);
    Consent::new("approved", &subject, workflow.bytes())
}

fn describe(workflow: &Workflow, settings: &Settings) {
    let meta = workflow.meta();
    say(format!("{}: {}", printable(&meta.name), printable_lines(&meta.description, "  ")));
    for phase in &meta.phases {
        let detail = phase.detail.as_ref().map(|detail| format!(": {detail}")).unwrap_or_default();
        say(printable(&format!("  - {}{detail}", phase.title)));
    }
    let (args, children) = (Args::Given(settings.args.clone()), Some(script::children()));
    let options = Options { args, budget: settings.budget, children, ..Options::default() };
    say(format!("\n{}\n", explore::plan(workflow, &options)));
}

/// `None` once there is no more input.
fn ask() -> Option<String> {
    io::stderr().write_all(QUESTION.as_bytes()).ok()?;
    Some(io::stdin().lines().next()?.ok()?.trim().to_lowercase())
}

fn show_script(workflow: &Workflow) {
    let source = workflow.source();
    let numbered = |(line, number): (&str, usize)| format!("{number:>5}  {}\n", printable_lines(line, ""));
    say(format!(
        "\n{}\n{}",
        printable(source.name()),
        source.text().lines().zip(1..).map(numbered).collect::<String>()
    ));
    if workflow.bytes() != source.original().as_bytes() {
        say("This is the text that the compiled file carries. Nothing checks that its bytecode does the same.\n");
    }
}
