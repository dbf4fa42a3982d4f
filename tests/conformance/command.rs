//! `rhaiflow conform`, with one-line shell commands as adapters.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

const BINARY: &str = env!("CARGO_BIN_EXE_rhaiflow");
const CASES: &str = "
cases:
  - { name: gives one, clauses: [P1], body: return 1, expect: { result: 1 } }
  - { name: gives <two>, clauses: [B1, P2], body: return 2, options: { budget: 5 }, expect: { result: 2 } }
";
const ALWAYS_ONE: &str = r#"echo '{"status": "completed", "result": 1}'"#;

/// A working directory that holds [`CASES`].
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("cases.yaml", CASES);
        folder
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// The exit code, and stdout followed by stderr.
    fn conform(&self, args: &[&str]) -> (i32, String) {
        let output = Command::new(BINARY).current_dir(&self.0).arg("conform").args(args).output().unwrap();
        (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    }

    fn adapt(&self, adapter: &str, args: &[&str]) -> (i32, String) {
        self.conform(&[&["cases.yaml", "--adapter", adapter], args].concat())
    }

    fn outcomes(&self, adapter: &str, args: &[&str]) -> (i32, Value) {
        let (code, output) = self.adapt(adapter, &[args, &["--format", "json"]].concat());
        let report: Value = serde_json::from_str(&output).unwrap();
        (code, report["cases"].as_array().unwrap().iter().map(|case| case["outcome"].clone()).collect())
    }
}

#[test]
fn the_built_in_suite_gives_the_same_through_an_adapter() {
    let (folder, args) = (Folder::new(), ["--filter", "r5,N", "--format", "json"]);
    let direct = folder.conform(&args);
    let adapted = folder.conform(&[&args[..], &["--adapter", &format!("'{BINARY}' conform --as-adapter")]].concat());
    assert_eq!(direct.0, 0, "{}", direct.1);
    assert_eq!(direct, adapted);
    let report: Value = serde_json::from_str(&direct.1).unwrap();
    assert!(report["groups"]["N"]["passed"].as_u64() > Some(0) && report["groups"].get("S").is_none());
}

#[test]
fn a_failure_is_shown_in_each_format() {
    let folder = Folder::new();
    let shown = ["text", "markdown", "junit"].map(|format| {
        let (code, output) = folder.adapt(ALWAYS_ONE, &["--format", format]);
        assert_eq!(code, 1);
        output
    });
    insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!("formats", shown.join("\n"));
    });
}

#[test]
fn an_adapter_that_gives_no_report_passes_nothing() {
    for adapter in ["true", "cat", "echo hello", "echo {}", "exit 3", "./missing"] {
        assert_eq!(Folder::new().outcomes(adapter, &[]), (1, json!(["crashed", "crashed"])), "{adapter}");
    }
}

#[test]
fn a_crash_shows_the_end_of_stderr_as_text() {
    let (_, output) = Folder::new().adapt(r"printf 'bad \033[2J news' >&2; exit 3", &[]);
    assert!(output.contains("the adapter printed nothing (exit status: 3)") && output.contains("news"), "{output}");
    assert!(!output.contains('\u{1b}'));
}

#[test]
fn an_adapter_may_lack_only_what_a_case_needs() {
    let (folder, lacking) = (Folder::new(), r#"echo '{"unsupported": "budget"}'"#);
    let honest = format!(r#"if grep -q '"needs":\["budget"'; then {lacking}; else {ALWAYS_ONE}; fi"#);
    assert_eq!(folder.outcomes(&honest, &[]), (0, json!(["passed", "unsupported"])));
    assert_eq!(folder.outcomes(lacking, &[]), (1, json!(["crashed", "unsupported"])));
    assert_eq!(folder.outcomes(lacking, &["--filter", "B1"]), (1, json!(["unsupported"])));
}

#[test]
fn a_slow_adapter_times_out_and_its_files_are_removed() {
    let folder = Folder::new();
    let outcomes = folder.outcomes("echo \"$TMPDIR\" > scratch; sleep 600", &["--timeout", "2", "--case", "one"]);
    assert_eq!(outcomes, (1, json!(["timedOut"])));
    assert!(!fs::exists(folder.read("scratch").trim()).unwrap());
}

#[test]
fn what_an_adapter_leaves_running_is_ended() {
    let outcomes = Folder::new().outcomes(&format!("sleep 600 & {ALWAYS_ONE}"), &["--case", "one"]);
    assert_eq!(outcomes, (0, json!(["passed"])));
}

#[test]
fn an_adapter_is_not_told_what_is_expected() {
    let folder = Folder::new();
    folder.adapt("cat > request", &["--case", "one"]);
    assert!(folder.read("request").contains("return 1") && !folder.read("request").contains("expect"));
    assert_eq!(folder.conform(&["cases.yaml", "--case", "one", "--print-requests"]).1.trim(), folder.read("request"));
}

#[test]
fn known_failures_are_let_through_and_stale_ones_are_not() {
    let (folder, known) = (Folder::new(), ["--known-failures", "known"]);
    folder.write("known", "\u{feff}# no budgets yet\r\ngives <two>\r\n");
    assert_eq!(folder.adapt(ALWAYS_ONE, &known).0, 0);
    assert_eq!(folder.adapt(ALWAYS_ONE, &[&known[..], &["--case", "one"]].concat()).0, 0);

    folder.write("known", "# kept\ngives one\nis gone\n");
    let (code, output) = folder.adapt(ALWAYS_ONE, &[&known[..], &["--case", "one"]].concat());
    assert!(code == 1 && output.contains("stale gives one") && output.contains("stale is gone"), "{output}");

    assert_eq!(folder.adapt(ALWAYS_ONE, &[&known[..], &["--update-known-failures"]].concat()).0, 0);
    assert_eq!(folder.read("known"), "# kept\ngives <two>\n");
}

#[test]
fn bad_usage_is_named() {
    let table: [(&[&str], &str); 4] = [
        (&["--filter", "P,Q7"], "\"Q7\""),
        (&["--filter", "C5"], "no case of this profile"),
        (&["--known-failures", "missing.txt"], "missing.txt"),
        (&["missing.yaml"], "missing.yaml"),
    ];
    for (args, cause) in table {
        let (code, output) = Folder::new().conform(args);
        assert!(code == 2 && output.contains(cause) && output.lines().count() == 1, "{output}");
    }
}
