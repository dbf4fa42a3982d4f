//! The real back ends, through the binary, against servers and programs that the tests start on this machine.

#![cfg(all(unix, feature = "cli"))]

mod agent_types;
mod apis;
mod claude;
mod codex;
mod command;
mod config;
mod faults;
mod installed;
mod project;
mod server;
mod tools;
mod worktrees;
