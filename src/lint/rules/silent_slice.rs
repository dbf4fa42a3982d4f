use crate::lint::rule::{Context, rule};

rule! {
    /// Work is cut off with `slice`, and the script never says how much.
    ///
    /// The result then looks complete when it is not. A list whose `length` the script reads, or whose rest it takes,
    /// is not reported.
    ///
    /// Reported:
    ///
    /// ```js
    /// const files = args.text.split('\n').map(line => line.trim())
    /// return pipeline(files.slice(0, 20), file => agent(`Review ${file}`))
    /// ```
    ///
    /// Accepted:
    ///
    /// ```js
    /// const files = args.text.split('\n').map(line => line.trim())
    /// if (files.length > 20) log(`Skipping ${files.length - 20} files`)
    /// return pipeline(files.slice(0, 20), file => agent(`Review ${file}`))
    /// ```
    "silent-slice", Hint
}

fn check(cx: &mut Context) {
    for (call, items) in cx.facts.fan_outs() {
        let Some(slice) =
            items.list().and_then(|list| list.cut).filter(|slice| !cx.facts.measured_cuts.contains(slice))
        else {
            continue;
        };
        cx.report(
            cx.finding(slice, "the items that this drops are never mentioned")
                .with_label(call.span, "only the rest is worked on")
                .with_hint("`log` how many are left out, or put them in the result"),
        );
    }
}
