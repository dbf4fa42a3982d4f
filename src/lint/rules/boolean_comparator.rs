use crate::lint::rule::{Context, rule};

rule! {
    /// The comparator of a `sort` gives a boolean.
    ///
    /// A comparator must give a negative number, zero or a positive number. `false` counts as zero, so the order is
    /// up to the engine: V8 and rhaiflow leave the list as it is, and Claude Code sorts it.
    ///
    /// Reported:
    ///
    /// ```js
    /// return args.findings.sort((a, b) => a.score > b.score)
    /// ```
    ///
    /// Accepted:
    ///
    /// ```js
    /// return args.findings.sort((a, b) => a.score - b.score)
    /// ```
    "boolean-comparator", Warning
}

fn check(cx: &mut Context) {
    for &comparator in &cx.facts.boolean_comparators {
        let message = "this comparator gives a boolean, so the order differs between engines";
        let finding = cx.finding(cx.source.first_line(comparator), message);
        cx.report(finding.with_hint("give a number: `a - b` for numbers, or `a.localeCompare(b)` for strings"));
    }
}
