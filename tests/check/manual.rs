//! Each rule's manual entry is true, and the page of rules is made of those entries.

use std::fmt::Write;
use std::sync::Arc;

use rhaiflow::lint::{self, Rule, Settings};
use rhaiflow::runtime::{ChildRef, LookupError, Workflow};

use crate::{rendered, rules_of, script};

/// The example that a rule reports, and the one that it accepts.
pub fn examples(rule: &Rule) -> Option<(String, String)> {
    let explanation = rule.explanation();
    let mut blocks =
        explanation.split("```js\n").skip(1).filter_map(|rest| Some(rest.split_once("```\n")?.0.to_owned()));
    blocks.next().zip(blocks.next())
}

fn settings() -> Settings {
    let mut settings = Settings::default();
    settings.set_lookup(Arc::new(|child: &ChildRef| {
        let body = match child {
            ChildRef::Name(name) if name == "review" => "return agent('Review the diff')",
            ChildRef::Name(name) if name == "release" => "return workflow('review')",
            _ => return Err(LookupError::NotFound { known: vec!["review".into(), "release".into()] }),
        };
        Ok(Workflow::compile(script(body)).unwrap())
    }));
    settings
}

#[test]
fn each_rule_reports_its_first_example_and_accepts_its_second() {
    let mut shown = String::new();
    for rule in lint::rules().filter(|rule| rule.id != "source-text") {
        let (bad, good) = examples(rule).unwrap_or_else(|| panic!("{} lacks an example", rule.id));
        let (bad, good) = (script(&bad), script(&good));
        let found = lint::check(&bad, &settings());
        assert_eq!(rules_of(&found), [rule.id], "{}", rendered(&bad, &found));
        writeln!(shown, "{}\n", rendered(&bad, &found)).unwrap();
        assert_eq!(rendered(&good, &lint::check(&good, &settings())), "", "{}", rule.id);
    }
    insta::assert_snapshot!(shown);
}

#[test]
fn the_page_of_rules_is_up_to_date() {
    let mut page = String::from(
        "# Rules\n\nWhat [`rhaiflow check`](checking.md) reports. `rhaiflow check --explain RULE` prints one entry. The \
         examples leave out\n`meta`, and ids such as A3 are clauses of the [specification](../conformance/SPEC.md).\n\n\
         <!-- Made from the doc comments in src/lint/rules by `UPDATE=1 cargo test --test check`. -->\n\n\
         | Rule | Level | Finds |\n| --- | --- | --- |\n",
    );
    for rule in lint::rules() {
        writeln!(page, "| [{0}](#{0}) | {1} | {2} |", rule.id, rule.severity, rule.summary()).unwrap();
    }
    for rule in lint::rules() {
        write!(page, "\n## {}\n\n{}", rule.id, rule.explanation()).unwrap();
    }
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/rules.md");
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(path, &page).unwrap();
    }
    let saved = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(saved == page, "docs/rules.md is stale: run `UPDATE=1 cargo test --test check`");
}
