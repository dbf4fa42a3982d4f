//! A run in the store, as anyone may look at it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;

use super::{ActiveRun, SavedScript, Settings, State, StoreError, Summary, children, files, journal_file};
use crate::journal::{FORMAT, Record};
use crate::runtime::{Event, Lookup, Report, RunId, Workflow};
use crate::text::sha256;

/// A run's folder. Each method reads it anew, so it also follows a run that another process drives.
#[derive(Clone, Debug)]
pub struct StoredRun {
    id: RunId,
    folder: PathBuf,
}

impl StoredRun {
    pub(super) fn at(root: &Path, id: RunId) -> Self {
        Self { folder: root.join(id.as_str()), id }
    }

    /// The run's id.
    pub fn id(&self) -> &RunId {
        &self.id
    }

    /// The run's folder.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Whether a process is driving the run.
    pub fn is_live(&self) -> bool {
        files::is_locked(&self.folder)
    }

    /// What a list shows of the run.
    pub fn summary(&self) -> Result<Summary, StoreError> {
        let summary = self.written_summary()?;
        if summary.state != State::Running || self.is_live() {
            return Ok(summary);
        }
        // It may have ended in good order between the two looks.
        let summary = self.written_summary()?;
        Ok(Summary { state: if summary.state == State::Running { State::Crashed } else { summary.state }, ..summary })
    }

    pub(super) fn written_summary(&self) -> Result<Summary, StoreError> {
        #[derive(Deserialize)]
        struct Versioned {
            format: u32,
        }
        let path = self.folder.join(files::SUMMARY);
        let bytes = std::fs::read(&path).map_err(files::reading(&path))?;
        let summary = files::parse::<Summary>(&path, &bytes);
        let format = match &summary {
            Ok(summary) => summary.format,
            Err(_) => files::parse::<Versioned>(&path, &bytes)?.format,
        };
        if format > FORMAT { Err(StoreError::TooNew { path, format }) } else { summary }
    }

    /// The settings of the latest launch.
    pub fn settings(&self) -> Result<Settings, StoreError> {
        files::read_json(&self.folder.join(files::SETTINGS))
    }

    /// The whole journal, without a torn last line.
    pub fn records(&self) -> Result<Vec<Record>, StoreError> {
        Ok(journal_file::read(&self.folder.join(files::JOURNAL))?.records)
    }

    /// The file to which the latest launch adds its events, one JSON object a line.
    pub fn events_path(&self) -> PathBuf {
        self.folder.join(files::EVENTS)
    }

    /// The report of the latest launch, or as much of one as its events tell if it has not ended.
    pub fn report(&self) -> Result<Report, StoreError> {
        let path = self.folder.join(files::REPORT);
        if let Some(bytes) = files::read(&path)? {
            return files::parse(&path, &bytes);
        }
        let lines = files::read(&self.events_path())?.unwrap_or_default();
        let events = serde_json::Deserializer::from_slice(&lines).into_iter::<Event>().map_while(Result::ok);
        Ok(Report { simulated: self.written_summary()?.simulated, ..Report::from_events(self.id.clone(), events) })
    }

    /// Where the copy of the script is.
    pub fn script_path(&self, script: &SavedScript) -> PathBuf {
        self.folder.join("script").with_added_extension(&script.extension)
    }

    /// Compiles the saved copy of the script.
    pub fn workflow(&self) -> Result<Workflow, StoreError> {
        let script = self.written_summary()?.script;
        script.load(&self.script_path(&script))
    }

    /// The child workflows of which the run has a copy.
    pub fn saved_children(&self) -> Result<Vec<SavedScript>, StoreError> {
        children::list(&self.folder)
    }

    /// A lookup that gives the children as the run saved them, and asks `others` for the rest. It saves nothing.
    pub fn children(&self, others: Option<Arc<dyn Lookup>>) -> Result<impl Lookup + use<>, StoreError> {
        children::Children::open(&self.folder, others, None)
    }

    /// Takes the run's lock, in order to resume it. Nothing is changed until [`ActiveRun::relaunch`].
    pub fn lock(&self) -> Result<ActiveRun, StoreError> {
        ActiveRun::reopen(self.clone())
    }

    /// Deletes the run, unless it is still going. Worktrees that it kept stay where they are.
    pub fn remove(&self) -> Result<(), StoreError> {
        let _lock = files::lock(&self.folder, &self.id)?;
        std::fs::remove_dir_all(&self.folder).map_err(files::writing(&self.folder))
    }
}

impl SavedScript {
    pub(super) fn of(workflow: &Workflow, origin: Option<&Path>) -> Self {
        Self {
            extension: workflow.extension().to_owned(),
            name: workflow.source().name().to_owned(),
            origin: origin
                .and_then(|origin| std::path::absolute(origin).ok())
                .filter(|origin| origin.to_str().is_some()),
            sha256: sha256(workflow.bytes()),
        }
    }

    /// Whether the file that the script came from now holds something else.
    pub fn original_has_changed(&self) -> bool {
        let now = self.origin.as_ref().filter(|origin| origin.is_file()).and_then(|origin| std::fs::read(origin).ok());
        now.is_some_and(|bytes| sha256(&bytes) != self.sha256)
    }

    /// Errors name the original, unless the copy has been edited and their lines are its own.
    pub(super) fn load(&self, copy: &Path) -> Result<Workflow, StoreError> {
        let bytes = std::fs::read(copy).map_err(files::reading(copy))?;
        let name = if sha256(&bytes) == self.sha256 { self.name.clone() } else { copy.display().to_string() };
        Ok(Workflow::from_bytes(name, &bytes)?)
    }
}
