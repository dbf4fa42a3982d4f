//! The variables that are reassigned, which each branch has a version of.

use std::rc::Rc;

use super::value::{Shape, Value};
use crate::syntax::scopes::BindingId;

/// How many are followed at once. A branch that writes to one copies the list.
const MOST_VARIABLES: usize = 128;

/// A variable in one call of its function.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Slot {
    pub frame: u32,
    pub binding: BindingId,
}

/// Sorted by slot. Versions share the list until one changes it, and each value until it is replaced.
#[derive(Clone, Default)]
pub struct Reassigned(Rc<Vec<(Slot, Rc<Value>)>>);

impl Reassigned {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_same(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    fn position(&self, slot: Slot) -> Result<usize, usize> {
        self.0.binary_search_by_key(&slot, |&(known, _)| known)
    }

    pub fn get(&self, slot: Slot) -> Option<&Value> {
        Some(&self.0[self.position(slot).ok()?].1)
    }

    pub fn has_room_for(&self, slot: Slot) -> bool {
        self.len() < MOST_VARIABLES || self.position(slot).is_ok()
    }

    pub fn set(&mut self, slot: Slot, value: Rc<Value>) {
        match self.position(slot) {
            Ok(position) => Rc::make_mut(&mut self.0)[position].1 = value,
            Err(position) => Rc::make_mut(&mut self.0).insert(position, (slot, value)),
        }
    }

    /// Each variable of `other` whose value is not shared with this version, with the value here and there.
    pub fn differences<'v>(
        &'v self,
        other: &'v Self,
    ) -> impl Iterator<Item = (Slot, Option<&'v Value>, &'v Rc<Value>)> {
        let mut own = self.0.iter().peekable();
        other.0.iter().filter_map(move |(slot, there)| {
            while own.next_if(|(earlier, _)| earlier < slot).is_some() {}
            let here = own.next_if(|(same, _)| same == slot).map(|(_, here)| here);
            (!here.is_some_and(|here| Rc::ptr_eq(here, there))).then(|| (*slot, here.map(Rc::as_ref), there))
        })
    }

    /// Forgets those of a call that has returned.
    pub fn leave(&mut self, frame: u32) {
        if self.0.iter().rev().take_while(|(slot, _)| slot.frame >= frame).any(|(slot, _)| slot.frame == frame) {
            Rc::make_mut(&mut self.0).retain(|(slot, _)| slot.frame != frame);
        }
    }

    /// A flag that is constant now may not be so in a later turn of a loop, or when a callback runs.
    pub fn forget_flags(&mut self) {
        let is_flag = |value: &Value| matches!(value.shape, Shape::Boolean(Some(_)) | Shape::Null | Shape::Undefined);
        if self.0.iter().any(|(_, value)| is_flag(value)) {
            for (_, value) in Rc::make_mut(&mut self.0).iter_mut().filter(|(_, value)| is_flag(value)) {
                *value = Rc::new(Value { shape: Shape::Never, is_optional: true, ..Value::clone(value) });
            }
        }
    }
}
