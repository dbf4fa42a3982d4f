//! Where the command keeps things.

use std::path::PathBuf;

/// `rhaiflow/NAME` in the user's data folder, if there is one.
pub fn data(name: &str) -> Option<PathBuf> {
    Some(dirs::data_local_dir()?.join("rhaiflow").join(name))
}
