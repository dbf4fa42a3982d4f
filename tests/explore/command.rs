//! The commands, and the files that they read and write.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::script;

const FRAGILE: &str = "const text = await agent(\"It's late\")\nreturn text.length";
const SOUND: &str = "const text = await agent(\"It's late\")\nlog('asked')\nreturn { length: text?.length ?? 0 }";

struct Project(TempDir);

impl Project {
    fn with(name: &str, body: &str) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        project.write(name, &script(body));
        project
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// What the command printed, which must have exited with `code`.
    #[track_caller]
    fn run(&self, code: i32, arguments: &[&str]) -> String {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rhaiflow"));
        let output = command.current_dir(&self.0).env("RHAIFLOW_STORE", "store").args(arguments).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(code), "{stdout}{stderr}");
        if code == 2 { stderr } else { stdout }
    }

    #[track_caller]
    fn json(&self, code: i32, arguments: &[&str]) -> Value {
        serde_json::from_str(&self.run(code, &[arguments, &["--json"]].concat())).unwrap()
    }
}

#[test]
fn a_finding_is_shown_with_a_command_that_reproduces_it() {
    let project = Project::with("café flow.js", FRAGILE);
    let text = project.run(1, &["test", "café flow.js"]);
    assert!(text.starts_with("error[crash]: if the agent at line 2 fails, line 3 throws TypeError"), "{text}");
    let command = r#"printf %s '{"replies":[{"label":"It'\''s late","fail":"api"}]}' | rhaiflow run 'café flow.js' --mock --replies -"#;
    assert!(text.contains(command) && text.contains("1 finding; ") && text.contains("1 of 1 call sites"), "{text}");

    let finding = &project.json(1, &["test", "."])["findings"][0];
    assert_eq!(
        [&finding["file"], &finding["line"], &finding["kind"]],
        [&json!("café flow.js"), &json!(3), &json!("crash")]
    );
    project.write("replies.json", &json!({ "replies": finding["replies"] }).to_string());
    assert_eq!(project.json(1, &["run", "café flow.js", "--mock", "--replies", "replies.json"])["error"]["line"], 3);
}

#[test]
fn a_saved_finding_fails_until_it_is_fixed_in_any_way() {
    let project = Project::with("flow.js", FRAGILE);
    let own =
        "\u{feff}# Mine.\r\ncases:\r\n    - name: counts\r\n      workflow: flow.js\r\n      replies: [{ text: four }]";
    project.write("flow.test.yaml", own);
    project.run(1, &["test", "flow.js", "--save"]);
    let saved = project.read("flow.test.yaml");
    assert!(saved.starts_with(own), "{saved}");
    project.run(1, &["test", "flow.js", "--save"]);
    assert_eq!(project.read("flow.test.yaml"), saved);
    assert!(project.run(1, &["test", "flow.test.yaml"]).contains("1 passed, 1 failed"));

    for fixed in [SOUND, "if (!await agent(\"It's late\")) throw new Error('No answer.')"] {
        project.write("flow.js", &script(fixed));
        assert!(project.run(0, &["test", "flow.js"]).contains("2 passed, 0 failed"));
    }
}

#[test]
fn a_file_that_cannot_be_added_to_is_left_alone() {
    let project = Project::with("flow.js", FRAGILE);
    let own = "cases: [{ name: one, body: return 1 }]";
    project.write("flow.test.yaml", own);
    assert!(project.run(2, &["test", "flow.js", "--save"]).contains("cannot add to flow.test.yaml"));
    assert_eq!(project.read("flow.test.yaml"), own);
}

#[test]
fn a_failed_test_shows_a_diff_in_every_format() {
    let project = Project::with("flow.js", "return { names: Array(12).fill('same name').concat(await agent('ask')) }");
    let names = [vec!["same name"; 12], vec!["<old>"]].concat();
    let case = json!({ "name": "lists", "workflow": "flow.js", "replies": [{ "text": "new" }], "expect": { "result": { "names": names } } });
    project.write("flow.test.json", &json!({ "cases": [case] }).to_string());
    let text = project.run(1, &["test", "flow.js", "--no-explore"]);
    assert!(
        text.contains("FAILED lists") && text.contains("-    \"<old>\"") && text.contains("+    \"new\""),
        "{text}"
    );
    assert_eq!(project.json(1, &["test", "flow.js"])["tests"][0]["differences"][0]["field"], "result");
    let xml = project.run(1, &["test", "flow.js", "--format", "junit"]);
    assert!(xml.contains(r#"tests="2" failures="1""#) && xml.contains("&lt;old&gt;"), "{xml}");
}

#[test]
fn a_snapshot_is_written_only_on_request_and_over_nothing_else() {
    let project = Project::with("flow.js", SOUND);
    let cases = |snapshot| {
        format!("cases:\n- {{ name: trace, workflow: flow.js, replies: [{{ text: hi }}], snapshot: {snapshot} }}")
    };
    project.write("flow.test.yaml", &cases("snapshots/trace.txt"));
    assert!(project.run(1, &["test", "flow.test.yaml"]).contains("--update writes it"));
    project.run(0, &["test", "flow.test.yaml", "--update"]);
    project.write("snapshots/trace.txt", &project.read("snapshots/trace.txt").replace('\n', "\r\n"));
    project.run(0, &["test", "flow.test.yaml"]);

    project.write("flow.js", &script(&SOUND.replace("asked", "told")));
    assert!(project.run(1, &["test", "flow.test.yaml"]).contains("+0 log \"told\""));
    project.write("flow.test.yaml", &cases("flow.js"));
    assert!(project.run(1, &["test", "flow.test.yaml", "--update"]).contains("not overwritten"));
}

#[test]
fn a_stored_run_becomes_a_test() {
    let body = "const schema = { type: 'object' }, order = []
        await pipeline(['a', 'b', 'c', 'd'], async name => order.push([name, await agent(`Read ${name}`, { label: 'read' })]))
        return [order, args, await agent('Judge', { label: 'judge', schema }).catch(error => error.name)]";
    let project = Project::with("flow.js", body);
    let replies = json!([{ "prompt": "Read b", "fail": "skip" }, { "label": "judge", "fail": "no-output" }]);
    project.write("replies.json", &json!({ "replies": replies }).to_string());
    let report = project
        .json(3, &["run", "flow.js", "--mock", "--replies", "replies.json", "--args", "[1]", "--store", "store"]);
    let id = report["runId"].as_str().unwrap();
    assert!(project.run(0, &["test", "--from-run", id]).contains("1 passed, 0 failed"));

    project.write("flow.js", &script(&body.replace("'Judge'", "'Judge well'")));
    assert!(project.run(1, &["test", "flow.js", "--no-explore"]).contains("Judge well"));
    project.run(0, &["test", "flow.js", "--no-explore", "--update"]);
    project.write("flow.js", &script(&body.replace("[order,", "[order.reverse(),")));
    project.run(1, &["test", "flow.js", "--no-explore", "--update"]);
}

#[test]
fn bad_input_is_refused_by_name() {
    let project = Project::with("flow.js", "return Date.now()");
    assert!(project.run(2, &["test", "flow.js"]).contains("Date.now"));
    assert!(project.run(2, &["plan", "flow.js"]).contains("Date.now"));
    assert!(project.run(2, &["test", "absent.js"]).contains("absent.js"));
    assert!(project.run(2, &["test", "flow.js", "--no-explore"]).contains("no written tests"));
    project.write("flow.test.yaml", "cases:\n- { name: one, body: '', expects: {} }");
    assert!(project.run(2, &["test", "flow.test.yaml"]).contains("expects"));
}

#[test]
fn a_plan_in_every_format() {
    let project = Project::with("flow.js", "phase('Read')\nawait pipeline(args, file => agent(file))");
    assert!(project.run(0, &["plan", "flow.js"]).contains("no bound, line 3: the count comes from `args`"));
    let total = &project.json(0, &["plan", "flow.js", "--args", r#"["a", "b"]"#])["total"];
    assert_eq!(
        *total,
        json!({ "min": 2, "minBasis": "proven", "max": { "count": 2, "basis": "proven" }, "maxSeen": 2 })
    );
    assert!(project.run(0, &["plan", "flow.js", "--format", "mermaid"]).starts_with("flowchart TD"));
}

#[test]
fn an_extension_may_be_in_capitals() {
    let project = Project::with("a.JS", SOUND);
    let case = "{ name: one, workflow: a.JS, replies: [{ text: ok }], expect: { result: { length: 2 } } }";
    project.write("a.test.YAML", &format!("cases: [{case}]"));
    assert_eq!(project.json(0, &["test", "a.test.YAML"])["tests"][0]["passed"], true);
    let found = project.json(0, &["test", "."]);
    assert_eq!((&found["tests"][0]["passed"], &found["scripts"][0]["findings"]), (&json!(true), &json!(0)));
}
