use crate::lint::rule::{Context, rule};

rule! {
    /// A verdict is drawn from a count of answers, without asking how many agents answered.
    ///
    /// A failed agent then counts as a vote for the other side: if all fail, nothing is refuted.
    ///
    /// Reported:
    ///
    /// ```js
    /// const schema = { type: 'object', properties: { refuted: { type: 'boolean' } }, required: ['refuted'] }
    /// const votes = await parallel([1, 2, 3].map(n => () => agent(`Try ${n}: refute ${args.claim}`, { schema })))
    /// return votes.filter(vote => vote?.refuted).length < 2
    /// ```
    ///
    /// Accepted:
    ///
    /// ```js
    /// const schema = { type: 'object', properties: { refuted: { type: 'boolean' } }, required: ['refuted'] }
    /// const votes = await parallel([1, 2, 3].map(n => () => agent(`Try ${n}: refute ${args.claim}`, { schema })))
    /// const cast = votes.filter(Boolean)
    /// if (cast.length < 2) return 'undecided'
    /// return cast.filter(vote => vote.refuted).length < 2
    /// ```
    "failed-votes", Hint
}

fn check(cx: &mut Context) {
    for tally in &cx.facts.tallies {
        cx.report(
            cx.finding(tally.span, "an agent that failed counts as a vote here")
                .with_label(tally.fan_out, "any of these agents may give null")
                .with_hint("count those that answered, and treat too few as undecided"),
        );
    }
}
