//! Times each command and the library, on an input of the usual size and on one ten times as large.

mod scripts;
mod servers;
#[path = "../compare/timing.rs"]
mod timing;

use std::fs;
use std::process::{Command, Stdio};
use std::time::Duration;

use rhaiflow::journal::store::{Settings, Store};
use rhaiflow::runtime::{RunOptions, Status, Workflow};
use rhaiflow::simulation::{Mock, Simulator};
use tempfile::TempDir;
use tokio::task::JoinSet;

use self::timing::{in_turns, rounded};

const PATIENCE: Duration = Duration::from_secs(2);

/// `resume` continues the run that the line before it has stored.
const COMMANDS: [&str; 18] = [
    "run long.js --mock",
    "run long.rhai --mock",
    "run wide.js --mock",
    "run wide.rhai --mock",
    "run wide.js --mock --store few",
    "resume last --store few",
    "check long.js",
    "check long.rhai",
    "test long.js",
    "test long.rhai",
    "test wide.js",
    "plan long.js",
    "plan wide.js",
    "transpile long.js",
    "compile long.js",
    "run long.rfb --mock",
    "runs list --store many",
    "runs show last --store many",
];

type Work = Box<dyn FnMut()>;

/// A folder with the scripts, and with a hundred stored runs a step.
struct Project {
    folder: TempDir,
    steps: usize,
}

fn main() {
    let projects = [10, 100].map(Project::new);
    let row = |name: &str, prepare: &dyn Fn(&Project) -> Work| {
        let times = in_turns(&mut projects.each_ref().map(prepare), PATIENCE, |work| work());
        println!("| {name} | {} ms | {} ms | {:.1}x |", rounded(times[0]), rounded(times[1]), times[1] / times[0]);
    };
    println!("| Work | Usual | Tenfold | Growth |\n| --- | --: | --: | --: |");
    COMMANDS.into_iter().for_each(|line| row(&format!("`{line}`"), &|project| project.running(line)));
    row("`lsp`, an edit of `long.js`", &|project| {
        Box::new(servers::editing(project.command("lsp"), project.read("long.js")))
    });
    row("`mcp`, `long.js` from launch to outcome", &|project| {
        Box::new(servers::launching(project.command("mcp --mock --store served"), project.read("long.js")))
    });
    for script in ["long.js", "long.rhai"] {
        row(&format!("`Workflow::run`, many runs of `{script}` at once"), &|project| {
            running_at_once(projects[0].workflow(script), 10 * project.steps)
        });
    }
    let time = in_turns(&mut [projects[0].running("conform --profile rhaiflow")], PATIENCE, |work| work())[0];
    println!("| `conform --profile rhaiflow` | {} ms | | |", rounded(time));
}

impl Project {
    fn new(steps: usize) -> Self {
        let project = Self { folder: TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap(), steps };
        for (name, text) in scripts::with_steps(steps) {
            fs::write(project.folder.path().join(name), text).unwrap();
        }
        let script = "export const meta = { name: 'stored', description: 'One agent' }; return agent('Greet me.')";
        let workflow = Workflow::from_bytes("stored.js", script.as_bytes()).unwrap();
        let report = workflow.simulate(&Simulator::new(Mock::new(0)), RunOptions::default());
        let store = Store::new(project.folder.path().join("many"));
        for _ in 0..100 * steps {
            let settings = Settings { simulated: true, ..Settings::default() };
            store.create(&workflow, None, &settings).unwrap().finish(&report).unwrap();
        }
        project
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.folder.path().join(name)).unwrap()
    }

    fn workflow(&self, name: &str) -> Workflow {
        Workflow::read(self.folder.path().join(name)).unwrap()
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rhaiflow"));
        command.args(line.split(' ')).current_dir(&self.folder).env_clear().env("HOME", self.folder.path());
        command.stderr(Stdio::null());
        command
    }

    fn running(&self, line: &str) -> Work {
        let mut command = self.command(line);
        Box::new(move || assert!(command.stdout(Stdio::null()).status().unwrap().success(), "{command:?}"))
    }
}

fn running_at_once(workflow: Workflow, runs: usize) -> Work {
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let run = move || {
        let agent = rhaiflow::backend::from_fn(async |_| serde_json::json!({ "verdict": "sound", "problems": [] }));
        let workflow = workflow.clone();
        async move { assert_eq!(workflow.run(agent, RunOptions::default()).await.status, Status::Completed) }
    };
    Box::new(move || {
        drop(runtime.block_on(async { (0..runs).map(|_| run()).collect::<JoinSet<_>>().join_all().await }))
    })
}
