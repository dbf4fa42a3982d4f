//! The tools of one agent.

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::{Value, json};

use super::mcp::{Connection, RemoteTool};
use super::{Api, files};
use crate::backend::{Progress, Schema};
use crate::providers::fault::Fault;
use crate::providers::json::parse_json;
use crate::providers::link::Link;
use crate::providers::task::{SUBMIT, Task};
use crate::schema::keywords::{allow_null, subschemas_mut};

/// The most that a model gets from one call.
pub(super) const LONGEST_OUTPUT: usize = 60_000;

/// A tool as the model sees it.
#[derive(Clone)]
pub(super) struct Tool {
    pub(super) name: String,
    pub(super) description: String,
    pub(super) schema: Value,
}

impl Tool {
    /// Both APIs read `schema` as draft 2020-12, and refuse one with alternatives at its root. Those go to the
    /// description instead.
    pub(super) fn new(name: String, mut description: String, original: &Value) -> Self {
        let mut schema = original.clone();
        modernise(&mut schema);
        if let Some(root) = schema.as_object_mut() {
            let before = root.len();
            root.retain(|keyword, _| !matches!(keyword.as_str(), "anyOf" | "oneOf" | "allOf" | "not" | "enum"));
            if root.len() < before {
                description = format!("{description} The input must fit this whole JSON Schema: {original}");
            }
            root.insert("type".to_owned(), "object".into());
            root.entry("properties").or_insert_with(|| json!({}));
        }
        Self { name, description, schema }
    }

    fn submit(schema: &Schema) -> Self {
        Self::new(SUBMIT.to_owned(), "Hands your result to the script, and ends your work.".to_owned(), schema.json())
    }
}

fn modernise(schema: &mut Value) {
    let Some(keywords) = schema.as_object_mut() else { return };
    for (keyword, value) in keywords.iter_mut() {
        subschemas_mut(keyword, value).into_iter().for_each(modernise);
    }
    keywords.shift_remove("$schema");
    if keywords.shift_remove("nullable") == Some(true.into()) {
        allow_null(keywords);
    }
    if let Some(tuple @ Value::Array(_)) = keywords.get_mut("items") {
        let (tuple, rest) = (tuple.take(), keywords.shift_remove("additionalItems"));
        keywords.extend([("prefixItems".to_owned(), tuple), ("items".to_owned(), rest.unwrap_or_else(|| json!({})))]);
    }
}

/// A model's call of a tool.
pub(super) struct Call {
    pub(super) id: String,
    pub(super) name: String,
    /// The error is what the model wrote instead of JSON.
    pub(super) input: Result<Value, String>,
}

impl Call {
    pub(super) fn new(id: &str, name: &str, arguments: &str) -> Self {
        let input = parse_json(if arguments.trim().is_empty() { "{}" } else { arguments });
        Self { id: id.to_owned(), name: name.to_owned(), input: input.map_err(|_| arguments.to_owned()) }
    }

    /// The input for later requests, which are refused if it is no object.
    pub(super) fn repeatable_input(&self) -> Value {
        self.input.clone().ok().filter(Value::is_object).unwrap_or_else(|| json!({}))
    }
}

/// What a call gave, or why it failed.
pub(super) struct Outcome {
    pub(super) id: String,
    pub(super) result: Result<String, String>,
}

pub(super) struct Toolbox {
    tools: Vec<Tool>,
    folder: PathBuf,
    connections: Vec<Arc<Connection>>,
}

impl Toolbox {
    pub(super) async fn open(api: &Api, task: &Task, link: &Link) -> Result<Self, Fault> {
        let restrictions = &task.definition.restrictions;
        let allows = |rules: &Option<Vec<String>>, name: &str| {
            rules.as_ref().is_none_or(|rules| rules.iter().any(|rule| covers(rule, name)))
        };
        // Whoever is denied a part of a tool goes without all of it.
        let denies = |name: &str| {
            let mut whole_tools = restrictions.disallowed_tools.iter().filter_map(|rule| rule.split('(').next());
            whole_tools.any(|rule| covers(rule, name))
        };
        let connections = api.servers.connect(task, link).await?;
        let remote = connections.iter().flat_map(|connection| &connection.tools);
        let remote = remote.filter(|remote| remote.only_reads || !restrictions.read_only);
        let mut tools: Vec<Tool> = files::tools().into_iter().chain(remote.map(|remote| remote.tool.clone())).collect();
        tools
            .retain(|Tool { name, .. }| allows(&api.tools, name) && allows(&restrictions.tools, name) && !denies(name));

        let wanted = restrictions.tools.iter().flatten().map(String::as_str);
        let missing: Vec<&str> = wanted.filter(|rule| !tools.iter().any(|tool| covers(rule, &tool.name))).collect();
        if !missing.is_empty() {
            link.reporter.notice(format!("works without {}, which this back end does not have", missing.join(", ")));
        }
        tools.extend(task.schema().map(Tool::submit));
        Ok(Self { tools, folder: task.folder.clone(), connections })
    }

    pub(super) fn tools(&self) -> &[Tool] {
        &self.tools
    }

    pub(super) async fn run(&self, call: &Call, link: &Link) -> Result<String, String> {
        let (id, input) = (call.id.clone(), call.input.clone().unwrap_or_else(Value::String));
        link.reporter.report(Progress::ToolStarted { id: id.clone(), name: call.name.clone(), input: input.clone() });
        let mut result = self.dispatch(&call.name, input).await;
        let is_error = result.is_err();
        let (Ok(output) | Err(output)) = &mut result;
        if output.len() > LONGEST_OUTPUT {
            // At white space, or half of a key could slip past being hidden.
            let limit = output.floor_char_boundary(LONGEST_OUTPUT);
            let end = output[..limit].rfind(char::is_whitespace).filter(|end| limit - end < 500).unwrap_or(limit);
            output.replace_range(end.., "\n[The rest is left out.]");
        } else if output.is_empty() {
            output.push_str("[Nothing.]");
        }
        link.reporter.report(Progress::ToolFinished { id, output: output.clone(), is_error });
        result
    }

    async fn dispatch(&self, name: &str, input: Value) -> Result<String, String> {
        if !self.tools.iter().any(|tool| tool.name == name) {
            return Err(format!("You have no tool called {name}."));
        }
        let Value::Object(arguments) = input else { return Err("The input must be a JSON object.".to_owned()) };
        match self.remote(name) {
            Some((connection, tool)) => connection.call(tool, arguments).await,
            None => files::run(self.folder.clone(), name.to_owned(), arguments).await,
        }
    }

    fn remote(&self, name: &str) -> Option<(&Connection, &RemoteTool)> {
        self.connections.iter().find_map(|connection| {
            Some((&**connection, connection.tools.iter().find(|remote| remote.tool.name == name)?))
        })
    }
}

/// A rule is a tool's name, the start of names with a `*`, or `mcp__SERVER` for all the tools of a server.
fn covers(rule: &str, name: &str) -> bool {
    match rule.strip_suffix('*') {
        Some(start) => name.starts_with(start),
        None => name.strip_prefix(rule).is_some_and(|rest| rest.is_empty() || rest.starts_with("__")),
    }
}
