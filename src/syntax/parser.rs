//! Runs swc's parser.

use std::panic::{AssertUnwindSafe, catch_unwind};

use swc_common::comments::SingleThreadedComments;
use swc_common::{BytePos, Spanned};
use swc_ecma_ast::{EsVersion, ModuleItem};
use swc_ecma_parser::error::{Error, SyntaxError};
use swc_ecma_parser::unstable::Token;
use swc_ecma_parser::{Context, EsSyntax, Lexer, Parser, StringInput, Syntax, TsSyntax};

use super::explain::{self, Templates};
use super::guard::{GuardedLexer, Overrun, Watch};
use super::{nesting, span_of};
use crate::diagnostic::{Diagnostic, rule};
use crate::source::{Source, Span};

/// swc keeps position 0 for nodes that have no place.
pub const FIRST_POSITION: u32 = 1;

/// What the parser made of a script.
pub struct Parsed {
    /// The top-level items, as far as they could be read.
    pub items: Vec<ModuleItem>,
    /// Whether the parser reached the end.
    pub is_whole: bool,
    pub errors: Vec<Error>,
    pub overrun: Option<Overrun>,
    pub comments: Vec<Span>,
    templates: Templates,
    is_typescript: bool,
}

pub fn parse_javascript(source: &Source) -> Parsed {
    // `using` parses so that it can be turned down by name (J1).
    let options =
        EsSyntax { allow_return_outside_function: true, explicit_resource_management: true, ..EsSyntax::default() };
    parse_as(source, Syntax::Es(options))
}

fn parse_as(source: &Source, syntax: Syntax) -> Parsed {
    let text = source.text();
    let input = StringInput::new(text, BytePos(FIRST_POSITION), BytePos(FIRST_POSITION + text.len() as u32));
    let (watch, comments) = (Watch::new(source), SingleThreadedComments::default());
    let mut lexer = GuardedLexer::new(Lexer::new(syntax, EsVersion::latest(), input, Some(&comments)), &watch);
    swc_ecma_parser::input::Tokens::set_ctx(&mut lexer, Context::Module | Context::Strict);
    let mut parser = Parser::new_from(lexer);
    parser.allow_module_syntax();

    // Item by item, so that the rules can still be applied to all that precedes a fatal error.
    let mut items = Vec::new();
    let mut fatal = parser.parse_shebang().err();
    while fatal.is_none() && parser.input().cur() != Token::Eof {
        // In a debug build, swc can trip over an assertion of its own while it recovers from a syntax error.
        let item = catch_unwind(AssertUnwindSafe(|| parser.parse_module_item()));
        match item.unwrap_or_else(|_| Err(Error::new(parser.input().cur_span(), SyntaxError::TS1109))) {
            Ok(item) => items.push(item),
            Err(error) => fatal = Some(error),
        }
    }
    let is_whole = fatal.is_none();
    let mut errors = parser.take_errors();
    errors.retain(|error| !is_judged_later(error, syntax));
    errors.extend(fatal);

    let lexer = parser.input_mut().iter_mut();
    let templates = Templates { closed: lexer.templates.iter().map(span_of).collect(), open: open_template(lexer) };
    Parsed {
        items,
        is_whole,
        errors,
        overrun: watch.overrun.get(),
        comments: spans(&comments),
        templates,
        is_typescript: false,
    }
}

/// The script is parsed as a module, for its `export` and `await`, but it is a function's body. And swc finds only
/// some of the bad jumps, so all are left to [`early_errors`](super::early_errors).
fn is_judged_later(error: &Error, syntax: Syntax) -> bool {
    match error.kind() {
        SyntaxError::InvalidNewTarget
        | SyntaxError::TS1105
        | SyntaxError::TS1107
        | SyntaxError::TS1115
        | SyntaxError::TS1116 => true,
        SyntaxError::ReturnNotAllowed => syntax.typescript(),
        _ => false,
    }
}

fn open_template(lexer: &GuardedLexer) -> Option<u32> {
    lexer.open_templates.last().map(|opening| opening.0 - FIRST_POSITION)
}

fn spans(comments: &SingleThreadedComments) -> Vec<Span> {
    let (leading, trailing) = comments.borrow_all();
    let mut spans: Vec<Span> = leading.values().chain(trailing.values()).flatten().map(span_of).collect();
    spans.sort_unstable();
    spans.dedup();
    spans
}

impl Parsed {
    /// After a failed parse, takes the tree of the script as TypeScript if it is that (S6).
    pub fn diagnose_typescript(&mut self, source: &Source) {
        let typed = parse_as(source, Syntax::Typescript(TsSyntax::default()));
        if typed.errors.is_empty() && typed.overrun.is_none() && nesting::measure(&typed.items).is_ok() {
            self.is_typescript = explain::has_typescript(&typed.items);
        }
        if self.is_typescript {
            (self.items, self.is_whole) = (typed.items, true);
        }
    }

    /// What the parser objected to.
    pub fn problems(&self, source: &Source) -> Vec<Diagnostic> {
        match (self.overrun, self.errors.iter().min_by_key(|error| error.span_lo())) {
            (Some(Overrun::Chain(at)), _) => vec![nesting::too_long(span_of(&at))],
            (Some(Overrun::Nesting(at)), _) => vec![nesting::too_deep(span_of(&at))],
            (Some(Overrun::Backtracking), _) => vec![nesting::too_deep(Span::empty(0))],
            (None, Some(first)) if self.is_typescript => vec![
                Diagnostic::error(
                    rule::NO_TYPESCRIPT,
                    span_of(first),
                    "this is TypeScript, and a workflow is plain JavaScript",
                )
                .with_hint("remove the type annotations, or move them into JSDoc comments"),
            ],
            (None, _) => explain::errors(source, &self.errors, &self.templates),
        }
    }
}
