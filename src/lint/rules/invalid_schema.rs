use rustc_hash::FxHashSet;

use crate::backend::Schema;
use crate::lint::rule::{Context, rule};
use crate::lint::sketch::Sketch;
use crate::schema::plain::is_plain;
use crate::source::Span;

rule! {
    /// A schema cannot be used, so the call rejects before its agent starts.
    ///
    /// A schema is draft-07 with no unknown keyword, its root has `type: 'object'`, and it does not contradict itself
    /// (O4).
    ///
    /// Reported:
    ///
    /// ```js
    /// return agent('List the files', { schema: { type: 'array', items: { type: 'string' } } })
    /// ```
    ///
    /// Accepted:
    ///
    /// ```js
    /// const files = { type: 'array', items: { type: 'string' } }
    /// return agent('List the files', { schema: { type: 'object', properties: { files }, required: ['files'] } })
    /// ```
    "invalid-schema", Error
}

fn check(cx: &mut Context) {
    let (mut seen, mut compiled) = (FxHashSet::default(), FxHashSet::default());
    for schema in cx.facts.options().filter(|option| option.name == "schema").map(|option| &option.value) {
        // Large sketches of one value share their fields.
        let is_repeated =
            !schema.fields().is_empty() && !seen.insert((schema.fields().as_ptr(), schema.is_exact_record()));
        if is_repeated || is_plain(schema) {
            continue;
        }
        let json =
            schema.to_json().filter(|json| !json.is_null() && *json != false && compiled.insert(json.to_string()));
        let Some(Err(error)) = json.map(Schema::compile) else { continue };
        let place = locate(schema, &error.pointer);
        let mut finding = cx.finding(place, format!("the schema cannot be used: {error}"));
        if !schema.span.contains(place) {
            finding = finding.with_label(schema.span, "it is used here");
        }
        cx.report(finding);
    }
}

/// The part of a schema that a JSON pointer leads to, or as near to it as the script shows.
fn locate(schema: &Sketch, pointer: &str) -> Span {
    let (mut part, mut place) = (schema, schema.span);
    for step in pointer.split('/').skip(1).map(|step| step.replace("~1", "/").replace("~0", "~")) {
        let field = part.fields().iter().find(|field| field.name == *step).map(|field| (&field.value, field.key));
        let item = || part.items().get(step.parse::<usize>().ok()?).map(|item| (item, item.span));
        let Some(next) = field.or_else(item) else { break };
        (part, place) = next;
    }
    place
}
