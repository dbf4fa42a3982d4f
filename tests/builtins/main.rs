//! The built-ins, other than those for text, numbers and dates.
#![cfg(feature = "javascript")]

mod containment;
mod harness;
mod json;
mod manual;

use harness::{compile, run};

#[test]
fn expressions_have_their_values() {
    harness::assert_values(include_str!("values.txt"));
}

#[test]
fn what_is_left_out_fails_by_name_past_catch() {
    harness::assert_left_out(&[
        ("[].values().map(n => n)", "Iterator.prototype.map"),
        ("(function* () {})().toArray()", "Iterator.prototype.toArray"),
        ("({}).constructor.defineProperty", "Object.defineProperty"),
        ("Object.create(null, { a: { value: 1 } })", "Object.create with property descriptors"),
        ("Object.getOwnPropertyNames(globalThis)", "Object.getOwnPropertyNames(globalThis)"),
        ("JSON.parse('1', (key, value, { source }) => source)", "a JSON reviver's context.source"),
    ]);
}
