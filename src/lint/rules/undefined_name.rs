use crate::lint::rule::{Context, rule};

rule! {
    /// A name is used that nothing defines.
    ///
    /// It throws a ReferenceError, which inside `parallel` or `pipeline` becomes a silent `null`. A workflow has none
    /// of Node's or a browser's globals (J3). A name that the script tests with `typeof` is not reported.
    ///
    /// Reported:
    ///
    /// ```js
    /// return parallel([() => agnet('Review the diff')])
    /// ```
    ///
    /// Accepted:
    ///
    /// ```js
    /// return parallel([() => agent('Review the diff')])
    /// ```
    "undefined-name", Warning
}

fn check(cx: &mut Context) {
    for undefined in &cx.facts.undefined_names {
        let hint = match (undefined.name.as_str(), &undefined.similar) {
            ("meta", _) => "the body cannot read `meta`: repeat the value in a constant".into(),
            ("process" | "require" | "fetch" | "__dirname" | "Buffer" | "fs", _) => {
                "a script has no files, environment or network: pass the value in `args`, or ask an agent".into()
            }
            ("structuredClone", _) => "copy with `JSON.parse(JSON.stringify(value))`".into(),
            (_, Some(similar)) => format!("did you mean `{similar}`?"),
            (_, None) => "declare it, or pass it in `args`".into(),
        };
        cx.report(cx.finding(undefined.span, format!("`{}` is not defined", undefined.name)).with_hint(hint));
    }
}
