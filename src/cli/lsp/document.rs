//! A file that is open in the editor.

use std::path::{Path, PathBuf};

use lsp_types::{
    CodeAction, CodeActionKind, DiagnosticRelatedInformation, DiagnosticSeverity, Location, NumberOrString, Position,
    PublishDiagnosticsParams, Range, TextDocumentItem, TextEdit, Uri, WorkspaceEdit,
};
use rhaiflow::diagnostic::{Diagnostic, Edit, Severity};
use rhaiflow::lint::{self, Settings};
use rhaiflow::source::{Source, Span};

use crate::cli::check::message::full_message;
use crate::cli::check::{files, settings_for};

pub const FIX_ALL: CodeActionKind = CodeActionKind::new("source.fixAll.rhaiflow");

pub struct Document {
    uri: Uri,
    path: Option<PathBuf>,
    version: i32,
    source: Source,
    settings: Settings,
    found: Vec<Diagnostic>,
    /// Editors send every JavaScript file. One that has once looked like a workflow stays one while it is edited.
    is_workflow: bool,
    pub is_stale: bool,
}

impl Document {
    pub fn open(item: TextDocumentItem) -> Self {
        let path = reqwest::Url::parse(item.uri.as_str()).ok().and_then(|url| url.to_file_path().ok());
        let is_rhai = item.language_id == "rhai" || item.uri.as_str().ends_with(".rhai");
        let unsaved_name = if is_rhai { "untitled.rhai" } else { "untitled.js" };
        let name = path.as_ref().map_or(unsaved_name.into(), |path| path.display().to_string());
        Self {
            is_workflow: path.as_deref().is_some_and(files::is_in_workflows_folder),
            source: Source::new(name, item.text),
            uri: item.uri,
            path,
            version: item.version,
            settings: Settings::default(),
            found: Vec::new(),
            is_stale: true,
        }
    }

    pub fn replace(&mut self, text: String, version: i32) {
        (self.source, self.version, self.is_stale) = (Source::new(self.source.name(), text), version, true);
    }

    /// Checks the current text. Also gives what is wrong with the settings, which are then left as they were.
    pub fn check(&mut self) -> (PublishDiagnosticsParams, Option<String>) {
        self.is_stale = false;
        self.is_workflow |= files::is_workflow(&self.source);
        let mut complaint = None;
        if self.is_workflow {
            match self.path.as_deref().and_then(Path::parent).map(settings_for) {
                Some(Ok(settings)) => self.settings = settings,
                Some(Err(error)) => complaint = Some(error.to_string()),
                None => {}
            }
            self.found = lint::check(&self.source, &self.settings);
        }
        let diagnostics = self.found.iter().map(|found| self.diagnostic(found)).collect();
        (PublishDiagnosticsParams::new(self.uri.clone(), diagnostics, Some(self.version)), complaint)
    }

    pub fn actions(&self, asked: Range, only: Option<&[CodeActionKind]>) -> Vec<CodeAction> {
        let is_wanted = |kind: &CodeActionKind| {
            only.is_none_or(|only| only.iter().any(|wanted| kind.as_str().starts_with(wanted.as_str())))
        };
        let mut actions = Vec::new();
        for found in self.found.iter().filter(|_| is_wanted(&CodeActionKind::QUICKFIX)) {
            let place = self.range(found.span);
            let Some(fix) =
                found.fix.as_ref().filter(|_| place.start.line <= asked.end.line && asked.start.line <= place.end.line)
            else {
                continue;
            };
            actions.push(CodeAction {
                diagnostics: Some(vec![self.diagnostic(found)]),
                is_preferred: Some(true),
                ..self.action(&fix.title, CodeActionKind::QUICKFIX, &fix.edits)
            });
        }
        if is_wanted(&FIX_ALL) && self.found.iter().any(|found| found.fix.is_some()) {
            let text =
                lint::fix(&self.source, &self.settings).source.original().trim_start_matches('\u{feff}').to_owned();
            let whole = Edit { span: Span::from(0..self.source.text().len()), text };
            actions.push(self.action("Make all safe fixes", FIX_ALL, &[whole]));
        }
        actions
    }

    fn action(&self, title: &str, kind: CodeActionKind, edits: &[Edit]) -> CodeAction {
        let edits = edits.iter().map(|edit| TextEdit::new(self.range(edit.span), edit.text.clone())).collect();
        let edit = WorkspaceEdit::new([(self.uri.clone(), edits)].into());
        CodeAction { title: title.to_owned(), kind: Some(kind), edit: Some(edit), ..CodeAction::default() }
    }

    fn diagnostic(&self, found: &Diagnostic) -> lsp_types::Diagnostic {
        let related = found.labels.iter().map(|label| DiagnosticRelatedInformation {
            location: Location::new(self.uri.clone(), self.range(label.span)),
            message: label.message.clone(),
        });
        lsp_types::Diagnostic {
            range: self.range(found.span),
            severity: Some(match found.severity {
                Severity::Error => DiagnosticSeverity::ERROR,
                Severity::Warning => DiagnosticSeverity::WARNING,
                Severity::Hint => DiagnosticSeverity::HINT,
            }),
            code: Some(NumberOrString::String(found.rule.into())),
            source: Some("rhaiflow".into()),
            message: full_message(found),
            related_information: Some(related.collect()),
            ..lsp_types::Diagnostic::default()
        }
    }

    /// The protocol counts from 0, and in UTF-16 units.
    fn range(&self, span: Span) -> Range {
        let position = |offset| {
            let line = self.source.line_of(offset);
            let bom = line == 1 && self.source.original().starts_with('\u{feff}');
            Position::new(line - 1, self.source.utf16_column(offset) + u32::from(bom))
        };
        Range::new(position(span.start), position(span.end))
    }
}
