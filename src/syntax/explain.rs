//! Turns the parser's errors into diagnostics that say what to do.

use swc_common::Spanned;
use swc_ecma_parser::error::{Error, SyntaxError};

use super::{exports, span_of};
use crate::diagnostic::{Diagnostic, rule};
use crate::source::{Source, Span};
use crate::text::shortened;

/// The template literals that the parser met.
pub struct Templates {
    /// Those that were closed, in the order in which they closed.
    pub closed: Vec<Span>,
    /// Where the innermost one that was still open began.
    pub open: Option<u32>,
}

pub fn errors(source: &Source, errors: &[Error], templates: &Templates) -> Vec<Diagnostic> {
    let mut problems: Vec<Diagnostic> = errors.iter().map(|error| explain(source, error)).collect();
    problems.sort_by_key(|problem| problem.span.start);
    // After an error the parser guesses, so its next ones on that line say little.
    problems.dedup_by_key(|problem| source.line_of(problem.span.start));

    // After a stray backtick the parser reads prose as code, so all that it says from there on is noise.
    let stray =
        problems.iter().enumerate().find_map(|(index, problem)| Some((index, cut_short(source, problem, templates)?)));
    if let Some((index, template)) = stray {
        let first = problems.drain(index..).next();
        problems.extend(first.map(|problem| {
            problem
                .with_label(Span::new(template.start, template.start + 1), "the template opens here")
                .with_label(Span::new(template.end - 1, template.end), "this backtick closes it")
                .with_hint("if that backtick belongs to the text, write it as \\`")
        }));
    } else if let Some(opening) = templates.open
        && let Some(last) = problems.pop()
    {
        let hint = "close the template, and write a `${` that belongs to its text as `\\${`";
        problems.push(last.with_label(Span::new(opening, opening + 1), "the template opens here").with_hint(hint));
    }
    problems
}

/// The template whose closing backtick is the likely cause of `problem`.
///
/// A code fence or a quoted path can pass as tagged templates for a while, so the search goes back through all that
/// follow each other on one line.
fn cut_short(source: &Source, problem: &Diagnostic, templates: &Templates) -> Option<Span> {
    let before = templates.closed.partition_point(|template| template.end <= problem.span.start);
    let (mut next, mut earliest) = (problem.span.start, None);
    for &template in templates.closed[..before].iter().rev().take(8) {
        if template.end > next {
            continue;
        }
        if source.slice(Span::new(template.end, next)).trim_end().contains('\n') {
            break;
        }
        if template.end == problem.span.start || runs_into_text(&source.text()[template.end as usize..]) {
            earliest = Some(template);
        }
        next = template.start;
    }
    earliest
}

/// Whether `rest`, which follows a closing backtick, looks more like prose than like code.
fn runs_into_text(rest: &str) -> bool {
    let mut characters = rest.chars();
    match characters.next() {
        Some('.') => !characters.next().is_some_and(char::is_alphabetic),
        Some(next) => !next.is_whitespace() && !",;:+)]}".contains(next),
        None => false,
    }
}

fn explain(source: &Source, error: &Error) -> Diagnostic {
    let mut error = error;
    while let SyntaxError::WithLabel { inner, .. } = error.kind() {
        error = inner;
    }
    let span = source.clamp(span_of(&error.span()));
    let (message, hint): (String, &str) = match error.kind() {
        SyntaxError::NonTopLevelImportExport if source.slice(span).starts_with("import") => {
            return exports::import(span);
        }
        SyntaxError::NonTopLevelImportExport => return exports::other_export(span),
        SyntaxError::Eof => ("the script ends too early".into(), "look for a bracket or quote that is never closed"),
        SyntaxError::UnterminatedTpl => ("this template is never closed".into(), "end it with a backtick"),
        SyntaxError::UnterminatedStrLit => (
            "this string is never closed".into(),
            "escape quotes inside it, and use backticks for text of several lines",
        ),
        SyntaxError::AwaitInFunction | SyntaxError::TopLevelAwaitInScript => return await_outside_async(span),
        SyntaxError::Unexpected { got, .. } => (format!("unexpected {}", token(source, span, got)), SEE_BEFORE),
        SyntaxError::Expected(wanted, got) => {
            (format!("expected `{wanted}`, found {}", token(source, span, got)), SEE_BEFORE)
        }
        SyntaxError::TS1005 | SyntaxError::ExpectedSemi | SyntaxError::ExpectedSemiForExprStmt { .. } => {
            (format!("expected `;` or a new line, found {}", token(source, span, "")), SEE_BEFORE)
        }
        SyntaxError::TS1109 => (format!("expected an expression, found {}", token(source, span, "")), SEE_BEFORE),
        other => (sentence(&other.msg()), "a workflow is the body of an async function in strict-mode JavaScript"),
    };
    Diagnostic::error(rule::SYNTAX, span, message).with_hint(hint)
}

pub fn await_outside_async(span: Span) -> Diagnostic {
    Diagnostic::error(rule::SYNTAX, span, "`await` is used in a function that is not async")
        .with_hint("put `async` before the function")
}

const SEE_BEFORE: &str = "look for a missing comma, bracket or quote at or before this place";

/// The offending token as the script spells it, unless that is long.
fn token(source: &Source, span: Span, parser_name: &str) -> String {
    let text = source.slice(span);
    if text.is_empty() || parser_name == "<eof>" {
        "the end of the script".into()
    } else {
        format!("`{}`", shortened(text, 24))
    }
}

/// swc's message in the style of ours: no capital and no full stop.
fn sentence(message: &str) -> String {
    let mut characters = message.trim_end_matches('.').chars();
    characters.next().map(|first| first.to_ascii_lowercase()).into_iter().chain(characters).collect()
}
