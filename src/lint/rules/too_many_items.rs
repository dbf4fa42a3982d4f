use crate::backend::check_length;
use crate::lint::rule::{Context, rule};

rule! {
    /// `parallel` or `pipeline` is given more than 4096 items.
    ///
    /// It rejects (C2), and a run may start only 1000 agents in any case (C3).
    ///
    /// Reported:
    ///
    /// ```js
    /// return pipeline(Array.from({ length: 5000 }, (_, row) => row), row => agent(`Check row ${row}`))
    /// ```
    ///
    /// Accepted:
    ///
    /// ```js
    /// return pipeline(Array.from({ length: 50 }, (_, page) => page), page => agent(`Check the 100 rows of page ${page}`))
    /// ```
    "too-many-items", Error
}

fn check(cx: &mut Context) {
    for (call, items) in cx.facts.fan_outs() {
        if let Some(length) = items.list().and_then(|list| list.length).filter(|&length| check_length(length).is_err())
        {
            let finding = cx.finding(call.span, format!("`{}` cannot take {length} items", call.primitive.name()));
            cx.report(finding.with_hint("give each agent a batch of items"));
        }
    }
}
