//! What exploring finds, and what it leaves alone.

use std::path::Path;
use std::sync::Arc;

use rhaiflow::explore::{Exploration, Finding, FindingKind, Options, explore};
use rhaiflow::runtime::{ChildRef, Report, RunOptions, Workflow};
use rhaiflow::simulation::{Mock, Responder, Scripted, Simulator};
use serde_json::json;

use crate::{rhai_workflow, workflow};

const LIST: &str =
    "{ type: 'object', properties: { items: { type: 'array', items: { type: 'string' } } }, required: ['items'] }";

fn brief(workflow: &Workflow) -> Exploration {
    explore(workflow, &Options { runs: Some(200), ..Options::default() })
}

/// As `run --replies FILE --mock` on a small machine.
fn replay(workflow: &Workflow, finding: &Finding) -> Report {
    let backend = Simulator::new(Scripted::new(finding.replies.clone()).or(Mock::new(0)));
    let concurrency = finding.concurrency.or(Some(2));
    workflow.simulate(
        &backend,
        RunOptions { args: finding.args.clone(), budget: finding.budget, concurrency, ..RunOptions::default() },
    )
}

/// The script's one finding, which its replies must bring about.
#[track_caller]
fn only_finding_of(workflow: &Workflow) -> Finding {
    let exploration = brief(workflow);
    let [finding] = &exploration.findings[..] else { panic!("{exploration}") };
    let report = replay(workflow, finding);
    let incidents = report.incidents.iter().filter_map(|incident| Some(incident.site.as_ref()?.line));
    let mut lines = report.error.iter().filter_map(|error| error.line).chain(incidents);
    assert!(lines.any(|line| line == finding.line), "{finding:?} does not reproduce");
    finding.clone()
}

#[track_caller]
fn only_finding(body: &str) -> Finding {
    only_finding_of(&workflow(body))
}

#[test]
fn a_null_that_crashes_comes_with_the_one_reply_that_shows_it() {
    let finding = only_finding("await agent('first')\nconst text = await agent('second')\nreturn text.length");
    assert_eq!(
        finding.message,
        "if the agent at line 3 fails, line 4 throws TypeError: Cannot read properties of null (reading 'length')"
    );
    assert_eq!(json!(finding.replies), json!([{ "label": "second", "fail": "api" }]));
    assert_eq!((finding.kind, finding.causes[0].line), (FindingKind::Crash, 3));
}

#[test]
fn replies_vary_as_far_as_the_schema_allows() {
    let cases = [
        (
            "list: { type: 'array', items: { type: 'string' } }",
            "['list']",
            "reply.list[0].length",
            "gives an empty `list`",
        ),
        ("note: { type: 'string' }", "[]", "reply.note.length", "leaves out `note`"),
        ("note: { type: ['string', 'null'] }", "['note']", "reply.note.length", "gives `note` as null"),
        ("note: { type: 'string' }", "['note']", "reply.note[0].length", "gives an empty `note`"),
        (
            "n: { type: 'integer', minimum: 0, maximum: 900 }",
            "['n']",
            "'x'.repeat(reply.n - 1).length",
            "gives a low `n`",
        ),
    ];
    for (property, required, result, cause) in cases {
        let schema = format!("{{ type: 'object', properties: {{ {property} }}, required: {required} }}");
        let finding = only_finding(&format!(
            "const reply = await agent('ask', {{ schema: {schema} }})\nreturn reply && {result}"
        ));
        assert!(finding.message.starts_with(&format!("if the agent at line 2 {cause}, line 3 throws")), "{finding}");
    }
}

#[test]
fn the_search_gets_past_guards_into_late_phases() {
    let finding = only_finding(
        "const schema = { type: 'object', required: ['verdict', 'score'], properties: { verdict: { type: 'string' }, score: { type: 'integer' } } }
         const review = await agent('review', { schema })
         if (review?.verdict !== 'ship it') return
         if (review.score !== 4711) return
         if (!/^ALL (GREEN|CLEAR)$/.test(await agent('run the tests'))) return
         return (await agent('release')).trim()",
    );
    assert_eq!((finding.line, finding.replies.len()), (7, 3));
}

#[test]
fn an_answer_is_tried_against_the_scripts_own_tables() {
    let finding = only_finding(
        "const LANES = { 'type:bug': 'fix', 'type:epic': 'plan' }
         const issue = await agent('classify', { schema: { type: 'object', properties: { type: { type: 'string' } } } })
         if (LANES[issue?.type]) return (await agent(LANES[issue.type])).length",
    );
    assert!(finding.message.contains("gives `type` as \"type:"), "{finding}");
}

#[test]
fn a_fan_out_that_fails_whole() {
    let finding = only_finding(
        "const all = await pipeline([1, 2, 3], n => agent(`Draft number ${n}`))\nreturn all.filter(Boolean)[0].length",
    );
    assert!(finding.message.starts_with("if every agent at line 2 fails"), "{finding}");
    assert_eq!(json!(finding.replies), json!([{ "contains": "Draft number ", "fail": "api" }]));
}

#[test]
fn a_slot_that_is_null_only_by_a_rejection() {
    let invalid = format!(
        "const [one] = await parallel([async () => ({{ list: await agent('ask', {{ schema: {LIST} }}) }})])\nreturn one.list"
    );
    assert!(only_finding(&invalid).message.starts_with("if the agent at line 2 gives no valid output"));

    let over_budget = only_finding(
        "await agent('first')\nconst [one] = await parallel([async () => [await agent('second')]])\nreturn one[0]",
    );
    assert!(over_budget.budget.is_some() && over_budget.message.starts_with("if the budget is"), "{over_budget}");
}

#[test]
fn a_mistake_that_a_slot_swallows() {
    let finding = only_finding("return parallel([() => agent('fine'),\n() => agnet('hi')])");
    assert_eq!((finding.kind, finding.line, finding.replies.len()), (FindingKind::SwallowedError, 3, 0));
    assert!(finding.message.contains("ReferenceError: agnet is not defined"), "{finding}");
}

#[test]
fn what_gets_into_a_prompt_by_accident() {
    let null = only_finding("const draft = await agent('write')\nreturn agent(`Proofread: ${draft}`)");
    assert_eq!(null.message, "if the agent at line 2 fails, `null` is put into a prompt at line 3");
    for (value, text) in [("{ a: 1 }", "[object Object]"), ("[][0]", "undefined"), ("0 / 0", "NaN")] {
        let finding = only_finding(&format!("const value = {value}\nreturn agent(`Use ${{value}}`)"));
        assert!(finding.kind == FindingKind::OddPrompt && finding.message.contains(text), "{finding}");
    }
}

#[test]
fn runs_that_never_end() {
    let kind = |body: &str| {
        let exploration = explore(&workflow(body), &Options { runs: Some(4), ..Options::default() });
        exploration.findings.iter().map(|finding| (finding.kind, finding.line)).collect::<Vec<_>>()
    };
    assert_eq!(kind("while (budget.remaining() > 0)\nawait agent('more')"), [(FindingKind::AgentCap, 3)]);
    let fan_out =
        |agents| format!("await pipeline(Array.from({{ length: {agents} }}, (_, n) => `${{n}}`), n => agent(n))");
    assert_eq!((kind(&fan_out(1000)), kind(&fan_out(1001))), (vec![], vec![(FindingKind::AgentCap, 2)]));
    assert_eq!(kind("await agent('one')\nawait new Promise(() => {})"), [(FindingKind::Deadlock, 3)]);
}

#[test]
fn a_result_that_depends_on_the_order_is_a_hint() {
    let body = "const done = []\nawait pipeline(['a', 'b', 'c'], async name => { await agent(name); done.push(name) })\nreturn done";
    let (racy, exploration) = (workflow(body), brief(&workflow(body)));
    assert_eq!((exploration.findings.len(), exploration.hints.len()), (0, 1));
    let usual = Finding::clone(&exploration.hints[0]);
    let mut at_once = usual.clone();
    at_once.replies.iter_mut().for_each(|reply| reply.delay_ms = None);
    assert_ne!(replay(&racy, &usual).result, replay(&racy, &at_once).result);
    assert_eq!(brief(&workflow(&format!("{body}.sort()"))).hints, []);
}

#[test]
fn what_a_script_means_to_do_is_no_finding() {
    let exploration = explore(
        &workflow(&format!(
            "const list = await agent('list', {{ schema: {LIST} }})
             if (!list) throw new TypeError('There is no list.')
             try {{ list.missing.field }} catch {{}}
             const notes = await pipeline(list.items, item => agent(`Read ${{item}}`))
             return agent(`Sum up ${{JSON.stringify(notes)}}`)"
        )),
        &Options::default(),
    );
    assert_eq!(exploration.findings, []);
    assert!(exploration.settled && exploration.call_sites.reached == 3, "{exploration}");
}

#[test]
fn coverage_names_what_was_not_reached() {
    let exploration = brief(&workflow("await agent('one')\nif (1 > 2) {\nawait agent('never') }"));
    assert_eq!((exploration.call_sites.reached, &exploration.call_sites.missed_lines[..]), (1, &[4][..]));
    assert_eq!((exploration.branches.reached, exploration.branches.total), (1, 2));
}

#[test]
fn the_outcome_repeats() {
    let script = workflow(&format!(
        "const {{ items }} = await agent('list', {{ schema: {LIST} }})\nreturn pipeline(items, it => agent(it + items[2]))"
    ));
    assert_eq!(brief(&script), brief(&script));
}

#[test]
fn a_rhai_script_is_explored_too() {
    let finding = only_finding_of(&rhai_workflow(
        "if agent(\"check\") != \"open sesame\" { return; }\nlet text = agent(\"ask\");\ntext.len()",
    ));
    assert_eq!((finding.kind, finding.line, finding.replies.len()), (FindingKind::Crash, 4, 2));
}

#[test]
fn a_finding_in_a_child_names_its_file() {
    let child =
        Workflow::from_bytes("child.js", crate::script("return (await agent('ask')).length").as_bytes()).unwrap();
    let options = Options { children: Some(Arc::new(move |_: &ChildRef| Ok(child.clone()))), ..Options::default() };
    let finding = &explore(&workflow("return workflow('child')"), &options).findings[0];
    assert!(finding.file == "child.js" && finding.message.contains("line 2 of child.js throws"), "{finding}");
}

#[test]
fn the_examples_have_no_finding() {
    let children = Arc::new(|child: &ChildRef| match child {
        ChildRef::Path(path) => Ok(Workflow::read(Path::new(env!("CARGO_MANIFEST_DIR")).join(path))?),
        ChildRef::Name(name) => panic!("no example calls {name}"),
    });
    let options = Options { runs: Some(40), children: Some(children), ..Options::default() };
    let files =
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/examples")).unwrap().map(|entry| entry.unwrap().path());
    let scripts: Vec<_> = files.filter(|path| path.extension().is_some_and(|it| it == "js" || it == "rhai")).collect();
    assert!(scripts.len() >= 24);
    for path in scripts {
        let exploration = explore(&Workflow::read(path).unwrap(), &options);
        assert!(exploration.findings.is_empty() && exploration.call_sites.reached > 0, "{exploration}");
    }
}
