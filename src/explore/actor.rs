//! Answers for the agents of one run, as a scenario says.

use serde_json::Value;
use smallvec::SmallVec;

use super::cast::{Cast, Role};
use super::scenario::{Change, Path, RoleId, Scenario};
use crate::backend::AgentRequest;
use crate::simulation::{Choice, Fail, Mock, Reply, Steer};

/// More than [`Mock`] lets any agent take.
pub const LONGEST_TURN_MS: u64 = 30_000;

/// Which call of which role an agent is.
#[derive(Clone, Copy)]
pub struct Part {
    pub role: RoleId,
    pub nth: usize,
}

pub struct Actor<'a> {
    cast: &'a mut Cast,
    scenario: &'a Scenario,
    /// By agent. A call that never reached a back end has none.
    pub parts: Vec<Option<Part>>,
    /// How many agents of each role there were.
    pub counts: Vec<usize>,
}

impl<'a> Actor<'a> {
    pub fn new(cast: &'a mut Cast, scenario: &'a Scenario) -> Self {
        Self { cast, scenario, parts: Vec::new(), counts: Vec::new() }
    }

    /// A further attempt of an agent gets the part that the first had.
    pub fn part_of(&mut self, request: &AgentRequest) -> Part {
        self.parts.resize(self.parts.len().max(request.agent.0 + 1), None);
        *self.parts[request.agent.0].get_or_insert_with(|| {
            let role = self.cast.role_of(request);
            self.counts.resize(self.counts.len().max(role + 1), 0);
            self.counts[role] += 1;
            Part { role, nth: self.counts[role] - 1 }
        })
    }

    pub fn reply(&mut self, request: &AgentRequest) -> Reply {
        let Part { role, nth } = self.part_of(request);
        let tweaks = self.scenario.tweaks.iter().filter(|it| it.role == role && it.nth.is_none_or(|only| only == nth));
        let changes: SmallVec<[&Change; 8]> = tweaks.map(|tweak| &tweak.change).collect();
        let seed = changes.iter().rev().find_map(|it| if let Change::Reseed(seed) = it { Some(*seed) } else { None });
        let mut steering = Steering { changes: &changes, role: &mut self.cast[role] };
        let mut reply = Mock::new(seed.unwrap_or(0)).steered_reply(request, &mut steering);
        for change in changes {
            match change {
                Change::Null => (reply.fail, reply.text, reply.value) = (Some(Fail::Api), None, None),
                Change::NoOutput => (reply.fail, reply.text, reply.value) = (Some(Fail::NoOutput), None, None),
                Change::Say(text) if reply.text.is_some() => reply.text = Some(text.to_string()),
                Change::Slow => reply.delay_ms = Some(2 * LONGEST_TURN_MS),
                Change::Stretch { path, length } => {
                    let stretched = reply.value.clone().map(|value| stretched(value, path, *length));
                    let is_valid = |value: &Value| request.schema.iter().all(|schema| schema.is_satisfied_by(value));
                    reply.value = stretched.filter(is_valid).or(reply.value);
                }
                _ => {}
            }
        }
        reply
    }
}

struct Steering<'a> {
    changes: &'a [&'a Change],
    role: &'a mut Role,
}

impl Steer for Steering<'_> {
    fn choose(&mut self, choice: &Choice) -> Option<usize> {
        self.role.note(choice);
        self.changes.iter().rev().find_map(|change| match change {
            Change::Choose { path, kind, option } if *kind == choice.kind && path.covers(choice.pointer) => {
                Some(*option)
            }
            _ => None,
        })
    }

    fn value(&mut self, pointer: &str, _: &Value) -> Option<Value> {
        self.changes.iter().rev().find_map(|change| match change {
            Change::Put { path, value } if path.covers(pointer) => Some(value.clone()),
            _ => None,
        })
    }
}

/// `value` with the first list at `path` filled up with items that all differ, so that removing duplicates keeps them.
fn stretched(mut value: Value, path: &Path, length: usize) -> Value {
    let pointer: String = path.steps().flat_map(|step| ["/", if step == "*" { "0" } else { step }]).collect();
    if let Some(Value::Array(items)) = value.pointer_mut(&pointer).filter(|list| list.get(0).is_some()) {
        let originals = items.len();
        for index in originals..length {
            let mut item = items[index % originals].clone();
            number_texts(&mut item, index);
            items.push(item);
        }
    }
    value
}

/// Invented texts end in a digit, which tells them from the choices of an `enum`.
fn number_texts(value: &mut Value, number: usize) {
    match value {
        Value::String(text) if text.ends_with(|last: char| last.is_ascii_digit()) => text.push_str(&number.to_string()),
        Value::Array(items) => items.iter_mut().for_each(|item| number_texts(item, number)),
        Value::Object(fields) => fields.values_mut().for_each(|field| number_texts(field, number)),
        _ => {}
    }
}
