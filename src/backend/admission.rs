//! Whether a back end can take a call, and who would answer it.

use std::borrow::Cow;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{AgentRequest, Backend, Effort};

/// What a [`Backend`] can do. By default it sees `model` and `effort`, and promises nothing more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Capabilities {
    /// It honours `model`. If not, the option gives a notice.
    pub model: bool,
    /// It honours `effort`. If not, the option gives a notice.
    pub effort: bool,
    /// It honours `isolation: 'worktree'`. If not, such a call rejects.
    pub isolation: bool,
    /// It honours `agentType`. If not, such a call rejects.
    pub agent_types: bool,
    /// Its agents can search the web.
    pub web_search: bool,
    /// Its replies are invented.
    pub simulated: bool,
}

impl Default for Capabilities {
    fn default() -> Self {
        Self { model: true, effort: true, isolation: false, agent_types: false, web_search: false, simulated: false }
    }
}

/// Who answers a call. A resumed run reuses a result only if this has not changed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Identity {
    /// The back end's name.
    pub backend: Cow<'static, str>,
    /// The model, after defaults and aliases.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// The effort, after defaults.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub effort: Option<Effort>,
    /// A digest of the definition of the `agentType`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub definition: Option<String>,
    /// Whether the replies are invented. The runtime sets this from [`Capabilities::simulated`].
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub simulated: bool,
}

impl Identity {
    /// A back end, with nothing said of the model.
    pub fn new(backend: impl Into<Cow<'static, str>>) -> Self {
        Self { backend: backend.into(), ..Self::default() }
    }
}

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} with {}", self.backend, self.model.as_deref().unwrap_or("its default model"))?;
        self.effort.map_or(Ok(()), |effort| write!(f, " at {effort} effort"))
    }
}

/// The reason with which a primitive's promise rejects (clause V1).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, thiserror::Error)]
#[error("{name}: {message}")]
pub struct Rejection {
    /// The `name` that the script sees.
    pub name: Cow<'static, str>,
    /// The `message` that the script sees.
    pub message: String,
}

impl Rejection {
    /// A reason named `Error`.
    pub fn new(message: impl Into<String>) -> Self {
        Self::named("Error", message)
    }

    /// A reason with a name of its own.
    pub fn named(name: impl Into<Cow<'static, str>>, message: impl Into<String>) -> Self {
        Self { name: name.into(), message: message.into() }
    }

    /// No worktree can be made for the agent (clause A7).
    pub fn isolation(message: impl Into<String>) -> Self {
        Self::named("WorktreeIsolationError", message)
    }

    /// There is no such `agentType` (clause A2).
    pub fn unknown_agent_type(name: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let known: Vec<String> = known.into_iter().map(|name| name.as_ref().to_owned()).collect();
        let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
        Self::new(format!("agent(): there is no agent type '{name}'. Known types: {known}"))
    }
}

/// The most items in a fan-out, or in an array that is copied.
const MAX_ITEMS: usize = 4096;

/// Clause C2.
pub(crate) fn check_length(length: usize) -> Result<(), Rejection> {
    if length <= MAX_ITEMS {
        return Ok(());
    }
    Err(Rejection::new(format!(
        "array length {length} exceeds the maximum of {MAX_ITEMS} supported across the workflow VM boundary"
    )))
}

/// A back end's consent to a call.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Admission {
    /// Who will answer.
    pub identity: Identity,
    /// The options of the call that will have no effect.
    pub ignored: Vec<&'static str>,
}

/// Holds `request` against what `backend` declares: a preference that it lacks is ignored, and a restriction refused.
pub fn admit(backend: &dyn Backend, request: &AgentRequest) -> Result<Admission, Rejection> {
    let can = backend.capabilities();
    let identity = Identity { simulated: can.simulated, ..backend.identify(request)? };
    let name = &identity.backend;
    if request.isolated && !can.isolation {
        return Err(Rejection::isolation(format!("agent(): the {name} back end cannot give an agent a worktree")));
    }
    if let Some(agent_type) = request.agent_type.as_ref().filter(|_| !can.agent_types) {
        return Err(Rejection::new(format!("agent(): the {name} back end cannot run the agent type '{agent_type}'")));
    }
    let model = (request.model.is_some() && !can.model).then_some("model");
    let effort = (request.effort.is_some() && !can.effort).then_some("effort");
    Ok(Admission { identity, ignored: model.into_iter().chain(effort).collect() })
}
