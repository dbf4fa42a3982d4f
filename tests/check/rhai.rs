//! The rules that apply to Rhai scripts.

use rhaiflow::lint::{self, Settings};
use rhaiflow::source::Source;

use crate::assert_marked;

fn script(body: &str) -> Source {
    let meta = "let meta = #{ name: \"test\", description: \"test\" };\n";
    Source::new("test.rhai", if body.contains("let meta") { body.to_owned() } else { format!("{meta}{body}") })
}

#[test]
fn literals_and_constants_are_judged() {
    let cases = [
        "timestamp() //~ nondeterminism",
        r#"parallel([|| agent("a"), agent("b")]) //~ parallel-needs-functions"#,
        r#"pipeline(args, [|x| agent(x)]) //~ pipeline-needs-stages"#,
        "let schema = #{ type: \"array\" };\npipeline(args, |x| agent(x, #{ schema: schema })) //~ invalid-schema",
        "let schema = #{ type: \"array\" };\nschema.type = \"object\";\nagent(\"a\", #{ schema: schema })",
        r#"agent("a", #{ modle: "m", effort: 7 }) //~ unknown-option bad-option-value"#,
        r#"agent(#{ task: "a" }) //~ object-in-prompt"#,
        r#"parallel([|| agnet("a")]) //~ undefined-name"#,
        "let topic = 1;\npipeline(args, |x| agent(`${x} ${topci}`)) //~ undefined-name",
        "fn twice(x) { x * 2 }\ntry { for (x, i) in args { twice(x + i); } } catch (error) { log(error.message); }\nmax(1, 2)",
        "pipeline(args, |x| {\nphase(\"Review\"); //~ phase-in-callback\nagent(x) })",
        "while budget.remaining() > 9 { agent(\"a\"); } //~ endless-budget-loop\n1",
        "while budget.remaining() > 9 { if agent(\"a\") == () { break; } }\n1",
        "let meta = #{ name: \"n\", description: \"d\", phases: [#{ title: \"A\" }] }; //~ unused-phase\nphase(\"B\"); //~ undeclared-phase\n1",
        "let meta = #{ name: \"n\", description: \"d\" }; //~ no-result\nlet a = agent(\"a\");",
        "log(`// rhaiflow-ignore no-rule ${ \"}\" } `` /*`);\n// rhaiflow-ignore unknown-option\nagent(`a\n`, #{ modle: 1 })",
    ];
    cases.into_iter().for_each(|case| assert_marked(&script(case)));
}

#[test]
fn fixes_are_written_in_rhai() {
    let before =
        "let meta = #{ name: \"n\", description: \"d\", phases: [\"A b\"] };\nparallel([agent(\"a\"), agent(\"b\")])";
    let after = before.replace("\"A b\"", "#{ title: \"A b\" }").replace("agent(", "|| agent(");
    assert_eq!(lint::fix(&script(before), &Settings::default()).source.original(), after);
}
