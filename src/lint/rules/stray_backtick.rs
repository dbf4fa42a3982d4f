use crate::lint::rule::{Context, rule};
use crate::source::Span;

rule! {
    /// A backtick inside a prompt ends its template, and what follows still happens to parse.
    ///
    /// The text before the backtick is then called as a function, which throws.
    ///
    /// Reported:
    ///
    /// ```js
    /// return agent(`Read the `.env` file`)
    /// ```
    ///
    /// Accepted:
    ///
    /// ```js
    /// return agent(`Read the \`.env\` file`)
    /// ```
    "stray-backtick", Error
}

fn check(cx: &mut Context) {
    for &Span { start, end } in &cx.facts.called_templates {
        cx.report(
            cx.finding(Span::new(end - 1, end), "this backtick ends the template, which is then called")
                .with_label(Span::new(start, start + 1), "the template opens here")
                .with_hint(
                    "write a backtick in the text as \\`, or put the missing comma or `+` between two templates",
                ),
        );
    }
}
