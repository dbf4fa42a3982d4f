//! The [`Facts`] of a JavaScript script.

mod budget;
mod flow;
mod outline;
mod undefined;
mod unsupported;
mod waits;

use super::facts::Facts;
use crate::diagnostic::Refusal;
use crate::source::Source;
use crate::syntax;

/// The native stack that one level of the tree takes in a walk, in a debug build too.
const STACK_PER_LEVEL: usize = 4096;

/// Comments, and the templates that they can cover, are only collected `with_comments`.
pub fn facts(source: &Source, with_comments: bool) -> Result<Facts, Refusal> {
    let mut comments = Vec::new();
    let script = syntax::parse_with_comments(source, with_comments.then_some(&mut comments))?;
    Ok(script.with_stack(STACK_PER_LEVEL, || {
        let mut facts = Facts {
            meta: script.meta.clone(),
            comments,
            undefined_names: undefined::names(&script),
            endless_budget_loops: budget::endless_loops(&script),
            can_write_json: script.scopes.bindings().iter().all(|binding| binding.name != "JSON"),
            ..Facts::default()
        };
        outline::add(&script, &mut facts);
        flow::analyse(&script, &mut facts);
        facts
    }))
}
