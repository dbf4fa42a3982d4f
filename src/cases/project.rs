//! The files that a case runs among.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use tempfile::TempDir;

use super::Launch;
use crate::catalog::Catalog;
use crate::journal::store::Store;
use crate::runtime::Lookup;

/// A project, a home and a store of runs in a temporary folder, so that a case sees nothing of the user's.
pub(super) struct Project(TempDir);

impl Project {
    pub(super) fn new() -> io::Result<Self> {
        tempfile::tempdir().map(Self)
    }

    pub(super) fn store(&self) -> Store {
        Store::new(self.0.path().join("runs"))
    }

    /// Writes the files of `launch`, and gives the lookup that finds its children among them.
    pub(super) fn lay_out(&self, launch: &Launch) -> io::Result<Arc<dyn Lookup>> {
        let (project, home) = (self.0.path().join("project"), self.0.path().join("home"));
        for (name, text) in &launch.files {
            let file = name.strip_prefix("~/").map_or_else(|| inside(&project, name), |rest| inside(&home, rest))?;
            fs::create_dir_all(file.parent().unwrap_or(&project))?;
            fs::write(file, text)?;
        }
        let working_dir = inside(&project, launch.options.directory.as_deref().unwrap_or(""))?;
        fs::create_dir_all(&working_dir)?;
        // The search for saved workflows ends at a repository's root, and must not go on into the folders above.
        fs::create_dir_all(project.join(".git"))?;
        Ok(Arc::new(Catalog::new(working_dir, Some(home))))
    }
}

fn inside(folder: &Path, path: &str) -> io::Result<PathBuf> {
    if Path::new(path).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
        Ok(folder.join(path))
    } else {
        Err(io::Error::new(io::ErrorKind::InvalidInput, format!("the path {path:?} leads out of the case's project")))
    }
}
