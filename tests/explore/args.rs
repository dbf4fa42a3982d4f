//! Making up `args`.

use rhaiflow::explore::{Args, Exploration, Options, explore};
use serde_json::json;

use crate::{rhai_workflow, workflow};

fn explored(body: &str) -> Exploration {
    explore(&workflow(body), &Options { runs: Some(40), ..Options::default() })
}

#[test]
fn their_shape_follows_their_use_through_aliases_and_helpers() {
    let exploration = explored(
        "const input = typeof args === 'string' ? JSON.parse(args) : args
         const describe = ({ name, size }) => `${name.toUpperCase()} of ${size * 2}`
         if (!Array.isArray(input.units)) throw new Error('No units.')
         return pipeline(input.units, unit => agent(`Move ${describe(unit)} to ${input.target}`))",
    );
    let units = json!([{ "name": "name-1", "size": 2 }, { "name": "name-2", "size": 3 }]);
    assert_eq!(exploration.inferred_args, Some(json!({ "units": units, "target": "target-1" })));
    assert_eq!(exploration.findings, []);
}

#[test]
fn they_may_be_a_text_or_a_list() {
    assert_eq!(explored("return agent(args.trim())").inferred_args, Some(json!("input-1")));
    assert_eq!(
        explored("return pipeline(args, it => agent(`Do ${it}`))").inferred_args,
        Some(json!(["input-1", "input-2"]))
    );
}

#[test]
fn checks_of_them_are_passed_one_by_one() {
    let exploration = explored(
        "if (!['fast', 'slow'].includes(args.mode)) throw new Error('Bad mode.')
         if (!/^[0-9a-f]{7}$/.test(args.sha)) throw new Error('Bad sha.')
         if (args.confirm !== true) throw new Error('Not confirmed.')
         return agent(`Ship ${args.sha}`)",
    );
    assert_eq!((exploration.call_sites.reached, exploration.needs_args), (1, false), "{exploration:?}");
}

#[test]
fn a_switch_among_them_is_tried_both_ways() {
    let exploration = explored("if (args?.deep) return (await agent('deep')).length\nreturn agent('shallow')");
    assert_eq!((exploration.call_sites.reached, exploration.findings.len()), (2, 1));
    assert!(exploration.findings[0].args.as_ref().is_some_and(|args| args["deep"] != json!(null)));
}

#[test]
fn a_script_that_takes_none_of_them_is_not_blamed() {
    let exploration = explored(
        "const port = JSON.parse(atobLike(args.token)).port\nfunction atobLike(it) { return [...it].reverse().join('') }\nreturn agent(`Use ${port}`)",
    );
    assert_eq!((exploration.needs_args, exploration.findings.len()), (true, 0));
}

#[test]
fn given_ones_are_left_as_they_are() {
    let options = Options { args: Args::Given(Some(json!({ "file": 7 }))), ..Options::default() };
    let exploration = explore(&workflow("return agent(args.file.trim())"), &options);
    assert!(exploration.findings[0].message.starts_with("before any agent starts, line 2 throws TypeError"));
    assert_eq!((&exploration.findings[0].args, exploration.inferred_args), (&Some(json!({ "file": 7 })), None));
}

#[test]
fn a_rhai_script_gets_them_too() {
    let exploration = explore(
        &rhai_workflow("pipeline(args.files, |file| agent(`Read ${file} for ${args.goal}`))"),
        &Options::default(),
    );
    assert_eq!(exploration.inferred_args, Some(json!({ "files": ["file-1", "file-2"], "goal": "goal-1" })));
}
