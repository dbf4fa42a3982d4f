//! What holds at one place in the script, and how the branches that lead there are merged.

use std::rc::Rc;

use smallvec::SmallVec;

use super::Flow;
use super::heap::MOST_IDS;
use super::ids::Ids;
use super::reassigned::Reassigned;
use super::value::{Shape, Value};

#[derive(Clone, Default)]
pub struct State {
    /// Whether no run gets here.
    pub is_dead: bool,
    /// The reasons for absence that guards have ruled out.
    pub ruled_out: Ids,
    pub variables: Reassigned,
}

/// One of the ways in which an expression or a function can end.
pub struct Arm {
    pub value: Value,
    /// Whether the value is truthy, if that is why this way was taken.
    pub truth: Option<bool>,
    pub state: State,
    /// How many reasons for absence were known by then.
    known_causes: usize,
}

impl Flow<'_> {
    pub(super) fn rule_out(&mut self, reasons: &Ids) {
        if !reasons.is_empty() {
            self.ever_ruled_out.add_all(reasons);
            self.state.ruled_out.add_all(reasons);
        }
    }

    /// Goes on as if `value` were `truth`.
    pub(super) fn assume(&mut self, value: &Value, truth: bool) {
        self.state.is_dead |= value.truth() == Some(!truth);
        self.rule_out(&value.implies(truth));
    }

    /// Goes on as if `value` were `truth`, and gives the state in which it is not.
    pub(super) fn branch(&mut self, value: &Value, truth: bool) -> State {
        let before = self.state.clone();
        self.assume(value, !truth);
        let otherwise = std::mem::replace(&mut self.state, before);
        self.assume(value, truth);
        otherwise
    }

    /// A value as it is here, to be kept beyond the guards around this place.
    pub(super) fn settle(&mut self, value: Value) -> Value {
        self.heap.refine(value, &self.state.ruled_out)
    }

    /// Ends the current branch with `value`, and goes on in `next`.
    pub(super) fn end_arm(&mut self, value: Value, next: State) -> Arm {
        Arm { value, truth: None, state: std::mem::replace(&mut self.state, next), known_causes: self.causes.len() }
    }

    /// Goes on from the current state or `other`, whichever a run took.
    pub(super) fn meet(&mut self, other: State) {
        if other.is_dead {
            return;
        }
        if self.state.is_dead {
            self.state = other;
            return;
        }
        let common = self.state.ruled_out.intersection(&other.ruled_out);
        if !self.state.variables.is_same(&other.variables) {
            self.fuel = self.fuel.saturating_sub(other.variables.len() / 4);
            let (only_here, only_there) = (self.state.ruled_out.without(&common), other.ruled_out.without(&common));
            let own = self.state.variables.clone();
            for (slot, here, there) in own.differences(&other.variables) {
                let joined = match here {
                    Some(here) if is_same(here, there) => continue,
                    Some(here) => Rc::new(self.join_versions([(here, &only_here), (there, &only_there)])),
                    None => Rc::clone(there),
                };
                self.state.variables.set(slot, joined);
            }
        }
        self.state.ruled_out = common;
    }

    /// What a variable holds after two branches, from its value in each and what that branch alone has ruled out.
    fn join_versions(&mut self, versions: [(&Value, &Ids); 2]) -> Value {
        let [here, there] = versions.map(|(value, gained)| self.under(value.clone(), gained));
        let mut joined = self.heap.join(&here, &there);
        if here.truth().or(there.truth()).is_none() {
            // Each may speak of a value that was assigned along with it, in its own branch alone.
            for (version, _) in versions {
                joined.if_true = joined.if_true.union(&version.if_true);
                joined.if_false = joined.if_false.union(&version.if_false);
            }
        }
        joined
    }

    /// A value from a branch that ruled out `gained`: whoever later finds that value may rely on those guards.
    fn under(&mut self, value: Value, gained: &Ids) -> Value {
        if gained.is_empty() && !value.has_evidence() {
            return value;
        }
        let vouch = |value: &Value| [true, false].map(|truth| value.implies(truth).union(gained).newest(4 * MOST_IDS));
        let [if_true, if_false] = vouch(&value);
        let mut value = Value { if_true, if_false, ..self.heap.refine(value, gained) };
        // So may whoever finds a tag of it, such as `ok: true`.
        let is_tag = |value: &Value| value.truth().is_some() && !value.is_object();
        if let Shape::Record(id) = value.shape
            && !gained.is_empty()
            && self.heap[id].fields.len() <= MOST_IDS
            && self.heap[id].fields.iter().any(|field| is_tag(&field.value))
        {
            let mut record = self.heap[id].clone();
            for tag in record.fields.values_mut().filter(|value| is_tag(value)) {
                [tag.if_true, tag.if_false] = vouch(tag);
            }
            value.shape = self.heap.record(record).shape;
        }
        value
    }

    /// Goes on after all of `arms`, and gives a value that stands for each.
    pub(super) fn merge(&mut self, mut arms: Vec<Arm>) -> Value {
        arms.retain(|arm| !arm.state.is_dead);
        self.state.is_dead = true;
        if arms.len() <= 1 {
            let Some(only) = arms.pop() else { return Value::unknown() };
            self.state = only.state;
            return only.value;
        }
        arms.iter().for_each(|arm| self.meet(arm.state.clone()));

        let gains: SmallVec<[Ids; 4]> =
            arms.iter().map(|arm| arm.state.ruled_out.without(&self.state.ruled_out)).collect();
        let guarded = gains.iter().fold(Ids::default(), |all, gained| all.union(gained).newest(MOST_IDS));
        let (mut merged, mut evidence) = (Value::from(Shape::Never), [None::<Ids>, None]);
        for (arm, gained) in arms.iter().zip(&gains) {
            let value = self.under(arm.value.clone(), gained);
            let truth = arm.truth.or(value.truth());
            let is_hollow = self.heap.is_hollow(&value);
            // In `wanted ? problemWith(reply) : null` the reply is only used if it was wanted.
            let is_beside_the_point = guarded.is_empty() && arm.truth.is_none() && value.is_nullish();
            let can_be =
                [!is_beside_the_point && (is_hollow || truth != Some(true)), !is_hollow && truth != Some(false)];
            for side in [false, true].into_iter().filter(|&side| can_be[usize::from(side)]) {
                let (common, implied) = (&mut evidence[usize::from(side)], value.implies(side));
                *common = Some(common.as_ref().map_or_else(|| implied.clone(), |common| common.intersection(&implied)));
            }
            merged = self.heap.join(&merged, &value);
        }

        // In `reply ? summary(reply) : null` the script's own null passes on an agent's failure.
        for arm in arms.iter().filter(|arm| arm.value.is_nullish() && arm.truth.is_none()) {
            let is_passed_on = |id: u32| (id as usize) < arm.known_causes && self.causes[id as usize].is_failure();
            merged.absence = merged.absence.union(&guarded.without(&arm.state.ruled_out).filter(is_passed_on));
        }
        let [if_false, if_true] = evidence.map(Option::unwrap_or_default);
        let is_status = arms.iter().all(|arm| arm.value.constant_text().is_some_and(|text| !text.is_empty()));
        if is_status { merged } else { Value { if_true, if_false, ..merged } }
    }
}

/// Whether a variable still holds the value of one and the same assignment.
fn is_same(a: &Value, b: &Value) -> bool {
    a.span == b.span && a.absence == b.absence && a.blots == b.blots && a.if_true == b.if_true && {
        match (&a.shape, &b.shape) {
            (Shape::List(a), Shape::List(b)) => a == b,
            (Shape::Record(a), Shape::Record(b)) => a == b,
            (Shape::Text(a), Shape::Text(b)) => a == b,
            (a, b) => std::mem::discriminant(a) == std::mem::discriminant(b),
        }
    }
}
