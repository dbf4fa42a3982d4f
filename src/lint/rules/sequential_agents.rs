use crate::lint::rule::{Context, rule};

rule! {
    /// Agents that do not use each other's results are awaited one after the other.
    ///
    /// Together they would take only as long as the slowest. Leave them as they are if the second needs what the first
    /// does to the files.
    ///
    /// Reported:
    ///
    /// ```js
    /// const bugs = await agent('Look for bugs')
    /// const typos = await agent('Look for typos')
    /// return { bugs, typos }
    /// ```
    ///
    /// Accepted:
    ///
    /// ```js
    /// const [bugs, typos] = await parallel([() => agent('Look for bugs'), () => agent('Look for typos')])
    /// return { bugs, typos }
    /// ```
    "sequential-agents", Hint
}

fn check(cx: &mut Context) {
    for wait in &cx.facts.sequential_agents {
        cx.report(
            cx.finding(wait.call, "this agent waits for one whose result it does not use")
                .with_label(wait.earlier, "it starts when this one has finished")
                .with_hint("start both with `parallel`"),
        );
    }
}
