//! Deep and large scripts, on a thread with little stack.

use rhaiflow::source::{Position, Source};

use crate::{check, rules_of, script};

fn check_on_small_stack(body: String) -> Vec<rhaiflow::diagnostic::Diagnostic> {
    std::thread::Builder::new().stack_size(256 * 1024).spawn(move || check(&script(&body))).unwrap().join().unwrap()
}

const NESTINGS: [(&str, &str); 9] = [
    ("(", ")"),
    ("[", "]"),
    ("!", ""),
    ("args=", ""),
    ("a=>", ""),
    ("args?1:", ""),
    ("`${", "}`"),
    ("new ", ""),
    ("log(", ")"),
];

#[test]
fn nesting_is_refused_at_one_depth_and_beyond() {
    for (opening, closing) in NESTINGS {
        let is_too_deep = |depth: usize| {
            let found = check_on_small_stack(format!("return {}args{}", opening.repeat(depth), closing.repeat(depth)));
            found.iter().any(|found| found.message.contains("400 levels"))
        };
        assert_eq!([398, 399, 50_000].map(is_too_deep), [false, true, true], "{opening}");
    }
    for opening in ["{", "if(a)", "function f(){", "let a: Array<"] {
        assert_eq!(rules_of(&check_on_small_stack(opening.repeat(30_000))), ["syntax"], "{opening}");
    }
}

#[test]
fn long_chains_are_accepted_and_endless_ones_refused() {
    for (first, link) in [
        ("return args", "+1"),
        ("return args", ".a()"),
        ("return args", "?.a"),
        ("if(args)return 1;", "else if(args);"),
    ] {
        assert!(
            !rules_of(&check_on_small_stack(format!("{first}{}", link.repeat(3000)))).contains(&"syntax"),
            "{link}"
        );
    }
    let endless = check_on_small_stack(format!("return args{}", "+1".repeat(250_000)));
    assert!(endless[0].message.contains("10000 links"));
}

#[test]
fn calls_that_multiply_do_not_hide_a_later_mistake() {
    let helpers: String = (1..40).map(|n| format!("const f{n} = a => [f{0}(a), f{0}(a), f{0}(a)]\n", n - 1)).collect();
    let found =
        check_on_small_stack(format!("const f0 = a => a\n{helpers}f20(1); f39(1)\nreturn (await agent('a')).length"));
    assert_eq!(rules_of(&found), ["null-result"]);
}

#[test]
fn columns_are_right_on_a_long_line() {
    let line = "a→é🙂".repeat(700);
    let source = Source::new("long.js", format!("é\n{line}\nlast"));
    let mut units = 0;
    for (column, (index, character)) in (1..).zip(line.char_indices()) {
        let (offset, position) = (3 + index as u32, Position { line: 2, column });
        assert_eq!((source.position(offset), source.offset(position)), (position, offset));
        assert_eq!(source.utf16_column(offset), units);
        units += character.len_utf16() as u32;
    }
    assert_eq!(source.offset(Position { line: 2, column: u32::MAX }), source.line_span(2).end);
}
