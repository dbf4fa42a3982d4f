//! The copies of a run's child workflows.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use super::files::{self, Durable};
use super::{SavedScript, StoreError};
use crate::runtime::{ChildRef, Lookup, LookupError, Workflow};

pub(super) const FOLDER: &str = "children";
const INDEX: &str = "index.json";

/// The copy of the child at position `n` of the index is `n.js`.
#[derive(Serialize, Deserialize)]
struct Saved {
    child: ChildRef,
    script: SavedScript,
}

pub(super) struct Children {
    folder: PathBuf,
    others: Option<Arc<dyn Lookup>>,
    /// `None` if new children are not to be saved.
    saving: Option<Durable>,
    index: Mutex<Vec<Saved>>,
}

impl Children {
    pub(super) fn open(
        run: &Path,
        others: Option<Arc<dyn Lookup>>,
        saving: Option<Durable>,
    ) -> Result<Self, StoreError> {
        let folder = run.join(FOLDER);
        let path = folder.join(INDEX);
        let index = files::read(&path)?.map_or(Ok(Vec::new()), |bytes| files::parse(&path, &bytes))?;
        Ok(Self { folder, others, saving, index: Mutex::new(index) })
    }

    fn copy(&self, position: usize, script: &SavedScript) -> PathBuf {
        self.folder.join(position.to_string()).with_added_extension(&script.extension)
    }

    fn save(&self, index: &mut Vec<Saved>, child: &ChildRef, workflow: &Workflow) -> Result<(), StoreError> {
        let Some(durable) = self.saving else { return Ok(()) };
        let script = SavedScript::of(workflow, Some(Path::new(workflow.source().name())));
        files::make_folder(&self.folder)?;
        durable.write(&self.copy(index.len(), &script), workflow.bytes())?;
        index.push(Saved { child: child.clone(), script });
        durable.write_json(&self.folder.join(INDEX), index)
    }
}

/// The saved children of a run.
pub(super) fn list(run: &Path) -> Result<Vec<SavedScript>, StoreError> {
    let index = Children::open(run, None, None)?.index.into_inner().unwrap_or_else(PoisonError::into_inner);
    Ok(index.into_iter().map(|saved| saved.script).collect())
}

impl Lookup for Children {
    fn find(&self, child: &ChildRef) -> Result<Workflow, LookupError> {
        let unreadable = |error: StoreError| LookupError::Unreadable(error.to_string());
        let mut index = self.index.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((position, saved)) = index.iter().enumerate().find(|(_, saved)| saved.child == *child) {
            return saved.script.load(&self.copy(position, &saved.script)).map_err(unreadable);
        }
        let workflow = self.others.as_ref().ok_or(LookupError::NotFound { known: Vec::new() })?.find(child)?;
        self.save(&mut index, child, &workflow).map_err(unreadable)?;
        Ok(workflow)
    }
}
