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

/// `cargo install --git` searches every folder that is not hidden, and needs a name if it finds a second binary.
#[test]
fn only_one_package_has_a_binary() {
    fn with_binaries(folder: PathBuf) -> Vec<PathBuf> {
        let has_binary = std::fs::read_to_string(folder.join("Cargo.toml")).is_ok_and(|manifest| {
            manifest.contains("[[bin]]") || ["src/main.rs", "src/bin"].iter().any(|it| folder.join(it).exists())
        });
        let is_searched = |name: &str| !name.starts_with('.') && name != "target" && name != "node_modules";
        let inner =
            entries(&folder).filter(|it| it.is_dir() && is_searched(&it.file_name().unwrap().to_string_lossy()));
        has_binary.then_some(folder).into_iter().chain(inner.flat_map(with_binaries)).collect()
    }
    assert_eq!(with_binaries(ROOT.into()), [Path::new(ROOT)]);
}
