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
        let Ok(facts) = crate::lint::facts_of(source) else { continue };
        if let Some(call) = facts.calls_of(Primitive::Workflow).next() {
            let place = format!("{}:{}", source.name(), source.position(call.span.start));
            let finding = cx.finding(span, format!("this child calls `workflow()` too, at {place}"));
            cx.report(finding.with_hint("call both from this script"));
        }
    }
}
