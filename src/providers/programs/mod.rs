//! The back ends that start a program for each agent.

mod claude;
mod codex;
mod command;
mod dialogue;
mod strict;

pub(super) use self::claude::Claude;
pub(super) use self::codex::Codex;
pub(super) use self::command::Command;
use self::dialogue::Dialogue;
use super::fault::Fault;
use super::process::Program;
use super::{Host, Settings};
use crate::backend::BoxFuture;

/// The program that `settings` name, or else `usual` from the `PATH`.
fn program(usual: &str, settings: &Settings, host: &Host) -> Program {
    let usual = [usual.to_owned()];
    Program::new(if settings.command.is_empty() { &usual } else { &settings.command }, &settings.env, host)
}

fn stop(dialogue: &mut Option<Dialogue>) -> BoxFuture<'_, ()> {
    Box::pin(async move {
        if let Some(dialogue) = dialogue.take() {
            dialogue.stop().await;
        }
    })
}

/// The fault of a program whose output has ended without an answer.
async fn ended(dialogue: &mut Option<Dialogue>) -> Fault {
    match dialogue.take() {
        Some(dialogue) => Fault::fatal(dialogue.obituary().await),
        None => Fault::fatal("the program has ended"),
    }
}

/// A file that holds what is too long for an argument. It is deleted when dropped.
fn scratch_file(contents: &str) -> Result<tempfile::TempPath, Fault> {
    let write = || {
        let path = tempfile::Builder::new().prefix("rhaiflow-").tempfile()?.into_temp_path();
        std::fs::write(&path, contents).map(|()| path)
    };
    write().map_err(|cause| Fault::blocking(format!("cannot write a temporary file: {cause}")))
}
