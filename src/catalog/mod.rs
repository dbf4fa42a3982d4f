//! Saved and built-in workflows, found by their `meta.name` (clause W5).
//!
//! A [`Catalog`] caches nothing: each question reads the files as they are now.

mod save;
mod search;

use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;

pub use self::save::{SaveError, file_stem, save};
use self::search::Search;
pub use self::search::Snapshot;
use crate::repository::root_of;
use crate::runtime::{ChildRef, LoadError, Lookup, LookupError, Workflow};
use crate::source::Source;

const FOLDER: &str = ".claude/workflows";

/// The name of the built-in workflow that researches a question on the web.
pub const DEEP_RESEARCH: &str = "deep-research";

#[cfg(feature = "javascript")]
const BUILT_IN: &[(&str, &str)] = &[("deep-research.js", include_str!("deep-research.js"))];
#[cfg(not(feature = "javascript"))]
const BUILT_IN: &[(&str, &str)] = &[];

/// Whether `workflow` is the built-in [`DEEP_RESEARCH`] or an exact copy, and not another of that name.
pub fn is_deep_research(workflow: &Workflow) -> bool {
    workflow.meta().name == DEEP_RESEARCH && BUILT_IN.iter().any(|&(_, text)| text == workflow.source().original())
}

/// The workflows that can be run by name from some folder.
#[derive(Clone, Debug)]
pub struct Catalog {
    working_dir: PathBuf,
    home: Option<PathBuf>,
}

/// Whose a saved workflow is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    /// It is in a `.claude/workflows` of the project.
    Project,
    /// It is in that of the user's home.
    User,
    /// It comes with rhaiflow.
    BuiltIn,
}

/// A script in a folder of workflows, or a built-in one.
#[derive(Debug)]
pub struct Entry {
    /// Whose it is.
    pub origin: Origin,
    /// Its file. A built-in one has none.
    pub path: Option<PathBuf>,
    /// The workflow, or why it is skipped.
    pub workflow: Result<Workflow, LoadError>,
}

impl Entry {
    /// Its `meta.name`, unless it is skipped.
    pub fn name(&self) -> Option<&str> {
        self.workflow.as_ref().ok().map(|workflow| workflow.meta().name.as_str())
    }
}

impl Catalog {
    /// `working_dir` should be absolute, so that the folders above it can be found.
    pub fn new(working_dir: impl Into<PathBuf>, home: Option<PathBuf>) -> Self {
        Self { working_dir: working_dir.into(), home }
    }

    /// The working directory and the folders above it that belong to its project: up to the repository's root, or
    /// without a repository, as far as they lie inside the user's home.
    fn project_dirs(&self) -> impl Iterator<Item = &Path> {
        let above = || self.working_dir.ancestors();
        let count = root_of(&self.working_dir)
            .or(self.home.as_deref())
            .map_or(0, |top| above().take_while(|dir| dir.starts_with(top)).count());
        above().take(count.max(1)).filter(|dir| Some(*dir) != self.home.as_deref())
    }

    /// The project's folders of workflows that exist, nearest first.
    pub fn project_folders(&self) -> impl Iterator<Item = PathBuf> {
        self.project_dirs().map(|dir| dir.join(FOLDER)).filter(|folder| folder.is_dir())
    }

    /// Where to save a workflow for the project: the nearest folder that exists, or a new one at the repository's root.
    pub fn project_folder(&self) -> PathBuf {
        let root = || root_of(&self.working_dir).filter(|root| Some(*root) != self.home.as_deref());
        self.project_folders().next().unwrap_or_else(|| root().unwrap_or(&self.working_dir).join(FOLDER))
    }

    /// Where to save a workflow for all of the user's projects.
    pub fn user_folder(&self) -> Option<PathBuf> {
        self.home.as_ref().map(|home| home.join(FOLDER))
    }

    /// Every script, in the order of the search. Of those with one name, the first shadows the others.
    pub fn entries(&self) -> impl Iterator<Item = Entry> + Send + use<> {
        let project = self.project_folders().map(|folder| (Origin::Project, folder));
        let saved: Vec<_> = project.chain(self.user_folder().map(|folder| (Origin::User, folder))).collect();
        let built_in = BUILT_IN.iter().map(|&(file, text)| Entry {
            origin: Origin::BuiltIn,
            path: None,
            workflow: Workflow::compile(Source::new(file, text)).map_err(LoadError::from),
        });
        saved.into_iter().flat_map(|(origin, folder)| entries_in(&folder, origin)).chain(built_in)
    }

    /// The workflow of this name, and its file.
    pub fn named(&self, name: &str) -> Result<(Workflow, Option<PathBuf>), LookupError> {
        Search::new(self).find(name)
    }
}

fn entries_in(folder: &Path, origin: Origin) -> impl Iterator<Item = Entry> + use<> {
    let is_script = |path: &PathBuf| path.extension().is_some_and(|end| end == "js" || end == "rhai") && !path.is_dir();
    let files = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut scripts: Vec<_> = files.map(|file| file.path()).filter(is_script).collect();
    scripts.sort();
    scripts.into_iter().map(move |path| Entry { origin, workflow: Workflow::read(&path), path: Some(path) })
}

impl Lookup for Catalog {
    fn find(&self, child: &ChildRef) -> Result<Workflow, LookupError> {
        match child {
            ChildRef::Name(name) => self.named(name).map(|(workflow, _)| workflow),
            ChildRef::Path(path) => Ok(Workflow::read(self.working_dir.join(path))?),
        }
    }
}
