//! Runs that are interrupted or killed.

#![cfg(unix)]

use std::collections::HashSet;
use std::io::{BufRead, BufReader, Lines};
use std::process::{Child, ChildStderr, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

use crate::project::Project;
use crate::resume::fresh;

fn spawn(project: &Project, line: &str) -> (Child, Lines<BufReader<ChildStderr>>) {
    let mut child = project.command(line).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let lines = BufReader::new(child.stderr.take().unwrap()).lines();
    (child, lines)
}

/// A live run whose first agent has answered, and whose second never will.
fn hanging() -> (Project, Child, Lines<BufReader<ChildStderr>>) {
    let project = Project::new("await agent('quick'); await agent('slow'); return 'finished'");
    let project = project.replies(json!([{ "prompt": "slow", "fail": "hang" }, { "text": "ok" }]));
    let (child, mut lines) = spawn(&project, "run w.js --replies replies.json --real-time --store runs");
    assert!(lines.any(|line| line.unwrap().ends_with("> slow")));
    (project, child, lines)
}

#[test]
fn a_signal_stops_the_run_and_prints_the_command_that_resumes_it() {
    for signal in [Signal::INT, Signal::TERM] {
        let (project, mut child, lines) = hanging();
        kill_process(Pid::from_child(&child), signal).unwrap();
        let last = lines.last().unwrap().unwrap();
        assert!(last.starts_with("To go on: rhaiflow resume wf_") && last.ends_with("runs'"), "{last}");
        assert_eq!(child.wait().unwrap().code(), Some(4));
        let ran = project.rhaiflow("resume last --store runs --mock --json").expect(0, "still running");
        assert_eq!(fresh(&ran.json()), ["slow"]);
    }
}

#[test]
fn a_signal_stops_a_script_that_only_computes() {
    let project = Project::new("for (;;) try { for (;;) {} } catch {}");
    let (mut child, _lines) = spawn(&project, "run w.js --mock --store runs --max-steps 1000g --events events.jsonl");
    while std::fs::read(project.path("events.jsonl")).unwrap_or_default().is_empty() {
        std::thread::sleep(Duration::from_millis(5));
    }
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(4));
}

#[test]
fn the_lock_tells_a_live_run_from_a_crashed_one() {
    let (project, mut child, _lines) = hanging();
    let shown = project.rhaiflow("runs show last --store runs --json").json();
    assert_eq!((&shown["state"], &shown["calls"][0]["result"]), (&json!("running"), &json!("ok")));
    project.rhaiflow("resume last --store runs").expect(2, "still going");
    project.rhaiflow("runs rm last --store runs").expect(2, "still going");
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(project.rhaiflow("runs list --store runs --json").json()[0]["state"], "crashed");
    project.rhaiflow("resume last --store runs --mock").expect(0, "Reused 1 result");
}

#[test]
fn no_result_that_the_script_saw_is_lost_to_200_kills() {
    const SCRIPT: &str = "
        const ask = async prompt => { await agent(prompt); log('saw ' + prompt) }
        await pipeline(['a', 'b', 'c', 'd', 'e', 'f'], x => ask('one ' + x), (_, x) => ask('two ' + x))
        await Promise.all(['g', 'h', 'i'].map(async x => { await ask('three ' + x); await ask('four ' + x) }))";
    let mut random = fastrand::Rng::with_seed(8);
    let mut kills = 0;
    while kills < 200 {
        let delays: Vec<_> = ('a'..='i')
            .map(|x| json!({ "contains": format!(" {x}"), "text": "", "delayMs": random.u8(..4) }))
            .collect();
        let project = Project::new(SCRIPT).replies(delays.into());
        let mut seen = HashSet::new();
        let mut line = "run w.js --replies replies.json --real-time --store runs --concurrency 3";
        loop {
            let (mut child, mut lines) = spawn(&project, line);
            line = "resume last --real-time --store runs";
            // A replayed call prints two lines. Counting lines spreads the kills over the run on a machine of any speed.
            let mut printed: Vec<_> = lines.by_ref().take(random.usize(1..2 * seen.len() + 16)).collect();
            std::thread::sleep(Duration::from_micros(random.u64(..1500)));
            child.kill().unwrap();
            printed.extend(lines);
            let printed: Vec<String> = printed.into_iter().filter_map(Result::ok).collect();
            let after =
                |mark: &'static str| printed.iter().filter_map(move |line| Some(line.split_once(mark)?.1.to_owned()));
            assert_eq!(after("] > ").find(|started| seen.contains(started)), None, "it was paid for again");
            seen.extend(after("] saw "));
            match child.wait().unwrap().code() {
                None => kills += 1,
                Some(code) => break assert_eq!((code, seen.len()), (0, 18), "{printed:?}"),
            }
        }
    }
}
