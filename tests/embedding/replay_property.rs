//! Random workflows, stopped and resumed at random, against a model of clauses R3 to R5.
//!
//! The script below acts out a random plan, and logs which results each call has waited for. The model needs no more
//! than that, and knows nothing of keys or lanes.

use std::collections::HashMap;
use std::sync::Arc;

use fastrand::Rng;
use rhaiflow::backend::AgentRequest;
use rhaiflow::runtime::{ChildRef, Outcome, Report, RunOptions, Status, Workflow};
use rhaiflow::simulation::{Fail, Reply, Simulator};
use serde_json::{Map, Value, json};

use crate::replay::Launches;
use crate::workflow;

const ACTOR: &str = "
const act = async ({ kind, id, prompt, parts }, seen) => {
  const each = () => parts.map(part => act(part, seen))
  const all = results => Object.assign({}, seen, ...results)
  switch (kind) {
    case 'call':
      log(JSON.stringify([id, seen]))
      return { ...seen, [id]: await agent(prompt, { label: id }) }
    case 'sleep': return new Promise(wake => setTimeout(() => wake({ ...seen, slept: true }), prompt))
    case 'parallel': return all(await parallel(parts.map(part => () => act(part, seen))))
    case 'pipeline': return all(await pipeline(parts, part => act(part[0], seen), (seen, part) => act(part[1], seen)))
    case 'all': return all(await Promise.all(each()))
    case 'race': return Promise.race(each())
    case 'child': return workflow('actor', [parts[0], seen])
    default:
      for (const part of parts) seen = await act(part, seen)
      return seen
  }
}
return act(...args)";

struct Planner {
    random: Rng,
    calls: usize,
}

impl Planner {
    fn plan(&mut self, depth: u32, in_child: bool) -> Value {
        let kinds =
            ["call", "call", "call", "sleep", "sequence", "sequence", "parallel", "pipeline", "all", "race", "child"];
        let kind = kinds[self.random.usize(if depth == 0 { 0..4 } else { 2..kinds.len() - usize::from(in_child) })];
        let count = self.random.usize(2..4);
        let mut part = || self.plan(depth - 1, in_child || kind == "child");
        let parts: Vec<Value> = match kind {
            "sleep" => return json!({ "kind": kind, "prompt": self.random.u8(..20) }),
            "call" => {
                self.calls += 1;
                return json!({ "kind": kind, "id": format!("c{}", self.calls), "prompt": format!("job {}", self.calls) });
            }
            "pipeline" => (0..count).map(|_| json!([part(), part()])).collect(),
            "child" => vec![part()],
            _ => (0..count).map(|_| part()).collect(),
        };
        json!({ "kind": kind, "parts": parts })
    }
}

/// For each call, the results that it had waited for, by label.
fn waited_for(report: &Report) -> HashMap<String, Map<String, Value>> {
    report.logs.iter().map(|line| serde_json::from_str(line.trim_start_matches("[trial] ")).unwrap()).collect()
}

fn check(actor: &Workflow, seed: u64) {
    let mut planner = Planner { random: Rng::with_seed(seed), calls: 0 };
    let plan = planner.plan(3, false);
    let (mut random, launches) = (planner.random, Launches::default());
    let concurrency = Some(random.usize(1..8));
    // The results that still hold, each with what it had waited for.
    let mut standing: HashMap<String, (Value, Map<String, Value>)> = HashMap::new();
    // Whether the last launch with a fresh result had a failure, and whether it left nothing to be tried again.
    let (mut has_failed, mut is_settled) = (false, false);
    for launch in 0..5 {
        let troubles: &[_] = if launch < 3 { &[Fail::Api, Fail::Api, Fail::Skip, Fail::Stop] } else { &[] };
        let reply = |request: &AgentRequest| {
            let (fail, delay_ms) = (troubles.get(random.usize(..24)).copied(), Some(random.u64(..20)));
            Some(Reply {
                text: Some(format!("{} of launch {launch}", request.label)),
                fail,
                delay_ms,
                ..Reply::default()
            })
        };
        let child = actor.clone();
        let children = Some(Arc::new(move |_: &ChildRef| Ok(child.clone())) as _);
        let options = RunOptions { args: Some(json!([plan, {}])), children, concurrency, ..launches.options() };
        let report = actor.simulate(&Simulator::new(reply), options);

        let context = format!("seed {seed}, launch {launch}: {plan}");
        assert!(report.status == Status::Completed || launch < 3 && report.status == Status::Stopped, "{context}");
        let mut waited_for = waited_for(&report);
        for call in &report.calls {
            // Results differ from launch to launch, so a call that has seen the same has seen no fresh one.
            let inputs = &waited_for[&*call.label];
            let kept =
                standing.get(&*call.label).filter(|(_, then)| then == inputs && !inputs.values().any(Value::is_null));
            match kept {
                Some((result, _)) if call.cached => assert_eq!(call.result.as_deref(), Some(result), "{context}"),
                // A timer that might be the timeout of a failed call runs again, and what follows it may have to.
                Some(_) if has_failed && inputs.contains_key("slept") => {}
                Some(_) => assert_eq!(call.attempts, 0, "{} was paid for twice. {context}", call.label),
                None => assert!(!call.cached, "{} is stale. {context}", call.label),
            }
        }
        if is_settled {
            assert!(report.calls.iter().all(|call| call.attempts == 0), "a completed run started an agent. {context}");
        }
        if report.calls.iter().any(|call| !call.cached && call.outcome != Outcome::Abandoned) {
            has_failed = report.has_failures();
            is_settled = report.status == Status::Completed && !has_failed;
            let results =
                report.calls.iter().filter_map(|call| Some((call.label.to_string(), call.result.as_deref()?.clone())));
            standing =
                results.map(|(label, result)| (label.clone(), (result, waited_for.remove(&label).unwrap()))).collect();
        }
    }
}

#[test]
fn a_resumed_run_starts_just_the_agents_that_it_must() {
    let actor = workflow(ACTOR);
    (0..100).for_each(|seed| check(&actor, seed));
}

#[test]
#[ignore = "takes minutes in a debug build"]
fn a_resumed_run_starts_just_the_agents_that_it_must_under_many_more_seeds() {
    let actor = workflow(ACTOR);
    (100..1500).for_each(|seed| check(&actor, seed));
}
