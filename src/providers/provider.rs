//! A back end of any kind, and how it reads a call.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::api::Api;
use super::definitions::{Definition, Definitions};
use super::engine::Engine;
use super::programs::{Claude, Codex, Command};
use super::secrets::Secrets;
use super::session::Session;
use super::stagger::Stagger;
use super::task::Task;
use super::throttle::Throttle;
use super::{Host, Kind, Settings, SettingsError};
use crate::backend::{AgentRequest, Backend, Capabilities, Conversation, Identity, Rejection, Reporter, RunId};

/// The names that scripts use for models, and what they stand for in Anthropic's API.
const ALIASES: [(&str, &str); 3] =
    [("haiku", "claude-haiku-5-5"), ("sonnet", "claude-sonnet-5-6"), ("opus", "claude-opus-5-6")];

const STAGGER_VARIABLE: &str = "CLAUDE_CODE_WORKFLOW_PREFIX_STAGGER_MS";

/// A back end with real agents. The runs that share one also share its cool-down and its MCP servers.
///
/// It needs a tokio runtime with I/O and time enabled.
pub struct Provider {
    name: String,
    kind: Kind,
    pub(super) settings: Settings,
    pub(super) host: Arc<Host>,
    pub(super) engine: Box<dyn Engine>,
    pub(super) secrets: Arc<Secrets>,
    pub(super) throttle: Arc<Throttle>,
    pub(super) stagger: Stagger,
    /// As read for the latest run that asked for one, so that each launch sees the files anew.
    definitions: Mutex<Option<(RunId, Definitions)>>,
    /// The notices that have been given, so that a fan-out gives each only once.
    told: Mutex<HashSet<(RunId, String)>>,
}

impl Provider {
    /// Checks `settings`, and sets up the back end. Nothing is started or sent before the first call.
    ///
    /// `name` is what reports and journals call it. It also gives the [`Kind`], unless the settings do.
    pub fn open(name: &str, settings: Settings, host: Host) -> Result<Self, SettingsError> {
        let (kind, host) = (settings.kind_of(name)?, Arc::new(host));
        let engine: Box<dyn Engine> = match kind {
            Kind::Claude => Box::new(Claude::new(&settings, &host)),
            Kind::Codex => Box::new(Codex::new(&settings, &host)),
            Kind::Command => Box::new(Command::new(&settings, &host)?),
            Kind::Anthropic | Kind::OpenAi => Box::new(Api::new(kind, &settings, &host)?),
        };
        let not_a_number = |_| SettingsError(format!("{STAGGER_VARIABLE} must be a number of milliseconds"));
        let stagger_ms = host.var(STAGGER_VARIABLE).map(str::parse).transpose().map_err(not_a_number)?;
        // Nothing says that a program has a prompt cache, or tells when its response begins.
        let stagger_ms = stagger_ms.or(settings.stagger_ms).unwrap_or(if kind == Kind::Command { 0 } else { 5000 });
        Ok(Self {
            name: name.to_owned(),
            kind,
            engine,
            secrets: Arc::new(Secrets::new(&settings, &host)),
            throttle: Arc::new(Throttle::new()),
            stagger: Stagger::new(Duration::from_millis(stagger_ms), settings.cache.unwrap_or_default().lifetime()),
            settings,
            host,
            definitions: Mutex::default(),
            told: Mutex::default(),
        })
    }

    /// Works out how `request` is to be run, and gives notices of what in it will have no effect.
    pub(super) fn plan(&self, request: Arc<AgentRequest>) -> Result<(Task, Vec<String>), Rejection> {
        let (name, can) = (&self.name, self.engine.capabilities());
        let definition = self.definition(&request)?;
        let agent_type = request.agent_type.as_deref().unwrap_or_default();
        if let Some(restriction) = self.engine.cannot_enforce(&definition.restrictions) {
            return Err(Rejection::new(format!(
                "agent(): the {name} back end cannot enforce `{restriction}` of the agent type '{agent_type}'"
            )));
        }
        let isolated = request.isolated || definition.isolated;
        if isolated && !can.isolation {
            return Err(Rejection::isolation(format!("agent(): the {name} back end does not support isolation")));
        }
        if isolated && self.host.repository().is_none() {
            let folder = self.host.folder.display();
            return Err(Rejection::isolation(format!(
                "agent(): a worktree needs a git repository, and {folder} is in none"
            )));
        }
        let ignored = definition.ignored.iter();
        let mut notices: Vec<_> =
            ignored.map(|key| format!("`{key}` of the agent type '{agent_type}' has no effect")).collect();
        let wanted = [&request.model, &definition.model, &self.settings.model].into_iter().flatten();
        let model = can.model.then(|| self.model(wanted.map(String::as_str), &mut notices)).flatten();
        let effort = request.effort.or(definition.effort).or(self.settings.effort).filter(|_| can.effort);
        Ok((Task { request, model, effort, definition, folder: self.host.folder.clone(), isolated }, notices))
    }

    /// The first of the `wanted` models that means something here.
    fn model<'a>(&self, wanted: impl Iterator<Item = &'a str>, notices: &mut Vec<String>) -> Option<String> {
        let fallback = (self.kind == Kind::Anthropic).then_some("sonnet");
        for name in wanted.filter(|name| !matches!(*name, "" | "inherit")).chain(fallback) {
            let alias = ALIASES.iter().find(|(alias, _)| *alias == name);
            match (self.settings.models.get(name), alias, self.kind) {
                (Some(model), ..) => return Some(model.clone()),
                (None, Some((_, model)), Kind::Anthropic) => return Some((*model).to_owned()),
                (None, Some(_), Kind::Codex | Kind::OpenAi) => notices.push(format!(
                    "the model '{name}' is not in [backends.{}.models], so the default model answers",
                    self.name
                )),
                _ => return Some(name.to_owned()),
            }
        }
        None
    }

    fn definition(&self, request: &AgentRequest) -> Result<Arc<Definition>, Rejection> {
        let Some(name) = &request.agent_type else { return Ok(Arc::default()) };
        let mut cached = self.definitions.lock().unwrap_or_else(PoisonError::into_inner);
        cached.take_if(|(run, _)| *run != request.run_id);
        cached.get_or_insert_with(|| (request.run_id.clone(), Definitions::load(&self.host))).1.get(name)
    }

    pub(super) fn tell_once(&self, run: &RunId, notice: String, reporter: &Reporter) {
        let mut told = self.told.lock().unwrap_or_else(PoisonError::into_inner);
        // A provider may outlive any number of runs.
        if told.len() >= 1024 {
            told.clear();
        }
        if told.insert((run.clone(), notice.clone())) {
            reporter.notice(notice);
        }
    }
}

impl Backend for Provider {
    fn open(&self, request: Arc<AgentRequest>, reporter: Reporter) -> Box<dyn Conversation + '_> {
        Box::new(Session::new(self, request, reporter))
    }

    fn capabilities(&self) -> Capabilities {
        self.engine.capabilities()
    }

    fn identify(&self, request: &AgentRequest) -> Result<Identity, Rejection> {
        let (Task { model, effort, definition, .. }, _) = self.plan(Arc::new(request.clone()))?;
        Ok(Identity { model, effort, definition: definition.digest.clone(), ..Identity::new(self.name.clone()) })
    }
}
