use crate::lint::rule::{Context, rule};

rule! {
    /// A field that the schema does not require, or allows to be null, is used as if it were there.
    ///
    /// A reply without it is valid, and reading from it throws.
    ///
    /// Reported:
    ///
    /// ```js
    /// const schema = { type: 'object', properties: { issues: { type: 'array' } } }
    /// const review = await agent('Review the diff', { schema })
    /// return review?.issues.length
    /// ```
    ///
    /// Accepted:
    ///
    /// ```js
    /// const schema = { type: 'object', properties: { issues: { type: 'array' } }, required: ['issues'] }
    /// const review = await agent('Review the diff', { schema })
    /// return review?.issues.length
    /// ```
    "optional-field", Warning
}

fn check(cx: &mut Context) {
    for dereference in cx.facts.dereferences.iter().filter(|dereference| !dereference.cause.is_failure()) {
        let (cause, why) = dereference.cause.label();
        let finding = cx.finding(
            dereference.place(cx.source),
            format!("{} may be missing from a valid reply", cx.quote(dereference.subject)),
        );
        cx.report(finding.with_label(cause, why).with_hint("require it in the schema, or give a fallback with `??`"));
    }
}
