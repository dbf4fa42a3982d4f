use crate::lint::rule::{Context, rule};

rule! {
    /// An agent's reply decides how many agents start, and nothing limits it.
    ///
    /// One long list can use up the budget, or the 1000 calls of a run (C3).
    ///
    /// Reported:
    ///
    /// ```js
    /// const files = { type: 'array', items: { type: 'string' } }
    /// const schema = { type: 'object', properties: { files }, required: ['files'] }
    /// const found = await agent('List the changed files', { schema })
    /// return pipeline(found?.files ?? [], file => agent(`Review ${file}`))
    /// ```
    ///
    /// Accepted:
    ///
    /// ```js
    /// const files = { type: 'array', items: { type: 'string' }, maxItems: 20 }
    /// const schema = { type: 'object', properties: { files }, required: ['files'] }
    /// const found = await agent('List the changed files', { schema })
    /// return pipeline(found?.files ?? [], file => agent(`Review ${file}`))
    /// ```
    "unbounded-fan-out", Hint
}

fn check(cx: &mut Context) {
    for (call, items) in cx.facts.fan_outs() {
        let Some(schema) = items.list().and_then(|list| list.unbounded_by) else { continue };
        cx.report(
            cx.finding(call.span, "an agent decides how many items this gets")
                .with_label(cx.source.first_line(schema), "this list has no `maxItems`")
                .with_hint("add `maxItems`, or `slice` the list and log what is left out"),
        );
    }
}
