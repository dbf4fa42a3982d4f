//! Finding the script to run, and its children.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rhaiflow::backend::Backend;
use rhaiflow::catalog::{Catalog, is_deep_research};
use rhaiflow::runtime::{LoadError, Lookup, LookupError, Report, Workflow};
use rhaiflow::source::SourceError;

use crate::cli::common::output::{has_color, print_json, say};
use crate::cli::exit::{Exit, UsageError};

/// The workflows that have a name in the working directory.
pub fn catalog() -> Catalog {
    Catalog::new(std::env::current_dir().unwrap_or_default(), dirs::home_dir())
}

/// The workflow that `SCRIPT|NAME` stands for, and its file. A file wins over a name.
pub fn load(script: &Path) -> Result<(Workflow, Option<PathBuf>), LoadError> {
    let unreadable = match Workflow::read(script) {
        Ok(workflow) => return Ok((workflow, Some(script.to_owned()))),
        Err(error) if script.is_file() => return Err(error),
        Err(error) => error,
    };
    match catalog().named(&script.to_string_lossy()) {
        Ok(found) => Ok(found),
        Err(LookupError::Refused(refusal)) => Err(refusal.into()),
        Err(cause) if script.extension().is_none() && !script.exists() => {
            let cause = std::io::Error::other(format!("no such file, and {cause}"));
            Err(SourceError::Unreadable { name: script.display().to_string(), cause }.into())
        }
        Err(_) => Err(unreadable),
    }
}

/// Finds children from the working directory.
pub fn children() -> Arc<dyn Lookup> {
    Arc::new(catalog())
}

/// A warning, if the built-in `deep-research` is about to run on agents that cannot search.
pub fn web_search_notice(workflow: &Workflow, backend: &dyn Backend) -> Option<String> {
    let notice = "this back end cannot search the web, so deep-research has only what the model remembers";
    (is_deep_research(workflow) && !backend.capabilities().web_search).then(|| notice.to_owned())
}

/// Says why a script cannot run.
pub fn refuse(error: &LoadError, json: bool) -> Result<Exit, UsageError> {
    if json {
        print_json(&Report::from(error))?;
    }
    let LoadError::Refused(refusal) = error else { return Err(UsageError::new(error)) };
    say(refusal.render(has_color(&std::io::stderr())));
    Ok(Exit::Refused)
}
