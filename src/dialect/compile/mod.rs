//! From Rhai source to Grain bytecode.

mod chain;
mod instrument;
mod meta;
mod rewrite;
mod survey;
pub mod syntax;
mod tree;

use rhai::grain::{self, Compiler};

use self::survey::Survey;
use self::tree::Tree;
use super::position::span_at;
use super::stack::on_spare_stack;
use crate::diagnostic::{Diagnostic, Refusal, rule};
use crate::meta::Meta;
use crate::source::{Source, Span};

#[cfg(feature = "javascript")]
pub use self::tree::closure_name;

pub struct Compiled {
    pub meta: Meta,
    pub bytecode: grain::Program<'static>,
    /// Empty without coverage.
    pub branches: Vec<Span>,
}

pub fn compile(source: &Source, coverage: bool) -> Result<Compiled, Refusal> {
    let syntax::Parsed { meta, ast } = syntax::parse(source)?;
    on_spare_stack(move || {
        let mut tree = Tree::of(&ast);
        let survey = Survey::of(&mut tree);
        let branches = rewrite::rewrite(&mut tree, &survey, coverage);
        instrument::instrument(&mut tree, &survey);
        let bytecode = Compiler::new().compile(&tree.into_ast());
        let (position, message) = match bytecode.first_unsupported() {
            Some((what, position)) => (position, format!("Rhai's bytecode cannot express {what}, or not at this size")),
            None if let Err(flaw) = bytecode.verify() => {
                (rhai::Position::START, format!("Rhai compiles this script to unsound bytecode: {flaw:?}"))
            }
            None => {
                let branches = branches.into_iter().map(|position| span_at(source, position)).collect();
                return Ok(Compiled { meta, bytecode, branches });
            }
        };
        let problem = Diagnostic::error(rule::SYNTAX, span_at(source, position), message);
        Err(Refusal::new(source.clone(), vec![problem]))
    })
}
