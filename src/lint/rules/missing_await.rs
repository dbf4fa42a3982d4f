use crate::lint::rule::{Context, rule};

rule! {
    /// A promise is taken for its result, or nothing waits for it.
    ///
    /// A promise has none of its result's fields, is always truthy, and becomes `{}` inside a result. An agent that
    /// nothing waits for is abandoned when the script returns (V3).
    ///
    /// Reported:
    ///
    /// ```js
    /// const summary = agent('Summarize the diff')
    /// return { summary }
    /// ```
    ///
    /// Accepted:
    ///
    /// ```js
    /// const summary = await agent('Summarize the diff')
    /// return { summary }
    /// ```
    "missing-await", Warning
}

fn check(cx: &mut Context) {
    for promise in &cx.facts.promise_uses {
        let (message, hint) = if promise.is_dropped {
            ("nothing waits for this call".to_owned(), "`await` it, or put `void` before it if it may be abandoned")
        } else {
            (
                format!("{} is a promise, not its result", cx.quote(promise.span)),
                "`await` it, or `Promise.all` a list of them",
            )
        };
        cx.report(cx.finding(promise.span, message).with_hint(hint));
    }
}
