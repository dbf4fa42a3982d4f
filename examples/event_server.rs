//! A web service that starts a run for each request, and streams its events as server-sent events.
//!
//! ```text
//! cargo run --example event_server
//! curl -N http://127.0.0.1:7878/owls
//! ```
//!
//! The workflow is compiled once for all requests. A client that hangs up drops the handle, which stops its run.

use std::error::Error;
use std::time::Duration;

use rhaiflow::backend;
use rhaiflow::runtime::{RunOptions, Workflow};
use rhaiflow::source::Source;
use serde::Serialize;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};

type Outcome<T> = Result<T, Box<dyn Error + Send + Sync>>;

const SCRIPT: &str = "
export const meta = { name: 'briefing', description: 'Study a topic from three sides, and sum it up' }

phase('Study')
const notes = await parallel(['history', 'present', 'future'].map(side => () => agent(`The ${side} of ${args}`)))
phase('Sum up')
return agent(`Sum up: ${notes.filter(Boolean).join('; ')}`)
";

#[tokio::main]
async fn main() -> Outcome<()> {
    let workflow = Workflow::compile(Source::new("briefing.js", SCRIPT))?;
    let listener = TcpListener::bind("127.0.0.1:7878").await?;
    println!("listening on http://{}", listener.local_addr()?);
    loop {
        let (client, _) = listener.accept().await?;
        let workflow = workflow.clone();
        tokio::spawn(async move {
            if let Err(error) = serve(&workflow, client).await {
                eprintln!("a request ended early: {error}");
            }
        });
    }
}

async fn serve(workflow: &Workflow, mut client: TcpStream) -> Outcome<()> {
    let topic = read_path(&mut client).await?;
    client.write_all(b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nConnection: close\r\n\r\n").await?;

    // This is where you would ask a model.
    let agent = backend::from_fn(|request| async move {
        tokio::time::sleep(Duration::from_millis(500)).await;
        format!("notes on \"{}\"", request.prompt)
    });
    let mut run = workflow.start(agent, RunOptions::with_args(topic)?);
    while let Some(event) = run.next_event().await {
        send(&mut client, "progress", &event).await?;
    }
    send(&mut client, "result", &run.report().await.result).await
}

/// Reads the head of a request, and gives its path without the slash.
async fn read_path(client: &mut TcpStream) -> Outcome<String> {
    let mut lines = BufReader::new(client.take(16 * 1024)).lines();
    let first = lines.next_line().await?.unwrap_or_default();
    while lines.next_line().await?.is_some_and(|header| !header.is_empty()) {}
    Ok(first.split(' ').nth(1).ok_or("not an HTTP request")?.trim_start_matches('/').to_owned())
}

async fn send(client: &mut TcpStream, name: &str, data: &impl Serialize) -> Outcome<()> {
    let message = format!("event: {name}\ndata: {}\n\n", serde_json::to_string(data)?);
    Ok(client.write_all(message.as_bytes()).await?)
}
