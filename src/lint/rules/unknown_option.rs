use crate::lint::facts::Primitive;
use crate::lint::names::suggest;
use crate::lint::rule::{Context, rule};
use crate::lint::sketch::Kind;
use crate::primitives::AGENT_OPTIONS;

rule! {
    /// `agent` is given an option that does not exist.
    ///
    /// It is ignored without a word (A2), and so are options that are no object.
    ///
    /// Reported:
    ///
    /// ```js
    /// return agent('Review the diff', { modle: 'haiku' })
    /// ```
    ///
    /// Accepted:
    ///
    /// ```js
    /// return agent('Review the diff', { model: 'haiku' })
    /// ```
    "unknown-option", Warning
}

fn check(cx: &mut Context) {
    for option in cx.facts.options().filter(|option| !AGENT_OPTIONS.contains(&option.name.as_str())) {
        let finding = cx.finding(option.key, format!("`agent` ignores the option `{}`", option.name));
        cx.report(finding.with_hint(suggest(&option.name, AGENT_OPTIONS, "the options are")));
    }
    for options in cx.facts.calls_of(Primitive::Agent).filter_map(|call| call.arguments.get(1)) {
        if let Some(noun) = options.noun().filter(|_| !matches!(options.kind, Kind::Record { .. })) {
            let finding = cx.finding(options.span, format!("`agent` ignores options that are {noun}"));
            cx.report(finding.with_hint("the prompt is the first argument, and the options are one object"));
        }
    }
}
