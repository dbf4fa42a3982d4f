//! Where in the user's script the run is.

use std::fmt;
use std::rc::Rc;

use crate::source::{Position, Source, Span};

/// A place in a user's script.
#[derive(Clone)]
pub struct Site {
    pub source: Source,
    pub offset: u32,
}

impl Site {
    pub fn position(&self) -> Position {
        self.source.position(self.offset)
    }
}

/// A function's code, as far as a stack trace needs it. A mark is the code's own cheap note of a place.
pub trait Code {
    fn name(&self) -> &str;
    fn source(&self) -> &Source;
    fn offset(&self, mark: u32) -> u32;

    /// The expression that the operation at `mark` works on, to be quoted in an error.
    fn subject(&self, _mark: u32) -> Option<Span> {
        None
    }
}

#[derive(Clone)]
pub(super) struct Frame {
    pub code: Rc<dyn Code>,
    pub mark: u32,
}

impl Frame {
    pub fn site(&self) -> Site {
        Site { source: self.code.source().clone(), offset: self.code.offset(self.mark) }
    }
}

/// The innermost calls at some moment, innermost first. It displays as the lines below an error's message.
#[derive(Clone, Default)]
pub struct Trace(pub(super) Rc<[Frame]>);

impl Trace {
    /// As many frames as V8 keeps.
    pub(super) const LENGTH: usize = 10;

    pub fn site(&self) -> Option<Site> {
        self.0.first().map(Frame::site)
    }
}

impl fmt::Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|frame| {
            let Position { line, column } = frame.site().position();
            let file = frame.code.source().name();
            match frame.code.name() {
                "" => write!(f, "\n    at {file}:{line}:{column}"),
                name => write!(f, "\n    at {name} ({file}:{line}:{column})"),
            }
        })
    }
}
