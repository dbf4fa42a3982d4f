use crate::lint::facts::Reply;
use crate::lint::names::suggest;
use crate::lint::rule::{Context, rule};

rule! {
    /// A field is read that the reply's schema does not have.
    ///
    /// The agent is never asked for it, so it is `undefined`.
    ///
    /// Reported:
    ///
    /// ```js
    /// const schema = { type: 'object', properties: { issues: { type: 'array' } }, required: ['issues'] }
    /// const review = await agent('Review the diff', { schema })
    /// return review?.findings
    /// ```
    ///
    /// Accepted:
    ///
    /// ```js
    /// const schema = { type: 'object', properties: { issues: { type: 'array' } }, required: ['issues'] }
    /// const review = await agent('Review the diff', { schema })
    /// return review?.issues
    /// ```
    "unknown-field", Warning
}

fn check(cx: &mut Context) {
    for field in &cx.facts.missing_fields {
        let Reply::Structured { schema, fields } = &field.reply else { continue };
        cx.report(
            cx.finding(field.span, format!("the schema has no field `{}`", field.name))
                .with_label(cx.source.first_line(*schema), "the reply follows this schema")
                .with_hint(suggest(&field.name, fields.iter().map(|name| name.as_str()), "its fields are")),
        );
    }
}
