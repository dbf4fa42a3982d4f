//! The other engines, and oxlint.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::measure::{command, output};
use crate::workload::Workload;

const OXLINT: &str = "oxlint@1.100";

/// A program that runs a prepared workload, with the command line of `peers/src/lib.rs`.
pub struct Peer {
    pub name: &'static str,
    start: Vec<PathBuf>,
}

impl Peer {
    pub fn command(&self, workload: &Workload, mode: &str, count: u32) -> Command {
        let mut command = command(&self.start);
        command.arg(&workload.program).args([mode, &count.to_string()]);
        command
    }
}

/// The fastest comes first.
pub fn install_engines(folder: &Path, scratch: &Path) -> [Peer; 3] {
    let mut cargo = command([env!("CARGO"), "build", "--release", "--examples", "--locked", "--target-dir"]);
    output(cargo.arg(scratch.join("peers")).current_dir(folder));
    let built = |name| vec![scratch.join("peers/release/examples").join(name)];
    [
        Peer { name: "QuickJS", start: built("quickjs") },
        Peer { name: "Boa", start: built("boa") },
        Peer { name: "Node", start: vec!["node".into(), folder.join("node.mjs")] },
    ]
}

pub fn install_oxlint(scratch: &Path) -> PathBuf {
    output(command(["npm", "install", "--no-save", OXLINT, "--prefix"]).arg(scratch));
    scratch.join("node_modules/.bin/oxlint")
}
