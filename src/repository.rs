//! The git repository that a folder lies in, which bounds every search upwards.

use std::path::Path;

/// The root of the repository that holds `folder`, which should be absolute.
pub fn root_of(folder: &Path) -> Option<&Path> {
    // In a worktree or a submodule it is a file.
    folder.ancestors().find(|folder| folder.join(".git").exists())
}
