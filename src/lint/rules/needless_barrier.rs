use crate::lint::rule::{Context, rule};

rule! {
    /// The results of one fan-out are only used, one by one, to start the next.
    ///
    /// Every item then waits for the slowest of the first round. In a `pipeline` each goes on as soon as it is ready
    /// (L1).
    ///
    /// Reported:
    ///
    /// ```js
    /// const reviews = await parallel(args.files.map(file => () => agent(`Review ${file}`)))
    /// return parallel(reviews.filter(Boolean).map(review => () => agent(`Verify ${review}`)))
    /// ```
    ///
    /// Accepted:
    ///
    /// ```js
    /// return pipeline(args.files, file => agent(`Review ${file}`), review => agent(`Verify ${review}`))
    /// ```
    "needless-barrier", Hint
}

fn check(cx: &mut Context) {
    for wait in &cx.facts.barriers {
        cx.report(
            cx.finding(wait.call, "each item here needs one earlier result, but waits for all")
                .with_label(wait.earlier, "the slowest agent of this call holds up the rest")
                .with_hint("make the two steps stages of one `pipeline`"),
        );
    }
}
