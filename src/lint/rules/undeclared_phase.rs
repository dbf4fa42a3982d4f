use crate::lint::names::suggest;
use crate::lint::rule::{Context, rule};
use rustc_hash::FxHashSet;

rule! {
    /// A phase is used that `meta.phases` does not list.
    ///
    /// Titles are matched exactly (N2), so it is missing from the plan that a person approves, and is shown after the
    /// listed ones. A script that lists no phases is not reported.
    ///
    /// Reported:
    ///
    /// ```js
    /// export const meta = { name: 'review', description: 'Review the diff', phases: [{ title: 'Review' }] }
    /// phase('Review')
    /// return agent('Review the diff', { phase: 'review' })
    /// ```
    ///
    /// Accepted:
    ///
    /// ```js
    /// export const meta = { name: 'review', description: 'Review the diff', phases: [{ title: 'Review' }] }
    /// phase('Review')
    /// return agent('Review the diff', { phase: 'Review' })
    /// ```
    "undeclared-phase", Warning
}

fn check(cx: &mut Context) {
    let declared = cx.facts.meta.phases.iter().map(|phase| phase.title.as_str());
    let Some(list) = cx.facts.meta_literal.fields().iter().find(|field| field.name == "phases") else { return };
    // A title that is a plain string in the list has its own finding.
    let mut known: FxHashSet<&str> =
        declared.clone().chain(list.value.items().iter().filter_map(|item| item.text())).collect();
    for title in cx.facts.phase_titles().filter(|_| !cx.facts.meta.phases.is_empty()) {
        let Some(text) = title.text().filter(|text| known.insert(text)) else { continue };
        cx.report(
            cx.finding(title.span, format!("the phase `{text}` is not in `meta.phases`"))
                .with_label(list.key, "the phases are listed here")
                .with_hint(suggest(text, declared.clone(), "add it there, or use one of")),
        );
    }
}
