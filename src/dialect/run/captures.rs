//! The variables that a script's closures have captured. No one task holds them, so they are weighed apart.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use rhai::Dynamic;

use super::memory::is_due;
use crate::dialect::stack::on_spare_stack;
use crate::dialect::weight::Scale;
use crate::js::{self, Charge, Cx};

/// Dropping it empties them, so that a closure which holds itself is freed.
#[derive(Default)]
pub struct Captures {
    cells: RefCell<Vec<Weak<RefCell<Dynamic>>>>,
    weight: Cell<usize>,
    /// The bytes that the script has made since they were weighed.
    made: Cell<usize>,
    charge: Charge,
}

impl Captures {
    /// Does what Rhai would do to a captured variable, but keeps track of the result.
    pub fn share(&self, value: Dynamic) -> Dynamic {
        let cell = Rc::new(RefCell::new(value));
        self.cells.borrow_mut().push(Rc::downgrade(&cell));
        cell.into()
    }

    /// Notes bytes that may have gone into one of them.
    pub fn note(&self, bytes: usize) {
        self.made.update(|made| made.saturating_add(bytes));
    }

    pub fn weigh_if_due(&self, cx: &Cx) -> js::Result<()> {
        if !is_due(self.made.get(), self.weight.get()) {
            return Ok(());
        }
        let (mut cells, mut scale, mut weight) = (self.cells.borrow_mut(), Scale::with_captures(), 0);
        cells.retain(|cell| cell.strong_count() > 0);
        // From the latest, or a chain of closures that each hold the one before would never look deep.
        for cell in cells.iter().rev().filter_map(Weak::upgrade) {
            weight += scale.weigh(cx, &cell.into())?;
        }
        self.weight.update(|before| if scale.has_met_lock { weight.max(before) } else { weight });
        self.made.set(0);
        self.charge.set(self.weight.get());
        Ok(())
    }
}

impl Drop for Captures {
    fn drop(&mut self) {
        let cells = self.cells.take();
        on_spare_stack(|| cells.iter().filter_map(Weak::upgrade).for_each(|cell| drop(cell.take())));
    }
}
