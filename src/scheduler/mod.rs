//! The rules of a run, once for both languages, with no values, no I/O and no clock.

pub(crate) mod schema;
