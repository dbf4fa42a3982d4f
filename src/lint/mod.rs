//! Finds the mistakes that would waste a paid run, without running the script.
//!
//! ```
//! use rhaiflow::lint::{self, Settings};
//! use rhaiflow::source::Source;
//!
//! let script = "export const meta = { name: 'summarize', description: 'Summarize the README' }
//!     const summary = await agent('Summarize README.md')
//!     return summary.trim()";
//! let found = lint::check(&Source::new("summarize.js", script), &Settings::default());
//! assert_eq!(found[0].rule, "null-result");
//! ```

mod facts;
mod fix;
mod javascript;
mod names;
mod rhai;
mod rule;
mod rules;
mod settings;
mod sketch;
mod suppression;

use rustc_hash::FxHashSet;

use self::facts::Facts;
pub use self::fix::{Fixed, fix};
use self::rule::Context;
pub use self::rule::Rule;
pub use self::settings::{Settings, SettingsError};
use crate::diagnostic::{Diagnostic, Refusal};
use crate::source::Source;
use crate::vm;

/// Every rule: first those that refuse a script, then errors, warnings and hints.
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    rules::ALL.iter()
}

/// The rule with this id.
pub fn rule(id: &str) -> Result<&'static Rule, SettingsError> {
    rules().find(|rule| rule.id == id).ok_or_else(|| SettingsError::UnknownRule {
        id: id.to_owned(),
        similar: names::most_similar(id, rules().map(|rule| rule.id)),
    })
}

/// Checks a script in either language, and gives what it finds in source order.
///
/// A script that is refused gets only the reasons for that.
pub fn check(source: &Source, settings: &Settings) -> Vec<Diagnostic> {
    if source.is_rhai() && vm::Program::is_listing(source) {
        // What `transpile` has written is not worth linting: its mistakes are those of the JavaScript.
        return vm::Program::from_rhai(source).err().map(Refusal::into_diagnostics).unwrap_or_default();
    }
    facts_of(source).map_or_else(Refusal::into_diagnostics, |facts| judge(source, &facts, settings))
}

fn facts_of(source: &Source) -> Result<Facts, Refusal> {
    if source.is_rhai() { self::rhai::facts(source) } else { javascript::facts(source, suppression::may_be_in(source)) }
}

fn judge(source: &Source, facts: &Facts, settings: &Settings) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for rule in rules() {
        if let Some(severity) = settings.severity_of(rule) {
            rule.apply(&mut Context { source, facts, settings, id: rule.id, severity, found: &mut found });
        }
    }
    // A helper function is judged once for each call, and reported once.
    let mut places = FxHashSet::default();
    found.retain(|diagnostic| places.insert((diagnostic.rule, diagnostic.span)));
    let suppressions = suppression::apply(source, facts, &mut found);
    found.extend(rules::unused_suppression::findings(source, settings, &suppressions));
    found.sort_by_key(|diagnostic| diagnostic.span.start);
    found
}
