//! The surroundings of a back end.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use super::McpServer;

/// What a [`Provider`](super::Provider) takes from the machine, apart from its proxy and its certificates.
#[derive(Clone)]
#[non_exhaustive]
pub struct Host {
    /// Where agents work.
    pub folder: PathBuf,
    /// The user's home, for `.claude/agents`.
    pub home: Option<PathBuf>,
    /// Where worktrees are made.
    pub worktrees: PathBuf,
    /// Where keys and endpoints are read from. It is also the whole environment of the programs that are started.
    pub env: BTreeMap<OsString, OsString>,
    /// The MCP servers whose tools the agents of an API get, by name.
    pub mcp: BTreeMap<String, McpServer>,
}

impl Host {
    /// A host with no home and an empty environment. Its worktrees go to the system's temporary folder.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        let worktrees = std::env::temp_dir();
        Self { folder: folder.into(), home: None, worktrees, env: BTreeMap::new(), mcp: BTreeMap::new() }
    }

    /// The working folder, home and environment of this process. Worktrees go to `~/.rhaiflow/worktrees`.
    pub fn current() -> io::Result<Self> {
        let mut host = Self::new(std::env::current_dir()?);
        (host.home, host.env) = (std::env::home_dir(), std::env::vars_os().collect());
        host.worktrees = host.home.as_ref().map_or(host.worktrees, |home| home.join(".rhaiflow").join("worktrees"));
        Ok(host)
    }

    /// A variable that is set to more than white space.
    pub(super) fn var(&self, name: &str) -> Option<&str> {
        Some(self.env.get(std::ffi::OsStr::new(name))?.to_str()?.trim()).filter(|value| !value.is_empty())
    }

    /// The root of the repository that holds the working folder.
    pub(super) fn repository(&self) -> Option<&Path> {
        crate::repository::root_of(&self.folder)
    }
}
