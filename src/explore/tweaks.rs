//! The changes that are worth trying on a role.

use fastrand::Rng;
use serde_json::Value;

use super::cast::{Decision, Role};
use super::clues::Clues;
use super::scenario::{Change, RoleId, Tweak};
use crate::simulation::ChoiceKind;

/// How many calls of one role fail alone, besides the last.
const LONE_FAILURES: usize = 6;
const MAX_OPTIONS: usize = 12;
const MAX_WORDS: usize = 10;
/// Longer than the lists that scripts cut theirs down to, as a rule.
const LONG_LIST: usize = 26;

/// Each way to fail, for a role with `count` agents: one of them alone, and then all.
pub fn failures(id: RoleId, role: &Role, count: usize, is_thorough: bool) -> Vec<Tweak> {
    let lone =
        (0..count).filter(|&nth| count > 1 && (nth == 0 || is_thorough && nth < LONE_FAILURES || nth == count - 1));
    let mut ways: Vec<_> = lone.map(Some).chain([None]).map(|nth| (nth, Change::Null)).collect();
    if role.has_schema {
        ways.push((None, Change::NoOutput));
        ways.extend((count > 1 && is_thorough).then_some((Some(0), Change::NoOutput)));
    }
    ways.into_iter().map(|(nth, change)| Tweak { role: id, nth, change }).collect()
}

/// The answers that may take the script another way.
pub fn answers(role: &Role, clues: &Clues) -> Vec<Change> {
    if role.has_schema {
        return role.decisions().flat_map(|decision| settings(decision, clues)).collect();
    }
    let sought = clues.sought_texts().take(2 * MAX_WORDS).collect::<Vec<_>>();
    let all_at_once = (sought.len() > 1).then(|| sought.join("\n"));
    let texts = ["", "{}", "[]"].into_iter().chain(sought.iter().copied()).chain(all_at_once.as_deref());
    texts.map(|text| Change::Say(text.into())).collect()
}

/// One of [`answers`], which may hold for only the first item of a list.
pub fn any_answer(role: &Role, clues: &Clues, random: &mut Rng) -> Option<Change> {
    let decision = random.choice(role.decisions());
    let mut changes = decision.map_or_else(|| answers(role, clues), |it| settings(it, clues));
    if let Some(Decision { path, kind: ChoiceKind::Text, .. }) = decision {
        let word = random.choice(clues.words_for(path.field()).collect::<Vec<_>>());
        changes.extend(word.map(|word| Change::Put { path: path.clone(), value: word.into() }));
    }
    let mut change = random.choice(changes).filter(|change| !change.is_stretch())?;
    if let Change::Choose { path, .. } | Change::Put { path, .. } = &mut change
        && let Some(first) = path.in_first_item().filter(|_| random.bool())
    {
        *path = first;
    }
    Some(change)
}

fn settings(decision: &Decision, clues: &Clues) -> Vec<Change> {
    let Decision { path, kind, options, schema } = decision;
    // What the mock does anyway needs no trying.
    let is_usual = |option: usize| match kind {
        ChoiceKind::Optional | ChoiceKind::Nullable | ChoiceKind::Text | ChoiceKind::Number => option == 1,
        ChoiceKind::Length => option == 2,
        ChoiceKind::Enum | ChoiceKind::Boolean | ChoiceKind::Variant => false,
    };
    let choose = |option| Change::Choose { path: path.clone(), kind: *kind, option };
    let mut changes: Vec<_> = (0..MAX_OPTIONS.min(*options)).filter(|&option| !is_usual(option)).map(choose).collect();

    let fits = |value: &&Value| match kind {
        ChoiceKind::Text => value.is_string(),
        ChoiceKind::Number => value.is_i64() || value.is_f64() && schema["type"] != "integer",
        _ => false,
    };
    let compared = clues.compared_with(path.field()).filter(fits).take(MAX_WORDS);
    changes.extend(compared.map(|value| Change::Put { path: path.clone(), value: value.clone() }));
    let description = schema["description"].as_str().unwrap_or_default();
    let is_akin =
        |word: &&str| *kind == ChoiceKind::Text && (word.contains(path.field()) || description.contains(word));
    let akin = clues.words_for(path.field()).filter(is_akin).take(MAX_WORDS);
    changes.extend(akin.map(|word| Change::Put { path: path.clone(), value: word.into() }));
    changes.extend(decision.is_endless_list().then(|| Change::Stretch { path: path.clone(), length: LONG_LIST }));
    changes
}

/// A leaning that all agents share. It gets past a guard that several answers must satisfy at once.
#[derive(Clone, Copy)]
pub enum Mood {
    /// Every decision of these kinds takes its first option.
    First(&'static [ChoiceKind]),
    Last(&'static [ChoiceKind]),
    /// Every answer is yes, with the first choice and the highest number, and with these lists.
    Agreeable {
        has_items: bool,
    },
    /// Every text is the same, so that names given by one agent are found among those of another.
    Unanimous,
}

impl Mood {
    pub const ALL: [Self; 12] = [
        Self::Agreeable { has_items: true },
        Self::Agreeable { has_items: false },
        Self::Last(&[ChoiceKind::Boolean]),
        Self::First(&[ChoiceKind::Boolean]),
        Self::Last(&[ChoiceKind::Boolean, ChoiceKind::Enum]),
        Self::First(&[ChoiceKind::Boolean, ChoiceKind::Enum, ChoiceKind::Number]),
        Self::Unanimous,
        Self::First(&[ChoiceKind::Length]),
        Self::Last(&[ChoiceKind::Length]),
        Self::Last(&[ChoiceKind::Length, ChoiceKind::Boolean, ChoiceKind::Number]),
        Self::First(&[ChoiceKind::Optional, ChoiceKind::Nullable]),
        Self::First(&[ChoiceKind::Text]),
    ];

    pub fn tweaks(self, id: RoleId, role: &Role) -> impl Iterator<Item = Tweak> {
        let changes = role.decisions().filter_map(move |decision| self.change(decision));
        changes.map(move |change| Tweak { role: id, nth: None, change })
    }

    fn change(self, decision: &Decision) -> Option<Change> {
        let (path, kind, last) = (decision.path.clone(), decision.kind, decision.options - 1);
        let option = match (self, kind) {
            (Self::First(kinds), _) if kinds.contains(&kind) => 0,
            (Self::Last(kinds), _) if kinds.contains(&kind) => last,
            (Self::Agreeable { .. }, ChoiceKind::Boolean | ChoiceKind::Number) => last,
            (Self::Agreeable { .. }, ChoiceKind::Enum) | (Self::Agreeable { has_items: false }, ChoiceKind::Length) => {
                0
            }
            (Self::Unanimous, ChoiceKind::Text) => return Some(Change::Put { path, value: "same".into() }),
            (Self::Unanimous, ChoiceKind::Number) => 0,
            _ => return None,
        };
        Some(Change::Choose { path, kind, option })
    }
}
