//! The panel, the approval and `runs watch`.
#![cfg(feature = "cli")]

/// The binary's view of a run, which needs no terminal, and what that uses.
#[path = "../../src/cli"]
pub mod cli {
    pub mod common {
        pub mod output;
        pub mod units;
    }
    pub mod exit;
    pub mod run {
        pub mod panel {
            pub mod view;
        }
        pub mod summary;
    }
}

#[path = "../run/project.rs"]
pub mod project;
#[cfg(target_os = "linux")]
mod terminal;
mod view;
mod watch;
