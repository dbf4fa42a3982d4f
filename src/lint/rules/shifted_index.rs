use crate::lint::rule::{Context, rule};

rule! {
    /// A position in a filtered list is used in the list as it was before, or the reverse.
    ///
    /// Once one item is dropped, every later result is paired with the wrong input, and nothing fails.
    ///
    /// Reported:
    ///
    /// ```js
    /// const reviews = await parallel(args.files.map(file => () => agent(`Review ${file}`)))
    /// return reviews.filter(Boolean).map((review, i) => ({ file: args.files[i], review }))
    /// ```
    ///
    /// Accepted:
    ///
    /// ```js
    /// const reviews = await parallel(args.files.map(file => () => agent(`Review ${file}`)))
    /// return reviews.map((review, i) => ({ file: args.files[i], review })).filter(pair => pair.review)
    /// ```
    "shifted-index", Warning
}

fn check(cx: &mut Context) {
    for index in &cx.facts.shifted_indexes {
        cx.report(
            cx.finding(index.span, "this pairs items by position, but a filter has moved some of them")
                .with_label(index.filter, "each item that is dropped here moves the later ones up")
                .with_hint("pair each result with its input first, and filter afterwards"),
        );
    }
}
