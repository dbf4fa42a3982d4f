use crate::lint::facts::{BlotKind, Primitive};
use crate::lint::rule::{Context, rule};
use rustc_hash::FxHashSet;

rule! {
    /// A result that may be null is put into a prompt.
    ///
    /// The next agent is then paid to work on the word "null". Each result is reported at the first prompt that it
    /// reaches.
    ///
    /// Reported:
    ///
    /// ```js
    /// const draft = await agent('Draft the notice')
    /// return agent(`Proofread: ${draft}`)
    /// ```
    ///
    /// Accepted:
    ///
    /// ```js
    /// const draft = await agent('Draft the notice')
    /// return draft && agent(`Proofread: ${draft}`)
    /// ```
    "null-in-prompt", Warning
}

fn check(cx: &mut Context) {
    let mut reported = FxHashSet::default();
    for blot in cx.facts.calls_of(Primitive::Agent).flat_map(|call| &call.blots) {
        if let BlotKind::Absent(cause) = blot.kind
            && reported.insert(cause)
        {
            let message =
                format!("if an agent fails, {} puts \"null\" or \"undefined\" into a prompt", cx.quote(blot.span));
            let (place, why) = cause.label();
            cx.report(
                cx.finding(blot.span, message)
                    .with_label(place, why)
                    .with_hint("stop if it is missing, or give a fallback with `??`"),
            );
        }
    }
}
