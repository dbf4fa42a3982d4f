use crate::lint::facts::Primitive;
use crate::lint::rule::{Context, rule};
use crate::lint::rules::garbled;

rule! {
    /// An object, a promise or a function is put into a prompt.
    ///
    /// The agent reads "[object Object]" or "[object Promise]" in its place, and just "[object]" if it is the whole
    /// prompt (A4). The fix writes an object as JSON.
    ///
    /// Reported:
    ///
    /// ```js
    /// const limits = { files: 10, lines: 400 }
    /// return agent(`Split the change within ${limits}`)
    /// ```
    ///
    /// Accepted:
    ///
    /// ```js
    /// const limits = { files: 10, lines: 400 }
    /// return agent(`Split the change within ${JSON.stringify(limits)}`)
    /// ```
    "object-in-prompt", Warning
}

fn check(cx: &mut Context) {
    cx.facts.calls_of(Primitive::Agent).for_each(|call| garbled::report(cx, call, "the agent"));
}
