//! `rhaiflow lsp`: the findings of `check` in an editor, as you type.

mod document;

use std::collections::BTreeMap;
use std::error::Error;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{
    DidChangeTextDocument, DidChangeWatchedFiles, DidCloseTextDocument, DidOpenTextDocument, DidSaveTextDocument,
    Exit as ExitNotification, Notification as Method, PublishDiagnostics, ShowMessage,
};
use lsp_types::request::{CodeActionRequest, Request as _};
use lsp_types::{
    CodeActionKind, CodeActionOptions, CodeActionParams, MessageType, PublishDiagnosticsParams, ServerCapabilities,
    ShowMessageParams, TextDocumentSyncKind, TextDocumentSyncOptions,
};
use serde_json::json;

use self::document::{Document, FIX_ALL};
use super::exit::{Exit, UsageError};

#[derive(clap::Args)]
#[command(after_help = "Example, in Neovim:
  :lua vim.lsp.start({ name = 'rhaiflow', cmd = { 'rhaiflow', 'lsp' } })")]
pub struct Args {
    /// Accepted because many editors pass it: the server always speaks on stdio
    #[arg(long = "stdio")]
    _stdio: bool,
}

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

pub fn main(_: Args) -> Result<Exit, UsageError> {
    let (connection, threads) = Connection::stdio();
    let exit = Server { connection, documents: BTreeMap::new(), complaint: None }.serve().map_err(UsageError::new)?;
    threads.join().map_err(UsageError::new)?;
    Ok(exit)
}

struct Server {
    connection: Connection,
    /// The open documents, by URI.
    documents: BTreeMap<String, Document>,
    /// What the user was last told about the settings, so that it is not repeated at each key.
    complaint: Option<String>,
}

impl Server {
    fn serve(mut self) -> Outcome<Exit> {
        let (id, _) = self.connection.initialize_start()?;
        let about = json!({ "name": "rhaiflow", "version": env!("CARGO_PKG_VERSION") });
        self.connection.initialize_finish(id, json!({ "capabilities": capabilities(), "serverInfo": about }))?;
        while let Ok(message) = self.connection.receiver.recv() {
            match message {
                Message::Request(request) if self.connection.handle_shutdown(&request)? => return Ok(Exit::Success),
                Message::Request(request) => {
                    self.publish()?;
                    self.connection.sender.send(self.answer(request).into())?;
                }
                Message::Notification(notification) if notification.method == ExitNotification::METHOD => break,
                Message::Notification(notification) => self.take_note(notification)?,
                Message::Response(_) => {}
            }
            // When keys come faster than checks, only the last text is checked.
            if self.connection.receiver.is_empty() {
                self.publish()?;
            }
        }
        // The protocol asks for 1 if the client leaves without a shutdown.
        Ok(Exit::Failure)
    }

    fn take_note(&mut self, note: Notification) -> Outcome {
        if let Some(opened) = parameters::<DidOpenTextDocument>(&note) {
            let item = opened.text_document;
            self.documents.insert(item.uri.to_string(), Document::open(item));
        } else if let Some(mut changed) = parameters::<DidChangeTextDocument>(&note) {
            let document = self.documents.get_mut(changed.text_document.uri.as_str());
            if let Some((document, change)) = document.zip(changed.content_changes.pop()) {
                document.replace(change.text, changed.text_document.version);
            }
        } else if let Some(closed) = parameters::<DidCloseTextDocument>(&note) {
            self.documents.remove(closed.text_document.uri.as_str());
            self.notify::<PublishDiagnostics>(PublishDiagnosticsParams::new(
                closed.text_document.uri,
                Vec::new(),
                None,
            ))?;
        } else if [DidSaveTextDocument::METHOD, DidChangeWatchedFiles::METHOD].contains(&note.method.as_str()) {
            // The settings or a child workflow may have changed.
            self.documents.values_mut().for_each(|document| document.is_stale = true);
        }
        Ok(())
    }

    fn publish(&mut self) -> Outcome {
        let stale = self.documents.values_mut().filter(|document| document.is_stale);
        let checked: Vec<_> = stale.map(Document::check).collect();
        for (diagnostics, complaint) in checked {
            self.notify::<PublishDiagnostics>(diagnostics)?;
            if let Some(message) = complaint.filter(|complaint| self.complaint.as_ref() != Some(complaint)) {
                self.complaint = Some(message.clone());
                self.notify::<ShowMessage>(ShowMessageParams { typ: MessageType::WARNING, message })?;
            }
        }
        Ok(())
    }

    fn answer(&self, Request { id, method, params }: Request) -> Response {
        if method != CodeActionRequest::METHOD {
            return Response::new_err(id, ErrorCode::MethodNotFound as i32, format!("`{method}` is not supported"));
        }
        match serde_json::from_value::<CodeActionParams>(params) {
            Ok(asked) => {
                let document = self.documents.get(asked.text_document.uri.as_str());
                Response::new_ok(
                    id,
                    document.map(|document| document.actions(asked.range, asked.context.only.as_deref())),
                )
            }
            Err(error) => Response::new_err(id, ErrorCode::InvalidParams as i32, error.to_string()),
        }
    }

    fn notify<M: Method>(&self, parameters: M::Params) -> Outcome {
        Ok(self.connection.sender.send(Notification::new(M::METHOD.into(), parameters).into())?)
    }
}

fn parameters<M: Method>(note: &Notification) -> Option<M::Params> {
    (note.method == M::METHOD).then(|| serde::Deserialize::deserialize(&note.params).ok())?
}

fn capabilities() -> ServerCapabilities {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::FULL),
        save: Some(lsp_types::TextDocumentSyncSaveOptions::Supported(true)),
        ..TextDocumentSyncOptions::default()
    };
    let actions = CodeActionOptions {
        code_action_kinds: Some(vec![CodeActionKind::QUICKFIX, FIX_ALL]),
        ..CodeActionOptions::default()
    };
    ServerCapabilities {
        text_document_sync: Some(sync.into()),
        code_action_provider: Some(actions.into()),
        ..ServerCapabilities::default()
    }
}
