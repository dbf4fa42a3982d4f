//! Which scripts are explored, and which case files are run.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use rhaiflow::diagnostic::printable;

use crate::cli::check::files::{self, has_extension};
use crate::cli::exit::UsageError;
use crate::cli::run::script;

const CASE_EXTENSIONS: [&str; 3] = ["yaml", "yml", "json"];

#[derive(Default)]
pub struct Targets {
    pub scripts: IndexSet<PathBuf>,
    pub case_files: IndexSet<PathBuf>,
}

pub fn shown(path: &Path) -> String {
    printable(&path.display().to_string()).into_owned()
}

/// Other tools name their JSON fixtures like ours, so in a folder those count only beside a script.
fn is_named_as_test(path: &Path) -> bool {
    has_extension(path, &["yaml", "yml"]) && has_extension(&path.with_extension(""), &["test"])
}

impl Targets {
    pub fn of_case_file(path: PathBuf) -> Self {
        Self { case_files: [path].into(), ..Self::default() }
    }

    pub fn find(paths: &[PathBuf]) -> Result<Self, UsageError> {
        let (case_files, others): (Vec<_>, Vec<_>) =
            paths.iter().cloned().partition(|it| has_extension(it, &CASE_EXTENSIONS) && !it.is_dir());
        let mut targets = Self { case_files: case_files.into_iter().collect(), ..Self::default() };
        if paths.is_empty() || !others.is_empty() {
            for input in files::collect(&others, Path::new("-"))? {
                if input.is_certain || input.read().is_ok_and(|source| files::is_workflow(&source)) {
                    let by_name = (!input.path.is_file()).then(|| script::load(&input.path).ok()?.1).flatten();
                    let file = by_name.as_ref().unwrap_or(&input.path);
                    let beside = CASE_EXTENSIONS.map(|extension| file.with_extension(format!("test.{extension}")));
                    targets.case_files.extend(beside.into_iter().filter(|path| path.is_file()));
                    targets.scripts.insert(input.path);
                }
            }
        }
        for folder in others.iter().filter(|path| path.is_dir()) {
            targets.case_files.extend(files::files_in(folder)?.into_iter().filter(|path| is_named_as_test(path)));
        }
        if targets.scripts.is_empty() && targets.case_files.is_empty() {
            return Err(files::none_found(paths));
        }
        Ok(targets)
    }
}
