use crate::lint::names::suggest;
use crate::lint::rule::{Context, rule};
use crate::runtime::{ChildRef, LookupError};

rule! {
    /// `workflow()` names a child that cannot be found, or that is refused.
    ///
    /// The call rejects (W4). Names are looked up as a run would, from the folder of the script (W5).
    ///
    /// Reported:
    ///
    /// ```js
    /// return workflow('reveiw')
    /// ```
    ///
    /// Accepted:
    ///
    /// ```js
    /// return workflow('review')
    /// ```
    "unknown-workflow", Warning
}

fn check(cx: &mut Context) {
    for (span, child) in cx.facts.children() {
        let Some(Err(error)) = cx.settings.find(&child) else { continue };
        cx.report(match (&child, &error) {
            (ChildRef::Name(name), LookupError::NotFound { known }) => {
                let finding = cx.finding(span, format!("no saved workflow is called `{name}`"));
                finding.with_hint(match known[..] {
                    [] => "save it in .claude/workflows".into(),
                    _ => suggest(name, known.iter().map(String::as_str), "there are"),
                })
            }
            _ => cx.finding(span, format!("this child cannot run: {error}")),
        });
    }
}
