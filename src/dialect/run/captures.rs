//! The variables that a script's closures have captured.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use rhai::Dynamic;

use super::stack::on_spare_stack;

/// Dropping it empties them, so that a closure which holds itself is freed.
#[derive(Default)]
pub struct Captures(RefCell<Vec<Weak<RefCell<Dynamic>>>>);

impl Captures {
    /// Does what Rhai would do to a captured variable, but keeps track of the result.
    pub fn share(&self, value: Dynamic) -> Dynamic {
        let (cell, mut cells) = (Rc::new(RefCell::new(value)), self.0.borrow_mut());
        if cells.len() == cells.capacity() {
            cells.retain(|cell| cell.strong_count() > 0);
            let room = cells.len();
            cells.reserve(room);
        }
        cells.push(Rc::downgrade(&cell));
        cell.into()
    }

    /// Those that are still in use, as shared values.
    pub fn live(&self) -> Vec<Dynamic> {
        self.0.borrow().iter().filter_map(Weak::upgrade).map(Dynamic::from).collect()
    }
}

impl Drop for Captures {
    fn drop(&mut self) {
        on_spare_stack(|| self.0.take().iter().filter_map(Weak::upgrade).for_each(|cell| drop(cell.take())));
    }
}
