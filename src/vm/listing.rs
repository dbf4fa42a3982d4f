//! A program as one Rhai file: what `transpile` prints and `run` reads back.

use std::fmt::Write;

use rhai::Dynamic;
use serde_json::Value;

use super::machine::{self, MAX_NESTING};
use super::program::{Body, FunctionCode, Header, Program};
use crate::diagnostic::{Diagnostic, Refusal, rule};
use crate::meta::Meta;
use crate::source::{Source, Span};

const FIRST_LINE: &str = concat!("// Lowered from JavaScript by rhaiflow ", env!("CARGO_PKG_VERSION"), ".\n");
const FIRST_WORDS: &str = "// Lowered from JavaScript by rhaiflow ";
const META: &str = "\nlet meta = ";
const FUNCTION: &str = "\n// function ";

/// `text` as a Rhai string literal on one line.
pub fn string_literal(text: &str) -> String {
    let mut literal = String::with_capacity(text.len() + 2);
    literal.push('"');
    // Most text needs no escape, and is copied in runs.
    let is_plain = |character: char| matches!(character, ' '..='~') && character != '"' && character != '\\';
    for run in text.split_inclusive(|character| !is_plain(character)) {
        let mut plain = run.chars();
        let Some(character) = plain.next_back() else { continue };
        literal.push_str(plain.as_str());
        match character {
            '"' => literal.push_str("\\\""),
            '\\' => literal.push_str("\\\\"),
            '\n' => literal.push_str("\\n"),
            '\t' => literal.push_str("\\t"),
            // The ranges hold line separators and the marks that reorder text in a terminal.
            '\0'..='\u{1F}' | '\u{7F}'..='\u{9F}' | '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' => {
                let _ = write!(literal, "\\u{:04X}", u32::from(character));
            }
            _ => literal.push(character),
        }
    }
    literal.push('"');
    literal
}

fn meta_literal(value: &Value) -> String {
    let list = |items: Vec<String>| items.join(", ");
    match value {
        Value::String(text) => string_literal(text),
        Value::Array(items) => format!("[{}]", list(items.iter().map(meta_literal).collect())),
        Value::Object(fields) => {
            let given = fields.iter().filter(|(_, value)| !value.is_null());
            format!("#{{ {} }}", list(given.map(|(key, value)| format!("{key}: {}", meta_literal(value))).collect()))
        }
        other => other.to_string(),
    }
}

fn meta_value(value: Dynamic) -> Value {
    if value.is_array() {
        value.cast::<rhai::Array>().into_iter().map(meta_value).collect()
    } else if value.is_map() {
        value.cast::<rhai::Map>().into_iter().map(|(key, value)| (key.to_string(), meta_value(value))).collect()
    } else {
        value.into_string().map_or(Value::Null, Value::String)
    }
}

/// The header as one line of JSON, without the fields that have their default.
fn header_line(header: &Header) -> String {
    let [mut fields, defaults] = [header, &Header::default()].map(|header| serde_json::json!(header));
    if let Some(fields) = fields.as_object_mut() {
        fields.retain(|key, value| *value != defaults[key]);
    }
    fields.to_string()
}

impl Program {
    /// `None` for a program that was read from bytecode.
    pub fn to_rhai(&self) -> Option<String> {
        let mut listing = format!("{FIRST_LINE}{META}{};\n", meta_literal(&serde_json::json!(self.meta())));
        for function in &self.image.functions {
            let Body::Rhai(text) = &function.body else { return None };
            let _ = write!(listing, "{FUNCTION}{}\n{text}", header_line(&function.header));
        }
        Some(listing)
    }

    /// Whether a Rhai file is one that [`Self::to_rhai`] wrote, and not a script in the dialect.
    pub fn is_listing(source: &Source) -> bool {
        source.text().starts_with(FIRST_WORDS)
    }

    pub fn from_rhai(source: &Source) -> Result<Self, Refusal> {
        read(source).map_err(|problems| Refusal::new(source.clone(), problems))
    }
}

fn read(source: &Source) -> Result<Program, Vec<Diagnostic>> {
    let text = source.text();
    let line_at = |offset: usize| source.line_span(source.line_of(offset as u32));
    let problem = |offset: usize, message: &str| {
        let diagnostic = Diagnostic::error(rule::SYNTAX, line_at(offset), message);
        vec![diagnostic.with_hint("run `rhaiflow transpile` on the JavaScript again")]
    };
    if !text.starts_with(FIRST_LINE) {
        return Err(problem(0, "another version of rhaiflow lowered this file"));
    }
    let starts: Vec<usize> = text.match_indices(FUNCTION).map(|(start, _)| start).chain([text.len()]).collect();
    if starts.len() == 1 {
        return Err(problem(0, "this file has no function"));
    }

    let meta_start = text[..starts[0]].find(META).ok_or_else(|| problem(0, "this file has no `meta`"))? + META.len();
    let meta = machine::evaluate_literal(text[meta_start..starts[0]].trim_end().trim_end_matches(';'));
    let meta = meta.map_err(|message| problem(meta_start, &message))?;
    let meta = Meta::from_json(&meta_value(meta), |_| -> Span { line_at(meta_start) })?;

    let read_function = |bounds: &[usize]| {
        let header_start = bounds[0] + FUNCTION.len();
        let (header, rhai) = text[header_start..bounds[1]].split_once('\n').unwrap_or_default();
        let start = bounds[1] - rhai.len();
        let symbol = rhai.strip_prefix("fn ").and_then(|rest| rest.split_once('(')).unwrap_or_default().0;
        let function = FunctionCode {
            symbol: symbol.into(),
            header: serde_json::from_str(header)
                .map_err(|error| problem(header_start, &format!("bad header: {error}")))?,
            body: Body::Rhai(rhai.into()),
            nesting: MAX_NESTING.min(rhai.len() as u32),
            extent: (start as u32, bounds[1] as u32),
            sites: None,
        };
        // The file may have been edited, and a broken function must not wait for its first call to say so.
        machine::compile(&function).map_err(|message| problem(start, &message))?;
        Ok(function)
    };
    let functions = starts.windows(2).map(read_function).collect::<Result<_, Vec<Diagnostic>>>()?;
    Ok(Program::new(source.clone(), meta, functions, Vec::new()))
}
