//! `rhaiflow runs`.

use serde_json::json;

use crate::project::Project;
use crate::resume::{completed, stored};

#[test]
fn show_has_each_agent_in_full() {
    let replies =
        json!([{ "prompt": "job 1", "fail": "api" }, { "text": "two\nlines", "tokens": 12, "delayMs": 1500 }]);
    let (project, folder) = stored(replies, 3);
    let id = folder.file_name().unwrap().to_str().unwrap();
    let shown = project.rhaiflow("runs show last --store runs").expect(0, "").stdout;
    let lines: Vec<&str> = shown.lines().filter(|line| !line.starts_with("folder")).collect();
    insta::assert_snapshot!(lines.join("\n").replace(id, "RUN_ID"));
    assert_eq!(
        project.rhaiflow("runs show last --store runs --json").json()["calls"][2]["reason"],
        "simulated API error"
    );
}

#[test]
fn each_agent_has_a_transcript_named_after_its_id_in_the_journal() {
    let (_project, folder) = completed();
    assert!(std::fs::read_to_string(folder.join("journal.jsonl")).unwrap().contains(r#""agentId":"1-4""#));
    let transcript = std::fs::read_to_string(folder.join("agents/1-4.jsonl")).unwrap();
    assert!(transcript.contains(r#""prompt":"sum up""#) && transcript.contains(r#""result":"done""#), "{transcript}");
}

#[cfg(unix)]
#[test]
fn a_run_is_private_to_its_user() {
    use std::os::unix::fs::PermissionsExt;

    let (_project, folder) = completed();
    let entries = std::fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
    for path in entries.chain([folder.clone()]) {
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0, "{}", path.display());
    }
}

#[test]
fn prune_spares_what_is_recent_or_could_be_resumed() {
    let project = Project::new("if (args) throw 'no'");
    let states = || {
        let runs = project.rhaiflow("runs --store runs --json").json();
        runs.as_array().unwrap().iter().map(|run| run["state"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    project.rhaiflow("run w.js --mock --store runs").expect(0, "");
    project.rhaiflow("run w.js --mock --store runs --args true").expect(1, "To go on: rhaiflow resume wf_");
    for flags in ["", " --older-than 0s --dry-run", " --older-than 0s --keep 2"] {
        project.rhaiflow(&format!("runs prune --store runs{flags}")).expect(0, "");
        assert_eq!(states().len(), 2);
    }
    project.rhaiflow("runs prune --store runs --older-than 0s").expect(0, "");
    assert_eq!(states(), ["failed"]);
    project.rhaiflow("runs rm last --store runs").expect(0, "");
    assert!(states().is_empty());
}

#[test]
fn a_damaged_run_does_not_hide_the_others_and_can_be_removed() {
    let (project, _) = completed();
    std::fs::create_dir(project.path("runs/wf_damaged")).unwrap();
    project.write("runs/wf_damaged/run.json", "{");
    let listed = project.rhaiflow("runs list --store runs").expect(0, "damaged");
    assert!(listed.stdout.contains("completed"));
    project.rhaiflow("runs rm damaged --store runs").expect(0, "");
    assert!(!project.path("runs/wf_damaged").exists());
}

#[test]
fn a_launch_that_cannot_write_its_events_leaves_the_store_as_it_was() {
    let project = Project::new("return agent('a')");
    project.rhaiflow("run w.js --mock --store runs").expect(0, "");
    let before = project.rhaiflow("runs list --store runs --json").json();
    for launch in ["run w.js --mock", "resume last"] {
        project.rhaiflow(&format!("{launch} --store runs --events nowhere/events.jsonl")).expect(2, "cannot write");
        assert_eq!(project.rhaiflow("runs list --store runs --json").json(), before, "{launch}");
    }
}
