//! Counts the bytes that values hold.
//!
//! The count is per thread, so a value needs no pointer to its run. A run owns whatever the count changes by while it
//! is entered.

use std::cell::Cell;

thread_local! {
    static HELD: Cell<isize> = const { Cell::new(0) };
}

pub(super) fn held() -> isize {
    HELD.get()
}

/// Counts some bytes against the memory limit until it is dropped.
#[derive(Debug, Default)]
pub struct Charge(Cell<u32>);

impl Charge {
    pub fn new(bytes: usize) -> Self {
        let charge = Self::default();
        charge.set(bytes);
        charge
    }

    pub fn set(&self, bytes: usize) {
        let bytes = u32::try_from(bytes).unwrap_or(u32::MAX);
        HELD.set(HELD.get() + bytes as isize - self.0.replace(bytes) as isize);
    }

    pub fn add(&self, bytes: usize) {
        self.set(self.0.get() as usize + bytes);
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.set(0);
    }
}
