//! What the runtime does above a back end.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use rhaiflow::backend::{
    self, Admission, AgentRequest, Answer, Backend, BoxFuture, Conversation, Feedback, Progress, Reporter, Turn, Usage,
    Worktree,
};
use rhaiflow::runtime::{Input, Machine, Outcome, RunOptions, Status, Step};
use serde_json::json;

use crate::workflow;

/// Submits a wrong value, then none, then a right one, and leaves a worktree.
#[derive(Default)]
struct Learner(Mutex<Vec<Option<Feedback>>>);

struct Lesson<'a>(&'a Learner, Reporter);

impl Backend for Learner {
    fn open(&self, _: Arc<AgentRequest>, reporter: Reporter) -> Box<dyn Conversation + '_> {
        Box::new(Lesson(self, reporter))
    }
}

impl Conversation for Lesson<'_> {
    fn turn(&mut self, feedback: Option<Feedback>) -> BoxFuture<'_, Turn> {
        let turn: Turn = match &feedback {
            None => json!({ "count": "many", "tags": [1] }).into(),
            Some(Feedback::Invalid(_)) => "I think that it is 3.".into(),
            Some(Feedback::Missing) => json!({ "count": 3 }).into(),
        };
        self.0.0.lock().unwrap().push(feedback);
        self.1.report(Progress::Usage(Usage { input_tokens: 100, ..Usage::default() }));
        Box::pin(async { turn.with_usage(Usage::output(10)) })
    }

    fn close(&mut self) -> BoxFuture<'_, ()> {
        Box::pin(async { self.1.report(Progress::Worktree(Worktree { path: "tree".into(), branch: "work".into() })) })
    }
}

#[tokio::test]
async fn both_drivers_continue_a_conversation_until_it_submits_a_valid_value() {
    let script = workflow(
        "const properties = { count: { type: 'integer' }, tags: { type: 'array', items: { type: 'string' } } }
         return agent('count', { schema: { type: 'object', properties } })",
    );
    let learner = Arc::new(Learner::default());
    for report in
        [script.simulate(&learner, RunOptions::default()), script.run(learner.clone(), RunOptions::default()).await]
    {
        let call = &report.calls[0];
        assert_eq!((report.result.as_ref(), call.attempts), (Some(&json!({ "count": 3 })), 3));
        assert_eq!(call.rejected, [json!({ "count": "many", "tags": [1] })]);
        assert_eq!((report.usage.input_tokens, report.usage.output_tokens), (300, 30));
        assert_eq!(call.worktrees[0].branch, "work");
    }
    let Some(Feedback::Invalid(violations)) = &learner.0.lock().unwrap()[1] else { panic!("no violations") };
    assert_eq!(violations.iter().map(|violation| &violation.pointer).collect::<Vec<_>>(), ["/count", "/tags/0"]);
}

#[test]
fn violations_are_found_through_references() {
    let tree = json!({ "type": "object", "properties": { "size": { "type": "integer" }, "parts": { "items": { "$ref": "#" } } } });
    let value = json!({ "parts": [{ "size": 0.5 }, { "parts": [7] }] });
    let violations = backend::Schema::compile(tree).unwrap().accept(&value).unwrap_err();
    assert_eq!(violations.iter().map(|it| &it.pointer).collect::<Vec<_>>(), ["/parts/0/size", "/parts/1/parts/0"]);
}

#[test]
fn a_restriction_that_the_back_end_cannot_honour_rejects() {
    let script = workflow(
        "return Promise.all([{ isolation: 'worktree' }, { agentType: 'reader' }].map(o => agent('x', o).catch(e => e.name)))",
    );
    let report = script.simulate(&backend::from_fn(|_| async { "unrestricted" }), RunOptions::default());
    assert_eq!(report.result, Some(json!(["WorktreeIsolationError", "Error"])));
}

#[test]
fn a_suspension_lets_the_others_finish_and_gives_no_null() {
    let agent = backend::from_fn(|request| async move {
        match &*request.prompt {
            "1" => Answer::Suspend("the quota is spent".into()).into(),
            _ => Turn { delay: Duration::from_secs(5), ..Turn::from("done") },
        }
    });
    let script = workflow("await parallel([0, 1, 2].map(n => async () => log(await agent(`${n}`))))");
    let report = script.simulate(&agent, RunOptions { concurrency: Some(2), ..RunOptions::default() });
    assert_eq!((report.status, report.stop_reason.as_deref()), (Status::Stopped, Some("the quota is spent")));
    assert_eq!(report.logs, ["done"]);
    let calls: Vec<_> = report.calls.iter().map(|call| (call.outcome, call.attempts)).collect();
    assert_eq!(calls, [(Outcome::Ok, 1), (Outcome::Abandoned, 1), (Outcome::Abandoned, 0)]);
}

/// When an agent with a stall time of 100 ms is first started again, if it makes this progress and no more.
fn stalls_at(progress: Vec<(u64, Progress)>) -> Option<u64> {
    let mut machine = Machine::new(&workflow("await agent('x', { stallMs: 100 })"), RunOptions::default(), false);
    let mut first = None;
    for now in 0..1000 {
        machine.feed(Input::Time(Duration::from_millis(now)));
        for (conversation, (_, progress)) in first.into_iter().zip(progress.iter().find(|(at, _)| *at == now)) {
            machine.feed(Input::Progress(conversation, progress.clone()));
        }
        loop {
            match machine.step(|_| Ok(Admission::default())) {
                Step::Open { conversation, .. } if first.replace(conversation).is_some() => return Some(now),
                Step::Wait { .. } => break,
                _ => {}
            }
        }
    }
    None
}

#[test]
fn only_silence_outside_a_tool_is_a_stall() {
    let tool = || Progress::ToolStarted { id: "1".into(), name: "build".into(), input: json!({}) };
    let done = Progress::ToolFinished { id: "1".into(), output: String::new(), is_error: false };
    assert_eq!(stalls_at(vec![]), Some(100));
    assert_eq!(stalls_at(vec![(60, Progress::Alive)]), Some(160));
    assert_eq!(stalls_at(vec![(10, tool()), (450, done)]), Some(550));
    assert_eq!(stalls_at(vec![(10, tool())]), None);
    assert_eq!(stalls_at(vec![(10, Progress::Busy { reason: "compacting".into() }), (300, Progress::Idle)]), Some(400));
}

#[test]
fn without_a_lookup_a_script_reads_no_file() {
    let script = workflow("return workflow({ scriptPath: 'examples/audit.js' }).then(() => 'read', () => 'rejected')");
    let report = script.simulate(&backend::from_fn(|_| async { "" }), RunOptions::default());
    assert_eq!((report.result, report.calls.len()), (Some(json!("rejected")), 0));
}

#[test]
fn a_schema_that_the_script_has_changed_is_not_taken_for_the_old_one() {
    let script = workflow(
        "const schema = { type: 'object', properties: { a: {}, b: {} }, required: ['a'] }
         const changes = [
           () => {},
           () => schema.required.push('b'),
           () => { schema.properties = { b: {}, a: {} } },
           () => { schema.properties.a.maximum = 1 },
           () => { schema.properties.a.maximum = 2 },
           () => { schema.properties.b = new (class { toJSON() { return { const: 7 } } })() },
           () => { delete schema.required },
         ]
         return changes.map(change => (change(), agent('x', { schema }), JSON.stringify(schema)))",
    );
    for _ in 0..2 {
        let report = script.simulate(&backend::from_fn(|_| async { "" }), RunOptions::default());
        let used: Vec<String> = report.calls.iter().map(|call| call.schema.as_ref().unwrap().to_string()).collect();
        assert_eq!(used, report.output::<Vec<String>>().unwrap());
    }
}

#[test]
fn nor_is_a_literal_that_differs_in_one_part() {
    let schemas = [
        r#"{"type":"object","properties":{"a":{"enum":[1,"x"]},"b":{}}}"#,
        r#"{"type":"object","properties":{"b":{},"a":{"enum":[1,"x"]}}}"#,
        r#"{"type":"object","properties":{"a":{"enum":[2,"x"]},"b":{}}}"#,
        r#"{"type":"object","properties":{"a":{"enum":[1,"x",null]},"b":{}}}"#,
        r#"{"type":"object","properties":{"a":{"enum":[1,"x"]},"b":true}}"#,
        r#"{"type":"object","properties":{"a":{"enum":[1,"x"]}}}"#,
    ];
    let script = workflow(&schemas.map(|schema| format!("agent('x', {{ schema: {schema} }});")).concat());
    for _ in 0..2 {
        let report = script.simulate(&backend::from_fn(|_| async { "" }), RunOptions::default());
        let used: Vec<String> = report.calls.iter().map(|call| call.schema.as_ref().unwrap().to_string()).collect();
        assert_eq!(used, schemas);
    }
}
