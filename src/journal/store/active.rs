//! A run in the store, as the one process that drives it writes it.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use rustc_hash::FxHashMap;

use super::children::{self, Children};
use super::files::{self, Durable};
use super::journal_file::{self, Contents, JournalFile};
use super::{SavedScript, Settings, State, StoreError, StoredRun, Summary};
use crate::backend::{AgentId, Progress, Usage};
use crate::journal::{FORMAT, Record};
use crate::runtime::{Event, EventKind, Report, RunId, RunOptions, Workflow};

/// A stored run whose lock this process holds.
///
/// [`attach`](Self::attach) it to the options, let it [`observe`](Self::observe) each event, and
/// [`finish`](Self::finish) it with the report. One that is dropped before that counts as crashed.
pub struct ActiveRun {
    stored: StoredRun,
    summary: Summary,
    journal: Contents,
    events: Option<File>,
    /// The first line of the transcript of each agent that has not started. One that never does gets no file.
    unstarted: FxHashMap<AgentId, Vec<u8>>,
    /// The first event that could not be written.
    trouble: Option<StoreError>,
    _lock: File,
}

impl ActiveRun {
    pub(super) fn create(
        root: &Path,
        workflow: &Workflow,
        origin: Option<&Path>,
        settings: &Settings,
    ) -> Result<Self, StoreError> {
        let mut candidates = std::iter::repeat_with(|| StoredRun::at(root, RunId::generate()));
        let stored = candidates.find(|run| !run.folder().exists()).expect("there is no end of candidates");
        files::make_folder(stored.folder())?;
        let summary = Summary {
            format: FORMAT,
            run_id: stored.id().clone(),
            name: workflow.meta().name.clone(),
            state: State::Running,
            launches: 0,
            launched_at_ms: 0,
            simulated: settings.simulated,
            script: SavedScript::of(workflow, origin),
            agents: 0,
            usage: Usage::default(),
            worktrees: Vec::new(),
        };
        let mut run = Self::new(files::lock(stored.folder(), stored.id())?, stored, summary, Contents::default());
        run.durable().write(&run.script_path(), workflow.bytes())?;
        files::open_to_append(&run.path(files::JOURNAL))?;
        run.begin_launch(settings)?;
        run.durable().sync_folder(root)?;
        Ok(run)
    }

    pub(super) fn reopen(stored: StoredRun) -> Result<Self, StoreError> {
        let lock = files::lock(stored.folder(), stored.id())?;
        let (summary, journal) =
            (stored.written_summary()?, journal_file::read(&stored.folder().join(files::JOURNAL))?);
        Ok(Self::new(lock, stored, summary, journal))
    }

    fn new(lock: File, stored: StoredRun, summary: Summary, journal: Contents) -> Self {
        Self { stored, summary, journal, events: None, unstarted: FxHashMap::default(), trouble: None, _lock: lock }
    }

    /// The run, to read.
    pub fn stored(&self) -> &StoredRun {
        &self.stored
    }

    /// The journal as it was when the lock was taken.
    pub fn records(&self) -> &[Record] {
        &self.journal.records
    }

    /// Where the copy of the script is.
    pub fn script_path(&self) -> PathBuf {
        self.stored.script_path(&self.summary.script)
    }

    /// Begins another launch of a run that has been [locked](StoredRun::lock). A `replacement`, with the file that
    /// it came from, takes the place of the saved script, and its children are then looked up anew.
    pub fn relaunch(
        &mut self,
        settings: &Settings,
        replacement: Option<(&Workflow, Option<&Path>)>,
    ) -> Result<(), StoreError> {
        if settings.simulated && !self.summary.simulated {
            return Err(StoreError::WouldSimulate(self.stored.id().clone()));
        }
        self.summary.simulated = settings.simulated;
        let shelf = self.path("earlier").join(self.summary.launches.to_string());
        files::make_folder(&shelf)?;
        if let Some((workflow, origin)) = replacement {
            let old = self.script_path();
            if let (Some(bytes), Some(name)) = (files::read(&old)?, old.file_name()) {
                self.durable().write(&shelf.join(name), &bytes)?;
            }
            (self.summary.name, self.summary.script) =
                (workflow.meta().name.clone(), SavedScript::of(workflow, origin));
            self.durable().write(&self.script_path(), workflow.bytes())?;
            self.shelve(children::FOLDER, &shelf)?;
        }
        self.shelve(files::REPORT, &shelf)?;
        self.shelve(files::EVENTS, &shelf)?;
        self.begin_launch(settings)
    }

    fn shelve(&self, name: &str, shelf: &Path) -> Result<(), StoreError> {
        match std::fs::rename(self.path(name), shelf.join(name)) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(files::writing(shelf)(cause)),
            _ => Ok(()),
        }
    }

    fn begin_launch(&mut self, settings: &Settings) -> Result<(), StoreError> {
        // Counted as the journal counts them, which is what the ids of agents are made of.
        let earlier = self.records().iter().filter(|record| matches!(record, Record::Launched { .. })).count();
        self.summary.launches = earlier as u32 + 1;
        self.summary.launched_at_ms =
            SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as u64);
        (self.summary.format, self.summary.state) = (FORMAT, State::Running);
        files::make_folder(&self.path("agents"))?;
        self.events = Some(files::open_to_append(&self.stored.events_path())?);
        self.durable().write_json(&self.path(files::SETTINGS), settings)?;
        self.save_summary()
    }

    fn save_summary(&self) -> Result<(), StoreError> {
        self.durable().write_json(&self.path(files::SUMMARY), &self.summary)?;
        self.durable().sync_folder(self.stored.folder())
    }

    /// Gives `options` the run's id and journal, makes its lookup save each child, and hands the earlier records to
    /// its [`resume`](RunOptions::resume), which is set to the default if this is not the first launch.
    pub fn attach(&mut self, options: &mut RunOptions) -> Result<(), StoreError> {
        let (folder, durable) = (self.stored.folder(), self.durable());
        options.run_id = Some(self.stored.id().clone());
        options.journal = Some(Arc::new(JournalFile::open(self.path(files::JOURNAL), &self.journal, durable)?));
        options.children = Some(Arc::new(Children::open(folder, options.children.take(), Some(durable))?));
        if !self.journal.records.is_empty() {
            options.resume.get_or_insert_default().records = std::mem::take(&mut self.journal.records);
        }
        Ok(())
    }

    /// Adds an event to `events.jsonl` and to its agent's transcript. If that fails the run can still be resumed, so
    /// it goes on, and [`Self::finish`] tells.
    pub fn observe(&mut self, event: &Event) {
        if self.trouble.is_none() {
            self.trouble = self.write_event(event).err();
        }
    }

    fn write_event(&mut self, event: &Event) -> Result<(), StoreError> {
        let Some(events) = &mut self.events else { return Ok(()) };
        let mut line = Vec::new();
        let written = files::write_line(&mut line, event).and_then(|()| events.write_all(&line));
        written.map_err(|cause| files::writing(&self.stored.events_path())(cause))?;
        let agent = match event.kind {
            EventKind::AgentCalled { agent, .. } => {
                self.unstarted.insert(agent, line);
                return Ok(());
            }
            EventKind::AgentEnded { agent, .. } if self.unstarted.remove(&agent).is_some() => return Ok(()),
            EventKind::AgentProgress { progress: Progress::Alive, .. } => return Ok(()),
            EventKind::AgentStarted { agent, .. }
            | EventKind::AgentProgress { agent, .. }
            | EventKind::AgentEnded { agent, .. } => agent,
            _ => return Ok(()),
        };
        let path = self.path(&format!("agents/{}-{}.jsonl", self.summary.launches, agent.0));
        let lines = [self.unstarted.remove(&agent).unwrap_or_default(), line].concat();
        files::open_to_append(&path)?.write_all(&lines).map_err(files::writing(&path))
    }

    /// Saves the report, gives its path, and releases the lock.
    pub fn finish(mut self, report: &Report) -> Result<PathBuf, StoreError> {
        let path = self.path(files::REPORT);
        self.durable().write_json(&path, report)?;
        (self.summary.state, self.summary.agents) = (State::Ended(report.status), report.calls.len());
        self.summary.usage += report.usage;
        self.summary.worktrees.extend(report.calls.iter().flat_map(|call| call.worktrees.clone()));
        self.save_summary()?;
        self.trouble.map_or(Ok(path), Err)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.stored.folder().join(name)
    }

    fn durable(&self) -> Durable {
        Durable(!self.summary.simulated)
    }
}
