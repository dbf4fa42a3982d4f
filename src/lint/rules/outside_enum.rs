use crate::lint::names::suggest;
use crate::lint::rule::{Context, rule};

rule! {
    /// A field is compared with a string that its `enum` does not allow.
    ///
    /// The two are never equal, so one branch never runs.
    ///
    /// Reported:
    ///
    /// ```js
    /// const schema = { type: 'object', properties: { verdict: { enum: ['pass', 'fail'] } }, required: ['verdict'] }
    /// const review = await agent('Review the diff', { schema })
    /// return review?.verdict === 'PASS'
    /// ```
    ///
    /// Accepted:
    ///
    /// ```js
    /// const schema = { type: 'object', properties: { verdict: { enum: ['pass', 'fail'] } }, required: ['verdict'] }
    /// const review = await agent('Review the diff', { schema })
    /// return review?.verdict === 'pass'
    /// ```
    "outside-enum", Warning
}

fn check(cx: &mut Context) {
    for foreign in &cx.facts.foreign_choices {
        cx.report(
            cx.finding(foreign.span, format!("the reply can never have `{}` here", foreign.text))
                .with_label(cx.source.first_line(foreign.choices.declared), "the schema allows only these")
                .with_hint(suggest(
                    &foreign.text,
                    foreign.choices.texts.iter().map(|text| text.as_str()),
                    "it is one of",
                )),
        );
    }
}
