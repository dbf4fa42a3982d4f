use crate::lint::facts::Primitive;
use crate::lint::rule::{Context, rule};

rule! {
    /// `phase()` is called inside a thunk or a stage.
    ///
    /// There is one current phase for the whole script (N1). Callbacks that run at the same time overwrite it, so
    /// agents are shown under the wrong one.
    ///
    /// Reported:
    ///
    /// ```js
    /// return pipeline(args.files, file => {
    ///   phase('Review')
    ///   return agent(`Review ${file}`)
    /// })
    /// ```
    ///
    /// Accepted:
    ///
    /// ```js
    /// return pipeline(args.files, file => agent(`Review ${file}`, { phase: 'Review' }))
    /// ```
    "phase-in-callback", Warning
}

fn check(cx: &mut Context) {
    for call in cx.facts.calls_of(Primitive::Phase) {
        let Some(fan_out) = call.within else { continue };
        cx.report(
            cx.finding(call.span, "this sets the phase for all callbacks that are running")
                .with_label(fan_out, "it is called in a callback of this")
                .with_hint("give each agent the option `phase` instead"),
        );
    }
}
