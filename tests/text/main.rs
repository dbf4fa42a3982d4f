//! The built-ins for text, numbers and dates.
#![cfg(feature = "javascript")]

mod containment;
#[path = "../builtins/harness.rs"]
mod harness;
mod numbers;

#[test]
fn expressions_have_their_values() {
    harness::assert_values(include_str!("values.txt"));
}

#[test]
fn what_is_left_out_fails_by_name_past_catch() {
    harness::assert_left_out(&[
        ("RegExp('a', 'v')", "the regular expression flag `v`"),
        ("RegExp('(?i:a)')", "modifiers such as `(?i:...)` in a regular expression"),
        ("RegExp('(?<n>a)|(?<n>b)')", "two groups of one name in a regular expression"),
        ("RegExp('('.repeat(1e5))", "a regular expression with groups nested more than 256 deep"),
        ("RegExp('a'.repeat(2e6))", "a regular expression this large"),
        ("/a/.constructor.$1", "RegExp.$1"),
        ("'a'.split(new (class extends RegExp {})('a'))", "String.prototype.split with a subclass of RegExp"),
        ("'i'.toLocaleUpperCase('tr')", r#"String.prototype.toLocaleUpperCase with the locale "tr""#),
        ("'a'.localeCompare('b', ['sv', 'en'])", r#"String.prototype.localeCompare with the locale "sv""#),
        (
            "(1).toLocaleString('en', { notation: 'compact' })",
            r#"Number.prototype.toLocaleString with the option notation: "compact""#,
        ),
        (
            "new Date(0).toLocaleString('en', { timeZone: 'Asia/Tokyo' })",
            r#"Date.prototype.toLocaleString with the option timeZone: "Asia/Tokyo""#,
        ),
        ("new Date(0).toLocaleString('en', { minute: 'numeric' })", "Date.prototype.toLocaleString with these fields"),
    ]);
}
