//! Forecasts.

use rhaiflow::explore::{Args, Basis, Most, Options, Plan, plan};
use rhaiflow::runtime::Workflow;
use serde_json::json;

use crate::{example, rhai_workflow, workflow};

/// Schemas, on the one line before a test's own.
const SCHEMAS: &str = "const object = properties => ({ schema: { type: 'object', properties, required: ['it'] } }), \
    OPEN = object({ it: { type: 'array', items: { type: 'string' } } }), \
    FOUR = object({ it: { type: 'array', items: { type: 'string' }, maxItems: 4 } }), \
    FLAG = object({ it: { type: 'boolean' } })";

fn brief(workflow: &Workflow) -> Plan {
    plan(workflow, &Options { runs: Some(30), ..Options::default() })
}

fn most(body: &str) -> Most {
    // One run cannot overrule the analysis, so this is what it says by itself.
    plan(&workflow(&format!("{SCHEMAS}\n{body}")), &Options { runs: Some(1), ..Options::default() }).total.max
}

fn proven(count: usize) -> Most {
    Most::Bounded { count, basis: Basis::Proven }
}

#[test]
fn the_tournament_is_exactly_21() {
    let plan = brief(&example("tournament.js"));
    assert_eq!((plan.total.min, plan.total.min_basis, &plan.total.max), (21, Basis::Proven, &proven(21)));
    assert_eq!(
        plan.to_string(),
        "Phase       Agents  Models   Basis
Invent      5       default  proven
Judge       15      default  proven
Synthesise  1       default  proven
Total       21               proven"
    );
    assert_eq!(plan.flow, [(None, Some(0)), (Some(0), Some(1)), (Some(1), Some(2)), (Some(2), None)]);

    let twin = brief(&example("tournament.rhai")).total;
    assert_eq!((twin.min, twin.max), (21, Most::Bounded { count: 21, basis: Basis::Observed }));
}

#[test]
fn upper_bounds_that_are_proven() {
    let cases = [
        ("await parallel([() => agent('a'), () => 1, async () => { await agent('b'); await agent('c') }])", 3),
        ("if ((await agent('a', FLAG))?.it) { await agent('b'); await agent('c') } else await agent('d')", 3),
        ("await pipeline((await agent('a', FOUR)).it, it => agent(it), it => agent(it))", 9),
        ("await pipeline((await agent('a', OPEN)).it.slice(0, 50), it => agent(it))", 51),
        ("for (let i = 0; i < 10; i += 3) await agent('a')", 4),
        ("for (let i = 1; i <= 3; i++) for (const it of ['a', 'b']) await agent(it)", 6),
        ("let round = 0; while (round < 70 && !(await agent('a'))) { round++ }", 71),
        ("const retry = async it => (await agent(it)) ?? agent(it); await Promise.all(['a', 'b'].map(retry))", 4),
        (
            "const all = []; for (const n of [1, 2]) all.push(...(await agent('a', FOUR)).it); await pipeline(all, it => agent(it))",
            10,
        ),
        ("const list = [1], alias = { list }; alias.list.push(2); await pipeline(list, () => agent('a'))", 2),
        (
            "await parallel(Array.from({ length: Math.min((await agent('a', OPEN)).it.length, 40) }, () => () => agent('b')))",
            41,
        ),
        ("try { await agent('a', FLAG) } catch { await agent('b') } finally { await agent('c') }", 3),
        (
            "switch (await agent('a')) { case 'x': await agent('b'); case 'y': await agent('c'); break; default: await agent('d') }",
            3,
        ),
    ];
    for (body, count) in cases {
        assert_eq!(most(body), proven(count), "{body}");
    }
}

#[test]
fn what_only_looks_bounded_is_not_proven() {
    let bodies = [
        "for (let i = 0; i < 3; i++) if (await agent('a') === 'again') i--",
        "let i = 0; const reset = () => { i = 0 }; while (i < 3) { i++; if (await agent('a') === 'again') reset() }",
        "let i = 0; while (i < 3) { if (await agent('a') === 'again') continue; i++ }",
        "const queue = ['a']; for (const it of queue) if (await agent(it) === 'more') queue.push(it)",
        "const ask = async () => (await agent('a')) === 'again' ? ask() : 0; await ask()",
        "const list = ['a'], map = new Map([[1, list]]); if (await agent('a') === 'x') map.get(1).push('b'); await pipeline(list, it => agent(it))",
        "const list = ['a']; if (await agent('a') === 'x') list.length = 9; await pipeline(list, () => agent('b'))",
        "const limits = { rounds: 2 }; for (let i = 0; i < limits.rounds; i++) if (await agent('a') === 'x') limits.rounds++",
        "await pipeline((await agent('a', OPEN)).it.slice(0, -1), it => agent(it))",
        "class Asker { ask() { return agent('a') } }; await new Asker().ask()",
        "(await agent('a')).replace(/x/g, it => agent(it))",
    ];
    for body in bodies {
        assert!(!matches!(most(body), Most::Bounded { basis: Basis::Proven, .. }), "{body}");
    }
}

#[test]
fn no_bound_comes_with_its_line() {
    let line = |most| if let Most::Unbounded { line, .. } = most { line } else { panic!("{most:?}") };
    assert_eq!(line(most("await pipeline((await agent('a', OPEN)).it, it => agent(it))")), 2);
    assert_eq!(line(most("await agent('a')\nwhile (await agent('b') === 'again') {}")), 4);
    assert_eq!(line(most("\nawait pipeline(args.files, file => agent(file))")), 4);

    let rhai = rhai_workflow(
        "let schema = #{ type: \"object\", properties: #{ it: #{ type: \"array\", items: #{ type: \"string\" } } }, required: [\"it\"] };
         let list = agent(\"list\", #{ schema: schema });
         pipeline(list.it, |it| agent(it))",
    );
    assert_eq!(line(brief(&rhai).total.max), 3);
}

#[test]
fn given_args_settle_a_count() {
    let options = Options { args: Args::Given(Some(json!({ "files": ["a", "b", "c"] }))), ..Options::default() };
    let total = plan(&workflow("await pipeline(args.files ?? [], file => agent(file))"), &options).total;
    assert_eq!((total.min, total.min_basis, total.max), (3, Basis::Proven, proven(3)));
}

#[test]
fn phases_have_their_models_and_loops_show_in_the_chart() {
    let plan = brief(&workflow(
        "for (let round = 0; round < 2; round++) {
           phase('Fix \"it\"'); await agent(`fix ${round}`, { model: 'large' })
           phase('Check'); await agent(`check ${round}`)
         }",
    ));
    assert!(plan.phases.iter().all(|phase| phase.agents.max == proven(2)));
    assert_eq!(
        plan.to_mermaid(),
        "flowchart TD
    start([\"case\"])
    phase0[\"Fix #34;it#34;<br/>2 agents<br/>large\"]
    phase1[\"Check<br/>2 agents\"]
    result([\"4 in all\"])
    start --> phase0
    phase0 --> phase1
    phase1 --> result
    phase1 --> phase0
"
    );
}
