//! The tools of MCP servers on stdio.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::sync::Arc;
use std::time::Duration;

use rmcp::model::CallToolRequestParams;
use rmcp::service::RunningService;
use rmcp::{RoleClient, ServiceExt};
use serde_json::{Map, Value, json};
use tokio::sync::Mutex;
use tokio::time::timeout;

use super::tools::Tool;
use crate::providers::fault::Fault;
use crate::providers::json::Fields;
use crate::providers::link::Link;
use crate::providers::process::{Child, Program};
use crate::providers::task::Task;
use crate::providers::{Host, SettingsError};

const LONGEST_START: Duration = Duration::from_secs(60);

/// An agent that waits for a tool never counts as stalled, so the wait needs an end of its own.
const LONGEST_CALL: Duration = Duration::from_mins(10);

/// Both APIs refuse longer names of tools.
const LONGEST_NAME: usize = 64;

pub(super) struct Servers(Vec<Server>);

struct Server {
    name: String,
    program: Program,
    /// Started for the first agent that works in the host's folder, and shared by all that do.
    shared: Mutex<Option<Arc<Connection>>>,
}

impl Servers {
    /// A server inherits neither the `usual_keys` nor the `key` of this back end.
    pub(super) fn new(host: &Host, usual_keys: &[&str], key: Option<&str>) -> Result<Self, SettingsError> {
        let mut servers = Vec::new();
        for (name, server) in &host.mcp {
            if server.command.is_empty() {
                return Err(SettingsError(format!("the `command` of the MCP server '{name}' is empty")));
            }
            let mut program = Program::new(&server.command, &server.env, host);
            for variable in usual_keys.iter().chain(&key).filter(|variable| !server.env.contains_key(**variable)) {
                program.env.remove(OsStr::new(variable));
            }
            servers.push(Server { name: name.clone(), program, shared: Mutex::default() });
        }
        Ok(Self(servers))
    }

    /// An isolated agent gets servers of its own in its worktree, where whatever they write belongs.
    pub(super) async fn connect(&self, task: &Task, link: &Link) -> Result<Vec<Arc<Connection>>, Fault> {
        let mut connections = Vec::new();
        for server in &self.0 {
            let _busy = link.reporter.busy(format!("MCP server {}", server.name));
            if task.isolated {
                connections.push(server.start(task).await?);
                continue;
            }
            let mut shared = server.shared.lock().await;
            if shared.as_ref().is_none_or(|connection| connection.service.is_transport_closed()) {
                *shared = Some(server.start(task).await?);
            }
            connections.extend(shared.clone());
        }
        Ok(connections)
    }
}

impl Server {
    async fn start(&self, task: &Task) -> Result<Arc<Connection>, Fault> {
        let failed = |cause: String| Fault::blocking(format!("the MCP server '{}' cannot be used: {cause}", self.name));
        let spawned = Child::spawn(self.program.command(&task.folder, task.isolated));
        let (mut child, stdout, stdin) = spawned.map_err(|fault| failed(fault.message))?;
        let greet = async {
            let service = ().serve((stdout, stdin)).await.map_err(|cause| cause.to_string())?;
            let listed = service.list_all_tools().await.map_err(|cause| cause.to_string())?;
            Ok((service, listed))
        };
        match timeout(LONGEST_START, greet).await.unwrap_or_else(|_| Err("no answer".to_owned())) {
            Ok((service, listed)) => Ok(Arc::new(Connection { tools: self.tools(listed), service, _child: child })),
            Err(cause) => {
                child.stop().await;
                Err(failed(child.obituary(&format!("failed ({cause})")).await))
            }
        }
    }

    fn tools(&self, listed: Vec<rmcp::model::Tool>) -> Vec<RemoteTool> {
        let mut taken = HashSet::new();
        let convert = |(position, tool): (usize, rmcp::model::Tool)| {
            let is_allowed = |character: char| character.is_ascii_alphanumeric() || character == '-';
            let mut name =
                format!("mcp__{}__{}", self.name, tool.name).replace(|character| !is_allowed(character), "_");
            if name.len() > LONGEST_NAME || !taken.insert(name.clone()) {
                name = format!("{name:.*}_{position}", LONGEST_NAME - 6);
            }
            let description = tool.description.unwrap_or_default().into_owned();
            RemoteTool {
                tool: Tool::new(name, description, &json!(tool.input_schema)),
                only_reads: tool.annotations.is_some_and(|hints| hints.read_only_hint == Some(true)),
                own_name: tool.name.into_owned(),
            }
        };
        listed.into_iter().enumerate().map(convert).collect()
    }
}

/// A running server. Dropping this ends it.
pub(super) struct Connection {
    pub(super) tools: Vec<RemoteTool>,
    service: RunningService<RoleClient, ()>,
    _child: Child,
}

pub(super) struct RemoteTool {
    pub(super) tool: Tool,
    pub(super) only_reads: bool,
    /// What the server calls it.
    own_name: String,
}

impl Connection {
    pub(super) async fn call(&self, tool: &RemoteTool, arguments: Map<String, Value>) -> Result<String, String> {
        let call = self.service.call_tool(CallToolRequestParams::new(tool.own_name.clone()).with_arguments(arguments));
        let result = timeout(LONGEST_CALL, call).await.map_err(|_| "The tool did not answer.")?;
        let result = result.map_err(|cause| cause.to_string())?;
        let show = |block: &Value| match block["text"]
            .as_str()
            .or(block["resource"]["text"].as_str())
            .or(block["uri"].as_str())
        {
            Some(text) => text.to_owned(),
            None => format!("[Content of the type {} is left out.]", block["type"].text()),
        };
        let output = match (json!(result.content).items(), result.structured_content) {
            ([], Some(structured)) => structured.to_string(),
            (blocks, _) => blocks.iter().map(show).collect::<Vec<_>>().join("\n"),
        };
        if result.is_error == Some(true) { Err(output) } else { Ok(output) }
    }
}
