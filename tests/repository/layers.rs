//! The table of modules in `docs/architecture.md` lists them all, and each uses only those before it.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::{ROOT, entries, files_ending_in};

/// The names in the table's first column, in order.
fn layers() -> Vec<&'static str> {
    let section =
        include_str!("../../docs/architecture.md").split("\n## ").find(|it| it.starts_with("Modules")).unwrap();
    let first_cells = section.lines().filter_map(|line| line.strip_prefix('|')?.split('|').next());
    first_cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect()
}

fn modules() -> impl Iterator<Item = (String, PathBuf)> {
    let named = entries(&Path::new(ROOT).join("src"))
        .map(|path| (path.file_stem().unwrap().to_str().unwrap().to_owned(), path));
    named.filter(|(name, _)| name != "lib" && name != "main" && !name.starts_with('.'))
}

/// What follows each `crate::` outside comments: `a` of `crate::a::B`, and both `a` and `c` of `crate::{a::B, c}`.
fn used_by(file: &Path) -> BTreeSet<String> {
    let text = fs::read_to_string(file).unwrap();
    let code: String = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let name = |path: &str| path.trim_start().chars().take_while(|it| it.is_alphanumeric() || *it == '_').collect();
    let mut used = BTreeSet::new();
    for path in code.split("crate::").skip(1) {
        match path.strip_prefix('{').and_then(|group| group.split(';').next()) {
            Some(group) => used.extend(group.split(',').map(name)),
            None => drop(used.insert(name(path))),
        }
    }
    used.remove("");
    used
}

#[test]
fn the_map_lists_every_module_once() {
    let (mut listed, mut present) = (layers(), modules().map(|(name, _)| name).collect::<Vec<_>>());
    listed.sort_unstable();
    present.sort_unstable();
    assert_eq!(listed, present);
}

#[test]
fn a_module_uses_only_those_listed_before_it() {
    let layers = layers();
    let mut upward = Vec::new();
    for (module, path) in modules() {
        let allowed = layers.split(|layer| *layer == module).next().unwrap();
        for file in files_ending_in("rs", path) {
            let wrong = used_by(&file).into_iter().filter(|used| *used != module && !allowed.contains(&used.as_str()));
            upward.extend(wrong.map(|used| format!("{} uses crate::{used}", file.display())));
        }
    }
    assert!(upward.is_empty(), "{upward:#?}");
}
