use crate::lint::rule::{Context, rule};

rule! {
    /// The script returns nothing.
    ///
    /// Its host gets only what it returns, so all that its agents said is lost (V3).
    ///
    /// Reported:
    ///
    /// ```js
    /// await agent('Review the diff')
    /// ```
    ///
    /// Accepted:
    ///
    /// ```js
    /// return agent('Review the diff')
    /// ```
    "no-result", Hint
}

fn check(cx: &mut Context) {
    if !cx.facts.returns_value {
        let finding = cx.finding(cx.source.first_line(cx.facts.meta_literal.span), "this workflow returns nothing");
        cx.report(finding.with_hint("end it by returning what its caller should know"));
    }
}
