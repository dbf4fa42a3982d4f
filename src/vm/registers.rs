//! Where a frame keeps an instruction's result until a later one takes it.

use std::cell::{Cell, RefCell};

use crate::js::Value;

/// Few expressions need more.
const INLINE: usize = 3;

#[derive(Default)]
pub struct Registers {
    first: [Cell<Value>; INLINE],
    later: RefCell<Vec<Value>>,
}

impl Registers {
    #[inline(always)]
    pub fn set(&self, register: u16, value: Value) {
        drop(self.replace(register, value));
    }

    #[inline(always)]
    pub fn take(&self, register: u16) -> Value {
        self.replace(register, Value::Undefined)
    }

    #[inline(always)]
    fn replace(&self, register: u16, value: Value) -> Value {
        match self.first.get(usize::from(register)) {
            Some(held) => held.replace(value),
            None => self.replace_later(usize::from(register) - INLINE, value),
        }
    }

    fn replace_later(&self, index: usize, value: Value) -> Value {
        let mut later = self.later.borrow_mut();
        if later.len() <= index {
            later.resize(index + 1, Value::Undefined);
        }
        std::mem::replace(&mut later[index], value)
    }
}
