//! What a person is told when a run has ended.

use std::sync::Arc;

use indexmap::IndexMap;
use rhaiflow::backend::Usage;
use rhaiflow::diagnostic::printable;
use rhaiflow::runtime::{Call, IncidentKind, Outcome, Report, Site, Status};

use crate::cli::common::output::printable_lines;
use crate::cli::common::units::{count, duration, plural};

/// How many agents of one phase, and how many failures, get a line of their own.
const MOST_LISTED: usize = 20;

/// What to include.
pub struct View {
    /// The logs and notices, if they were not shown as they came.
    pub with_lines: bool,
    pub with_tree: bool,
    pub is_resumed: bool,
    /// The command that resumes the run, if it is stored.
    pub resume: Option<String>,
}

pub fn render(name: &str, report: &Report, view: &View) -> String {
    let mut lines = Vec::new();
    if view.with_lines {
        lines.extend(report.logs.iter().map(|line| printable_lines(line, "")));
        lines.extend(report.notices.iter().map(|line| format!("notice: {}", printable(line))));
    }
    if view.with_tree {
        lines.extend(tree(report));
    }
    if view.is_resumed {
        lines.extend(reuse(report));
    }
    lines.push(headline(name, report));
    lines.extend(failures(report));
    lines.extend(report.error.iter().map(|error| printable_lines(&error.stack, "")));
    let is_unfinished = report.status != Status::Completed || report.has_failures();
    lines.extend(view.resume.iter().filter(|_| is_unfinished).map(|command| format!("To go on: {command}")));
    lines.join("\n")
}

/// The calls by phase, with those that have none first.
pub fn by_phase(report: &Report) -> IndexMap<Option<&Arc<str>>, Vec<&Call>> {
    let titles = std::iter::once(None).chain(report.phases.iter().map(Some));
    let mut groups: IndexMap<_, Vec<&Call>> = titles.map(|title| (title, Vec::new())).collect();
    report.calls.iter().for_each(|call| groups.entry(call.phase.as_ref()).or_default().push(call));
    groups.retain(|_, calls| !calls.is_empty());
    groups
}

fn tree(report: &Report) -> Vec<String> {
    let mut lines = Vec::new();
    for (title, calls) in by_phase(report) {
        let usage = calls.iter().filter(|call| !call.cached).map(|call| call.usage).sum();
        let totals = [Some(plural(calls.len(), "agent")), tokens(&usage)];
        lines.push(format!("{}  ({})", printable(title.map_or("Agents", |title| title)), listed(totals)));
        lines.extend(calls.iter().take(MOST_LISTED).map(|call| format!("  {}", call_line(call, false))));
        lines.extend(more(calls.len()));
    }
    lines
}

fn more(total: usize) -> Option<String> {
    (total > MOST_LISTED).then(|| format!("  and {} more", total - MOST_LISTED))
}

fn listed(parts: impl IntoIterator<Item = Option<String>>) -> String {
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// One agent on one line. In a run that `is_live`, a call without an outcome is not abandoned but still to end.
pub fn call_line(call: &Call, is_live: bool) -> String {
    let (mark, state) = match call.outcome {
        Outcome::Ok if call.cached => ('✓', Some("reused".to_owned())),
        Outcome::Ok => ('✓', None),
        Outcome::Abandoned if is_live => ('·', Some(if call.attempts > 0 { "running" } else { "queued" }.to_owned())),
        Outcome::Abandoned => ('·', Some(call.outcome.to_string())),
        Outcome::Budget => ('✗', Some("dropped for budget".to_owned())),
        outcome => ('✗', Some(outcome.to_string())),
    };
    let model = call.identity.as_ref().and_then(|identity| identity.model.as_ref()).or(call.model.as_ref());
    let details = listed([
        state,
        model.map(|model| printable(model).into_owned()),
        (call.attempts > 1).then(|| format!("{} attempts", call.attempts)),
        tokens(&call.usage),
        call.ended_ms.zip(call.started_ms).filter(|(end, start)| end > start).map(|(end, start)| duration(end - start)),
    ]);
    format!("{mark} {}{}{details}", printable(&call.label), if details.is_empty() { "" } else { "  " })
}

/// `None` if nothing was consumed.
pub fn tokens(usage: &Usage) -> Option<String> {
    let (read, cached) = (usage.input_tokens.saturating_add(usage.cache_write_tokens), usage.cache_read_tokens);
    let text = listed([
        (usage.total_tokens() > 0).then(|| format!("{} tokens out", count(usage.output_tokens))),
        (read > 0).then(|| format!("{} in", count(read))),
        (cached > 0).then(|| format!("{} cached", count(cached))),
        usage.cost_usd.map(|cost| format!("${cost:.4}")),
    ]);
    (!text.is_empty()).then_some(text)
}

/// What a resumed run reused, and why it did not reuse more.
pub fn reuse(report: &Report) -> Vec<String> {
    let reused = || report.calls.iter().filter(|call| call.cached);
    let saved = tokens(&reused().map(|call| call.usage).sum()).map(|tokens| format!(" ({tokens})"));
    let mut lines = vec![format!("Reused {}{}.", plural(reused().count(), "result"), saved.unwrap_or_default())];
    let first_miss = report.calls.iter().find_map(|call| Some((&call.label, call.rerun.as_ref()?)));
    lines.extend(
        first_miss
            .map(|(label, why)| format!("The first call to run again is '{}': {}.", printable(label), printable(why))),
    );
    lines
}

fn headline(name: &str, report: &Report) -> String {
    let ended = |wanted: fn(Outcome) -> bool, word: &str| {
        let amount = report.calls.iter().filter(|call| wanted(call.outcome)).count();
        (amount > 0).then(|| format!("{amount} {word}"))
    };
    let facts = listed([
        Some(plural(report.calls.len(), "agent")),
        ended(|outcome| matches!(outcome, Outcome::Failed | Outcome::Invalid | Outcome::Stalled), "failed"),
        ended(|outcome| outcome == Outcome::Skipped, "skipped"),
        ended(|outcome| outcome == Outcome::Budget, "dropped for budget"),
        ended(|outcome| outcome == Outcome::Abandoned, "abandoned"),
        tokens(&report.usage),
        Some(duration(report.duration_ms)),
    ]);
    let why = report.stop_reason.as_ref().map(|reason| format!(" ({})", printable(reason))).unwrap_or_default();
    let simulated = if report.simulated { " This run was simulated: no model was asked." } else { "" };
    format!("{} {}{why}: {facts}.{simulated}", printable(name), report.status)
}

fn failures(report: &Report) -> Vec<String> {
    let agents = report.calls.iter().filter(|call| call.outcome.is_failure() && call.outcome != Outcome::Budget);
    let agents = agents.map(|call| format!("{}: {}", call.label, call.reason.as_deref().unwrap_or_default()));
    // A slot that passed on its agent's failure would say the same again.
    let slots = report.incidents.iter().filter(|it| it.kind == IncidentKind::SlotFailed && it.agent.is_none());
    let place = |site: &Option<Site>| site.as_ref().map(|site| format!(" (at {site})")).unwrap_or_default();
    let all: Vec<String> = agents.chain(slots.map(|slot| format!("{}{}", slot.message, place(&slot.site)))).collect();
    all.iter().take(MOST_LISTED).map(|line| format!("  ✗ {}", printable(line))).chain(more(all.len())).collect()
}
