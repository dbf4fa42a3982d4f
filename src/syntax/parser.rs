//! Runs swc's parser.

use std::panic::{AssertUnwindSafe, catch_unwind};

use swc_common::comments::{Comments, SingleThreadedComments};
use swc_common::{BytePos, Spanned};
use swc_ecma_ast::{Decl, EsVersion, ModuleItem, Stmt};
use swc_ecma_parser::error::{Error, SyntaxError};
use swc_ecma_parser::unstable::Token;
use swc_ecma_parser::{Context, EsSyntax, Lexer, Parser, StringInput, Syntax, TsSyntax};

use super::explain::{self, Templates};
use super::guard::{GuardedLexer, Overrun, Watch};
use super::typescript::has_typescript;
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
    templates: Templates,
    is_typescript: bool,
}

/// `using` parses so that it can be turned down by name (J1).
fn javascript() -> Syntax {
    let options =
        EsSyntax { allow_return_outside_function: true, explicit_resource_management: true, ..EsSyntax::default() };
    Syntax::Es(options)
}

/// Parses a script, and adds to `comments` where each comment is.
pub fn parse_script(source: &Source, comments: Option<&mut Vec<Span>>) -> Parsed {
    let store = comments.is_some().then(SingleThreadedComments::default);
    let store = store.as_ref();
    let mut parsed = parse_as(source, javascript(), store);
    if !parsed.errors.is_empty() && parsed.overrun.is_none() && !parsed.retry_as_function_body(source, store) {
        parsed.retry_as_typescript(source);
    }
    if let Some((comments, store)) = comments.zip(store) {
        *comments = spans(store);
    }
    parsed
}

/// A parser of `text`, which lies at `offset` in the script.
fn parser_of<'a>(
    (text, offset): (&'a str, u32),
    syntax: Syntax,
    context: Context,
    watch: &'a Watch,
    comments: Option<&'a SingleThreadedComments>,
) -> Parser<GuardedLexer<'a>> {
    let start = FIRST_POSITION + offset;
    let input = StringInput::new(text, BytePos(start), BytePos(start + text.len() as u32));
    let comments = comments.map(|comments| comments as &dyn Comments);
    let mut lexer = GuardedLexer::new(Lexer::new(syntax, EsVersion::latest(), input, comments), watch);
    swc_ecma_parser::input::Tokens::set_ctx(&mut lexer, context);
    Parser::new_from(lexer)
}

fn next_item(parser: &mut Parser<GuardedLexer>) -> Result<ModuleItem, Error> {
    // In a debug build, swc can trip over an assertion of its own while it recovers from a syntax error.
    let item = catch_unwind(AssertUnwindSafe(|| parser.parse_module_item()));
    item.unwrap_or_else(|_| Err(Error::new(parser.input().cur_span(), SyntaxError::TS1109)))
}

fn parse_as(source: &Source, syntax: Syntax, comments: Option<&SingleThreadedComments>) -> Parsed {
    let watch = Watch::new(source);
    let mut parser = parser_of((source.text(), 0), syntax, Context::Module | Context::Strict, &watch, comments);
    parser.allow_module_syntax();

    // Item by item, so that the rules can still be applied to all that precedes a fatal error.
    let mut items = Vec::new();
    let mut fatal = parser.parse_shebang().err();
    while fatal.is_none() && parser.input().cur() != Token::Eof {
        match next_item(&mut parser) {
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
    Parsed { items, is_whole, errors, overrun: watch.overrun.get(), templates, is_typescript: false }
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
    /// A module reserves `await` everywhere, but a script may use it as a name inside a function that is not async.
    /// So what follows `meta` gets a second chance as the body of a function. Says whether it parses as that.
    fn retry_as_function_body(&mut self, source: &Source, comments: Option<&SingleThreadedComments>) -> bool {
        const HEAD: &str = "async function f(){";
        let Some(meta_end) = self.items.first().map(|meta| span_of(meta).end) else { return false };
        let Some(offset) = meta_end.checked_sub(HEAD.len() as u32) else { return false };
        let rest = source.slice(Span::new(meta_end, u32::MAX));
        if !rest.contains("await") || self.errors.iter().any(|error| span_of(error).start < meta_end) {
            return false;
        }
        let (text, watch) = (format!("{HEAD}{rest}\n}}"), Watch::new(source));
        let mut parser = parser_of((&text, offset), javascript(), Context::Strict, &watch, comments);
        let Ok(ModuleItem::Stmt(Stmt::Decl(Decl::Fn(wrapper)))) = next_item(&mut parser) else { return false };
        let is_valid = span_of(&wrapper.function).end == offset + text.len() as u32
            && watch.overrun.get().is_none()
            && parser.take_script_module_errors().is_empty()
            && parser.take_errors().iter().all(|error| is_judged_later(error, javascript()));
        let Some(body) = wrapper.function.body.filter(|_| is_valid) else { return false };
        self.items.truncate(1);
        self.items.extend(body.stmts.into_iter().map(ModuleItem::Stmt));
        self.errors.clear();
        self.is_whole = true;
        true
    }

    /// Takes the tree of the script as TypeScript if it is that (S6).
    fn retry_as_typescript(&mut self, source: &Source) {
        let typed = parse_as(source, Syntax::Typescript(TsSyntax::default()), None);
        if typed.errors.is_empty() && typed.overrun.is_none() && nesting::measure(&typed.items).is_ok() {
            self.is_typescript = has_typescript(&typed.items);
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
