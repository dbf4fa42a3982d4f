use crate::lint::rule::{Context, rule};
use crate::lint::sketch::Kind;

rule! {
    /// A result holds a Map, Set, Date, RegExp or function.
    ///
    /// The script's result, those of `parallel` and `pipeline`, and a child's `args` are copied as plain data (V2).
    /// Such an object becomes `{}`, and a function vanishes.
    ///
    /// Reported:
    ///
    /// ```js
    /// return { seen: new Set(args.files) }
    /// ```
    ///
    /// Accepted:
    ///
    /// ```js
    /// return { seen: [...new Set(args.files)] }
    /// ```
    "lost-in-result", Warning
}

fn check(cx: &mut Context) {
    for part in cx.facts.copied.iter().flat_map(|copied| copied.parts()) {
        let (message, hint) = match part.kind {
            Kind::Function => ("a function cannot be handed on in a result".to_owned(), "hand on what it returns"),
            Kind::Instance(class) => {
                let hint = match class {
                    "Map" => "convert it with `Object.fromEntries(map)`",
                    "Set" => "convert it with `[...set]`",
                    _ => "convert it to a string",
                };
                (format!("a {class} becomes `{{}}` in a result"), hint)
            }
            _ => continue,
        };
        cx.report(cx.finding(part.span, message).with_hint(hint));
    }
}
