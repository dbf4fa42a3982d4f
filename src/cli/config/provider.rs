//! Choosing a real back end, from the flags, the environment and `rhaiflow.toml`.

use std::collections::BTreeSet;
use std::path::Path;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use rhaiflow::backend::Effort;
use rhaiflow::diagnostic::printable;
use rhaiflow::providers::{Host, Kind, Provider};
use serde::{Deserialize, Serialize};

use super::Config;
use super::grant::{Grant, sensitive};
use crate::cli::common::folders;
use crate::cli::exit::UsageError;

#[derive(clap::Args, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ProviderFlags {
    /// claude, codex, anthropic, openai, command, or a name from rhaiflow.toml [default: $RHAIFLOW_BACKEND, or
    /// `backend` in rhaiflow.toml]
    #[arg(long, value_name = "NAME")]
    #[serde(skip_serializing_if = "Option::is_none")]
    backend: Option<String>,
    /// The model of the calls that name none
    #[arg(long, value_name = "MODEL")]
    #[serde(skip_serializing_if = "Option::is_none")]
    model: Option<String>,
    /// The effort of the calls that name none
    #[arg(long, value_name = "LEVEL")]
    #[arg(value_parser = PossibleValuesParser::new(Effort::ALL.map(Effort::name)).try_map(parse_effort))]
    #[serde(skip_serializing_if = "Option::is_none")]
    effort: Option<Effort>,
}

fn parse_effort(name: String) -> Result<Effort, &'static str> {
    Effort::from_name(&name).ok_or("no such effort")
}

impl ProviderFlags {
    pub fn names_a_backend(&self) -> bool {
        self.backend.is_some()
    }

    /// These flags, filled in from those of an `earlier` launch on the same back end.
    pub fn over(&self, earlier: Self) -> Self {
        let earlier = if self.backend.is_none() || self.backend == earlier.backend { earlier } else { Self::default() };
        let Self { backend, model, effort } = self.clone();
        Self { backend: backend.or(earlier.backend), model: model.or(earlier.model), effort: effort.or(earlier.effort) }
    }

    /// Opens the chosen back end for agents that work in `folder`, and notes its name. `None` if none is chosen.
    pub fn open(&mut self, folder: &Path) -> Result<Option<Provider>, UsageError> {
        let mut host = Host::current().map_err(UsageError::new)?;
        host.folder = host.folder.join(folder).components().collect();
        let mut config = Config::load(&host.folder)?;
        let from_environment = || std::env::var("RHAIFLOW_BACKEND").ok().filter(|name| !name.is_empty());
        let users_choice = self.backend.clone().or_else(from_environment);
        let Some(name) = users_choice.clone().or(config.backend.take()) else { return Ok(None) };
        let wrong = |cause: &dyn ToString| UsageError::new(printable(&cause.to_string()));

        let settings = config.backends.get(&name).cloned().or(Kind::from_name(&name).map(|_| Default::default()));
        let mut settings = settings.ok_or_else(|| wrong(&unknown(&name, &config)))?;
        let kind = settings.kind_of(&name).map_err(|cause| wrong(&cause))?;
        if let Some(project) = &config.project {
            let asked = sensitive(project);
            let has_a_say = users_choice.is_none() && asked.contains_key("backend")
                || asked.get("backends").is_some_and(|backends| backends.get(&name).is_some())
                || kind.is_api() && asked.contains_key("mcp");
            has_a_say.then(|| Grant::of(project)).iter().try_for_each(Grant::require)?;
        }
        if kind == Kind::Claude {
            Grant::for_claude(&host.folder).iter().try_for_each(Grant::require)?;
        }

        settings.model = self.model.clone().or(settings.model).or(config.model);
        settings.effort = self.effort.or(settings.effort).or(config.effort);
        host.mcp = config.mcp;
        host.worktrees = folders::data("worktrees").unwrap_or(host.worktrees);
        let provider = Provider::open(&name, settings, host).map_err(|cause| wrong(&cause))?;
        self.backend = Some(name);
        Ok(Some(provider))
    }
}

fn unknown(name: &str, config: &Config) -> String {
    let configured = config.backends.keys().map(String::as_str);
    let known: BTreeSet<&str> = configured.chain(Kind::ALL.map(Kind::name)).collect();
    format!("there is no back end '{name}'. Choose from {}", Vec::from_iter(known).join(", "))
}
