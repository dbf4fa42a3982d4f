use crate::lint::rule::{Context, rule};

rule! {
    /// Only the budget ends a loop, and a run need not have one.
    ///
    /// Without a total, `budget.remaining()` is `Infinity` (B1). The loop then pays for 1000 agents, and fails at the
    /// next (C3).
    ///
    /// Reported:
    ///
    /// ```js
    /// const bugs = []
    /// while (budget.remaining() > 50_000) bugs.push(await agent('Find another bug'))
    /// return bugs
    /// ```
    ///
    /// Accepted:
    ///
    /// ```js
    /// const bugs = []
    /// while (budget.total && budget.remaining() > 50_000) bugs.push(await agent('Find another bug'))
    /// return bugs
    /// ```
    "endless-budget-loop", Warning
}

fn check(cx: &mut Context) {
    for &test in &cx.facts.endless_budget_loops {
        let finding = cx.finding(test, "without a budget, this loop never ends");
        cx.report(finding.with_hint("make sure of `budget.total`, or limit the number of rounds"));
    }
}
