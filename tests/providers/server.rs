//! A model on loopback. It speaks Messages, Chat Completions or Responses, as the path of a request asks.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use serde_json::{Value, json};

/// Every response counts 100 tokens in, 30 more from the cache, and 10 out.
#[derive(Clone)]
pub enum Reply {
    Say(String),
    /// A tool's name and its arguments.
    Call(&'static str, String),
    /// Text that ends for this reason, given first for Messages and then for Chat Completions.
    End(&'static str, &'static str),
    /// The first half of the events of a text.
    Broken,
    /// One event, and then nothing.
    Hang,
    /// A status, further header lines and a body.
    Raw(u16, String, String),
}

pub fn say(text: &str) -> Reply {
    Reply::Say(text.to_owned())
}

pub fn call(tool: &'static str, input: Value) -> Reply {
    Reply::Call(tool, input.to_string())
}

pub fn submit(value: Value) -> Reply {
    call("StructuredOutput", value)
}

pub fn error(status: u16, code: &str, message: &str) -> Reply {
    let body = json!({ "type": "error", "error": { "type": code, "code": code, "message": message } });
    Reply::Raw(status, "content-type: application/json\r\n".to_owned(), body.to_string())
}

pub fn stream(events: &[Value]) -> Reply {
    let frame = |event: &Value| match event["type"].as_str() {
        Some(name) => format!("event: {name}\ndata: {event}\n\n"),
        None => format!("data: {event}\r\n\r\n"),
    };
    Reply::Raw(200, "content-type: text/event-stream\r\n".to_owned(), events.iter().map(frame).collect())
}

impl Reply {
    pub fn with_header(self, line: &str) -> Self {
        let Self::Raw(status, headers, body) = self else { panic!("only a raw reply has headers") };
        Self::Raw(status, format!("{headers}{line}\r\n"), body)
    }
}

#[derive(Clone)]
pub struct Request {
    /// How many came before it.
    pub index: usize,
    pub at: Instant,
    pub path: String,
    pub headers: HashMap<String, String>,
    pub body: Value,
}

impl Request {
    pub fn last_message(&self) -> &Value {
        self.body["messages"].as_array().unwrap().last().unwrap()
    }

    pub fn tool_names(&self) -> Vec<&str> {
        let tools = self.body["tools"].as_array().into_iter().flatten();
        tools.filter_map(|tool| tool["name"].as_str().or(tool["function"]["name"].as_str())).collect()
    }
}

pub struct Server {
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Server {
    pub fn start(answer: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { url: format!("http://{}", listener.local_addr().unwrap()), requests: Arc::default() };
        let shared = Arc::new((answer, server.requests.clone()));
        std::thread::spawn(move || {
            for connection in listener.incoming().flatten() {
                let shared = shared.clone();
                std::thread::spawn(move || serve(&connection, &shared.0, &shared.1));
            }
        });
        server
    }

    /// Gives the replies in order, and then the last one again and again.
    pub fn replying(replies: impl Into<Vec<Reply>>) -> Self {
        let replies = replies.into();
        Self::start(move |request| replies[request.index.min(replies.len() - 1)].clone())
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}

fn serve(mut connection: &TcpStream, answer: impl Fn(&Request) -> Reply, log: &Mutex<Vec<Request>>) -> io::Result<()> {
    let mut reader = BufReader::new(connection);
    let head: Vec<String> = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let headers = head.iter().filter_map(|line| line.split_once(": "));
    let headers: HashMap<_, _> = headers.map(|(name, value)| (name.to_lowercase(), value.to_owned())).collect();
    let mut body = vec![0; headers.get("content-length").map_or(0, |length| length.parse().unwrap())];
    reader.read_exact(&mut body)?;
    let path = head.first().and_then(|line| line.split([' ', '?']).nth(1)).unwrap_or_default().to_owned();
    let events_of = match path.rsplit('/').next() {
        Some("messages") => messages,
        Some("completions") => chat_completions,
        Some("responses") => responses,
        _ => return connection.write_all(b"HTTP/1.1 404 Not Found\r\nconnection: close\r\n\r\n"),
    };
    let request = {
        let (mut log, body) = (log.lock().unwrap(), serde_json::from_slice(&body)?);
        let request = Request { index: log.len(), at: Instant::now(), path, headers, body };
        log.push(request.clone());
        request
    };
    let reply = answer(&request);
    let events = events_of(&reply, &format!("id_{}", request.index));
    let raw = match reply {
        Reply::Raw(..) => reply.clone(),
        Reply::Broken => stream(&events[..events.len() / 2]),
        Reply::Hang => stream(&events[..1]),
        _ => stream(&events),
    };
    let Reply::Raw(status, headers, body) = raw else { unreachable!() };
    connection.write_all(format!("HTTP/1.1 {status} Mock\r\nconnection: close\r\n{headers}\r\n{body}").as_bytes())?;
    if matches!(reply, Reply::Hang) {
        reader.read_to_end(&mut Vec::new())?;
    }
    Ok(())
}

/// What a reply streams, in two pieces.
fn halves(reply: &Reply) -> [&str; 2] {
    let whole = if let Reply::Say(text) | Reply::Call(_, text) = reply { text } else { "half an answer" };
    whole.split_at(whole.floor_char_boundary(whole.len() / 2)).into()
}

fn messages(reply: &Reply, id: &str) -> Vec<Value> {
    let (block, kind, field, stop) = match reply {
        Reply::Call(name, _) => {
            let block = json!({ "type": "tool_use", "id": id, "name": name, "input": {} });
            (block, "input_json_delta", "partial_json", "tool_use")
        }
        Reply::End(stop, _) => (json!({ "type": "text", "text": "" }), "text_delta", "text", *stop),
        _ => (json!({ "type": "text", "text": "" }), "text_delta", "text", "end_turn"),
    };
    let usage = json!({ "input_tokens": 100, "cache_read_input_tokens": 30, "output_tokens": 1 });
    let message = json!({ "id": id, "type": "message", "role": "assistant", "model": "claude-sonnet-5-6",
        "content": [], "usage": usage });
    let delta = |piece| json!({ "type": "content_block_delta", "index": 0, "delta": { "type": kind, field: piece } });
    let [first, second] = halves(reply).map(delta);
    vec![
        json!({ "type": "message_start", "message": message }),
        json!({ "type": "content_block_start", "index": 0, "content_block": block }),
        first,
        json!({ "type": "ping" }),
        second,
        json!({ "type": "content_block_stop", "index": 0 }),
        json!({ "type": "message_delta", "delta": { "stop_reason": stop }, "usage": { "output_tokens": 10 } }),
        json!({ "type": "message_stop" }),
    ]
}

fn chat_completions(reply: &Reply, id: &str) -> Vec<Value> {
    let [first, second] = halves(reply);
    let (first, second, finish) = match reply {
        Reply::Call(name, _) => (
            json!({ "tool_calls": [{ "index": 0, "id": id, "function": { "name": name, "arguments": first } }] }),
            json!({ "tool_calls": [{ "index": 0, "function": { "arguments": second } }] }),
            "tool_calls",
        ),
        Reply::End(_, finish) => (json!({ "content": first }), json!({ "content": second }), *finish),
        _ => (json!({ "content": first }), json!({ "content": second }), "stop"),
    };
    let chunk = |delta, finish: Option<&str>| json!({ "choices": [{ "delta": delta, "finish_reason": finish }] });
    let usage =
        json!({ "prompt_tokens": 130, "completion_tokens": 10, "prompt_tokens_details": { "cached_tokens": 30 } });
    vec![
        chunk(first, None),
        chunk(second, None),
        chunk(json!({}), Some(finish)),
        json!({ "choices": [], "usage": usage }),
    ]
}

fn responses(reply: &Reply, id: &str) -> Vec<Value> {
    let whole = halves(reply).concat();
    let item = match reply {
        Reply::Call(name, _) => json!({ "type": "function_call", "call_id": id, "name": name, "arguments": whole }),
        _ => json!({ "type": "message", "role": "assistant", "content": [{ "type": "output_text", "text": whole }] }),
    };
    let cached = json!({ "cached_tokens": 30 });
    let usage =
        json!({ "input_tokens": 130, "input_tokens_details": cached, "output_tokens": 10, "total_tokens": 140 });
    vec![
        json!({ "type": "response.created", "response": { "id": id } }),
        json!({ "type": "response.output_item.done", "item": item }),
        json!({ "type": "response.completed", "response": { "id": id, "usage": usage } }),
    ]
}
