//! The files that a case runs among.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use tempfile::TempDir;

use super::Launch;
use crate::catalog::Catalog;
use crate::journal::store::Store;
use crate::runtime::{ChildRef, Lookup, LookupError, Workflow};

/// A project, a home and a store of runs in a temporary folder, so that a case sees nothing of the user's.
/// The folder is made on first use, as most cases need none and it costs more than their run.
#[derive(Default)]
pub(super) struct Project(Option<TempDir>);

impl Project {
    fn root(&mut self) -> io::Result<&Path> {
        let folder = self.0.take().map_or_else(tempfile::tempdir, Ok)?;
        Ok(self.0.insert(folder).path())
    }

    pub(super) fn store(&mut self) -> io::Result<Store> {
        Ok(Store::new(self.root()?.join("runs")))
    }

    /// The lookup that finds the children of `launch` among its files.
    pub(super) fn children(&mut self, launch: &Launch) -> io::Result<Arc<dyn Lookup>> {
        if launch.files.is_empty() && launch.options.directory.is_none() {
            return Ok(Arc::new(find_in_empty_project));
        }
        Ok(Arc::new(self.lay_out(&launch.files, launch.options.directory.as_deref().unwrap_or(""))?))
    }

    fn lay_out(&mut self, files: &BTreeMap<String, String>, directory: &str) -> io::Result<Catalog> {
        let root = self.root()?;
        let (project, home) = (root.join("project"), root.join("home"));
        for (name, text) in files {
            let file = name.strip_prefix("~/").map_or_else(|| inside(&project, name), |rest| inside(&home, rest))?;
            fs::create_dir_all(file.parent().unwrap_or(&project))?;
            fs::write(file, text)?;
        }
        let working_dir = inside(&project, directory)?;
        fs::create_dir_all(&working_dir)?;
        // The search for saved workflows ends at a repository's root, and must not go on into the folders above.
        fs::create_dir_all(project.join(".git"))?;
        Ok(Catalog::new(working_dir, Some(home)))
    }
}

fn find_in_empty_project(child: &ChildRef) -> Result<Workflow, LookupError> {
    let mut project = Project::default();
    project.lay_out(&BTreeMap::new(), "").map_err(|cause| LookupError::Unreadable(cause.to_string()))?.find(child)
}

fn inside(folder: &Path, path: &str) -> io::Result<PathBuf> {
    if Path::new(path).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
        Ok(folder.join(path))
    } else {
        Err(io::Error::new(io::ErrorKind::InvalidInput, format!("the path {path:?} leads out of the case's project")))
    }
}
