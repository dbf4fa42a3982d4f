//! The built-in workflow (clause H5).

use serde_json::{Value, json};

use crate::project::Project;

/// Each angle finds three pages of its own and one that all find. Each page makes two claims.
fn research(votes: Value) -> Value {
    let angles = ["a", "b", "c", "d", "e"];
    let mut replies = vec![json!({ "label": "scope", "value": { "angles": angles } })];
    for (index, angle) in angles.into_iter().enumerate() {
        let shared = ["https://Example.org/a/0/", "http://www.example.org/a/0#top"][index % 2].to_owned();
        let urls = (0..3).map(|page| format!("https://example.org/{angle}/{page}")).chain([shared]);
        let sources: Value = urls.map(|url| json!({ "url": url, "title": "page" })).collect();
        replies.push(json!({ "label": angle, "value": { "sources": sources } }));
    }
    let claim = |weight| json!({ "claim": "It is so.", "quote": "so", "weight": weight });
    replies.push(json!({ "label": "page", "value": { "claims": [claim(5), claim(1)] } }));
    replies.extend(votes.as_array().cloned().unwrap());
    replies.push(json!({ "label": "report", "text": "The report." }));
    replies.push(json!({ "value": { "verdict": "holds", "reason": "seen" } }));
    let project = Project::new("").replies(replies.into());
    project.rhaiflow("run deep-research --args-text why? --replies replies.json --json").json()
}

#[test]
fn at_full_size_it_starts_97_agents_and_logs_what_it_drops() {
    let report = research(json!([]));
    assert_eq!(report["calls"].as_array().unwrap().len(), 97);
    assert_eq!(report["phases"], json!(["Scope", "Search", "Fetch", "Verify", "Synthesize"]));
    let logged = |start: &str| {
        report["logs"].as_array().unwrap().iter().filter(|line| line.as_str().unwrap().starts_with(start)).count()
    };
    assert_eq!((logged("Dropped a duplicate"), logged("Dropped a claim")), (5, 5));
}

#[test]
fn a_failed_sceptic_is_no_vote() {
    let refutes = |label| json!({ "label": label, "value": { "verdict": "refuted", "reason": "no" } });
    let fails = |label| json!({ "label": label, "fail": "api" });
    let report = research(json!([
        refutes("claim 1, sceptic 1"),
        refutes("claim 1, sceptic 2"),
        refutes("claim 2, sceptic 1"),
        fails("claim 2, sceptic 2"),
        fails("claim 3, sceptic 1"),
        fails("claim 3, sceptic 2"),
        fails("claim 4, sceptic 1"),
    ]));
    let counts = ["refuted", "notVerified", "verified"].map(|kind| report["result"][kind].as_array().unwrap().len());
    assert_eq!(counts, [1, 2, 22]);
}

#[test]
fn check_and_test_find_nothing_in_it() {
    let project = Project::new("");
    project.write("w.js", include_str!("../../src/catalog/deep-research.js"));
    assert_eq!(project.rhaiflow("check w.js --format json").json(), json!([]));
    assert_eq!(project.rhaiflow("test w.js --args-text why? --runs 60 --json").json()["findings"], json!([]));
}

#[test]
fn only_the_built_in_one_is_warned_of_agents_that_cannot_search() {
    let project = Project::new("");
    project.write("rhaiflow.toml", "backend = 'command'\nbackends.command.command = ['/bin/sh', '-c', ':']");
    project.rhaiflow("trust").expect(0, "");
    project.write("own.js", "export const meta = { name: 'deep-research', description: 'My own' }\nreturn 1");
    let is_warned = |line| project.rhaiflow(line).stderr.contains("cannot search the web");
    assert!(is_warned("run deep-research --args-text why?") && !is_warned("run own.js"));
}
