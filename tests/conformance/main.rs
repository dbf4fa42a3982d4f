//! The conformance suite, the examples, the case format and `rhaiflow conform`.

mod checking;
#[cfg(unix)]
mod command;
mod examples;
mod suite;
