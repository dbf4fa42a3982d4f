//! rhaiflow as a library, with the modes of the peers' command line.

use std::fs::read_to_string;
use std::path::Path;

use rhaiflow::backend::admit;
use rhaiflow::runtime::{Machine, Status, Step};
use rhaiflow::simulation::{Replies, Scripted, Simulator};
use rhaiflow::{RunOptions, Workflow};

use crate::workload::args_beside;

/// The peers have it too.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

pub fn main(script: &str, replies: &str, mode: &str, count: usize) {
    let workflow = Workflow::read(script).unwrap();
    let replies = Replies::parse(&read_to_string(replies).unwrap()).unwrap();
    let agents = Simulator::new(Scripted::new(replies.replies));
    let args = args_beside(Path::new(script)).map(|file| serde_json::from_str(&read_to_string(file).unwrap()).unwrap());
    let options = RunOptions { args, concurrency: Some(1000), ..RunOptions::default() };
    for _ in 0..count {
        if mode == "hold" {
            let mut run = Box::new(Machine::new(&workflow, options.clone(), false));
            while !matches!(run.step(|request| admit(&agents, request)), Step::Wait { .. }) {}
            Box::leak(run);
        } else {
            assert_eq!(workflow.simulate(&agents, options.clone()).status, Status::Completed);
        }
    }
}
