//! A program as one Rhai file: what `transpile` prints and `run` reads back.

use std::fmt::Write;

use indexmap::IndexSet;
use rhai::{Dynamic, Engine, OptimizationLevel};
use serde_json::Value;

use super::instruction::Linked;
use super::link::Surroundings;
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
fn string_literal(text: &str) -> String {
    let mut literal = String::from('"');
    for character in text.chars() {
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
    // JSON reads better as a raw string, where only quotes and backslashes needed escapes.
    let is_plain = literal.len() == text.len() + text.matches(['"', '\\']).count() + 2 && !text.contains("\"#");
    if is_plain && text.starts_with(['{', '[']) && text.contains('"') { format!("#\"{text}\"#") } else { literal }
}

/// A function's text is not indented, since Rhai reads even spaces slowly.
fn indented(function: &str) -> String {
    const MAX_LEVELS: usize = 16;
    let (mut text, mut depth, mut is_continued) = (String::new(), 0_usize, false);
    for line in function.lines() {
        depth = depth.saturating_sub(usize::from(line.starts_with('}') && !is_continued));
        let levels = depth + 2 * usize::from(is_continued);
        let _ = writeln!(text, "{}{line}", "    ".repeat(levels.min(MAX_LEVELS)));
        depth += usize::from(line.ends_with('{'));
        is_continued = !line.ends_with(['{', '}', ';']);
    }
    text
}

/// A function's text with its string literals written out.
fn with_texts(function: &str, texts: &[String]) -> Option<String> {
    let piece = |(index, piece): (usize, &str)| match index % 2 {
        0 => Some(piece.to_owned()),
        _ => texts.get(piece.parse::<usize>().ok()?).map(|text| string_literal(text)),
    };
    function.split('"').enumerate().map(piece).collect()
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

/// The value of a literal that nests only a little.
fn evaluate_literal(text: &str) -> Result<Dynamic, String> {
    const MAX_DEPTH: usize = 32;
    let mut engine = Engine::new_raw();
    engine.set_max_expr_depths(MAX_DEPTH, MAX_DEPTH).set_optimization_level(OptimizationLevel::None);
    let ast = engine.compile_expression(text).map_err(|error| error.to_string())?;
    match ast.statements() {
        [rhai::Stmt::Expr(expr)] => expr.get_literal_value(None),
        _ => None,
    }
    .ok_or_else(|| "`meta` is not a literal".into())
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
    /// `None` for a program that was read from bytecode or from such a file.
    pub fn to_rhai(&self) -> Option<String> {
        let mut listing = format!("{FIRST_LINE}{META}{};\n", meta_literal(&serde_json::json!(self.meta())));
        for function in &self.image.functions {
            let Body::Rhai(text) = &function.body else { return None };
            let text = with_texts(&indented(text), &self.image.texts)?;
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
    let meta = evaluate_literal(text[meta_start..starts[0]].trim_end().trim_end_matches(';'));
    let meta = meta.map_err(|message| problem(meta_start, &message))?;
    let meta = Meta::from_json(&meta_value(meta), |_| -> Span { line_at(meta_start) })?;

    let read_function = |bounds: &[usize]| {
        let header_start = bounds[0] + FUNCTION.len();
        let (header, rhai) = text[header_start..bounds[1]].split_once('\n').unwrap_or_default();
        let start = bounds[1] - rhai.len();
        Ok(FunctionCode {
            header: serde_json::from_str(header)
                .map_err(|error| problem(header_start, &format!("bad header: {error}")))?,
            body: Body::Rhai(rhai.into()),
            nesting: MAX_NESTING.min(rhai.len() as u32),
            extent: (start as u32, bounds[1] as u32),
            sites: None,
        })
    };
    let written = starts.windows(2).map(read_function).collect::<Result<Vec<_>, Vec<Diagnostic>>>()?;

    // The file may have been edited, and a broken function must not wait for its first call to say so.
    let mut texts = IndexSet::new();
    let link = |function: &FunctionCode| {
        let text_number = &mut |literal: &str| Some(texts.insert_full(literal.to_owned()).0 as u32);
        let linked = machine::compile(function, Surroundings { functions: &written, text_number });
        let bytes =
            linked.and_then(Linked::into_bytes).map_err(|message| problem(function.extent.0 as usize, &message))?;
        Ok(FunctionCode { body: Body::Linked(bytes), ..function.clone() })
    };
    let functions = written.iter().map(link).collect::<Result<_, Vec<Diagnostic>>>()?;
    Ok(Program::new(source.clone(), meta, functions, texts.into_iter().collect(), Vec::new()))
}
