use crate::lint::rule::{Context, rule};

rule! {
    /// Agents are started in a `forEach` callback, which nothing waits for.
    ///
    /// The script goes on at once, and abandons them when it returns (V3).
    ///
    /// Reported:
    ///
    /// ```js
    /// const reviews = []
    /// args.files.forEach(async file => reviews.push(await agent(`Review ${file}`)))
    /// return reviews
    /// ```
    ///
    /// Accepted:
    ///
    /// ```js
    /// return pipeline(args.files, file => agent(`Review ${file}`))
    /// ```
    "async-for-each", Warning
}

fn check(cx: &mut Context) {
    for &call in &cx.facts.async_for_each {
        let finding = cx.finding(call, "`forEach` does not wait for the agents that its callback starts");
        cx.report(finding.with_hint("use `await pipeline(items, …)`, or `for … of` to go one by one"));
    }
}
