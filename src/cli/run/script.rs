//! Finding the script to run, and its children.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rhaiflow::runtime::{ChildRef, LoadError, Lookup, LookupError, Report, Workflow};

use crate::cli::common::output::{has_color, print_json, say};
use crate::cli::exit::{Exit, UsageError};

/// The workflow that `SCRIPT|NAME` stands for, and its file.
pub fn load(script: &Path) -> Result<(Workflow, Option<PathBuf>), LoadError> {
    Ok((Workflow::read(script)?, Some(script.to_owned())))
}

/// Finds children from the working directory.
pub fn children() -> Arc<dyn Lookup> {
    Arc::new(|child: &ChildRef| match child {
        ChildRef::Path(path) => Ok(Workflow::read(path)?),
        ChildRef::Name(_) => Err(LookupError::NotFound { known: Vec::new() }),
    })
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
