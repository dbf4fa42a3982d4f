use crate::backend::Effort;
use crate::lint::names::suggest;
use crate::lint::rule::{Context, rule};
use crate::lint::sketch::{Field, Kind};

rule! {
    /// An option of `agent` has a value that it does not take.
    ///
    /// An unknown `effort` or `isolation` is ignored, so an agent that was meant to work in a worktree edits the
    /// checkout itself. `isolation: 'remote'` and a `model` that is no string reject (A2).
    ///
    /// Reported:
    ///
    /// ```js
    /// return agent('Review the diff', { effort: 'maximum' })
    /// ```
    ///
    /// Accepted:
    ///
    /// ```js
    /// return agent('Review the diff', { effort: 'max' })
    /// ```
    "bad-option-value", Warning
}

fn check(cx: &mut Context) {
    for option in cx.facts.options() {
        if let Some(hint) = objection(option) {
            let message = format!("{} is no value for `{}`", cx.quote(option.value.span), option.name);
            cx.report(cx.finding(option.value.span, message).with_hint(hint));
        }
    }
}

fn objection(Field { name, value, .. }: &Field) -> Option<String> {
    value.noun()?;
    let choices = match (name.as_str(), &value.kind) {
        (_, Kind::Text(_)) if value.text().is_none() => return None,
        // `wanted && 'worktree'` is a way to leave an option out.
        ("effort" | "isolation", Kind::Boolean(None | Some(false))) => return None,
        ("effort", _) => Effort::ALL.map(Effort::name).to_vec(),
        ("isolation", _) => vec!["worktree"],
        ("model", _) if value.text().is_none() => return Some("name the model in a string".into()),
        ("stallMs", kind) if !matches!(kind, Kind::Number(_)) => return Some("give a number of milliseconds".into()),
        _ => return None,
    };
    let written = value.text().unwrap_or_default();
    (!choices.contains(&written)).then(|| suggest(written, choices, "it takes"))
}
