//! `rhaiflow resume`.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::project::{META, Project, finish};

const STEPS: &str = "
const plan = await agent('plan ' + args.topic, { label: 'plan' })
const parts = await parallel([0, 1, 2].map(n => () => agent('job ' + n)))
return agent('sum up', { label: 'sum' })";

/// A stored run of [`STEPS`], and its folder.
pub fn stored(replies: Value, code: i32) -> (Project, PathBuf) {
    let project = Project::new(STEPS).replies(replies);
    let line = r#"run w.js --replies replies.json --store runs --args {"topic":"owls"} --concurrency 4 --json"#;
    let report = project.rhaiflow(line).expect(code, "").json();
    let folder = project.path("runs").join(report["runId"].as_str().unwrap());
    (project, folder)
}

pub fn completed() -> (Project, PathBuf) {
    stored(json!([{ "text": "done", "tokens": 10 }]), 0)
}

/// The labels of the calls that were not replayed.
pub fn fresh(report: &Value) -> Vec<&str> {
    let calls = report["calls"].as_array().unwrap().iter();
    calls.filter(|call| call["cached"] == false).map(|call| call["label"].as_str().unwrap()).collect()
}

#[test]
fn the_stored_args_and_back_end_are_used_from_any_folder() {
    let (project, folder) = completed();
    let id = folder.file_name().unwrap().to_str().unwrap();
    let mut command = project.command(&format!("resume {} --json", &id[..7]));
    let ran =
        finish(command.current_dir("/").env("RHAIFLOW_STORE", project.path("runs"))).expect(0, "Reused 5 results");
    let report = ran.json();
    assert_eq!((&report["runId"], &report["calls"][0]["prompt"]), (&json!(id), &json!("plan owls")));
    assert!(fresh(&report).is_empty());
}

#[test]
fn a_flag_overrides_what_is_stored_from_then_on() {
    let (project, _) = completed();
    assert_eq!(fresh(&project.rhaiflow(r#"resume last --store runs --args {"topic":"bats"} --json"#).json()).len(), 5);
    assert_eq!(project.rhaiflow("resume last --store runs --json").json()["calls"][0]["prompt"], "plan bats");
}

#[test]
fn each_rule_says_why_the_first_miss_missed() {
    for (rule, expected) in [("independent", &["job 0", "sum"][..]), ("prefix", &["job 0", "job 1", "job 2", "sum"])] {
        let (project, _) = stored(json!([{ "prompt": "job 0", "fail": "api" }, { "text": "done" }]), 3);
        let ran = project.rhaiflow(&format!("resume last --store runs --mock --json --rule {rule}"));
        assert_eq!(fresh(&ran.expect(0, "'job 0': it had failed").json()), expected);
    }
}

#[test]
fn the_saved_copy_runs_and_a_changed_original_is_pointed_out() {
    let (project, folder) = completed();
    project.write("w.js", format!("{META}{}", STEPS.replace("sum up", "sum it up")));
    let ran = project.rhaiflow("resume last --store runs --json").expect(0, "w.js has changed since");
    assert!(fresh(&ran.json()).is_empty());
    assert_eq!(fresh(&project.rhaiflow("resume last --store runs --script w.js --json").json()), ["sum"]);

    let copy = folder.join("script.js");
    fs::write(&copy, fs::read_to_string(&copy).unwrap().replace("[0, 1, 2]", "[0, 1, 7]")).unwrap();
    assert_eq!(fresh(&project.rhaiflow("resume last --store runs --json").json()), ["job 7", "sum"]);
}

#[test]
fn children_are_saved_as_they_ran() {
    let project = Project::new("return workflow({ scriptPath: 'child.js' })");
    project.write("child.js", format!("{META}return agent('v1')"));
    project.rhaiflow("run w.js --mock --store runs").expect(0, "");
    project.write("child.js", format!("{META}return agent('v2')"));
    let ran = project.rhaiflow("resume last --store runs --json").expect(0, "child.js has changed since");
    assert!(fresh(&ran.json()).is_empty());
    assert_eq!(fresh(&project.rhaiflow("resume last --store runs --script w.js --json").json()), ["v2"]);
}

#[test]
fn a_broken_edit_loses_no_result() {
    let (project, _) = completed();
    project.write("refused.js", "return 1");
    project.write("throws.js", format!("{META}await agent('plan owls'); null.x"));
    project.rhaiflow("resume last --store runs --script refused.js").expect(2, "meta");
    project.rhaiflow("resume last --store runs --script throws.js").expect(1, "TypeError");
    assert!(fresh(&project.rhaiflow("resume last --store runs --script w.js --json").json()).is_empty());
}

#[test]
fn from_throws_away_a_result_and_what_followed() {
    let (project, _) = completed();
    project.rhaiflow("resume last --store runs --from nobody").expect(2, "no result of this run has the label");
    let report = finish(project.command("resume last --store runs --json --from").arg("job 1")).json();
    assert_eq!(fresh(&report), ["job 1", "sum"]);
}

fn contents(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let read =
        |path: PathBuf| if path.is_dir() { contents(&path) } else { vec![(path.clone(), fs::read(path).unwrap())] };
    let mut files: Vec<_> = paths.flat_map(read).collect();
    files.sort();
    files
}

#[test]
fn a_dry_run_changes_nothing() {
    let (project, folder) = stored(json!([{ "prompt": "job 1", "fail": "skip" }, { "text": "done", "tokens": 5 }]), 3);
    let before = contents(&folder);
    insta::assert_snapshot!(project.rhaiflow("resume last --store runs --dry-run").expect(0, "").stdout);
    assert!(contents(&folder) == before);
}

#[test]
fn a_torn_last_line_costs_only_that_record() {
    let (project, folder) = completed();
    let journal = folder.join("journal.jsonl");
    let whole = fs::read(&journal).unwrap();
    for (cut, lost) in [(1, &[][..]), (2, &["sum"]), (90, &["sum"])] {
        fs::write(&journal, &whole[..whole.len() - cut]).unwrap();
        assert_eq!(fresh(&project.rhaiflow("resume last --store runs --json").json()), lost);
        assert!(fresh(&project.rhaiflow("resume last --store runs --json").json()).is_empty());
    }
}

#[test]
fn damage_elsewhere_is_named_and_left_alone() {
    let (project, folder) = completed();
    let journal = folder.join("journal.jsonl");
    let whole = fs::read_to_string(&journal).unwrap();
    for (from, to, cause) in [("\"result\"", "\"resu", "line 3"), ("\"format\":1", "\"format\":2", "newer rhaiflow")] {
        fs::write(&journal, whole.replacen(from, to, 1)).unwrap();
        let before = contents(&folder);
        project.rhaiflow("resume last --store runs").expect(2, cause);
        assert!(contents(&folder) == before);
    }
}

#[test]
fn an_unknown_run_is_refused() {
    let (project, _) = completed();
    for id in ["wf_00000000-000", "../runs", "wf_"] {
        project.rhaiflow(&format!("resume {id} --store runs")).expect(2, "there is no run");
    }
}

#[test]
fn a_run_of_format_1_still_opens() {
    let project = Project::new("");
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/run/format-1");
    for (path, bytes) in contents(&fixture) {
        let copy = project.path("runs").join(path.strip_prefix(&fixture).unwrap());
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::write(copy, bytes).unwrap();
    }
    assert_eq!(project.rhaiflow("runs list --store runs --json").json()[0]["state"], "stopped");
    project.rhaiflow("runs show last --store runs").expect(0, "");
    let report = project.rhaiflow("resume last --store runs --json").expect(0, "Reused 6 results").json();
    assert_eq!(fresh(&report), ["sum up"]);
}
