//! One way for a run to go, as the few things in which it differs from `run --mock`.

use std::sync::Arc;

use serde_json::Value;

use crate::simulation::ChoiceKind;

/// A kind of agent, by the order in which the search has met them.
pub type RoleId = usize;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Scenario {
    pub args: Option<Arc<Value>>,
    pub budget: Option<u64>,
    /// Of two that disagree, the later holds.
    pub tweaks: Vec<Tweak>,
}

impl Scenario {
    pub fn with(&self, more: impl IntoIterator<Item = Tweak>) -> Self {
        Self { tweaks: self.tweaks.iter().cloned().chain(more).collect(), ..self.clone() }
    }

    pub fn has(&self, wanted: impl Fn(&Change) -> bool) -> bool {
        self.tweaks.iter().any(|tweak| wanted(&tweak.change))
    }

    pub fn without(&self, unwanted: impl Fn(&Change) -> bool) -> Self {
        Self { tweaks: self.tweaks.iter().filter(|tweak| !unwanted(&tweak.change)).cloned().collect(), ..self.clone() }
    }

    /// How far-fetched it is. Of two scenarios with one finding, the lighter is reported.
    pub fn weight(&self) -> usize {
        let weigh = |tweak: &Tweak| match tweak.change {
            Change::Null => 2,
            Change::NoOutput | Change::Reseed(_) | Change::Stretch { .. } => 8,
            _ => 3,
        };
        self.tweaks.iter().map(weigh).sum::<usize>() + self.budget.map_or(0, |_| 16)
    }
}

/// A change to what the agents of one role answer.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Tweak {
    pub role: RoleId,
    /// Which call of the role, from 0. `None` is every one.
    pub nth: Option<usize>,
    pub change: Change,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Change {
    /// The API fails, so the call gives `null`.
    Null,
    /// No valid value is submitted, so the call rejects.
    NoOutput,
    /// The answer to a call without a schema.
    Say(Arc<str>),
    Choose {
        path: Path,
        kind: ChoiceKind,
        option: usize,
    },
    Put {
        path: Path,
        value: Value,
    },
    /// A list that has no `maxItems` is this long.
    Stretch {
        path: Path,
        length: usize,
    },
    /// Whatever is left to chance comes out differently.
    Reseed(u64),
    /// The agent finishes after those that started with it.
    Slow,
}

impl Change {
    pub fn is_failure(&self) -> bool {
        matches!(self, Self::Null | Self::NoOutput)
    }

    pub fn is_stretch(&self) -> bool {
        matches!(self, Self::Stretch { .. })
    }
}

/// Places in a reply: a JSON pointer in which `*` stands for every index.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Path(Arc<str>);

fn is_index(step: &str) -> bool {
    !step.is_empty() && step.bytes().all(|byte| byte.is_ascii_digit())
}

/// The steps of `pointer`, with `*` for each index.
pub fn general_steps(pointer: &str) -> impl Iterator<Item = &str> {
    pointer.split('/').map(|step| if is_index(step) { "*" } else { step })
}

impl Path {
    /// The place at `pointer`, and the same place in every other item.
    pub fn like(pointer: &str) -> Self {
        Self(general_steps(pointer).collect::<Vec<_>>().join("/").into())
    }

    pub fn covers(&self, pointer: &str) -> bool {
        let mut steps = pointer.split('/');
        self.0.split('/').all(|ours| steps.next().is_some_and(|step| ours == step || ours == "*" && is_index(step)))
            && steps.next().is_none()
    }

    /// The same in the first item only, if it is in a list.
    pub fn in_first_item(&self) -> Option<Self> {
        self.0.contains("/*").then(|| Self(self.0.replace("/*", "/0").into()))
    }

    pub fn steps(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.0.get(1..).into_iter().flat_map(|steps| steps.split('/'))
    }

    /// The name of the innermost property.
    pub fn field(&self) -> &str {
        self.steps().rfind(|step| *step != "*" && !is_index(step)).unwrap_or_default()
    }
}

/// As a script would write it: `findings[].line`.
impl std::fmt::Display for Path {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.steps().enumerate().try_for_each(|(position, step)| match step {
            "*" => f.write_str("[]"),
            _ if is_index(step) => write!(f, "[{step}]"),
            _ => write!(f, "{}{}", if position == 0 { "" } else { "." }, step.replace("~1", "/").replace("~0", "~")),
        })
    }
}
