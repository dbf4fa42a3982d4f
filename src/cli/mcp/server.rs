//! The tools.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use rhaiflow::explore::{self, Options};
use rhaiflow::{Workflow, lint};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, JsonObject, ListToolsResult,
    PaginatedRequestParams, ProgressNotificationParam, ServerCapabilities, ServerConfig, Tool, ToolAnnotations,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::launcher::{Launched, Launcher};
use super::{inputs, outcome};
use crate::cli::exit::UsageError;
use crate::cli::run::script;
use crate::cli::{check, list};

/// Under the minute after which many clients give a request up.
const DEFAULT_WAIT_SECONDS: u32 = 50;
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

/// It has no tools without a launcher.
pub struct Server(pub Option<Arc<Launcher>>);

fn tool<Input: JsonSchema + 'static>(name: &'static str, description: impl Into<String>) -> Tool {
    Tool::new(name, description.into(), JsonObject::new()).with_input_schema::<Input>()
}

fn tools() -> Vec<Tool> {
    let mut launch = include_str!("workflow-tool.md").to_owned();
    for meta in list::listing().into_iter().filter(|entry| entry.shadowed_by.is_none()).filter_map(|entry| entry.meta) {
        let line = format!("{}: {} {}", meta.name, meta.description, meta.when_to_use.unwrap_or_default());
        launch.extend(["- ", &outcome::line(line.trim_end()), "\n"]);
    }
    let read_only = |tool: Tool| tool.with_annotations(ToolAnnotations::new().read_only(true));
    vec![
        tool::<inputs::Launch>("Workflow", launch),
        read_only(tool::<inputs::Wait>(
            "WorkflowWait",
            "Wait for a workflow to end, and get its outcome. If the status is `running`, call this again. A result \
             that is too long comes as `resultStart`, and is whole in the file at `outputPath`.",
        )),
        tool::<inputs::Stop>("WorkflowStop", "Stop a workflow and its agents. It can be resumed by its run id."),
        read_only(tool::<inputs::Script>("WorkflowCheck", "Find mistakes in a script without running it. It is free.")),
        read_only(tool::<inputs::ScriptWithArgs>(
            "WorkflowTest",
            "Run a script many times with invented replies and failures, and get the crashes that a real run could \
             meet, with a forecast of its agents. It starts no agent, and is free.",
        )),
        read_only(tool::<inputs::Nothing>("WorkflowList", "List the saved workflows, as they are now.")),
    ]
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("rhaiflow", env!("CARGO_PKG_VERSION")))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.0.iter().flat_map(|_| tools()).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let input = request.arguments.unwrap_or_default();
        let answer = match (&self.0, &*request.name) {
            (Some(launcher), "Workflow") => read(input).and_then(|input| launch(launcher, input)),
            (Some(launcher), "WorkflowWait") => wait(launcher, input, &context).await,
            (Some(launcher), "WorkflowStop") => stop(launcher, input).await,
            (Some(_), "WorkflowCheck") => read(input).and_then(|input| check(&input)),
            (Some(_), "WorkflowTest") => test(input).await,
            (Some(_), "WorkflowList") => Ok(json!({ "workflows": list::listing() })),
            (_, name) => return Err(ErrorData::invalid_params(format!("there is no tool {name:?}"), None)),
        };
        let failure = |error: UsageError| CallToolResult::error(vec![ContentBlock::text(error.to_string())]);
        Ok(answer.map_or_else(failure, CallToolResult::structured).into())
    }
}

fn read<Input: DeserializeOwned>(input: JsonObject) -> Result<Input, UsageError> {
    serde_json::from_value(input.into()).map_err(|cause| UsageError::new(format!("bad input: {cause}")))
}

fn findings(workflow: &Workflow) -> Result<Vec<String>, UsageError> {
    let (source, settings) = (workflow.source(), check::settings_for(Path::new("."))?);
    Ok(lint::check(source, &settings).iter().map(|found| found.render(source, false)).collect())
}

fn launch(launcher: &Launcher, input: inputs::Launch) -> Result<Value, UsageError> {
    let Launched { task, workflow, script_path, backend } = launcher.launch(input)?;
    // The run has begun, so the model must get its id whatever else goes wrong.
    let mut warnings = findings(&workflow).unwrap_or_else(|error| vec![error.to_string()]);
    warnings.extend(script::web_search_notice(&workflow, &*backend));
    Ok(json!({
        "taskId": task.id,
        "runId": task.run_id,
        "scriptPath": script_path.to_string_lossy(),
        "simulated": backend.capabilities().simulated,
        "warnings": warnings,
    }))
}

async fn wait(
    launcher: &Launcher,
    input: JsonObject,
    context: &RequestContext<RoleServer>,
) -> Result<Value, UsageError> {
    let input: inputs::Wait = read(input)?;
    let task = launcher.task(&input.task.task_id)?;
    let report_progress = async {
        let (mut state, token) = (task.state.clone(), context.meta.get_progress_token()?);
        let mut told = 0;
        loop {
            let progress =
                state.wait_for(|state| state.changes > told).await.ok().map(|now| (now.changes, now.describe()));
            let (changes, message) = progress?;
            told = changes;
            let note = ProgressNotificationParam::new(token.clone(), changes.into()).with_message(message);
            context.peer.notify_progress(note).await.ok()?;
            tokio::time::sleep(PROGRESS_INTERVAL).await;
        }
    };
    let patience = Duration::from_secs(input.timeout_seconds.unwrap_or(DEFAULT_WAIT_SECONDS).into());
    tokio::select! {
        biased;
        Some(outcome) = task.clone().ended() => return Ok(outcome),
        Some::<()>(()) = report_progress => {}
        () = tokio::time::sleep(patience) => {}
        () = context.ct.cancelled() => {}
    }
    Ok(json!({ "runId": task.run_id, "status": "running", "summary": task.state.borrow().describe() }))
}

async fn stop(launcher: &Launcher, input: JsonObject) -> Result<Value, UsageError> {
    let task = launcher.task(&read::<inputs::Stop>(input)?.task_id)?;
    task.stop();
    task.ended().await.ok_or_else(|| UsageError::new("the run ended without a report"))
}

fn check(input: &inputs::Script) -> Result<Value, UsageError> {
    Ok(json!({ "findings": findings(&input.required()?.0)? }))
}

async fn test(input: JsonObject) -> Result<Value, UsageError> {
    let input: inputs::ScriptWithArgs = read(input)?;
    let (workflow, _) = input.script.required()?;
    let args = input.args.map_or(explore::Args::Inferred, |args| explore::Args::Given(Some(args)));
    let options = Options { args, children: Some(script::children()), ..Options::default() };
    let search = move || {
        let exploration = explore::explore(&workflow, &options);
        let findings =
            exploration.findings.iter().map(|finding| json!({ "line": finding.line, "message": finding.message }));
        let forecast = explore::plan(&workflow, &options).to_string();
        json!({ "findings": findings.collect::<Value>(), "runs": exploration.runs, "forecast": forecast })
    };
    tokio::task::spawn_blocking(search).await.map_err(UsageError::new)
}
