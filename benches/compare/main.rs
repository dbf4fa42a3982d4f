//! Times rhaiflow beside Node, Boa, QuickJS and oxlint, and prints the ratios: `cargo bench`.
//!
//! `cargo bench -- FOLDER` also times `check` on a folder of scripts.

mod embedded;
mod measure;
mod workload;

use std::path::{Path, PathBuf};
use std::process::Command;

use self::measure::{Cost, command, measure, output};
use self::workload::Workload;

const RHAIFLOW: &str = env!("CARGO_BIN_EXE_rhaiflow");
const OXLINT: &str = "oxlint@1.100";
const FURTHER_RUNS: u32 = 500;

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    match &arguments[..] {
        [script, replies, mode, count] => embedded::main(script, replies, mode, count.parse().unwrap()),
        folder => compare(folder.first().map(Path::new)),
    }
}

/// A program that runs a prepared workload, with the command line of `peers/src/lib.rs`.
struct Peer {
    name: &'static str,
    start: Vec<PathBuf>,
}

impl Peer {
    fn command(&self, workload: &Workload, mode: &str, count: u32) -> Command {
        let mut command = command(&self.start);
        command.arg(&workload.program).args([mode, &count.to_string()]);
        command
    }
}

fn compare(folder: Option<&Path>) {
    let (benches, scratch) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("benches"), Path::new(env!("CARGO_TARGET_TMPDIR")));
    let peers = install_peers(&benches.join("peers"), scratch);
    let [typical, fanout, glue] = ["typical", "fanout", "glue"].map(|name| Workload::prepare(&benches, name, scratch));

    println!("| Work | rhaiflow | {} |", peers.each_ref().map(|peer| peer.name).join(" | "));
    println!("| --- | --: | --: | --: | --: |");
    for workload in [&typical, &fanout, &glue] {
        let mut own = command([RHAIFLOW, "run", "--concurrency", "1000"]);
        own.arg(&workload.script).arg("--replies").arg(&workload.replies);
        let commands = [own].into_iter().chain(peers.iter().map(|peer| peer.command(workload, "finish", 1)));
        let mut commands: Vec<_> = commands.collect();
        commands.iter_mut().for_each(|command| workload.check_result(&output(command)));
        let costs = measure(&mut commands);
        row(&format!("{}.js, whole process", workload.name), "ms", costs.iter().map(|cost| cost.milliseconds));
        row(&format!("{}.js, peak memory", workload.name), "MB", costs.iter().map(|cost| cost.kilobytes / 1024.0));
    }

    // What one more run adds is the difference between a process with one run and a process with many.
    let further = |mode: &str, part: fn(&Cost) -> f64| {
        let [one, many] = [1, 1 + FURTHER_RUNS].map(|count| {
            let mut own = command([std::env::current_exe().unwrap(), typical.script.clone(), typical.replies.clone()]);
            own.args([mode, &count.to_string()]);
            measure(
                &mut [own]
                    .into_iter()
                    .chain(peers.iter().map(|peer| peer.command(&typical, mode, count)))
                    .collect::<Vec<_>>(),
            )
        });
        one.into_iter().zip(many).map(move |(one, many)| (part(&many) - part(&one)) / f64::from(FURTHER_RUNS))
    };
    row("typical.js, each further run", "ms", further("finish", |cost| cost.milliseconds));
    row("typical.js, a waiting run", "KB", further("hold", |cost| cost.kilobytes));

    println!("\n| `check` | rhaiflow | oxlint |\n| --- | --: | --: |");
    let oxlint = scratch.join("node_modules/.bin/oxlint");
    for path in [typical.script.as_path()].into_iter().chain(folder) {
        let costs = measure(&mut [command([Path::new(RHAIFLOW), "check".as_ref(), path]), command([&oxlint, path])]);
        row(&path.file_name().unwrap_or_default().to_string_lossy(), "ms", costs.iter().map(|cost| cost.milliseconds));
    }
}

fn install_peers(folder: &Path, scratch: &Path) -> [Peer; 3] {
    let mut cargo = command([env!("CARGO"), "build", "--release", "--locked", "--target-dir"]);
    output(cargo.arg(scratch.join("peers")).current_dir(folder));
    output(command(["npm", "install", "--no-save", OXLINT, "--prefix"]).arg(scratch));
    let built = |name| vec![scratch.join("peers/release").join(name)];
    [
        Peer { name: "QuickJS", start: built("quickjs") },
        Peer { name: "Boa", start: built("boa") },
        Peer { name: "Node", start: vec!["node".into(), folder.join("node.mjs")] },
    ]
}

/// rhaiflow's figure comes first. Each other one is followed by how many times that it is.
fn row(work: &str, unit: &str, mut figures: impl Iterator<Item = f64>) {
    let show = |figure: f64| format!("{figure:.*} {unit}", if figure < 10.0 { 2 } else { 0 });
    let own = figures.next().unwrap_or(f64::NAN);
    let others: Vec<_> = figures.map(|figure| format!("{} ({:.1}x)", show(figure), figure / own)).collect();
    println!("| {work} | {} | {} |", show(own), others.join(" | "));
}
