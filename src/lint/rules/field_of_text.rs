use crate::lint::facts::Reply;
use crate::lint::rule::{Context, rule};

rule! {
    /// A field is read from the reply of an agent that has no schema.
    ///
    /// Such a reply is a string (A1), even if the prompt asks for JSON.
    ///
    /// Reported:
    ///
    /// ```js
    /// const review = await agent('List the issues as JSON')
    /// return review?.issues
    /// ```
    ///
    /// Accepted:
    ///
    /// ```js
    /// const schema = { type: 'object', properties: { issues: { type: 'array' } }, required: ['issues'] }
    /// const review = await agent('List the issues', { schema })
    /// return review?.issues
    /// ```
    "field-of-text", Warning
}

fn check(cx: &mut Context) {
    for field in &cx.facts.missing_fields {
        let Reply::Text { call } = field.reply else { continue };
        cx.report(
            cx.finding(field.span, format!("the reply is a string, which has no `{}`", field.name))
                .with_label(call, "this call has no `schema`")
                .with_hint("give the call a `schema` to get an object"),
        );
    }
}
