use crate::lint::rule::{Context, rule};
use crate::lint::sketch::{Kind, Sketch};
use rustc_hash::FxHashSet;

rule! {
    /// `meta.phases` lists a phase that the script never enters.
    ///
    /// The plan that a person approves then shows a step that does not happen.
    ///
    /// Reported:
    ///
    /// ```js
    /// export const meta = { name: 'review', description: 'Review the diff', phases: [{ title: 'Review' }, { title: 'Fix' }] }
    /// phase('Review')
    /// return agent('Review the diff')
    /// ```
    ///
    /// Accepted:
    ///
    /// ```js
    /// export const meta = { name: 'review', description: 'Review the diff', phases: [{ title: 'Review' }] }
    /// phase('Review')
    /// return agent('Review the diff')
    /// ```
    "unused-phase", Hint
}

fn check(cx: &mut Context) {
    let meta = &cx.facts.meta_literal;
    let titles = cx.facts.phase_titles().filter(|title| !matches!(title.kind, Kind::Undefined));
    // A computed title may be any of them.
    let Some(used) = titles.map(Sketch::text).collect::<Option<FxHashSet<&str>>>() else { return };
    let body = &cx.source.text()[meta.parts().map(|part| part.span.end).max().unwrap_or(0) as usize..];
    // A title can also be used in code that is switched off, or in options that could not be followed.
    let is_quoted = |title: &str| ["'", "\"", "`"].iter().any(|quote| body.contains(&format!("{quote}{title}{quote}")));
    for title in
        meta.get("phases").map_or(&[][..], Sketch::items).iter().take(100).filter_map(|phase| phase.get("title"))
    {
        if let Some(text) = title.text().filter(|text| !used.contains(text) && !is_quoted(text)) {
            let finding = cx.finding(title.span, format!("the phase `{text}` is never entered"));
            cx.report(finding.with_hint("call `phase` with this title, or remove it from the list"));
        }
    }
}
