//! Limits for swc's parser, which has none of its own: it recurses as deep as the source nests, and backtracks
//! without end in TypeScript. Its lexer is wrapped, and feigns the end of the input when a limit is reached.

use std::cell::Cell;

use swc_atoms::Atom;
use swc_common::{BytePos, Span};
use swc_ecma_ast::EsVersion;
use swc_ecma_parser::error::Error;
use swc_ecma_parser::input::Tokens;
use swc_ecma_parser::unstable::{Token, TokenAndSpan, TokenFlags, TokenValue};
use swc_ecma_parser::{Context, Lexer, SyntaxFlags};

use super::nesting::{MAX_CHAIN, MAX_NESTING};
use crate::source::Source;

/// What the parser may spend on nesting. An unoptimised build takes under half of this for [`MAX_NESTING`] levels,
/// so a script that runs out is one that the exact count would refuse too.
const NESTING_STACK: usize = MAX_NESTING * 80 * 1024;

/// The stack that the parser must leave. It builds chains in a loop, but drops them by recursion, and each two bytes
/// of source can be a link.
fn reserve(source: &Source) -> usize {
    1024 * 1024 + source.text().len() * 256
}

/// Calls `parse` on a stack that is large enough. Only the pages that it touches cost anything.
pub fn with_parser_stack<T>(source: &Source, parse: impl FnOnce() -> T) -> T {
    let bytes = NESTING_STACK + reserve(source);
    stacker::maybe_grow(bytes, bytes, parse)
}

/// The limit that stopped the parser, and the token at which it did.
#[derive(Clone, Copy)]
pub enum Overrun {
    Nesting(Span),
    Chain(Span),
    Backtracking,
}

/// What all clones of a [`GuardedLexer`] share, and backtracking does not undo.
pub struct Watch {
    /// Where the stack was when parsing began.
    stack_start: usize,
    tokens_left: Cell<usize>,
    pub overrun: Cell<Option<Overrun>>,
}

impl Watch {
    pub fn new(source: &Source) -> Self {
        Self {
            stack_start: stack_position(),
            tokens_left: Cell::new(1024 + source.text().len() * 4),
            overrun: Cell::default(),
        }
    }
}

/// It is asked at each token, for which `stacker` takes too long.
fn stack_position() -> usize {
    let marker = 0u8;
    std::ptr::from_ref(&marker).addr()
}

/// Counts the links of the current `else if` chain in each open brace. swc appends a link in time that grows with the
/// chain, so an endless one has to be stopped early.
#[derive(Clone, Default)]
struct ElseIfChains {
    links: usize,
    outer: Vec<usize>,
}

impl ElseIfChains {
    fn open(&mut self) {
        self.outer.push(std::mem::take(&mut self.links));
    }

    fn close(&mut self) {
        self.links = self.outer.pop().unwrap_or_default();
    }

    /// Notes an `if`, and says whether its chain is too long.
    fn is_too_long_after(&mut self, previous: Token) -> bool {
        match previous {
            Token::Else => self.links += 1,
            Token::RParen | Token::Colon | Token::Do => {}
            _ => self.links = 0,
        }
        self.links > MAX_CHAIN
    }
}

#[derive(Clone)]
pub struct GuardedLexer<'a> {
    lexer: Lexer<'a>,
    watch: &'a Watch,
    chains: ElseIfChains,
    previous: Token,
    /// Where the latest string literal began.
    latest_string: BytePos,
    /// The templates that have been read to their closing backtick, in the order in which they closed.
    pub templates: Vec<Span>,
    /// Where the templates that are still open began.
    pub open_templates: Vec<BytePos>,
}

impl<'a> GuardedLexer<'a> {
    pub fn new(lexer: Lexer<'a>, watch: &'a Watch) -> Self {
        Self {
            lexer,
            watch,
            chains: ElseIfChains::default(),
            previous: Token::Eof,
            latest_string: BytePos::DUMMY,
            templates: Vec::new(),
            open_templates: Vec::new(),
        }
    }

    /// From now on the input is at its end.
    #[cold]
    fn stop(&mut self, overrun: Overrun) -> TokenAndSpan {
        self.watch.overrun.set(self.watch.overrun.get().or(Some(overrun)));
        self.watch.tokens_left.set(0);
        let end = self.lexer.end_pos();
        TokenAndSpan::new(Token::Eof, Span::new(end, end), false)
    }
}

/// Hands methods of [`Tokens`] to the wrapped lexer.
macro_rules! delegate {
    ($(fn $name:ident(&self $(, $argument:ident: $type:ty)*) $(-> $output:ty)?;)*) => {
        $(fn $name(&self $(, $argument: $type)*) $(-> $output)? { self.lexer.$name($($argument),*) })*
    };
    ($(fn $name:ident(&mut self $(, $argument:ident: $type:ty)*) $(-> $output:ty)?;)*) => {
        $(fn $name(&mut self $(, $argument: $type)*) $(-> $output)? { self.lexer.$name($($argument),*) })*
    };
}

impl<'a> Tokens for GuardedLexer<'a> {
    type Checkpoint = <Lexer<'a> as Tokens>::Checkpoint;

    fn next_token(&mut self) -> TokenAndSpan {
        let mut next = self.lexer.next_token();
        let Some(tokens_left) = self.watch.tokens_left.get().checked_sub(1) else {
            return self.stop(Overrun::Backtracking);
        };
        if stack_position().abs_diff(self.watch.stack_start) > NESTING_STACK {
            return self.stop(Overrun::Nesting(next.span));
        }
        self.watch.tokens_left.set(tokens_left);
        match next.token {
            Token::Str => self.latest_string = next.span.lo,
            // swc would drop the arrow of `(1 => )` and go on. It has no use for `@`, and says so at this place.
            Token::RParen | Token::Comma if self.previous == Token::Arrow => next.token = Token::At,
            Token::NoSubstitutionTemplateLiteral => self.templates.push(next.span),
            Token::TemplateHead => {
                self.open_templates.push(next.span.lo);
                self.chains.open();
            }
            Token::LBrace => self.chains.open(),
            Token::RBrace => self.chains.close(),
            Token::If if self.chains.is_too_long_after(self.previous) => return self.stop(Overrun::Chain(next.span)),
            _ => {}
        }
        self.previous = next.token;
        next
    }

    /// swc copies the source of each string literal, which matters to it only if that is `'use strict'`.
    fn read_atom(&self, span: Span) -> Atom {
        let is_needless = span.lo == self.latest_string && (span.hi - span.lo).0 as usize != "'use strict'".len();
        if is_needless { Atom::default() } else { self.lexer.read_atom(span) }
    }

    fn rescan_template_token(&mut self, start: BytePos, start_with_back_tick: bool) -> TokenAndSpan {
        let next = self.lexer.rescan_template_token(start, start_with_back_tick);
        if !start_with_back_tick {
            self.previous = next.token;
            if next.token == Token::TemplateMiddle {
                self.chains.open();
            }
        }
        if next.token == Token::TemplateTail
            && let Some(opening) = self.open_templates.pop()
        {
            self.templates.push(Span::new(opening, next.span.hi));
        }
        next
    }

    delegate! {
        fn ctx(&self) -> Context;
        fn syntax(&self) -> SyntaxFlags;
        fn target(&self) -> EsVersion;
        fn checkpoint_save(&self) -> Self::Checkpoint;
        fn read_string(&self, span: Span) -> &str;
        fn start_pos(&self) -> BytePos;
        fn end_pos(&self) -> BytePos;
        fn has_errors(&self) -> bool;
        fn diagnostic_checkpoint_save(&self) -> (usize, usize);
        fn token_flags(&self) -> TokenFlags;
        fn clone_token_value(&self) -> Option<TokenValue>;
        fn get_token_value(&self) -> Option<&TokenValue>;
    }

    delegate! {
        fn set_ctx(&mut self, context: Context);
        fn ctx_mut(&mut self) -> &mut Context;
        fn checkpoint_load(&mut self, checkpoint: Self::Checkpoint);
        fn set_expr_allowed(&mut self, allow: bool);
        fn set_next_regexp(&mut self, start: Option<BytePos>);
        fn add_error(&mut self, error: Error);
        fn add_module_mode_error(&mut self, error: Error);
        fn take_errors(&mut self) -> Vec<Error>;
        fn diagnostic_checkpoint_load(&mut self, checkpoint: (usize, usize));
        fn take_script_module_errors(&mut self) -> Vec<Error>;
        fn update_token_flags(&mut self, update: impl FnOnce(&mut TokenFlags));
        fn take_token_value(&mut self) -> Option<TokenValue>;
        fn set_token_value(&mut self, value: Option<TokenValue>);
        fn first_token(&mut self) -> TokenAndSpan;
        fn scan_jsx_token(&mut self) -> TokenAndSpan;
        fn scan_jsx_open_el_terminal_token(&mut self) -> TokenAndSpan;
        fn rescan_jsx_open_el_terminal_token(&mut self, reset: BytePos) -> TokenAndSpan;
        fn rescan_jsx_token(&mut self, reset: BytePos) -> TokenAndSpan;
        fn rescan_type_gt(&mut self, span: Span) -> TokenAndSpan;
        fn scan_jsx_identifier(&mut self, start: BytePos) -> TokenAndSpan;
        fn scan_jsx_attribute_value(&mut self) -> TokenAndSpan;
    }
}
