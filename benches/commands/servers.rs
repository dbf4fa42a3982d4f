//! One exchange with the language server or the MCP server, which are already running.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

struct Server {
    process: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Server {
    fn start(mut command: Command) -> Self {
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { input: process.stdin.take().unwrap(), output: BufReader::new(process.stdout.take().unwrap()), process }
    }

    fn exchange(&mut self, message: impl Into<Message>) {
        message.into().write(&mut self.input).unwrap();
        Message::read(&mut self.output).unwrap().expect("the server answers");
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        self.send_line(&json!({ "jsonrpc": "2.0", "id": fastrand::u32(..), "method": method, "params": params }));
        let line = (&mut self.output).lines().next().expect("the server answers").unwrap();
        let result = serde_json::from_str::<Value>(&line).unwrap()["result"].take();
        assert!(result.is_object() && result["isError"] != true, "{line}");
        result
    }

    fn send_line(&mut self, message: &Value) {
        self.input.write_all(format!("{message}\n").as_bytes()).unwrap();
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

/// Each call changes the open script, and waits for its diagnostics.
pub fn editing(lsp: Command, script: String) -> impl FnMut() {
    let (mut server, uri, mut version) = (Server::start(lsp), "file:///long.js", 0);
    server.exchange(Request::new(1.into(), "initialize".into(), json!({ "capabilities": {} })));
    Message::from(Notification::new("initialized".into(), json!({}))).write(&mut server.input).unwrap();
    let document = json!({ "uri": uri, "languageId": "javascript", "version": version, "text": script });
    server.exchange(Notification::new("textDocument/didOpen".into(), json!({ "textDocument": document })));
    move || {
        version += 1;
        let change = json!({ "text": format!("{script}// {version}") });
        let edit = json!({ "textDocument": { "uri": uri, "version": version }, "contentChanges": [change] });
        server.exchange(Notification::new("textDocument/didChange".into(), edit));
    }
}

/// Each call launches the script, and waits for its outcome.
pub fn launching(mcp: Command, script: String) -> impl FnMut() {
    let (mut server, client) = (Server::start(mcp), json!({ "name": "benchmark", "version": "1" }));
    server.request("initialize", json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client }));
    server.send_line(&json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
    move || {
        let mut call = |name, arguments: Value| {
            server.request("tools/call", json!({ "name": name, "arguments": arguments }))["structuredContent"].take()
        };
        let task = call("Workflow", json!({ "script": script }));
        assert_eq!(call("WorkflowWait", json!({ "taskId": task["taskId"] }))["status"], "completed");
    }
}
