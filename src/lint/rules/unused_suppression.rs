use crate::diagnostic::{Diagnostic, Edit, Severity};
use crate::lint::rule::{Context, rule};
use crate::lint::suppression::{Suppression, stands_alone};
use crate::lint::{self, Settings};
use crate::source::{Source, Span};

rule! {
    /// A `rhaiflow-ignore` comment silences nothing.
    ///
    /// It would hide the next real mistake on its line. The fix removes it.
    ///
    /// Reported:
    ///
    /// ```js
    /// // rhaiflow-ignore null-result
    /// return agent('Review the diff')
    /// ```
    ///
    /// Accepted:
    ///
    /// ```js
    /// // rhaiflow-ignore null-result: a failed review should fail the run
    /// return (await agent('Review the diff')).trim()
    /// ```
    "unused-suppression", Warning
}

/// Which comments are unused is only known after every other rule, when [`findings`] is asked.
fn check(_: &mut Context) {}

pub fn findings(source: &Source, settings: &Settings, suppressions: &[Suppression]) -> Vec<Diagnostic> {
    let is_silenced = suppressions.iter().any(|suppression| suppression.silences_everywhere(RULE.id));
    let Some(severity) = settings.severity_of(&RULE).filter(|_| !is_silenced) else { return Vec::new() };
    suppressions.iter().flat_map(|suppression| judge(source, settings, severity, suppression)).collect()
}

fn judge(source: &Source, settings: &Settings, severity: Severity, suppression: &Suppression) -> Vec<Diagnostic> {
    let finding = |span, message: String| Diagnostic::new(RULE.id, severity, span, message);
    if suppression.rules.is_empty() {
        let unnamed = finding(suppression.comment, "this comment names no rule".into());
        return vec![unnamed.with_hint("write `// rhaiflow-ignore RULE: reason`")];
    }
    let unused = suppression.rules.iter().enumerate().filter(|(_, (.., is_used))| !is_used);
    let describe = |(index, &(id, span, _))| match lint::rule(id) {
        Err(unknown) => Some(finding(span, unknown.to_string())),
        // It may be on in someone else's settings.
        Ok(rule) if settings.severity_of(rule).is_none() => None,
        Ok(_) => {
            let removal = Edit { span: removal(source, suppression, index), text: String::new() };
            Some(finding(span, format!("there is no `{id}` to ignore here")).with_fix("Remove it", [removal]))
        }
    };
    unused.filter_map(describe).collect()
}

/// One id with a separator, or the whole comment if that is its only one.
fn removal(source: &Source, Suppression { comment, rules, .. }: &Suppression, index: usize) -> Span {
    let id = rules[index].1;
    if let Some((_, next, _)) = rules.get(index + 1) {
        return Span::new(id.start, next.start);
    }
    if let Some((_, previous, _)) = rules[..index].last() {
        return Span::new(previous.end, id.end);
    }
    let before = source.slice(Span::new(0, comment.start)).trim_end_matches([' ', '\t']);
    match source.text()[comment.end as usize..].chars().next() {
        Some('\n') => Span::new(before.len() as u32, comment.end + u32::from(stands_alone(source, *comment))),
        _ => *comment,
    }
}
