//! `rhaiflow run`, `resume` and `runs`, through the binary.

mod containment;
mod crashes;
mod output;
mod project;
mod resume;
mod runs;
mod saved_files;
mod usage;
