//! Running a case in rhaiflow.

use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::project::Project;
use super::{CaseError, Launch, Need, Observation, ObservedCall, ObservedError, Request};
use crate::backend::AgentRequest;
use crate::journal::store::{ActiveRun, Settings, Store, StoreError};
use crate::journal::{Record, Resume};
use crate::runtime::{ErrorKind, Event, EventKind, Lookup, Report, RunId, ScriptError, Workflow};
use crate::simulation::{Mock, Responder, Scripted, Simulator};
use crate::source::Source;

/// What came of a [`Request`] in rhaiflow.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Runs {
    /// The first run.
    pub first: Run,
    /// The one that resumed it.
    pub resumed: Option<Run>,
}

/// One run of a case.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Run {
    /// Its report.
    pub report: Report,
    /// All that happened, in order.
    pub events: Vec<Event>,
    /// The journal after it, if the case needs one.
    pub journal: Vec<Record>,
}

/// Runs a case on the virtual clock.
///
/// `children` finds the child workflows of a case that brings no files. Without it, such a case has none.
///
/// ```
/// use rhaiflow::cases::{CaseFile, run};
///
/// let file = CaseFile::parse(
///     "cases:
///        - name: a failed agent gives null
///          body: return [await agent('Name a colour.')]
///          replies: [{ fail: api }]
///          expect: { result: [null] }",
/// )?;
/// let case = &file.cases[0];
/// let runs = run(&case.request()?, None)?;
/// assert_eq!(case.check(&runs.observation()), []);
/// # Ok::<(), rhaiflow::cases::CaseError>(())
/// ```
pub fn run(request: &Request, children: Option<Arc<dyn Lookup>>) -> Result<Runs, CaseError> {
    let mut project = Project::default();
    let is_stored = request.resume.is_some() || request.needs.contains(&Need::Journal);
    let mut host = Host { store: is_stored.then(|| project.store()).transpose()?, project, children };
    let first = host.launch(&request.first, None)?;
    let resume = |launch: &Launch| host.launch(launch, launch.run_id.as_ref().or(Some(&first.report.run_id)));
    let resumed = request.resume.as_ref().map(resume).transpose()?;
    Ok(Runs { first, resumed })
}

struct Host {
    project: Project,
    store: Option<Store>,
    children: Option<Arc<dyn Lookup>>,
}

impl Host {
    fn launch(&mut self, launch: &Launch, resumes: Option<&RunId>) -> Result<Run, CaseError> {
        let workflow = match Workflow::compile(Source::new(&launch.script_name, &launch.script)) {
            Ok(workflow) => workflow,
            Err(refusal) => return Ok(Run::not_started(Report::refused(&refusal))),
        };
        let settings = Settings {
            args: launch.args.clone(),
            budget: launch.options.budget,
            concurrency: launch.options.concurrency,
            simulated: true,
            ..Settings::default()
        };
        let mut stored = match self.store.as_ref().map(|store| open(store, &workflow, &settings, resumes)).transpose() {
            Err(error @ StoreError::Unknown { .. }) => {
                let error = ScriptError::new(ErrorKind::Refused, "Error", error.to_string());
                return Ok(Run::not_started(Report::not_started(error)));
            }
            opened => opened?,
        };

        let mut options = settings.into_options();
        options.limits.steps = launch.options.max_steps.unwrap_or(options.limits.steps);
        options.children = Some(match &self.children {
            Some(children) if launch.files.is_empty() => children.clone(),
            _ => self.project.children(launch)?,
        });
        options.resume = resumes.map(|_| Resume { rule: launch.rule.unwrap_or_default(), ..Resume::default() });
        if let Some(stored) = &mut stored {
            stored.attach(&mut options)?;
        }

        let mut events = Vec::new();
        let report = workflow.simulate_with(&simulator(launch), options, |event| events.push(event));
        let journal = stored.map(|stored| stored.stored().records()).transpose()?.unwrap_or_default();
        Ok(Run { report, events, journal })
    }
}

fn open(
    store: &Store,
    workflow: &Workflow,
    settings: &Settings,
    resumes: Option<&RunId>,
) -> Result<ActiveRun, StoreError> {
    let Some(id) = resumes else { return store.create(workflow, None, settings) };
    let mut run = store.find(id.as_str())?.lock()?;
    run.relaunch(settings, Some((workflow, None)))?;
    Ok(run)
}

fn simulator(launch: &Launch) -> Simulator<impl Responder> {
    let mut scripted = Scripted::new(launch.replies.clone());
    let mut mock = launch.options.mock.then(|| Mock::new(0));
    let responder = move |request: &AgentRequest| scripted.reply(request).or_else(|| mock.as_mut()?.reply(request));
    let simulator = Simulator::new(responder).in_repository(launch.options.repository.unwrap_or(true));
    match &launch.options.agent_types {
        Some(known) => simulator.with_agent_types(known.clone()),
        None => simulator,
    }
}

impl Runs {
    /// The runs as any engine would report them, for [`Case::check`](super::Case::check).
    pub fn observation(&self) -> Observation {
        Observation {
            resumed: self.resumed.as_ref().map(|run| Box::new(run.observation())),
            ..self.first.observation()
        }
    }
}

impl Run {
    fn not_started(report: Report) -> Self {
        Self { report, events: Vec::new(), journal: Vec::new() }
    }

    fn observation(&self) -> Observation {
        let report = &self.report;
        let mut calls: Vec<ObservedCall> = report.calls.iter().map(ObservedCall::from).collect();
        for event in &self.events {
            if let EventKind::AgentStarted { agent, attempt: 2, reason } = &event.kind {
                calls[agent.0].feedback.clone_from(reason);
            }
        }
        let fields = |record| -> Option<Map<String, Value>> { json!(record).as_object().cloned() };
        Observation {
            status: report.status,
            result: report.result.clone(),
            error: report.error.as_ref().map(ObservedError::from),
            logs: Some(report.logs.clone()),
            notices: Some(report.notices.clone()),
            phases: Some(report.phases.iter().map(ToString::to_string).collect()),
            calls: Some(calls),
            peak_concurrency: Some(report.peak_concurrency as u64),
            duration_ms: Some(report.duration_ms),
            journal: Some(self.journal.iter().filter_map(fields).collect()),
            resumed: None,
        }
    }
}
