//! What the rules on objects in prompts and in logs share.

use crate::diagnostic::Edit;
use crate::lint::facts::{BlotKind, Call};
use crate::lint::rule::Context;
use crate::lint::sketch::Kind;
use crate::source::Span;

/// Reports what will not be readable in the text that `call` hands to `reader`.
pub fn report(cx: &mut Context, call: &Call, reader: &str) {
    let whole = call.arguments.first().and_then(|text| match text.kind {
        Kind::Record { .. } | Kind::List(_) | Kind::Instance(_) => Some((text.span, BlotKind::Object, "[object]")),
        Kind::Promise => Some((text.span, BlotKind::Promise, "[object]")),
        Kind::Function => Some((text.span, BlotKind::Function, "[function]")),
        _ => None,
    });
    let parts = call.blots.iter().filter_map(|blot| match blot.kind {
        BlotKind::Object | BlotKind::Collection => Some((blot.span, blot.kind, "[object …]")),
        BlotKind::Promise => Some((blot.span, blot.kind, "a promise, not its result")),
        BlotKind::Function => Some((blot.span, blot.kind, "a function's source")),
        BlotKind::Absent(_) => None,
    });
    for (span, kind, shown) in whole.into_iter().chain(parts) {
        let finding = cx.finding(span, format!("{reader} gets {shown} for {}", cx.quote(span)));
        let is_instance = call.arguments.first().is_some_and(|text| matches!(text.kind, Kind::Instance(_)));
        cx.report(match kind {
            BlotKind::Promise => finding.with_hint("`await` it"),
            BlotKind::Function => finding.with_hint("call it"),
            BlotKind::Object if !is_instance && is_only_value(cx, call, span) => finding
                .with_hint("write it as JSON, or pick the fields that matter")
                .with_fix("Write it as JSON", Edit::surround(span, "JSON.stringify(", ")")),
            _ => finding.with_hint("turn it into text, or pick the fields that matter"),
        });
    }
}

/// Whether the code at `span` is written in the call itself. In a helper it may stand for strings too.
fn is_only_value(cx: &Context, call: &Call, span: Span) -> bool {
    let is_direct = call.arguments.first().is_some_and(|text| text.span.contains(span));
    is_direct && !call.is_in_helper && cx.facts.can_write_json
}
