use crate::diagnostic::Edit;
use crate::lint::names::suggest;
use crate::lint::rule::{Context, rule};
use crate::lint::sketch::Sketch;

rule! {
    /// `meta` has a key or a phase that no host reads.
    ///
    /// The keys are `name`, `description`, `whenToUse` and `phases`. A phase is an object with a `title`, and
    /// optionally a `detail` and a `model`. Any other entry is dropped (S4). The fix turns a plain string into a phase.
    ///
    /// Reported:
    ///
    /// ```js
    /// export const meta = { name: 'review', description: 'Review the diff', phases: ['Review'] }
    /// return agent('Review the diff', { phase: 'Review' })
    /// ```
    ///
    /// Accepted:
    ///
    /// ```js
    /// export const meta = { name: 'review', description: 'Review the diff', phases: [{ title: 'Review' }] }
    /// return agent('Review the diff', { phase: 'Review' })
    /// ```
    "unknown-meta-key", Warning
}

const META_KEYS: &[&str] = &["name", "description", "whenToUse", "phases"];
const PHASE_KEYS: &[&str] = &["title", "detail", "model"];

fn check(cx: &mut Context) {
    let meta = &cx.facts.meta_literal;
    check_keys(cx, meta, META_KEYS, "`meta`");
    let Some(phases) = meta.get("phases") else { return };
    if phases.noun().is_some() && phases.list().is_none() {
        cx.report(cx.finding(phases.span, "`meta.phases` is ignored, since it is no array"));
    }
    for phase in phases.items() {
        if phase.get("title").and_then(Sketch::text).is_some() {
            check_keys(cx, phase, PHASE_KEYS, "a phase");
            continue;
        }
        let opening = if cx.source.is_rhai() { "#{ title: " } else { "{ title: " };
        let finding = cx.finding(phase.span, "this phase is dropped, since it has no `title`");
        let finding = finding.with_hint(format!("write `{opening}\"…\" }}`"));
        cx.report(match phase.text() {
            Some(_) => finding.with_fix("Make it a title", Edit::surround(phase.span, opening, " }")),
            None => finding,
        });
    }
}

fn check_keys(cx: &mut Context, object: &Sketch, keys: &[&str], holder: &str) {
    for field in object.fields().iter().filter(|field| !keys.contains(&field.name.as_str())) {
        let finding = cx.finding(field.key, format!("no host reads the key `{}` of {holder}", field.name));
        cx.report(finding.with_hint(suggest(&field.name, keys.iter().copied(), "the keys are")));
    }
}
