use crate::lint::facts::Primitive;
use crate::lint::rule::{Context, rule};
use crate::lint::sketch::Kind;

rule! {
    /// `pipeline` is given something other than an array followed by functions.
    ///
    /// It rejects with a TypeError (L5). Stages are separate arguments, not an array, and there are no options.
    ///
    /// Reported:
    ///
    /// ```js
    /// return pipeline(args.files, [file => agent(`Review ${file}`), review => agent(`Verify ${review}`)])
    /// ```
    ///
    /// Accepted:
    ///
    /// ```js
    /// return pipeline(args.files, file => agent(`Review ${file}`), review => agent(`Verify ${review}`))
    /// ```
    "pipeline-needs-stages", Error
}

fn check(cx: &mut Context) {
    for call in cx.facts.calls_of(Primitive::Pipeline) {
        let Some((items, stages)) = call.arguments.split_first() else { continue };
        if let Some(noun) = items.noun().filter(|_| items.list().is_none()) {
            let hint =
                if matches!(items.kind, Kind::Promise) { "`await` it first" } else { "put the items in an array" };
            cx.report(
                cx.finding(items.span, format!("`pipeline` takes an array of items, and this is {noun}"))
                    .with_hint(hint),
            );
        }
        for stage in stages {
            let hint = match stage.kind {
                Kind::Function => continue,
                Kind::List(_) => "pass each stage as an argument of its own",
                Kind::Record { .. } => "`pipeline` has no options: give them to `agent`",
                _ => "pass a function that takes the previous result and makes the call",
            };
            if let Some(noun) = stage.noun() {
                cx.report(
                    cx.finding(stage.span, format!("a stage must be a function, and this is {noun}")).with_hint(hint),
                );
            }
        }
    }
}
