//! How a back end is set up. These types are also the tables of `rhaiflow.toml`.

use std::collections::BTreeMap;
use std::fmt;
use std::num::NonZeroU32;
use std::time::Duration;

use serde::Deserialize;

use crate::backend::Effort;

/// The protocol or program behind a back end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// The `claude` command line.
    Claude,
    /// The `codex` command line.
    Codex,
    /// Anthropic's Messages API.
    Anthropic,
    /// OpenAI's Chat Completions API, which llama.cpp, Ollama and vLLM also serve.
    OpenAi,
    /// Any program that reads a JSON request and writes JSON lines.
    Command,
}

impl Kind {
    /// Every kind.
    pub const ALL: [Self; 5] = [Self::Claude, Self::Codex, Self::Anthropic, Self::OpenAi, Self::Command];

    /// The name by which it is chosen.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
            Self::Anthropic => "anthropic",
            Self::OpenAi => "openai",
            Self::Command => "command",
        }
    }

    /// The kind of that name.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }

    /// Whether rhaiflow itself speaks to the model and runs the tools. If not, it starts a program that does.
    pub const fn is_api(self) -> bool {
        matches!(self, Self::Anthropic | Self::OpenAi)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The settings of one back end. Whatever is left out has a default, which `docs/configuration.md` gives.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case", default, deny_unknown_fields)]
pub struct Settings {
    /// What it is, if its name does not say so.
    pub kind: Option<Kind>,
    /// The model of calls that name none.
    pub model: Option<String>,
    /// The effort of calls that name none.
    pub effort: Option<Effort>,
    /// What the names that scripts use, such as `sonnet`, stand for.
    pub models: BTreeMap<String, String>,
    /// How often a request is repeated after a passing fault.
    pub retries: Option<u32>,
    /// The pause before the first repeat. It doubles with each further one.
    pub retry_delay_ms: Option<u64>,
    /// How long agents wait for the first one with their prompt prefix (clause A9).
    pub stagger_ms: Option<u64>,

    /// For programs: the program and its first arguments.
    pub command: Vec<String>,
    /// For programs: variables to add to the environment.
    pub env: BTreeMap<String, String>,
    /// For `claude`, its `--permission-mode`, and for `codex`, its `--sandbox`.
    pub permissions: Option<String>,
    /// For `command`: what the program promises.
    pub supports: Option<Vec<Feature>>,

    /// For APIs: where the API is.
    pub base_url: Option<String>,
    /// For APIs: the environment variable that holds the key.
    pub key_env: Option<String>,
    /// For APIs: the most output tokens of one response.
    pub max_tokens: Option<NonZeroU32>,
    /// For APIs: the most responses of one agent.
    pub max_turns: Option<NonZeroU32>,
    /// For APIs: which of `Read`, `Glob`, `Grep` and the tools of MCP servers agents get.
    pub tools: Option<Vec<String>>,
    /// For `openai`: `false` if the model cannot call tools. Its agents then submit through `response_format`.
    pub tool_calls: Option<bool>,
    /// For `anthropic` and `claude`: how long prompts are cached.
    pub cache: Option<Cache>,
}

impl Settings {
    /// The kind of the back end called `name`, once every setting is known to mean something to it.
    pub fn kind_of(&self, name: &str) -> Result<Kind, SettingsError> {
        let unclear = || {
            let kinds = Kind::ALL.map(Kind::name).join(", ");
            SettingsError(format!("the back end '{name}' needs a `kind`, one of {kinds}"))
        };
        let kind = self.kind.or(Kind::from_name(name)).ok_or_else(unclear)?;
        let misplaced = [
            ("command", !self.command.is_empty() && kind.is_api()),
            ("env", !self.env.is_empty() && kind.is_api()),
            ("permissions", self.permissions.is_some() && !matches!(kind, Kind::Claude | Kind::Codex)),
            ("supports", self.supports.is_some() && kind != Kind::Command),
            ("base-url", self.base_url.is_some() && !kind.is_api()),
            ("key-env", self.key_env.is_some() && !kind.is_api()),
            ("max-tokens", self.max_tokens.is_some() && !kind.is_api()),
            ("max-turns", self.max_turns.is_some() && !kind.is_api()),
            ("tools", self.tools.is_some() && !kind.is_api()),
            ("tool-calls", self.tool_calls.is_some() && kind != Kind::OpenAi),
            ("cache", self.cache.is_some() && !matches!(kind, Kind::Claude | Kind::Anthropic)),
        ];
        match misplaced.into_iter().find(|(_, is_misplaced)| *is_misplaced) {
            Some((key, _)) => Err(SettingsError(format!("a back end of the kind {kind} has no setting `{key}`"))),
            None => Ok(kind),
        }
    }
}

/// Why a back end cannot be opened.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SettingsError(pub(super) String);

/// Something that the program of a `command` back end promises to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Feature {
    /// It uses the request's `model`.
    Model,
    /// It uses the request's `effort`.
    Effort,
    /// It works in the request's `cwd`, so that a worktree isolates it.
    Isolation,
    /// It enforces the request's `tools`, `disallowedTools`, `readOnly` and `maxTurns`.
    Restrictions,
    /// It can search the web.
    WebSearch,
}

/// How long a provider keeps a prompt prefix.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub enum Cache {
    /// Not at all.
    #[serde(rename = "off")]
    Off,
    /// Five minutes.
    #[default]
    #[serde(rename = "5m")]
    FiveMinutes,
    /// One hour, at a higher price for writing.
    #[serde(rename = "1h")]
    OneHour,
}

impl Cache {
    pub(super) const fn lifetime(self) -> Duration {
        Duration::from_mins(match self {
            Self::Off => 0,
            Self::FiveMinutes => 5,
            Self::OneHour => 60,
        })
    }
}

/// An MCP server on stdio, whose tools the agents of an API back end get.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct McpServer {
    /// The program and its arguments.
    pub command: Vec<String>,
    /// Variables to add to its environment.
    #[serde(default)]
    pub env: BTreeMap<String, String>,
    /// Whether one of its tools searches the web.
    #[serde(default)]
    pub web_search: bool,
}
