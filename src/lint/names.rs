//! Which names exist, and which one a misspelling stands for.

use crate::js::builtins::GLOBALS;
use crate::js::builtins::query::Support;

/// How many undefined names of a script get a suggestion. Each is compared with all that is in scope.
pub const MOST_SUGGESTIONS: usize = 20;

/// Whether instances of a built-in class have this property.
pub fn is_member_of(class: &str, name: &str) -> bool {
    let prototype = GLOBALS.child(class).and_then(|class| class.child("prototype"));
    name == "__proto__" || prototype.is_some_and(|prototype| prototype.support(name) != Support::Absent)
}

/// The candidate that is within a slip of the keyboard of `written`.
pub fn most_similar<'a>(written: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let normal = |name: &str| name.to_lowercase().replace(['_', '-'], "");
    let (written, slips) = (normal(written), (written.chars().count() / 3).min(3));
    let near = candidates
        .into_iter()
        .filter(|candidate| candidate.len() <= 80 && candidate.len().abs_diff(written.len()) <= 6);
    let measured = near.filter_map(|candidate| {
        let other = normal(candidate);
        let may_be_near = other.chars().count().abs_diff(written.chars().count()) <= slips;
        may_be_near.then(|| (strsim::osa_distance(&written, &other), candidate))
    });
    measured.filter(|&(distance, _)| distance <= slips).min_by_key(|&(distance, _)| distance).map(|(_, name)| name)
}

/// "did you mean …?" if one of `known` is like `written`, and otherwise `introduction` and the list.
pub fn suggest<'a>(written: &str, known: impl IntoIterator<Item = &'a str> + Clone, introduction: &str) -> String {
    const MOST_COMPARED: usize = 100;
    const MOST_LISTED: usize = 12;
    if let Some(similar) = most_similar(written, known.clone().into_iter().take(MOST_COMPARED)) {
        return format!("did you mean `{similar}`?");
    }
    let mut listed: Vec<String> = known.into_iter().take(MOST_LISTED + 1).map(|name| format!("`{name}`")).collect();
    listed.iter_mut().skip(MOST_LISTED).for_each(|last| *last = "…".into());
    format!("{introduction} {}", listed.join(", "))
}
