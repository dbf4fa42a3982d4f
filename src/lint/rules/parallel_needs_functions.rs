use crate::diagnostic::Edit;
use crate::lint::facts::Primitive;
use crate::lint::rule::{Context, rule};
use crate::lint::sketch::{Kind, Sketch};
use crate::source::Span;

rule! {
    /// `parallel` is given something other than one array of functions.
    ///
    /// It rejects with a TypeError (P3). Agents that were called to fill the array have started by then, and their
    /// results are lost. The fix wraps each such call in a function.
    ///
    /// Reported:
    ///
    /// ```js
    /// return parallel(args.files.map(file => agent(`Review ${file}`)))
    /// ```
    ///
    /// Accepted:
    ///
    /// ```js
    /// return parallel(args.files.map(file => () => agent(`Review ${file}`)))
    /// ```
    "parallel-needs-functions", Error
}

fn check(cx: &mut Context) {
    for thunks in cx.facts.calls_of(Primitive::Parallel).filter_map(|call| call.arguments.first()) {
        if let Some(noun) = thunks.noun().filter(|_| thunks.list().is_none()) {
            let hint = match thunks.kind {
                Kind::Promise => "`await` it first",
                _ => "put the functions in one array",
            };
            cx.report(
                cx.finding(thunks.span, format!("`parallel` takes an array, and this is {noun}")).with_hint(hint),
            );
        }
        thunks.items().iter().for_each(|item| check_item(cx, item, thunks.span));
    }
}

fn check_item(cx: &mut Context, item: &Sketch, list: Span) {
    let Some(noun) = item.noun().filter(|_| !matches!(item.kind, Kind::Function)) else { return };
    let thunk = if cx.source.is_rhai() { "|| " } else { "() => " };
    let mut finding = cx
        .finding(item.span, format!("`parallel` takes functions, and this is {noun}"))
        .with_hint(format!("let `parallel` make the call: `{thunk}agent(…)`"));
    let code = cx.source.slice(item.span);
    if !list.contains(item.span) {
        finding = finding.with_label(list, "it is passed to `parallel` here");
    } else if Primitive::ALL.iter().any(|primitive| code.split('(').next() == Some(primitive.name()))
        && cx.source.text()[item.span.start as usize..].trim_start_matches(char::is_alphabetic).starts_with('(')
        && !code.contains("await")
        && !code.contains("yield")
    {
        finding = finding.with_fix("Wrap the call in a function", [Edit::insert(item.span.start, thunk)]);
    }
    cx.report(finding);
}
