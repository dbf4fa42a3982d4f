//! The search for a name, which reads no further than it must and no file twice.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::{Catalog, Entry};
use crate::runtime::{ChildRef, Lookup, LookupError, Workflow};

type Found = Result<(Workflow, Option<PathBuf>), LookupError>;

pub(super) struct Search {
    unread: Box<dyn Iterator<Item = Entry> + Send>,
    by_name: BTreeMap<String, Found>,
    /// The names of the workflows that are not refused.
    known: Vec<String>,
}

impl Search {
    pub(super) fn new(catalog: &Catalog) -> Self {
        Self { unread: Box::new(catalog.entries()), by_name: BTreeMap::new(), known: Vec::new() }
    }

    pub(super) fn find(&mut self, name: &str) -> Found {
        loop {
            if let Some(found) = self.by_name.get(name) {
                return found.clone();
            }
            let Some(entry) = self.unread.next() else { break };
            self.add(entry);
        }
        self.known.sort();
        self.known.dedup();
        Err(LookupError::NotFound { known: self.known.clone() })
    }

    fn add(&mut self, entry: Entry) {
        self.known.extend(entry.name().map(str::to_owned));
        // A refused script has no name, but one whose file has that name is surely meant, and must not uncover what
        // it shadows.
        let stem = || entry.path.as_deref().and_then(Path::file_stem)?.to_str();
        if let Some(name) = entry.name().or_else(stem).map(str::to_owned) {
            let found = entry.workflow.map(|workflow| (workflow, entry.path));
            self.by_name.entry(name).or_insert(found.map_err(LookupError::from));
        }
    }
}

/// Finds children as its [`Catalog`] does, for a tool that asks many times. It reads each saved workflow at most once,
/// and so does not see later changes.
pub struct Snapshot {
    catalog: Catalog,
    search: Mutex<Option<Search>>,
}

impl From<Catalog> for Snapshot {
    fn from(catalog: Catalog) -> Self {
        Self { catalog, search: Mutex::default() }
    }
}

impl Lookup for Snapshot {
    fn find(&self, child: &ChildRef) -> Result<Workflow, LookupError> {
        let ChildRef::Name(name) = child else { return self.catalog.find(child) };
        let mut search = self.search.lock().unwrap_or_else(PoisonError::into_inner);
        search.get_or_insert_with(|| Search::new(&self.catalog)).find(name).map(|(workflow, _)| workflow)
    }
}
