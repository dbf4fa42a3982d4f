//! Starts and resumes runs, and remembers them.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rhaiflow::backend::Backend;
use rhaiflow::journal::Resume;
use rhaiflow::journal::store::{ActiveRun, Settings, Store, StoreError};
use rhaiflow::{RunOptions, Workflow};

use super::task::Task;
use super::{Args, inputs};
use crate::cli::exit::UsageError;
use crate::cli::run::{launch, script};

pub struct Launcher {
    flags: Args,
    store: Store,
    /// All runs share a real back end, and so its cool-down.
    backend: Arc<dyn Backend>,
    /// What every run's settings say of the back end and the folder.
    defaults: Settings,
    tasks: Mutex<Vec<Task>>,
}

/// A run that has just been started.
pub struct Launched {
    pub task: Task,
    pub workflow: Workflow,
    pub script_path: std::path::PathBuf,
    pub backend: Arc<dyn Backend>,
}

impl Launcher {
    pub fn new(flags: Args) -> Result<Self, UsageError> {
        let mut defaults = Settings { working_dir: launch::working_dir()?, ..Settings::default() };
        let backend = flags.backend.build(&mut defaults)?;
        Ok(Self { store: flags.store.open()?, flags, backend, defaults, tasks: Mutex::default() })
    }

    fn tasks(&self) -> MutexGuard<'_, Vec<Task>> {
        self.tasks.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn launch(&self, input: inputs::Launch) -> Result<Launched, UsageError> {
        let (workflow, mut run, mut options) = match &input.resume_from_run_id {
            Some(id) => self.reopen(id, input.given)?,
            None => {
                let (workflow, origin) = input.given.script.required()?;
                let settings = self.flags.applied_to(Settings { args: input.given.args, ..self.defaults.clone() });
                let run = self.store.create(&workflow, origin.as_deref(), &settings)?;
                (workflow, run, settings.into_options())
            }
        };
        // The entries of a replies file are used up, so each run reads its own.
        let backend = match self.defaults.simulated {
            true => self.flags.backend.build(&mut Settings::default())?,
            false => self.backend.clone(),
        };
        options.children = Some(script::children());
        run.attach(&mut options)?;

        let (script_path, mut tasks) = (run.script_path(), self.tasks());
        let id = format!("task_{}", tasks.len() + 1);
        let is_live = self.flags.backend.real_time || !self.defaults.simulated;
        let task = Task::spawn(id, workflow.clone(), backend.clone(), options, run, is_live);
        tasks.push(task.clone());
        Ok(Launched { task, workflow, script_path, backend })
    }

    fn reopen(&self, id: &str, given: inputs::ScriptWithArgs) -> Result<(Workflow, ActiveRun, RunOptions), UsageError> {
        let stored = self.store.find(id)?;
        let (mut run, old, replacement) = (stored.lock()?, stored.settings()?, given.script.load()?);
        // Its results are about the files there, and this process cannot change its folder under other runs.
        if !old.simulated && old.working_dir != self.defaults.working_dir {
            let folder = old.working_dir.display();
            return Err(UsageError::new(format!("that run works in {folder}: resume it with `rhaiflow resume {id}`")));
        }
        let workflow =
            match replacement.as_ref().map_or_else(|| stored.workflow(), |(workflow, _)| Ok(workflow.clone())) {
                Err(StoreError::Script(error)) => return Err(inputs::not_loaded(error)),
                loaded => loaded?,
            };
        let Settings { working_dir, simulated, backend, .. } = self.defaults.clone();
        let args = given.args.or_else(|| old.args.clone());
        let settings = self.flags.applied_to(Settings { args, working_dir, simulated, backend, ..old });
        run.relaunch(&settings, replacement.as_ref().map(|(workflow, origin)| (workflow, origin.as_deref())))?;
        Ok((workflow, run, RunOptions { resume: Some(Resume::default()), ..settings.into_options() }))
    }

    /// The task of this id, or the latest of the run of this id.
    pub fn task(&self, id: &str) -> Result<Task, UsageError> {
        let found = self.tasks().iter().rfind(|task| task.id == id || task.run_id.as_str() == id).cloned();
        found.ok_or_else(|| UsageError::new(format!("this server has started no task or run {id:?}")))
    }

    /// Leaves every run in order, to be resumed.
    pub async fn stop_all(&self) {
        let tasks = self.tasks().clone();
        tasks.iter().for_each(Task::stop);
        for task in tasks {
            task.ended().await;
        }
    }
}
