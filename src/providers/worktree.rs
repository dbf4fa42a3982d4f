//! A git worktree for one agent (clause A7).

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, PoisonError};

use tokio::task::{JoinHandle, spawn_blocking};

use super::Host;
use crate::backend::{AgentRequest, Worktree};

/// Git sets these for its hooks. They would point every command in a worktree back at the main checkout.
pub(super) const GIT_LOCATION: [&str; 5] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR"];

/// Git fails if a worktree is added or removed while another is half made.
static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());

/// A worktree from when it is asked for. Git is never interrupted, so one that is begun can always be cleaned up.
pub(super) struct Isolation {
    host: Arc<Host>,
    /// Whether the tree is still wanted when its turn comes.
    wanted: Option<Arc<()>>,
    making: Option<JoinHandle<Result<Tree, String>>>,
    tree: Option<Tree>,
}

struct Tree {
    worktree: Worktree,
    /// The commit that it began with.
    base: String,
    /// What the host's working folder is in the main checkout.
    folder: PathBuf,
}

impl Isolation {
    pub(super) fn begin(host: Arc<Host>, request: &AgentRequest) -> Self {
        // An agent that is restarted or resumed gets another tree, and the earlier one may have been kept.
        let name = format!("{}-{}-{:04x}", request.run_id, request.agent.0 + 1, fastrand::u16(..));
        let (owner, wanted) = (host.clone(), Arc::new(()));
        let watcher = Arc::downgrade(&wanted);
        let making = spawn_blocking(move || {
            let _turn = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
            watcher.upgrade().ok_or("the agent has ended")?;
            Tree::make(&owner, &name)
        });
        Self { host, wanted: Some(wanted), making: Some(making), tree: None }
    }

    /// Where the agent is to work.
    pub(super) async fn folder(&mut self) -> Result<PathBuf, String> {
        let made = self.making.as_mut().ok_or("it was asked for twice")?.await;
        self.making = None;
        Ok(self.tree.insert(made.map_err(|panic| panic.to_string())??).folder.clone())
    }

    /// Removes the tree if it is certain to hold nothing new, and gives it otherwise.
    pub(super) async fn end(mut self) -> Option<Worktree> {
        self.wanted.take();
        if self.making.is_some() {
            self.folder().await.ok()?;
        }
        let (host, tree) = (self.host, self.tree?);
        let worktree = tree.worktree.clone();
        let removed = spawn_blocking(move || tree.remove_if_unchanged(&host)).await;
        (!matches!(removed, Ok(Ok(true)))).then_some(worktree)
    }
}

impl Tree {
    fn make(host: &Host, name: &str) -> Result<Self, String> {
        let git = Git { host, folder: &host.folder };
        let prefix = git.run(["rev-parse", "--show-prefix"])?;
        let base = git.run(["rev-parse", "--verify", "HEAD"]).map_err(|_| "the repository has no commit yet")?;
        let worktree =
            Worktree { path: host.folder.join(&host.worktrees).join(name), branch: format!("rhaiflow/{name}") };
        let add = ["worktree", "add", "--quiet", "-b", &worktree.branch].map(OsStr::new);
        if let Err(cause) = git.run(add.into_iter().chain([worktree.path.as_os_str(), base.as_ref()])) {
            // Git makes the branch first, and keeps the tree if only a hook has failed.
            drop(git.remove(&worktree));
            return Err(cause);
        }
        // The caller's folder is not in the tree if it holds no tracked file.
        let folder: PathBuf = worktree.path.join(prefix).components().collect();
        std::fs::create_dir_all(&folder).map_err(|cause| format!("{}: {cause}", folder.display()))?;
        Ok(Self { worktree, base, folder })
    }

    fn remove_if_unchanged(&self, host: &Host) -> Result<bool, String> {
        let inside = Git { host, folder: &self.worktree.path };
        let tips = inside.run(["rev-parse", "HEAD", &format!("refs/heads/{}", self.worktree.branch)])?;
        // Ignored files count, as an agent may have been asked for just such a file.
        if tips.lines().any(|tip| tip != self.base) || inside.has_changes("--ignored=traditional")? {
            return Ok(false);
        }
        let _turn = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
        Git { host, folder: &host.folder }.remove(&self.worktree).map(|()| true)
    }
}

/// What [`remove_worktree`] did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Removal {
    /// The folder and the branch are gone.
    Removed,
    /// It was kept for its changes that are not committed.
    Uncommitted,
    /// It was kept for its commits that are on no other branch.
    Unmerged,
}

/// Removes a worktree that an agent has left, with its branch. Unless `force` is set, one with work that exists
/// nowhere else is kept. Files that git ignores are no such work. The error is what git said.
pub fn remove_worktree(worktree: &Worktree, host: &Host, force: bool) -> Result<Removal, String> {
    let inside = Git { host, folder: &worktree.path };
    let repository = PathBuf::from(inside.run(["rev-parse", "--path-format=absolute", "--git-common-dir"])?);
    if !force {
        if inside.has_changes("--ignored=no")? {
            return Ok(Removal::Uncommitted);
        }
        let (own, others) = (format!("refs/heads/{}", worktree.branch), format!("--exclude={}", worktree.branch));
        let only_here = inside.run(["rev-list", "-1", "HEAD", &own, "--not", &others, "--branches", "--remotes"])?;
        if !only_here.is_empty() {
            return Ok(Removal::Unmerged);
        }
    }
    Git { host, folder: &repository }.remove(worktree).map(|()| Removal::Removed)
}

struct Git<'a> {
    host: &'a Host,
    folder: &'a Path,
}

impl Git<'_> {
    fn run(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<String, String> {
        let mut git = Command::new("git");
        let env = self.host.env.iter().filter(|(name, _)| !GIT_LOCATION.iter().any(|location| name == location));
        git.args(args).current_dir(self.folder).env_clear().envs(env).stdin(Stdio::null());
        // Ctrl-C goes to the terminal's whole process group.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut git, 0);
        let output = git.output().map_err(|cause| format!("cannot run git: {cause}"))?;
        let text = |bytes| String::from_utf8_lossy(bytes).trim_end_matches('\n').to_owned();
        if output.status.success() { Ok(text(&output.stdout)) } else { Err(text(&output.stderr)) }
    }

    fn has_changes(&self, ignored: &str) -> Result<bool, String> {
        let status =
            self.run(["status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=none", ignored]);
        Ok(!status?.is_empty())
    }

    fn remove(&self, worktree: &Worktree) -> Result<(), String> {
        if worktree.path.exists() {
            self.run(["worktree", "remove", "--force"].map(OsStr::new).into_iter().chain([worktree.path.as_os_str()]))?;
        }
        self.run(["update-ref", "-d", &format!("refs/heads/{}", worktree.branch)]).map(drop)
    }
}
