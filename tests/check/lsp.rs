//! `rhaiflow lsp`, with a client that speaks the protocol on its stdio.

use std::io::BufReader;
use std::process::{Child, ChildStdout};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::META;
use crate::command::Project;

const URI: &str = "untitled:review";

struct Client {
    server: Child,
    replies: BufReader<ChildStdout>,
}

impl Client {
    fn start(project: &Project) -> Self {
        let mut server = project.command("lsp").spawn().unwrap();
        let mut client = Self { replies: BufReader::new(server.stdout.take().unwrap()), server };
        assert_eq!(client.ask("initialize", json!({ "capabilities": {} }))["result"]["serverInfo"]["name"], "rhaiflow");
        client.send(Notification::new("initialized".into(), json!({})).into());
        client
    }

    fn send(&mut self, message: Message) {
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn receive(&mut self) -> Value {
        serde_json::to_value(Message::read(&mut self.replies).unwrap().unwrap()).unwrap()
    }

    fn ask(&mut self, method: &str, parameters: Value) -> Value {
        self.send(Request::new(1.into(), method.into(), parameters).into());
        self.receive()
    }

    /// Tells the server about a document, and gives the diagnostics that it answers with.
    fn tell(&mut self, event: &str, parameters: Value) -> Value {
        self.send(Notification::new(format!("textDocument/{event}"), parameters).into());
        self.receive()["params"]["diagnostics"].take()
    }

    fn open(&mut self, text: &str) -> Value {
        self.tell(
            "didOpen",
            json!({ "textDocument": { "uri": URI, "languageId": "javascript", "version": 1, "text": text } }),
        )
    }

    fn stop(mut self) -> Option<i32> {
        self.ask("shutdown", Value::Null);
        self.send(Notification::new("exit".into(), Value::Null).into());
        self.server.wait().unwrap().code()
    }
}

#[test]
fn diagnostics_follow_the_text_and_fixes_are_code_actions() {
    let project = Project::with(&[]);
    let mut client = Client::start(&project);
    let found = client.open(&format!("{META}/* 🙂 */ return parallel([agent('a')])"));
    let start = json!({ "line": 1, "character": 26 });
    assert_eq!((&found[0]["code"], &found[0]["range"]["start"]), (&json!("parallel-needs-functions"), &start));

    let asked = json!({ "textDocument": { "uri": URI }, "range": found[0]["range"], "context": { "diagnostics": [] } });
    let actions = client.ask("textDocument/codeAction", asked)["result"].take();
    assert_eq!(
        actions[0]["edit"]["changes"][URI],
        json!([{ "range": { "start": start, "end": start }, "newText": "() => " }])
    );
    assert_eq!(actions[1]["kind"], "source.fixAll.rhaiflow");

    let change =
        |text: &Value| json!({ "textDocument": { "uri": URI, "version": 2 }, "contentChanges": [{ "text": text }] });
    assert_eq!(client.tell("didChange", change(&actions[1]["edit"]["changes"][URI][0]["newText"])), json!([]));
    assert_eq!(client.tell("didChange", change(&json!("return 1")))[0]["code"], "meta-first");
    assert_eq!(client.tell("didClose", json!({ "textDocument": { "uri": URI } })), json!([]));
    assert_eq!(client.stop(), Some(0));
}

#[test]
fn other_files_and_requests_are_passed_over() {
    let project = Project::with(&[]);
    let mut client = Client::start(&project);
    assert_eq!(client.open("import a from 'a'"), json!([]));
    assert_eq!(client.ask("textDocument/hover", json!({}))["error"]["code"], -32601);
    assert_eq!(client.ask("textDocument/codeAction", json!(7))["error"]["code"], -32602);
    assert_eq!(client.stop(), Some(0));
}
