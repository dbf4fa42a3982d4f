//! Fixes, suppression comments and levels.

use rhaiflow::diagnostic::Severity;
use rhaiflow::lint::{self, Settings};
use rhaiflow::source::Source;

use crate::manual::examples;
use crate::{META, assert_marked, rules_of, script};

fn fixed(body: &str) -> String {
    lint::fix(&script(body), &Settings::default()).source.original().replace(META, "")
}

#[test]
fn the_fix_of_a_reported_example_is_the_accepted_one() {
    for id in ["parallel-needs-functions", "object-in-prompt", "object-in-log", "unknown-meta-key"] {
        let (bad, good) = examples(lint::rule(id).unwrap()).unwrap();
        assert_eq!(fixed(&bad), good);
    }
}

#[test]
fn fixes_converge_and_keep_the_bom_and_line_ends() {
    let saved = |body: &str| format!("\u{feff}{META}{body}").replace('\n', "\r\n");
    let before = saved(
        "const é = {}\n// rhaiflow-ignore null-result, shifted-index\nreturn parallel([agent(`a\n${é}`), agent('b')])\n",
    );
    let fixed = lint::fix(&Source::new("test.js", before), &Settings::default());
    assert_eq!(
        fixed.source.original(),
        saved("const é = {}\nreturn parallel([() => agent(`a\n${JSON.stringify(é)}`), () => agent('b')])\n")
    );
    assert_eq!((fixed.count, fixed.remaining.len()), (5, 0));
}

#[test]
fn what_might_change_a_working_script_is_left_alone() {
    let unsafe_to_fix = [
        "const a = agent('a'); await a; return parallel([a])",
        "return parallel([agent(await agent('a') ?? '')])",
        "const ask = topic => agent(`About ${topic}`); return [await ask({}), await ask('text')]",
        "const JSON = {}; return agent(`${JSON}`)",
        "return agent(`${new Map()} ${[{}].join(', ')}`)",
    ];
    for body in unsafe_to_fix {
        assert!(!crate::check(&script(body)).is_empty(), "{body}");
        assert_eq!(fixed(body), body);
    }
}

#[test]
fn a_comment_silences_one_line_or_the_file() {
    assert_marked(&script(
        "// rhaiflow-ignore-file undefined-name
        missing()
        ;(await agent('a')).length // rhaiflow-ignore null-result: on purpose
        ;(await agent('b')).length //~ null-result
        const c = await agent('c')
        /* rhaiflow-ignore null-in-prompt, unknown-option */ // why
        await agent(`First line,
            and ${c}`, { modle: 1 })
        log('// rhaiflow-ignore null-result')
        /* rhaiflow-ignore null-result */ //~ unused-suppression
        /* rhaiflow-ignore nul-result */ //~ unused-suppression
        /* rhaiflow-ignore */ //~ unused-suppression
        return 1",
    ));
}

#[test]
fn levels_change_every_rule_but_those_that_refuse() {
    let mut settings = Settings::default();
    settings.set_level("no-result", "error").unwrap();
    settings.set_level("undefined-name", "off").unwrap();
    let found = lint::check(&script("missing() // rhaiflow-ignore undefined-name"), &settings);
    assert_eq!((rules_of(&found), found[0].severity), (vec!["no-result"], Severity::Error));
    let mut refusal = |id, level| settings.set_level(id, level).unwrap_err().to_string();
    assert!(refusal("syntax", "off").contains("always an error"));
    assert!(refusal("no-reslut", "off").contains("did you mean `no-result`"));
    assert!(refusal("no-result", "warn").contains("must be off, hint, warning or error"));
}
