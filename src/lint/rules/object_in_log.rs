use crate::lint::facts::Primitive;
use crate::lint::rule::{Context, rule};
use crate::lint::rules::garbled;

rule! {
    /// `log` is given an object, or more than one argument.
    ///
    /// It shows an object or an array as "[object]", and ignores every argument but the first (N3). The fix writes an
    /// object as JSON.
    ///
    /// Reported:
    ///
    /// ```js
    /// log({ files: 3 })
    /// return 'done'
    /// ```
    ///
    /// Accepted:
    ///
    /// ```js
    /// log(JSON.stringify({ files: 3 }))
    /// return 'done'
    /// ```
    "object-in-log", Warning
}

fn check(cx: &mut Context) {
    for call in cx.facts.calls_of(Primitive::Log) {
        garbled::report(cx, call, "the log");
        if let Some(second) = call.arguments.get(1) {
            cx.report(
                cx.finding(second.span, "`log` shows only its first argument")
                    .with_hint("put the parts into one template"),
            );
        }
    }
}
