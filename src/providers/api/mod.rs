//! The back ends that speak to a model over HTTP, and run its tools themselves.

mod agent;
mod anthropic;
mod files;
mod http;
mod mcp;
mod openai;
mod tools;

use std::num::NonZeroU32;

use reqwest::header::HeaderMap;
use serde_json::Value;

pub(super) use self::anthropic::read_usage as anthropic_usage;
use self::http::Endpoint;
use self::mcp::Servers;
use self::tools::{Call, Outcome, Tool};
use super::definitions::Restrictions;
use super::engine::{Agent, Engine};
use super::fault::Fault;
use super::link::Link;
use super::task::Task;
use super::{Host, Kind, Settings, SettingsError};
use crate::backend::{Capabilities, Effort};

/// The formats of one API.
trait Wire: Send + Sync {
    /// The headers of every request. `None` if the key cannot be sent in one.
    fn headers(&self, key: Option<&str>) -> Option<HeaderMap>;

    fn request(&self, prompt: &Prompt) -> Value;

    fn user_message(&self, text: &str) -> Value;

    /// The messages that answer the tool calls of one response.
    fn tool_messages(&self, outcomes: Vec<Outcome>) -> Vec<Value>;

    fn reader(&self) -> Box<dyn Reader>;

    /// How to ask a model that has ended without submitting, given the `Server` header of its response.
    fn reminder(&self, _server: &str) -> Submission {
        Submission::ToolNow
    }
}

/// Puts one response together from its events.
trait Reader: Send {
    /// Says whether the response is complete.
    fn read(&mut self, event: &Value, link: &Link) -> Result<bool, Fault>;

    fn finish(self: Box<Self>) -> Result<Response, Fault>;
}

/// What one request is made of.
struct Prompt<'a> {
    model: Option<&'a str>,
    effort: Option<Effort>,
    system: &'a str,
    tools: &'a [Tool],
    messages: &'a [Value],
    submission: Submission,
}

/// How a request asks for the value of a schema.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Submission {
    /// The model calls the tool when it is ready.
    Tool,
    /// The model has been reminded, and is to call the tool now.
    ToolNow,
    /// The server holds the model's message to the tool's schema.
    Format,
}

struct Response {
    text: String,
    calls: Vec<Call>,
    /// The response as later requests must repeat it, unless it is empty.
    message: Option<Value>,
}

/// Where an API and its key are found by default.
struct Address {
    base_url: &'static str,
    base_url_variable: &'static str,
    key_variable: &'static str,
    path: &'static str,
}

pub(super) struct Api {
    wire: Box<dyn Wire>,
    endpoint: Endpoint,
    servers: Servers,
    tools: Option<Vec<String>>,
    tool_calls: bool,
    max_turns: u32,
    web_search: bool,
}

impl Api {
    pub(super) fn new(kind: Kind, settings: &Settings, host: &Host) -> Result<Self, SettingsError> {
        let (wire, address): (Box<dyn Wire>, _) = match kind {
            Kind::Anthropic => (Box::new(anthropic::Messages::new(settings)), anthropic::ADDRESS),
            _ => (Box::new(openai::ChatCompletions::new(settings)), openai::ADDRESS),
        };
        // A vendor's key is not meant for a server that goes by a name of its own.
        let usual_key = (settings.kind.is_none() || settings.base_url.is_none()).then_some(address.key_variable);
        let key_variable = settings.key_env.as_deref().or(usual_key);
        let key = key_variable.and_then(|name| host.var(name));
        let base_url = settings.base_url.as_deref().or(host.var(address.base_url_variable));
        if key.is_none() && (base_url.is_none() || settings.key_env.is_some()) {
            let name =
                if settings.key_env.is_some() { "the variable that `key-env` names" } else { address.key_variable };
            return Err(SettingsError(format!("the {kind} back end needs a key in {name}")));
        }
        if kind == Kind::OpenAi && base_url.is_none() && settings.model.is_none() {
            return Err(SettingsError("the openai back end needs a model: pass --model, or set `model`".to_owned()));
        }
        let headers = wire.headers(key).ok_or_else(|| SettingsError("the key holds a control character".to_owned()))?;
        let key_hint =
            key_variable.map_or("no key was sent, as `key-env` is not set".to_owned(), |name| format!("check {name}"));
        let tool_calls = settings.tool_calls.unwrap_or(true);
        Ok(Self {
            endpoint: Endpoint::new(base_url.unwrap_or(address.base_url), address.path, headers, key_hint)?,
            wire,
            servers: Servers::new(
                host,
                &[anthropic::ADDRESS.key_variable, openai::ADDRESS.key_variable],
                key_variable,
            )?,
            tools: if tool_calls { settings.tools.clone() } else { Some(Vec::new()) },
            tool_calls,
            max_turns: settings.max_turns.map_or(200, NonZeroU32::get),
            web_search: tool_calls && host.mcp.values().any(|server| server.web_search),
        })
    }
}

impl Engine for Api {
    fn capabilities(&self) -> Capabilities {
        Capabilities { isolation: true, agent_types: true, web_search: self.web_search, ..Capabilities::default() }
    }

    fn cannot_enforce(&self, restrictions: &Restrictions) -> Option<&'static str> {
        // A rule such as `Read(src/**)` allows only a part of a tool.
        let is_partial = |rule: &String| rule.split_once('(').is_some_and(|(name, _)| files::NAMES.contains(&name));
        restrictions.tools.iter().flatten().any(is_partial).then_some("tools")
    }

    fn agent(&self, task: Task) -> Box<dyn Agent + '_> {
        Box::new(agent::Loop::new(self, task))
    }
}
