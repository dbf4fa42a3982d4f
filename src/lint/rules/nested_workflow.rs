use crate::lint::facts::Primitive;
use crate::lint::rule::{Context, rule};

rule! {
    /// A child workflow calls `workflow()` in turn.
    ///
    /// Workflows nest one level only, so that call rejects (W3).
    ///
    /// Reported:
    ///
    /// ```js
    /// // The workflow `release` itself calls `review`.
    /// return workflow('release')
    /// ```
    ///
    /// Accepted:
    ///
    /// ```js
    /// return workflow('review')
    /// ```
    "nested-workflow", Warning
}

fn check(cx: &mut Context) {
    for (span, child) in cx.facts.children() {
        let Some(Ok(workflow)) = cx.settings.find(&child) else { continue };
        let source = workflow.source();
        let first_call =
            crate::lint::with_facts(source, |facts, _| Some(facts.calls_of(Primitive::Workflow).next()?.span));
        if let Ok(Some(call)) = first_call {
            let place = format!("{}:{}", source.name(), source.position(call.start));
            let finding = cx.finding(span, format!("this child calls `workflow()` too, at {place}"));
            cx.report(finding.with_hint("call both from this script"));
        }
    }
}
