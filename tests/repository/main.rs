//! The tree and its manual agree.

mod layers;
mod links;

use std::path::{Path, PathBuf};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

/// The files with this extension at or under `path`.
fn files_ending_in(extension: &str, path: PathBuf) -> Vec<PathBuf> {
    match path.is_dir() {
        true => entries(&path).flat_map(|entry| files_ending_in(extension, entry)).collect(),
        false => Vec::from_iter(path.extension().is_some_and(|it| it == extension).then_some(path)),
    }
}
