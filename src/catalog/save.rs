//! Saving a workflow into a folder of workflows.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::{Origin, entries_in};
use crate::runtime::Workflow;

const MAX_NAME_BYTES: usize = 100;

/// Why a workflow was not saved.
#[derive(Debug, thiserror::Error)]
pub enum SaveError {
    /// Its name would not be safe as that of a file.
    #[error("the name {0:?} cannot name a file: use up to 100 letters, digits, `-`, `_` and inner dots")]
    Name(String),
    /// It is a compiled file, which is not found by name.
    #[error("a compiled workflow cannot be saved by name: save its script")]
    Compiled,
    /// This file is in the way, or already holds another workflow of that name.
    #[error("{} exists, and holds something else", .0.display())]
    Exists(PathBuf),
    /// This file or folder cannot be written.
    #[error("cannot write {}: {}", .0.display(), .1)]
    Write(PathBuf, io::Error),
}

/// Checks that a workflow's name is safe as the stem of a file.
pub fn file_stem(name: &str) -> Result<&str, SaveError> {
    let is_plain = |letter: char| letter.is_alphanumeric() || matches!(letter, '-' | '_' | '.');
    let is_safe = name.len() <= MAX_NAME_BYTES && name.starts_with(char::is_alphanumeric) && name.chars().all(is_plain);
    if is_safe { Ok(name) } else { Err(SaveError::Name(name.to_owned())) }
}

/// Saves the script in `folder`, and gives its file. Other contents are replaced only if `replace` is set.
pub fn save(workflow: &Workflow, folder: &Path, replace: bool) -> Result<PathBuf, SaveError> {
    let (name, extension) = (workflow.meta().name.as_str(), workflow.extension());
    if !["js", "rhai"].contains(&extension) {
        return Err(SaveError::Compiled);
    }
    let namesake = entries_in(folder, Origin::Project).find(|entry| entry.name() == Some(name));
    let path = match namesake.and_then(|entry| entry.path) {
        Some(other) if other.extension().is_some_and(|own| own != extension) => return Err(SaveError::Exists(other)),
        Some(same_language) => same_language,
        None => folder.join(format!("{}.{extension}", file_stem(name)?)),
    };
    if std::fs::read(&path).is_ok_and(|saved| saved == workflow.bytes()) {
        return Ok(path);
    }
    // Through a second file, so that a failed write cannot cost the old script.
    let write = || {
        std::fs::create_dir_all(folder)?;
        let mut draft = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
        draft.write_all(workflow.bytes())?;
        if replace { draft.persist(&path) } else { draft.persist_noclobber(&path) }.map_err(io::Error::from)
    };
    match write() {
        Ok(_) => Ok(path),
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists && path.exists() => Err(SaveError::Exists(path)),
        Err(error) => Err(SaveError::Write(path, error)),
    }
}
