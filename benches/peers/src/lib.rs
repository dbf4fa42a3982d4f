//! The command line that every engine of the benchmark has: `ENGINE PROGRAM finish|hold COUNT`.
//!
//! `PROGRAM` defines `step()`, which answers one agent and tells whether there was one, and at the end `result`.
//! `finish` runs it `COUNT` times and prints the last result. `hold` keeps `COUNT` runs waiting for their first agents.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// An engine that has compiled the program.
pub trait Engine {
    type Run;

    fn compile(program: String) -> Self;
    /// Starts a run with globals of its own, and runs it up to its first wait.
    fn start(&mut self) -> Self::Run;
    fn finish(&mut self, run: Self::Run) -> String;
}

pub fn main<E: Engine>() {
    let [_, path, mode, count] = &std::env::args().collect::<Vec<_>>()[..] else {
        panic!("usage: ENGINE PROGRAM finish|hold COUNT")
    };
    let mut engine = E::compile(std::fs::read_to_string(path).expect("the program is readable"));
    let (mut held, mut result) = (Vec::new(), String::new());
    for _ in 0..count.parse().expect("the count is a number") {
        let run = engine.start();
        if mode == "hold" { held.push(run) } else { result = engine.finish(run) }
    }
    println!("{result}");
    // Tearing down is no part of the work.
    std::process::exit(0);
}
