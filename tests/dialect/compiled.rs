//! The files that `rhaiflow compile` writes.

use std::path::Path;
use std::process::{Command, Output};

use rhaiflow::runtime::LoadError;
use rhaiflow::{RunOptions, Workflow};
use serde_json::{Value, json};

use crate::{compile, result_of, simulate, source};

const JAVASCRIPT: &str = "export const meta = { name: 'two', description: 'Two calls' }
                          return [await agent('one'), await agent('two')]";

fn rhaiflow(folder: &Path, args: &str) -> Output {
    Command::new(env!("CARGO_BIN_EXE_rhaiflow")).current_dir(folder).args(args.split(' ')).output().unwrap()
}

fn report(output: Output) -> Value {
    serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)))
}

#[test]
fn bytecode_runs_like_its_script() {
    let body = r#"let seen = [];
                  for word in ["a", "b"] { parallel([|| seen.push(switch word { "a" => agent(word), _ => 0.5 })]); }
                  if args != () { throw "asked to"; }
                  seen"#;
    let bytecode = compile(body).to_bytecode().unwrap();
    assert_eq!(bytecode, compile(body).to_bytecode().unwrap());
    let loaded = Workflow::from_bytes("any name", &bytecode).unwrap();
    assert_eq!((loaded.bytes(), loaded.meta().name.as_str()), (&bytecode[..], "test"));
    assert_eq!(result_of(simulate(&loaded, RunOptions::default())), json!(["A", 0.5]));
    let error = std::thread::spawn(move || simulate(&loaded, RunOptions::with_args(1).unwrap()).error).join().unwrap();
    assert_eq!(error.map(|error| (error.file.unwrap().to_string(), error.line)), Some(("test.rhai".into(), Some(4))));
}

#[test]
fn every_change_to_a_file_is_refused() {
    let bytecode = compile("agent(\"a\")").to_bytecode().unwrap();
    for index in 0..bytecode.len() {
        let mut changed = bytecode.clone();
        changed[index] ^= 1;
        for bytes in [&changed, &bytecode[..index]] {
            let error = Workflow::from_bytes("a.rfb", bytes).unwrap_err();
            assert!(matches!(error, LoadError::Damaged { .. } | LoadError::OtherVersion { .. }), "{index}: {error}");
        }
    }
}

#[test]
fn another_version_is_named() {
    let error = Workflow::from_bytes("old", b"\x89rhaiflow 0.0.1\nwhatever it wrote").unwrap_err().to_string();
    assert!(error.starts_with("old was compiled by rhaiflow 0.0.1, and this is "), "{error}");
}

#[test]
fn a_run_of_a_compiled_file_resumes() {
    let rhai = source(r#"[agent("one"), agent("two")]"#);
    for (name, text) in [("é.js", JAVASCRIPT), ("é.rhai", rhai.text())] {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        std::fs::write(folder.join(name), text).unwrap();
        std::fs::write(folder.join("stop.json"), r#"{"replies":[{"prompt":"one","text":"1"},{"fail":"stop"}]}"#)
            .unwrap();
        std::fs::write(folder.join("go.json"), r#"{"replies":[{"text":"2"}]}"#).unwrap();
        assert!(rhaiflow(folder, &format!("compile {name}")).status.success());
        std::fs::remove_file(folder.join(name)).unwrap();

        let stopped = report(rhaiflow(folder, "run é.rfb --replies stop.json --store runs --json"));
        assert_eq!(stopped["status"], "stopped");
        std::fs::remove_file(folder.join("é.rfb")).unwrap();
        let resume = format!("resume {} --replies go.json --store runs --json", stopped["runId"].as_str().unwrap());
        assert_eq!(report(rhaiflow(folder, &resume))["result"], json!(["1", "2"]));
    }
}

#[test]
fn compile_keeps_the_script_and_writes_nothing_for_a_bad_one() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    std::fs::write(folder.join("good.js"), JAVASCRIPT).unwrap();
    std::fs::write(folder.join("bad.rhai"), "1").unwrap();
    assert_eq!(rhaiflow(folder, "compile good.js -o ./good.js").status.code(), Some(2));
    assert_eq!(std::fs::read_to_string(folder.join("good.js")).unwrap(), JAVASCRIPT);
    assert_eq!(rhaiflow(folder, "compile bad.rhai").status.code(), Some(2));
    assert!(!folder.join("bad.rfb").exists());
    assert!(Workflow::from_bytes("piped", &rhaiflow(folder, "compile good.js -o -").stdout).is_ok());
}

#[test]
fn every_javascript_example_compiles() {
    for path in crate::examples::examples("js") {
        let script = Workflow::read(&path).unwrap();
        let compiled = Workflow::from_bytes("example.rfb", &script.to_bytecode().unwrap()).unwrap();
        let [expected, actual] = [script, compiled].map(|workflow| crate::examples::behaviour(&workflow, 1, None));
        assert_eq!(actual, expected, "{}", path.display());
    }
}
