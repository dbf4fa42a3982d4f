//! Saved workflows, `deep-research` and the MCP server, through the binary.
#![cfg(feature = "cli")]

mod deep_research;
mod mcp;
#[path = "../run/project.rs"]
mod project;
mod saved;
