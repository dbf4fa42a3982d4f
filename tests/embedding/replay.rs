//! Resume where the conformance cases cannot look: identities, storage, and scripts that do their own waiting.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use rhaiflow::backend::{AgentRequest, Backend, Conversation, Identity, Rejection, Reporter, from_fn};
use rhaiflow::journal::store::{Settings, Store, StoreError};
use rhaiflow::journal::{Journal, MemoryJournal, Record, Resume};
use rhaiflow::runtime::{Report, RunOptions, Status};
use rhaiflow::simulation::{Mock, Replies, Responder, Scripted, Simulator};
use serde_json::{Value, json};

use crate::workflow;

#[derive(Default)]
pub struct Launches(pub Arc<MemoryJournal>);

impl Launches {
    pub fn options(&self) -> RunOptions {
        let records = self.0.records();
        let resume = (!records.is_empty()).then(|| Resume { records, ..Resume::default() });
        RunOptions { journal: Some(self.0.clone()), resume, concurrency: Some(8), ..RunOptions::default() }
    }

    fn launch(&self, body: &str, replies: Value) -> Report {
        workflow(body).simulate(&simulator(replies), self.options())
    }
}

fn simulator(replies: Value) -> impl Backend {
    let file = Replies::parse(&json!({ "replies": replies }).to_string()).unwrap();
    Simulator::new(Scripted::new(file.replies).or(Mock::new(0)))
}

fn fresh(report: &Report) -> Vec<&str> {
    report.calls.iter().filter(|call| !call.cached).map(|call| &*call.prompt).collect()
}

fn after(prompt: &str, delay: u64) -> Value {
    json!({ "prompt": prompt, "text": prompt, "delayMs": delay })
}

#[test]
fn keys_in_and_after_a_fan_out_do_not_depend_on_timing() {
    let keys = |seed| {
        let launches = Launches::default();
        let script = workflow(
            "await pipeline([1, 2, 2], n => agent('one ' + n), () => parallel([() => agent('x'), () => agent('y')]), () => agent('z'))
             await agent('after')",
        );
        let mut random = fastrand::Rng::with_seed(seed);
        let uneven = move |request: &AgentRequest| Mock::new(random.u64(..)).reply(request);
        script.simulate(&Simulator::new(uneven), launches.options());
        let key = |record| if let Record::Result { origin, .. } = record { Some(origin.key) } else { None };
        launches.0.records().into_iter().filter_map(key).collect::<std::collections::BTreeSet<_>>()
    };
    assert_eq!(keys(0).len(), 13);
    assert!((1..10).all(|seed| keys(seed) == keys(0)));
}

#[test]
fn edits_among_promise_all_keep_the_siblings_and_not_what_follows() {
    let body = |prompts: &str| format!("await Promise.all([{prompts}].map(p => agent(p))); await agent('test')");
    for (edited, expected) in [("'A', 'b', 'c'", &["A", "test"][..]), ("'b', 'c'", &["test"]), ("'a', 'b'", &["test"])]
    {
        let launches = Launches::default();
        launches.launch(&body("'a', 'b', 'c'"), json!([after("a", 1), after("b", 2), after("c", 3)]));
        assert_eq!(fresh(&launches.launch(&body(edited), json!([]))), expected, "{edited}");
    }
}

#[test]
fn a_result_that_followed_a_failure_stays_stale_over_further_launches() {
    let (launches, body) =
        (Launches::default(), "await parallel([() => agent('a'), () => agent('b')]); await agent('c')");
    launches.launch(body, json!([{ "prompt": "a", "fail": "api" }]));
    launches.launch(body, json!([{ "prompt": "c", "fail": "stop" }]));
    assert_eq!(fresh(&launches.launch(body, json!([]))), ["c"]);
}

const WITH_TIMEOUT: &str = "
    const timeout = new Promise(wake => setTimeout(() => wake('timed out'), 1000))
    const answer = await Promise.race([timeout, agent(args ?? 'work')])
    await agent('slow')
    return answer";

#[test]
fn a_timeout_does_not_beat_a_call_that_gets_a_second_chance() {
    let launches = Launches::default();
    launches.launch(WITH_TIMEOUT, json!([{ "prompt": "work", "fail": "api" }, after("slow", 5000)]));
    assert_eq!(launches.launch(WITH_TIMEOUT, json!([after("work", 10)])).result, Some(json!("work")));
}

#[test]
fn a_call_after_a_timer_is_kept_beside_a_failure() {
    for join in ["parallel(jobs)", "Promise.all(jobs.map(job => job()))"] {
        let body = format!(
            "const jobs = [() => agent('a'), () => new Promise(wake => setTimeout(wake, 900)).then(() => agent('b'))]
             await {join}"
        );
        let launches = Launches::default();
        launches.launch(&body, json!([{ "prompt": "a", "fail": "api" }]));
        assert_eq!(fresh(&launches.launch(&body, json!([after("a", 1)]))), ["a"], "{join}");
    }
}

/// Replaying the timer at once would save `c` in the first script. In the second it would deny `a` its second chance,
/// and keep a `c` that followed a failure.
#[test]
fn a_pause_gets_its_full_time_where_a_timeout_would_have_left_the_same_journal() {
    let scripts = [
        "await Promise.all([agent('a'), Promise.all([sleep(), agent('b')]).then(() => agent('c'))])",
        "await Promise.all([Promise.race([agent('a'), sleep()]), agent('b')]); await agent('c')",
    ];
    let [pause, timeout] = scripts.map(|script| {
        let body = format!("const sleep = () => new Promise(wake => setTimeout(wake, 500)); {script}");
        let launches = Launches::default();
        launches.launch(&body, json!([{ "prompt": "a", "fail": "api" }, after("b", 900)]));
        let records = launches.0.records();
        assert_eq!(fresh(&launches.launch(&body, json!([after("a", 10)]))), ["a", "c"], "{script}");
        records
    });
    assert_eq!(pause, timeout);
}

#[test]
fn a_timeout_that_won_wins_again_at_once_unless_the_call_was_edited() {
    let launches = Launches::default();
    launches.launch(WITH_TIMEOUT, json!([after("work", 99_000), after("slow", 5000)]));
    let again = launches.launch(WITH_TIMEOUT, json!([after("work", 10)]));
    assert_eq!((again.result, again.duration_ms), (Some(json!("timed out")), 0));

    let options = RunOptions { args: Some(json!("hurry")), ..launches.options() };
    assert_eq!(
        workflow(WITH_TIMEOUT).simulate(&simulator(json!([after("hurry", 10)])), options).result,
        Some(json!("hurry"))
    );
}

#[test]
fn a_call_in_flight_when_the_budget_ran_out_still_gets_to_finish() {
    let launches = Launches::default();
    let script =
        workflow("return (await parallel([0, 1, 2, 3, 4].map(n => () => agent('job ' + n)))).filter(Boolean).length");
    let options = || RunOptions { budget: Some(100), concurrency: Some(2), ..launches.options() };
    let cost = json!({ "text": "done", "tokens": 60, "delayMs": 1 });
    script.simulate(&simulator(json!([{ "prompt": "job 2", "fail": "stop", "delayMs": 9 }, cost])), options());
    assert_eq!(script.simulate(&simulator(json!([cost])), options()).result, Some(json!(3)));
}

/// A real back end with a default model.
struct Model<B>(&'static str, B);

impl<B: Backend> Backend for Model<B> {
    fn open(&self, request: Arc<AgentRequest>, reporter: Reporter) -> Box<dyn Conversation + '_> {
        self.1.open(request, reporter)
    }

    fn identify(&self, _: &AgentRequest) -> Result<Identity, Rejection> {
        Ok(Identity { model: Some(self.0.to_owned()), ..Identity::new("acme") })
    }
}

#[test]
fn a_result_of_another_model_needs_the_users_word_and_an_invented_one_never_passes() {
    let (launches, script) = (Launches::default(), workflow("return agent('a')"));
    let launch = |model: &'static str, keep_across_models| {
        let mut options = launches.options();
        options.resume.as_mut().unwrap().keep_across_models = keep_across_models;
        script.simulate(&Model(model, from_fn(move |_| async move { model })), options)
    };
    launches.launch("return agent('a')", json!([]));
    assert_eq!(launch("small", true).result, Some(json!("small")));
    assert_eq!(launch("large", true).result, Some(json!("small")));
    let report = launch("large", false);
    assert_eq!(report.result, Some(json!("large")));
    assert_eq!(
        report.calls[0].rerun.as_deref(),
        Some("it was answered by acme with small, and now goes to acme with large")
    );
}

#[test]
fn a_real_run_does_not_go_on_with_invented_replies() {
    let folder = tempfile::tempdir().unwrap();
    let mut run = Store::new(folder.path()).create(&workflow(""), None, &Settings::default()).unwrap();
    let simulated = Settings { simulated: true, ..Settings::default() };
    assert!(matches!(run.relaunch(&simulated, None), Err(StoreError::WouldSimulate(_))));
}

struct FullDisk;

impl Journal for FullDisk {
    fn append(&self, records: &[Record]) -> io::Result<()> {
        let has_result = records.iter().any(|record| matches!(record, Record::Result { .. }));
        if has_result { Err(io::ErrorKind::StorageFull.into()) } else { Ok(()) }
    }
}

#[tokio::test]
async fn the_script_never_sees_a_result_that_could_not_be_written() {
    let (script, agent) = (workflow("log(await agent('a'))"), from_fn(|_| async { "paid for" }));
    let options = RunOptions { journal: Some(Arc::new(FullDisk)), ..RunOptions::default() };
    for report in [script.simulate(&agent, options.clone()), script.run(agent.clone(), options).await] {
        assert_eq!((report.status, report.logs.len()), (Status::Stopped, 0));
        assert!(report.stop_reason.unwrap().starts_with("cannot write the journal"));
        assert_eq!(report.calls[0].result.as_deref(), Some(&json!("paid for")));
    }
}

/// Takes its time, and notes how many results come in each call.
#[derive(Default)]
struct SlowDisk(std::sync::Mutex<Vec<usize>>);

impl Journal for SlowDisk {
    fn append(&self, records: &[Record]) -> io::Result<()> {
        let results = records.iter().filter(|record| matches!(record, Record::Result { .. })).count();
        self.0.lock().unwrap().extend((results > 0).then_some(results));
        std::thread::sleep(Duration::from_millis(10));
        Ok(())
    }
}

#[tokio::test]
async fn a_fan_out_shares_its_syncs() {
    let disk = Arc::new(SlowDisk::default());
    let options = RunOptions { journal: Some(disk.clone()), concurrency: Some(100), ..RunOptions::default() };
    workflow("await pipeline(Array(100).fill('job'), job => agent(job))").run(from_fn(|_| async { "" }), options).await;
    let syncs = disk.0.lock().unwrap();
    assert!(syncs.iter().sum::<usize>() == 100 && syncs.len() <= 10, "{syncs:?}");
}
