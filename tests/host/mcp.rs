//! The MCP server (clauses H1, H2 and H6), spoken to over its pipes.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use crate::project::{META, Project};

struct Client {
    server: Child,
    lines: Lines<BufReader<ChildStdout>>,
    progress: Vec<Value>,
}

impl Client {
    fn connect(command: &mut Command) -> Self {
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(server.stdout.take().unwrap()).lines();
        let mut client = Self { server, lines, progress: Vec::new() };
        let hello = json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": { "name": "test", "version": "1" } });
        client.request("initialize", hello);
        client.send(json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
        client
    }

    fn send(&mut self, message: Value) {
        writeln!(self.server.stdin.as_mut().unwrap(), "{message}").unwrap();
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({ "jsonrpc": "2.0", "id": fastrand::u32(..), "method": method, "params": params }));
        loop {
            let mut message: Value = serde_json::from_str(&self.lines.next().unwrap().unwrap()).unwrap();
            match message.get("method") {
                Some(_) => self.progress.push(message["params"].take()),
                None => return message["result"].take(),
            }
        }
    }

    /// The structured answer, or the text of an error.
    fn call(&mut self, name: &str, arguments: Value) -> Value {
        let mut result = self
            .request("tools/call", json!({ "name": name, "arguments": arguments, "_meta": { "progressToken": 7 } }));
        if result["isError"] == true { result["content"][0]["text"].take() } else { result["structuredContent"].take() }
    }

    /// Waits until one agent has ended.
    fn wait_for_one(&mut self, task: &Value) {
        let wait = json!({ "taskId": task["taskId"], "timeoutSeconds": 1 });
        while !self.call("WorkflowWait", wait.clone())["summary"].as_str().unwrap().contains("1 of 2") {}
    }

    fn close(mut self) {
        drop(self.server.stdin.take());
        assert!(self.server.wait().unwrap().success());
    }
}

const TWO_STEPS: &str = "return [await agent('quick'), await agent(args.second)]";

fn project() -> Project {
    Project::new(TWO_STEPS).replies(json!([{ "prompt": "slow", "fail": "hang" }, { "text": "done", "tokens": 5 }]))
}

#[test]
fn a_run_is_launched_awaited_stopped_and_resumed() {
    let project = project();
    let mut client = Client::connect(&mut project.command("mcp --replies replies.json --real-time"));
    let slow =
        client.call("Workflow", json!({ "scriptPath": "w.js", "script": "ignored", "args": "{\"second\": \"slow\"}" }));
    client.wait_for_one(&slow);
    assert!(client.progress.iter().any(|note| note["progressToken"] == 7));

    let other = client.call("Workflow", json!({ "script": format!("{META}return args"), "args": "[text" }));
    assert_eq!(client.call("WorkflowWait", json!({ "taskId": other["runId"] }))["result"], "[text");

    let resume = json!({ "resumeFromRunId": slow["runId"], "args": { "second": "fast" } });
    assert!(client.call("Workflow", resume.clone()).is_string(), "a live run cannot be resumed");
    assert_eq!(client.call("WorkflowStop", json!({ "taskId": slow["taskId"] }))["status"], "stopped");
    let resumed = client.call("Workflow", resume);
    let outcome = client.call("WorkflowWait", json!({ "taskId": resumed["taskId"] }));
    assert_eq!((&outcome["runId"], &outcome["result"]), (&slow["runId"], &json!(["done", "done"])));
    assert_eq!((&outcome["usage"]["agentsReused"], &outcome["usage"]["agentsStarted"]), (&json!(1), &json!(1)));
    assert!(std::fs::exists(outcome["outputPath"].as_str().unwrap()).unwrap());
    client.close();
}

#[test]
fn a_closed_connection_leaves_its_runs_resumable() {
    let project = project();
    let mut client = Client::connect(&mut project.command("mcp --replies replies.json --real-time"));
    let task = client.call("Workflow", json!({ "scriptPath": "w.js", "args": { "second": "slow" } }));
    client.wait_for_one(&task);
    client.close();
    assert_eq!(project.rhaiflow("resume last --mock --json").json()["calls"][0]["cached"], true);
}

#[test]
fn a_simulated_run_has_a_virtual_clock_and_can_be_stopped() {
    let project = project().replies(json!([{ "text": "done", "delayMs": 86_400_000 }]));
    let mut client = Client::connect(&mut project.command("mcp --replies replies.json --max-steps 1000g"));
    let task = client.call("Workflow", json!({ "scriptPath": "w.js", "args": { "second": "b" } }));
    let outcome = client.call("WorkflowWait", json!({ "taskId": task["taskId"] }));
    assert_eq!((&outcome["result"], &outcome["usage"]["durationMs"]), (&json!(["done", "done"]), &json!(172_800_000)));

    let endless = client.call("Workflow", json!({ "script": format!("{META}for (;;);") }));
    assert_eq!(client.call("WorkflowStop", json!({ "taskId": endless["taskId"] }))["status"], "stopped");
    client.close();
}

#[test]
fn the_model_gets_what_it_needs_to_mend_a_script() {
    let project = project();
    let mut client = Client::connect(&mut project.command("mcp --mock"));
    let refusal = client.call("Workflow", json!({ "script": format!("{META}return Date.now()") }));
    assert!(refusal.as_str().unwrap().contains("script.js:2:8"), "{refusal}");

    let risky = json!({ "script": format!("{META}return (await agent('x')).length") });
    assert!(client.call("WorkflowCheck", risky.clone())["findings"][0].as_str().unwrap().contains("null"));
    assert_eq!(client.call("WorkflowTest", risky.clone())["findings"][0]["line"], 2);
    assert!(client.call("Workflow", risky)["warnings"][0].as_str().unwrap().contains("null"));
    assert!(client.call("Workflow", json!({ "name": "absent" })).as_str().unwrap().contains("deep-research"));
    client.close();
}

#[test]
fn the_description_names_the_saved_workflows_and_has_a_sound_example() {
    let project = project();
    let mut client = Client::connect(&mut project.command("mcp --mock"));
    let tools = client.request("tools/list", json!({}));
    let description = tools["tools"][0]["description"].as_str().unwrap();
    assert!(description.contains("- deep-research: "));
    let example = description.split("```").nth(1).unwrap().strip_prefix("js").unwrap();
    let tested = client.call("WorkflowTest", json!({ "script": example, "args": { "files": ["a.rs"] } }));
    assert_eq!(tested["findings"], json!([]));
    client.close();
}

#[test]
fn the_environment_can_take_the_tools_away() {
    let project = project();
    let mut client = Client::connect(project.command("mcp").env("CLAUDE_CODE_DISABLE_WORKFLOWS", "1"));
    assert_eq!(client.request("tools/list", json!({}))["tools"], json!([]));
    client.close();
}
