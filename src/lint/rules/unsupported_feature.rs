use crate::diagnostic::Diagnostic;
use crate::lint::rule::{Context, rule};

rule! {
    /// A script uses a part of JavaScript that rhaiflow leaves out.
    ///
    /// BigInt, Proxy, Reflect, typed arrays, Intl, `using` and property descriptors are among them (J1). Claude Code
    /// has them, so the script may be right, but rhaiflow cannot run it.
    ///
    /// Reported:
    ///
    /// ```js
    /// return new Intl.NumberFormat().format(1500)
    /// ```
    ///
    /// Accepted:
    ///
    /// ```js
    /// return (1500).toLocaleString()
    /// ```
    "unsupported-feature", Warning
}

fn check(cx: &mut Context) {
    for feature in &cx.facts.unsupported {
        cx.report(Diagnostic { hint: feature.hint.clone(), ..cx.finding(feature.span, &feature.message) });
    }
}
