//! Times rhaiflow beside Node, Boa, QuickJS and oxlint, and prints the ratios: `cargo bench`.
//!
//! `cargo bench -- FOLDER` also times `check` on a folder of scripts, and runs those with a `NAME.replies.json`.

mod embedded;
mod measure;
mod peers;
mod timing;
mod workload;

use std::iter::once;
use std::path::{Path, PathBuf};
use std::time::Duration;

use self::measure::{Cost, command, measure};
use self::peers::Peer;
use self::timing::{median, rounded};
use self::workload::{Workload, replies_beside};

const RHAIFLOW: &str = env!("CARGO_BIN_EXE_rhaiflow");

/// How long one figure may be measured, and over how many further runs.
#[derive(Clone, Copy)]
struct Effort(Duration, u32);

const FOR_ONE_SCRIPT: Effort = Effort(Duration::from_secs(8), 500);
const FOR_ONE_OF_MANY: Effort = Effort(Duration::ZERO, 100);

/// rhaiflow's figure, and then each peer's.
type Figures = Vec<f64>;

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    match &arguments[..] {
        [script, replies, mode, count] => embedded::main(script, replies, mode, count.parse().unwrap()),
        folder => compare(folder.first().map(Path::new)),
    }
}

fn compare(folder: Option<&Path>) {
    let (benches, scratch) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("benches"), Path::new(env!("CARGO_TARGET_TMPDIR")));
    let (peers, oxlint) = (peers::install_engines(&benches.join("peers"), scratch), peers::install_oxlint(scratch));
    let prepare = |script: &Path| Workload::prepare(script, &benches.join("peers/host.js"), scratch);
    let own_script = |name| benches.join("scripts").join(name);

    println!("| Work | rhaiflow | {} |", peers.each_ref().map(|peer| peer.name).join(" | "));
    println!("| --- | --: | --: | --: | --: |");
    if let Some(folder) = folder {
        let mut scripts: Vec<PathBuf> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
        scripts.retain(|file| file.extension().is_some_and(|it| it == "js") && replies_beside(file).is_some());
        let workloads = scripts.iter().map(|script| prepare(script)).filter(|it| is_agreed(it, &peers));
        let workloads: Vec<_> = workloads.collect();
        let name = format!("{} of {} scripts", workloads.len(), scripts.len());
        whole_process(&name, &workloads, &peers, FOR_ONE_OF_MANY);
        further_runs(&name, &workloads, &peers[..1], FOR_ONE_OF_MANY);
    }
    for name in ["typical.js", "fanout.js", "glue.js"] {
        let workload = [prepare(&own_script(name))];
        assert!(is_agreed(&workload[0], &peers), "the engines differ on {name}");
        whole_process(name, &workload, &peers, FOR_ONE_SCRIPT);
        if name == "typical.js" {
            further_runs(name, &workload, &peers, FOR_ONE_SCRIPT);
        }
    }

    println!("\n| `check` | rhaiflow | oxlint |\n| --- | --: | --: |");
    for path in once(own_script("typical.js").as_path()).chain(folder) {
        let mut commands = [command([Path::new(RHAIFLOW), "check".as_ref(), path]), command([&oxlint, path])];
        let times = measure(&mut commands, FOR_ONE_SCRIPT.0).iter().map(|cost| cost.milliseconds).collect();
        row(&path.file_name().unwrap_or_default().to_string_lossy(), "ms", &[times]);
    }
}

fn is_agreed(workload: &Workload, peers: &[Peer]) -> bool {
    workload.is_agreed_by(&mut peers.iter().map(|peer| peer.command(workload, "finish", 1)).collect::<Vec<_>>())
}

fn whole_process(name: &str, workloads: &[Workload], peers: &[Peer], Effort(patience, _): Effort) {
    let costs = |workload: &Workload| {
        let commands = once(workload.command()).chain(peers.iter().map(|peer| peer.command(workload, "finish", 1)));
        measure(&mut commands.collect::<Vec<_>>(), patience)
    };
    let costs: Vec<Vec<Cost>> = workloads.iter().map(costs).collect();
    let figures = |part: fn(&Cost) -> f64| costs.iter().map(|one| one.iter().map(part).collect()).collect::<Vec<_>>();
    row(&format!("{name}, whole process"), "ms", &figures(|cost| cost.milliseconds));
    row(&format!("{name}, peak memory"), "MB", &figures(|cost| cost.kilobytes / 1024.0));
}

/// What one more run adds is the difference between a process with one run and a process with many.
fn further_runs(name: &str, workloads: &[Workload], peers: &[Peer], Effort(patience, runs): Effort) {
    let further = |workload: &Workload, mode: &str, part: fn(&Cost) -> f64| -> Figures {
        let [one, many] = [1, 1 + runs].map(|count| {
            let mut own = command([&std::env::current_exe().unwrap(), &workload.script, &workload.replies]);
            own.args([mode, &count.to_string()]);
            let commands = once(own).chain(peers.iter().map(|peer| peer.command(workload, mode, count)));
            measure(&mut commands.collect::<Vec<_>>(), patience)
        });
        one.iter().zip(&many).map(|(one, many)| (part(many) - part(one)) / f64::from(runs)).collect()
    };
    let figures = |mode, part| workloads.iter().map(|workload| further(workload, mode, part)).collect::<Vec<_>>();
    row(&format!("{name}, each further run"), "ms", &figures("finish", |cost| cost.milliseconds));
    row(&format!("{name}, a waiting run"), "KB", &figures("hold", |cost| cost.kilobytes));
}

/// Prints medians over the workloads. Each peer's figure is followed by how many times rhaiflow's that is.
fn row(work: &str, unit: &str, workloads: &[Figures]) {
    let figure = |engine: usize| median(workloads.iter().map(|figures| figures[engine]));
    let show = |figure: f64| format!("{} {unit}", rounded(figure));
    let peer = |engine: usize| format!("{} ({:.1}x)", show(figure(engine)), figure(engine) / figure(0));
    let others: Vec<_> = (1..workloads.first().map_or(0, Vec::len)).map(peer).collect();
    println!("| {work} | {} | {} |", show(figure(0)), others.join(" | "));
}
