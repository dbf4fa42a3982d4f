//! What users hand `run`, good and bad.

use serde_json::json;

use crate::project::{META, Project};

#[test]
fn bad_input_gets_one_line_that_names_the_cause() {
    let project = Project::new("return agent('a')");
    project.write("latin1.js", b"// caf\xe9\n");
    project.write("cut.json", r#"{"k":"#);
    project.write("typo.json", r#"{ "replies": [{ "txet": "a" }] }"#);
    project.write("both.json", r#"{ "replies": [{ "text": "a" }, { "text": "a", "fail": "api" }] }"#);
    project.write("list.json", r#"[{ "text": "a" }]"#);
    std::fs::create_dir(project.path("folder.js")).unwrap();
    for (line, cause) in [
        ("run missing.js --mock", "no such file"),
        ("run folder.js --mock", "folder"),
        ("run latin1.js --mock", "not UTF-8"),
        (r#"run w.js --mock --args {"k":"#, "--args is not JSON"),
        ("run w.js --mock --args-file cut.json", "cut.json is not JSON"),
        ("run w.js --mock --args-file missing.json", "cannot read missing.json"),
        ("run w.js --replies cut.json", "cut.json"),
        ("run w.js --replies typo.json", "txet"),
        ("run w.js --replies both.json", "reply 2"),
        ("run w.js --replies list.json", "\"replies\""),
        ("run w.js --mock --store w.js", "cannot write"),
        ("run w.js --mock --events nowhere/events.jsonl", "cannot write"),
        ("run w.js", "--mock"),
    ] {
        let ran = project.rhaiflow(line).expect(2, cause);
        assert_eq!((ran.stderr.lines().count(), ran.stdout.as_str()), (1, ""), "{line}: {}", ran.stderr);
    }
}

#[test]
fn numbers_out_of_range_are_usage_errors() {
    let project = Project::new("");
    for flag in ["--concurrency 0", "--concurrency 1001", "--budget lots", "--budget 0.5", "--max-memory 1X"] {
        project.rhaiflow(&format!("run w.js --mock {flag}")).expect(2, "invalid value");
    }
}

#[test]
fn args_and_the_budget_reach_the_script() {
    let project = Project::new("return [typeof args, args, budget.total]");
    project.write("args.json", "\u{feff}{\r\n\"k\": \"é\"}\r\n");
    for (flags, expected) in [
        ("--budget 1.5k", json!(["undefined", null, 1500])),
        ("--args null", json!(["object", null, null])),
        ("--args -1", json!(["number", -1, null])),
        ("--args-text [1]", json!(["string", "[1]", null])),
        ("--args-file args.json", json!(["object", { "k": "é" }, null])),
    ] {
        assert_eq!(project.rhaiflow(&format!("run w.js --mock {flags}")).json(), expected);
    }
}

#[test]
fn files_saved_on_windows_give_the_same_keys() {
    let project = Project::new("return agent(`one\ntwo →`)");
    project.write("saved.js", format!("\u{feff}{META}return agent(`one\ntwo →`)").replace('\n', "\r\n"));
    project.write("replies.json", "\u{feff}{ \"replies\": [\r\n{ \"prompt\": \"one\\ntwo →\", \"text\": \"ok\" }] }");
    project.rhaiflow("run w.js --replies replies.json --store runs").expect(0, "");
    let report = project.rhaiflow("resume last --script saved.js --store runs --json").json();
    assert_eq!((&report["result"], &report["calls"][0]["cached"]), (&json!("ok"), &json!(true)));
}

#[test]
fn a_simulated_run_writes_nothing_unless_asked() {
    let project = Project::new("return agent('a')");
    project.rhaiflow("run w.js --mock").expect(0, "simulated");
    assert_eq!(std::fs::read_dir(project.path("")).unwrap().count(), 1);
}

#[test]
fn the_help_of_each_command_begins_with_its_line_in_the_list() {
    let project = Project::new("");
    let help = project.rhaiflow("--help").stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).map_while(|it| it.trim().split_once(' '));
    let commands: Vec<_> = listed.filter(|(name, _)| *name != "help").collect();
    assert!(commands.len() > 10, "{help}");
    for (name, about) in commands {
        assert_eq!(project.rhaiflow(&format!("{name} --help")).stdout.lines().next(), Some(about.trim()));
    }
}
