//! `runs watch`, without a terminal.

use std::io::{BufRead, BufReader, Read};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::project::Project;

#[test]
fn a_run_that_has_ended_is_told_with_its_result_and_exit_code() {
    let project = Project::new("await agent('doomed'); return 'the result'").replies(json!([{ "fail": "api" }]));
    project.rhaiflow("run w.js --replies replies.json --store runs").expect(3, "1 failed");
    assert_eq!(project.rhaiflow("runs watch last --store runs").expect(3, "> doomed").stdout, "the result\n");

    let events = project.rhaiflow("runs watch last --store runs --json").stdout;
    let last: Value = serde_json::from_str(events.lines().last().unwrap()).unwrap();
    assert_eq!(last["type"], "runEnded");
}

#[test]
fn a_live_run_is_followed_until_its_process_dies() {
    let project = Project::new("await agent('slow')").replies(json!([{ "text": "late", "delayMs": 600_000 }]));
    let start_until_the_agent_runs = |line: &str| {
        let mut child = project.command(line).stderr(Stdio::piped()).spawn().unwrap();
        let mut stderr = BufReader::new(child.stderr.take().unwrap());
        assert!((&mut stderr).lines().any(|line| line.unwrap().ends_with("> slow")));
        (child, stderr)
    };
    let (mut driver, _) = start_until_the_agent_runs("run w.js --replies replies.json --real-time --store runs");
    let (mut watcher, mut stderr) = start_until_the_agent_runs("runs watch last --store runs");
    assert!(watcher.try_wait().unwrap().is_none());
    driver.kill().and_then(|()| driver.wait()).unwrap();

    let mut rest = String::new();
    stderr.read_to_string(&mut rest).unwrap();
    assert!(rest.contains("ended without a report") && rest.contains("To go on: rhaiflow resume"), "{rest}");
    assert_eq!(watcher.wait().unwrap().code(), Some(4));
}
