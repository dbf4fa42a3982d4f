use crate::lint::rule::{Context, rule};

rule! {
    /// A result that may be null is used as if it were there.
    ///
    /// An agent that fails, is skipped or refuses gives `null` (A3), and so does a callback of `parallel` or `pipeline`
    /// that throws (P2, L3). Reading from it throws, and ends a run that has been paid for up to there.
    ///
    /// Reported:
    ///
    /// ```js
    /// const review = await agent('Review the diff')
    /// return review.trim()
    /// ```
    ///
    /// Accepted:
    ///
    /// ```js
    /// const review = await agent('Review the diff')
    /// if (!review) return 'The review failed.'
    /// return review.trim()
    /// ```
    "null-result", Warning
}

fn check(cx: &mut Context) {
    for dereference in cx.facts.dereferences.iter().filter(|dereference| dereference.cause.is_failure()) {
        let (cause, why) = dereference.cause.label();
        let finding = cx.finding(
            dereference.place(cx.source),
            format!("{} is null or undefined if an agent fails", cx.quote(dereference.subject)),
        );
        cx.report(
            finding
                .with_label(cause, why)
                .with_hint("test it first, use `?.`, or drop failed results with `.filter(Boolean)`"),
        );
    }
}
